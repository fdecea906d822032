"""Stores the object code of kernels on disk. A missing, corrupt or unwritable cache only costs a compilation."""

import hashlib
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_SUFFIX = ".nbc"  # a file is the SHA-256 of the kernel's name and object code, then the object code
_CHECKSUM_SIZE = hashlib.sha256().digest_size
_MAX_UNUSED_SECONDS = 30 * 24 * 3600


class CacheEntry(NamedTuple):
    path: Path
    object_code: bytes


def get_cache_directories() -> list[Path]:
    """The directories to read and to write, in order of preference."""
    if configured := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(configured, "postagger")]
    directories = [Path(__file__).with_name("__pycache__")]
    user_cache = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
    with suppress(RuntimeError):  # the user has no home directory
        directories.append(Path(user_cache or Path.home() / ".cache", "postagger"))
    return directories


def read_entry(name: str) -> CacheEntry | None:
    """The entry of the kernel `name`, or None if no directory has an intact copy."""
    for directory in get_cache_directories():
        path = directory / f"{name}{_SUFFIX}"
        with suppress(OSError):
            contents = path.read_bytes()
            if contents[:_CHECKSUM_SIZE] == _compute_checksum(name, object_code := contents[_CHECKSUM_SIZE:]):
                with suppress(OSError):
                    os.utime(path)  # the modification time records the last use
                return CacheEntry(path, object_code)
    return None


def write_entry(name: str, object_code: bytes) -> CacheEntry:
    """Store a kernel in the first writable directory. Raises an OSError that names them all if there is none."""
    failures = []
    for directory in get_cache_directories():
        temporary_path = directory / f"{name}.{os.urandom(6).hex()}{_SUFFIX}"
        try:
            directory.mkdir(parents=True, exist_ok=True)
            _delete_stale_files(directory)
            temporary_path.write_bytes(_compute_checksum(name, object_code) + object_code)
            return CacheEntry(temporary_path.replace(directory / f"{name}{_SUFFIX}"), object_code)
        except OSError as error:
            failures.append(f"{directory}: {error.strerror}")
        finally:
            with suppress(OSError):
                temporary_path.unlink()
    raise OSError(f"cannot write the kernel cache ({'; '.join(failures)}); set NUMBA_CACHE_DIR to a writable directory")


def _compute_checksum(name: str, object_code: bytes) -> bytes:
    return hashlib.sha256(name.encode() + object_code).digest()


def _delete_stale_files(directory: Path) -> None:
    """Delete long-unused entries, and the temporary files of killed processes."""
    for path in directory.glob(f"*{_SUFFIX}"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _MAX_UNUSED_SECONDS:
                path.unlink()
