"""Extended attributes, which record the state of an output as it was written. They are used on Linux only."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from postagger.io.atomic_write import parse_descriptor


def read_attribute(path: Path, name: str) -> bytes | None:
    """Return None if `path` lacks the attribute `name`, or cannot have one."""
    if sys.platform == "linux" and parse_descriptor(path) is None:
        with suppress(OSError):
            return os.getxattr(path, name)
    return None


def write_attribute(path: Path, name: str, compute_value: Callable[[Path], bytes]) -> None:
    """Set the attribute `name` to `compute_value(path)`, unless `path` cannot have one."""
    if sys.platform == "linux" and parse_descriptor(path) is None:
        with suppress(OSError):
            os.setxattr(path, name, compute_value(path))
