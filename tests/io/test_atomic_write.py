import errno
import io
import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from postagger import PostaggerError
from postagger.io.atomic_write import OutputFile, atomic_write, check_writable, remove_temporary_files

ROOT = Path(__file__).parents[2]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file.txt"


def test_the_old_file_stays_until_the_new_one_is_complete(path):
    path.write_bytes(b"old")
    with atomic_write(path) as file:
        file.write(b"new")
        file.flush()
        assert path.read_bytes() == b"old"
    assert path.read_bytes() == b"new"
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("raised", [KeyboardInterrupt(), OSError(errno.ENOSPC, "another file failed")])
def test_an_exception_propagates_unchanged_and_leaves_only_the_old_file(path, raised):
    path.write_bytes(b"old")
    with pytest.raises(type(raised)), atomic_write(path) as file:
        file.write(b"new")
        raise raised
    assert path.read_bytes() == b"old"
    assert list(path.parent.iterdir()) == [path]


def test_a_write_error_names_the_output(path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(PostaggerError, match=r"file\.txt: cannot write the output: no space"), atomic_write(path):
        pass
    assert list(path.parent.iterdir()) == [path]


def test_a_temporary_file_is_closed_before_it_is_removed(path, monkeypatch):
    unlink = Path.unlink

    def unlink_as_on_windows(self):
        if not file.closed:
            raise PermissionError
        unlink(self)

    monkeypatch.setattr(Path, "unlink", unlink_as_on_windows)
    with pytest.raises(SystemExit), atomic_write(path) as file:
        remove_temporary_files()
        assert not list(path.parent.iterdir())
        raise SystemExit


def test_einval_from_a_pipe_is_a_broken_pipe_as_on_windows():
    class FailingFile(io.FileIO):
        def write(self, data):
            raise OSError(errno.EINVAL, "Invalid argument")

    class WindowsFile(OutputFile, FailingFile):
        pass

    read_end, write_end = os.pipe()
    with pytest.raises(BrokenPipeError), WindowsFile(write_end, "wb", "stdout") as file:
        file.write(b"new")
    os.close(read_end)
    os.close(write_end)


def write_in_child(target, afterwards="pass", **options):
    code = (
        "import os, sys; from postagger.io.atomic_write import atomic_write\n"
        f"with atomic_write(sys.argv[1]) as file: file.write(b'new'); file.flush(); {afterwards}"
    )
    return subprocess.run([sys.executable, "-c", code, str(target)], cwd=ROOT, **options).returncode


@posix
def test_a_killed_write_leaves_the_old_file(path):
    path.write_bytes(b"old")
    assert write_in_child(path, "os.kill(os.getpid(), 9)") == -signal.SIGKILL
    assert path.read_bytes() == b"old"


@posix
def test_dev_stdout_appends_to_a_redirected_file(path):
    path.write_bytes(b"old ")
    with path.open("ab") as log:
        assert write_in_child("/dev/stdout", stdout=log) == 0
    assert path.read_bytes() == b"old new"


@posix
def test_modes_and_symlinks_are_kept(path):
    ordinary, link = path.with_name("ordinary"), path.with_name("link")
    ordinary.touch()
    link.symlink_to(path.name)
    with atomic_write(link):
        pass
    assert path.stat().st_mode == ordinary.stat().st_mode
    path.chmod(0o640)
    with atomic_write(link) as file:
        file.write(b"new")
    assert link.is_symlink() and path.read_bytes() == b"new"
    assert stat.S_IMODE(path.stat().st_mode) == 0o640


@posix
def test_a_fifo_is_written_through(path):
    os.mkfifo(path)
    check_writable(path)
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with atomic_write(path) as file:
            file.write(b"new")
        assert reader.read() == b"new"
    assert path.is_fifo()


def test_check_writable_leaves_nothing_behind(tmp_path):
    check_writable(tmp_path / "model")
    check_writable(tmp_path / ("m" * 250))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("", "to a directory"),
        ("/new/", "to a directory"),
        ("/no/model", "does not exist"),
        ("/" + "m" * 300, "cannot"),
    ],
)
def test_check_writable_names_the_cause(tmp_path, name, cause):
    with pytest.raises(PostaggerError, match=cause):
        check_writable(f"{tmp_path}{name}")


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="root may write anything")
def test_a_read_only_file_is_not_replaced(path):
    path.touch(0o444)
    with pytest.raises(PostaggerError, match="permission denied"):
        check_writable(path)
