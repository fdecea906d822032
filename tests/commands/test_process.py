"""What only a real process shows: launchers, pipes, signals, locales and terminals."""

import configparser
import os
import select
import signal
import struct
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from cli_support import ENVIRONMENT, PROGRAM, ROOT, SAMPLE_TAGGED, SAMPLE_TEXT, start_process, write_file

import postagger

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals, shells and terminals")

LINE = f"{SAMPLE_TAGGED}\n".encode()


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_file("in", f"{SAMPLE_TEXT}\n")
    write_file("corpus", "他/r 锁/v 门/n\n门/n 锁/n\n")
    write_file("events", "v 他\nn 门\n")


def run_process(*command, **variables):
    result = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, env=ENVIRONMENT | variables)
    return result.returncode, result.stdout, result.stderr


def run_in_shell(arguments):
    return run_process("sh", "-c", f'"$@" {arguments}', "sh", *PROGRAM)


def build_command(setup):
    """Return a command that runs the Python code `setup` and then the program."""
    return [sys.executable, "-c", f"{setup}\nfrom postagger.commands import main\nraise SystemExit(main())"]


def send_line(process, line):
    process.stdin.write(f"{line}\n".encode())
    process.stdin.flush()
    assert select.select([process.stdout], [], [], 120)[0], "timed out waiting for output"
    return process.stdout.readline()


def run_on_terminal(*command):
    import fcntl
    import pty
    import termios

    master, slave = pty.openpty()
    fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
    with start_process(*command, stderr=slave) as process:
        os.close(slave)
        screen = b""
        with suppress(OSError):
            while data := os.read(master, 4096):
                screen += data
        os.close(master)
        assert process.wait() == 0
    return screen.decode()


def test_the_three_launchers_are_one_program():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg", "utf-8")
    assert setup["options.entry_points"]["console_scripts"].strip() == "postagger = postagger.commands:main"
    for launcher in (PROGRAM, [sys.executable, ROOT / "cli.py"], build_command("")):
        assert run_process(*launcher, "tag", "-t", SAMPLE_TEXT) == (0, LINE, b"")
        assert run_process(*launcher, "tag", "missing")[:2] == (1, b"")
        assert run_process(*launcher, "--version")[1].decode() == f"postagger {postagger.__version__}\n"


def test_tagging_a_sentence_imports_only_what_it_needs():
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    loaded = set(run_process(*build_command(report), "tag", "-t", SAMPLE_TEXT)[2].decode().split())
    assert "postagger.tagging.tagger" in loaded
    own = {
        f"postagger.{name}"
        for name in (
            "maxent",
            "corpus",
            "training",
            "evaluation",
            "output.conllu",
            "output.table_writer",
            "text.sentences",
        )
    }
    assert not loaded & {"numba", "tqdm", "chardet", "jieba", "csv", "shutil", "concurrent.futures", *own}


@pytest.mark.parametrize("strict", [{}, {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}])
def test_the_c_locale_changes_nothing(strict):
    write_file("文本", SAMPLE_TEXT)
    for source in (["文本"], ["-t", SAMPLE_TEXT]):
        assert run_process(*PROGRAM, "tag", *source, LC_ALL="C", **strict) == (0, LINE, b"")


@pytest.mark.parametrize("options", [(), ("--workers", "2")])
def test_stdin_is_answered_line_by_line(options):
    with start_process(*PROGRAM, "tag", *options) as process:
        assert [send_line(process, line) for line in (SAMPLE_TEXT, "", SAMPLE_TEXT)] == [LINE, b"\n", LINE]
    with start_process(*PROGRAM, "tag", *options, "--field", "a") as process:
        assert send_line(process, '{"a": ""}') == b'{"a": "", "tokens": []}\n'


@pytest.mark.parametrize("arguments", ["tag -o in <in", "tag in >>in", "tag <in >>in"])
def test_a_redirection_does_not_make_an_input_the_output(arguments):
    status, _, err = run_in_shell(arguments)
    assert status == 1 and b"would destroy the input" in err
    assert Path("in").read_text("utf-8") == f"{SAMPLE_TEXT}\n"


def test_closed_streams():
    assert run_in_shell("tag in >&-") == (0, b"", b"")
    assert run_in_shell("tag in 2>&-") == (0, LINE, b"")
    assert run_in_shell("tag missing 2>&-") == (1, b"", b"")
    assert run_in_shell("tag <&-") == (1, b"", b"postagger: stdin is closed; name a file to read\n")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_an_error():
    message = b"postagger: stdout: cannot write the output: no space left on device; choose another path\n"
    assert run_in_shell("tag in >/dev/full") == run_in_shell("info >/dev/full") == (1, b"", message)


@pytest.mark.parametrize("arguments", ["tag in", "tag in --workers 2", "info", "explain 好"])
def test_a_closed_pipe_ends_quietly(arguments):
    with start_process(*PROGRAM, *arguments.split()) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("arguments", ["train corpus --iterations 2", "maxent fit events --iterations 2 --trace"])
def test_a_model_is_written_even_if_stderr_is_closed(arguments):
    with start_process(*PROGRAM, *arguments.split(), "-o", "model") as process:
        process.stdout.close()
        process.stderr.close()
        assert process.wait() == 0
    assert Path("model").stat().st_size


@pytest.mark.parametrize("workers", ["1", "2"])
def test_ctrl_c_ends_quietly(workers):
    with start_process(*PROGRAM, "tag", "--workers", workers) as process:
        assert send_line(process, SAMPLE_TEXT) == LINE
        process.send_signal(signal.SIGINT)
        try:
            process.wait(timeout=5)
        except subprocess.TimeoutExpired:  # CPython defers a signal that arrives just before a blocking read
            process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", -signal.SIGINT)


@pytest.mark.parametrize(("name", "workers"), [("SIGINT", "1"), ("SIGINT", "2"), ("SIGTERM", "1"), ("SIGHUP", "1")])
def test_a_signal_while_compiling_ends_the_run_and_leaves_the_old_output(name, workers):
    blocking_compiler = f"""
import os, signal, time
from postagger.runtime import jit
def block_forever(*_):
    try:
        os.kill(os.getpid(), signal.{name})
        time.sleep(60)
    except BaseException:
        pass
    os._exit(9)
jit._load_or_compile = block_forever
"""
    write_file("in", SAMPLE_TEXT * 1000)
    write_file("out", "old")
    result = run_process(*build_command(blocking_compiler), "tag", "in", "-o", "out", "--workers", workers)
    assert result == (-getattr(signal, name), b"", b"")
    assert Path("out").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["corpus", "events", "in", "out"]


def test_a_signal_after_a_progress_bar_was_created_prints_no_warning():
    killer = "import os, signal; os.replace = lambda *_: os.kill(os.getpid(), signal.SIGTERM)"
    status, _, err = run_process(*build_command(killer), "train", "corpus", "-o", "model", "--iterations", "1")
    assert status == -signal.SIGTERM and b"Warning" not in err


def test_a_signal_removes_the_temporary_sheet_of_a_workbook(tmp_path):
    pytest.importorskip("openpyxl")
    killer = "import os, signal, openpyxl; openpyxl.Workbook.save = lambda *_: os.kill(os.getpid(), signal.SIGHUP)"
    result = run_process(*build_command(killer), "tag", "in", "-o", "out.xlsx", TMPDIR=str(tmp_path))
    assert result == (-signal.SIGHUP, b"", b"")
    assert sorted(path.name for path in Path().iterdir()) == ["corpus", "events", "in"]


def test_a_run_killed_while_saving_leaves_the_previous_model():
    write_file("model", "previous")
    killer = """
import os, signal
from postagger.io import atomic_write
os.fsync = lambda _: atomic_write._temporary_files and os.kill(os.getpid(), signal.SIGKILL)
"""
    assert run_process(*build_command(killer), "train", "corpus", "-o", "model")[0] == -signal.SIGKILL
    assert Path("model").read_text() == "previous"


def test_a_terminal_shows_bars_from_the_start_of_training():
    screen = run_on_terminal(*PROGRAM, "train", "corpus", "-o", "model", "--iterations", "2")
    assert screen.index("collecting features [") < screen.index("tagger iteration 1:") < screen.index("finishing [")
    assert "1/2" in screen


def test_a_terminal_shows_a_notice_during_a_long_compilation():
    slow_compiler = """
import threading
from postagger.runtime import jit
from postagger.commands import compile_notice
compile_notice._POLL_INTERVAL_SECONDS, printed = 0.001, threading.Event()
print_stderr, compile_ = compile_notice.print_stderr, jit._load_or_compile
compile_notice.print_stderr = lambda message: (print_stderr(message), printed.set())
jit._load_or_compile = lambda *arguments: (printed.wait(60), compile_(*arguments))[1]
"""
    assert (
        run_on_terminal(*build_command(slow_compiler), "tag", "-t", SAMPLE_TEXT * 1000).count(
            "compiling for this machine"
        )
        == 1
    )
    assert run_on_terminal(*PROGRAM, "tag", "-t", SAMPLE_TEXT) == ""
