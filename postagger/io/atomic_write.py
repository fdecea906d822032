"""Writes a file atomically, with errors that name the path and the cause."""

import errno
import io
import os
import re
import stat
from collections.abc import Buffer, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
lazy import shutil
lazy import tempfile

from postagger.errors import PostaggerError
from postagger.io.text_reader import describe_os_error
from postagger.types import StrPath

_temporary_files: dict[Path, io.FileIO | None] = {}  # of the writes in progress; None until the file is open
_temporary_directories: set[str] = set()


class OutputFile(io.FileIO):
    """A raw file whose write errors are `PostaggerError` with its name, so that no other failure is blamed on it."""

    def __init__(self, file: StrPath | int, mode: str, display_name: StrPath) -> None:
        self._display_name = display_name
        with _translate_errors(display_name):
            super().__init__(file, mode, closefd=not isinstance(file, int))

    def write(self, data: Buffer, /) -> int:
        with _translate_errors(self._display_name):
            try:
                return super().write(data)
            except OSError as error:
                # Windows reports a pipe that its reader has closed as EINVAL.
                if error.errno == errno.EINVAL and stat.S_ISFIFO(os.fstat(self.fileno()).st_mode):
                    raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
                raise


def check_writable(path: StrPath) -> None:
    """Raise `PostaggerError` if `atomic_write(path)` would fail to open `path`. Leaves no file."""
    with _translate_errors(path):
        if (descriptor := parse_descriptor(path)) is not None:
            os.fstat(descriptor)
        elif (target := _resolve_regular_file(path)) is not None:
            with _open_temporary_file(target, path):
                pass


@contextmanager
def atomic_write(path: StrPath) -> Iterator[BinaryIO]:
    """Yield a binary file that replaces `path` when the block exits without an exception.

    Devices and pipes are written directly. Raises `PostaggerError` if `path` cannot be written.
    """
    with _translate_errors(path):
        descriptor = parse_descriptor(path)
        target = _resolve_regular_file(path) if descriptor is None else None
    if target is None:
        with io.BufferedWriter(OutputFile(path if descriptor is None else descriptor, "wb", path)) as file:
            yield file
        return
    with _open_temporary_file(target, path) as (temporary_path, file):
        with _translate_errors(path), suppress(FileNotFoundError):
            temporary_path.chmod(stat.S_IMODE(target.stat().st_mode))
        yield file
        with _translate_errors(path):
            file.flush()
            if target.exists():  # after a power failure, the old contents must not be replaced by unwritten data
                os.fsync(file.fileno())
            file.close()
            temporary_path.replace(target)


@contextmanager
def create_temporary_directory() -> Iterator[str]:
    """Yield a new directory, which is removed when the block exits or by `remove_temporary_files`."""
    with tempfile.TemporaryDirectory(prefix="postagger-", ignore_cleanup_errors=True) as directory:
        _temporary_directories.add(directory)
        try:
            yield directory
        finally:
            _temporary_directories.remove(directory)


def remove_temporary_files() -> None:
    """Remove the files of unfinished writes, before the process exits without unwinding the stack."""
    for temporary_path in list(_temporary_files):
        _remove_temporary_file(temporary_path)
    for directory in list(_temporary_directories):
        shutil.rmtree(directory, ignore_errors=True)


@contextmanager
def _open_temporary_file(target: Path, display_name: StrPath) -> Iterator[tuple[Path, BinaryIO]]:
    # Truncated, because the target's name may be near the file system's length limit.
    temporary_path = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.tmp")
    _temporary_files[temporary_path] = None
    try:
        raw_file = _temporary_files[temporary_path] = OutputFile(temporary_path, "xb", display_name)
        file = io.BufferedWriter(raw_file)
        yield temporary_path, file
    finally:
        _remove_temporary_file(temporary_path)
        del _temporary_files[temporary_path]


def _remove_temporary_file(path: Path) -> None:
    with suppress(OSError):
        if (file := _temporary_files.get(path)) is not None:
            file.close()  # Windows cannot unlink an open file
    with suppress(OSError):
        path.unlink()


def parse_descriptor(path: StrPath) -> int | None:
    """Return the descriptor that a path like /dev/stdout names. Reopening it would truncate a `>>` target."""
    name = os.fspath(path)
    match = re.fullmatch(r"/dev/fd/([0-9]{1,9})", name)
    return int(match[1]) if match else {"/dev/stdout": 1, "/dev/stderr": 2}.get(name)


def _resolve_regular_file(path: StrPath) -> Path | None:
    """Return the regular file, existing or new, that `path` resolves to, or None for a device or a pipe."""
    if os.fspath(path).endswith(("/", os.sep)):
        raise IsADirectoryError
    with suppress(FileNotFoundError):
        mode = Path(path).stat().st_mode
        if stat.S_ISDIR(mode):
            raise IsADirectoryError
        if not os.access(path, os.W_OK):  # a rename would bypass the file's permissions
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        if not stat.S_ISREG(mode):
            return None
    return Path(path).resolve()


@contextmanager
def _translate_errors(path: StrPath) -> Iterator[None]:
    name = os.fspath(path)
    try:
        yield
    except BrokenPipeError:
        raise
    except IsADirectoryError:
        raise PostaggerError(f"{name}: cannot write to a directory; specify a file name") from None
    except FileNotFoundError:
        raise PostaggerError(f"{name}: cannot write it: its parent directory does not exist; create it first") from None
    except OSError as error:
        raise PostaggerError(
            f"{name}: cannot write the output: {describe_os_error(error)}; choose another path"
        ) from None
