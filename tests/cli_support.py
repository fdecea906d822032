"""Runs the command line for tests: in this process, or as a program."""

import io
import os
import shlex
import subprocess
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from postagger.commands import main

ROOT = Path(__file__).parent.parent
TRAIN, DEV = (shlex.quote(str(ROOT / "corpora" / f"sample_{part}.txt")) for part in ("train", "dev"))
PROGRAM = [sys.executable, "-m", "postagger"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT)}
SAMPLE_TEXT, SAMPLE_TAGGED = "我们喜欢北京。", "我们/r 喜欢/v 北京/ns 。/w"


class Result(NamedTuple):
    out: str
    err: str


def run_cli(line, *arguments, stdin=b"", status=0):
    """Run the CLI in this process. `line` is split like a shell command; `arguments` are appended unchanged."""
    source = io.TextIOWrapper(
        io.BufferedReader(io.BytesIO(stdin.encode() if isinstance(stdin, str) else stdin)), "utf-8"
    )
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.StringIO()
    with mock.patch("sys.stdin", source), redirect_stdout(out), redirect_stderr(err):
        try:
            actual_status = main([*shlex.split(line), *arguments])
        except SystemExit as error:
            actual_status = error.code
    assert actual_status == status, err.getvalue()
    out.flush()
    return Result(out.buffer.getvalue().decode(), err.getvalue())


def run_expecting_error(line, *arguments, stdin=b""):
    """Return the error message of a command that exits with status 1 and no output."""
    out, err = run_cli(line, *arguments, stdin=stdin, status=1)
    assert out == ""
    assert err.startswith("postagger: ") and err.count("\n") == 1, err
    return err.removeprefix("postagger: ")


def write_file(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))


@contextmanager
def start_process(*command, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **{"env": ENVIRONMENT, **pipes, **options}) as process:
        try:
            yield process
        finally:
            process.kill()
