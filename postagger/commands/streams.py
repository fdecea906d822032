"""Standard output and error, which may be closed, or lose their reader at any time."""

import io
import os
import sys
from pathlib import Path
from typing import TextIO
lazy import threading

lazy from tqdm import tqdm

from postagger.io.atomic_write import OutputFile


def configure_streams() -> None:
    """Replace closed streams by the null device, and make stdout write UTF-8 and name itself in errors."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8", errors="replace"))  # noqa: SIM115
    is_original = sys.stdout is sys.__stdout__
    if is_original and not sys.stdout.isatty():
        is_unbuffered = getattr(sys.stdout, "write_through", False)
        sys.stdout.flush()
        buffer = io.BufferedWriter(OutputFile(sys.stdout.fileno(), "wb", "stdout"))
        sys.stdout = io.TextIOWrapper(buffer, "utf-8", line_buffering=is_unbuffered)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


def configure_progress_bars() -> None:
    """Replace tqdm's default lock, a named semaphore that starts a tracker process, which warns after a signal."""
    tqdm.set_lock(threading.RLock())


def print_stderr(message: object) -> None:
    """Print a line on stderr, ignoring write errors: `train ... 2>&1 | head` still writes its model."""
    try:
        print(message, file=sys.stderr, flush=True)
    except OSError:
        redirect_to_null(sys.stderr)


def redirect_to_null(stream: TextIO) -> None:
    """Redirect a failed stream to the null device, so that the flush at interpreter exit succeeds."""
    null_descriptor = os.open(os.devnull, os.O_WRONLY)
    os.dup2(null_descriptor, stream.fileno())
    os.close(null_descriptor)
