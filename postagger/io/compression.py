"""Compression formats, selected by file suffix."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from postagger.types import StrPath

# Suffix -> the standard library module whose `open` handles it. Each is imported on first use.
COMPRESSION_MODULES = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": "compression.zstd"}


def get_opener(path: StrPath) -> Callable[..., Any]:
    """Return the `open(file, mode)` function for the suffix of `path`: a decompressor's, or the built-in one."""
    module_name = COMPRESSION_MODULES.get(Path(path).suffix.lower())
    return import_module(module_name).open if module_name else open


def strip_compression_suffix(path: StrPath) -> Path:
    """Return `path` without a final .gz, .bz2, .xz or .zst."""
    path = Path(path)
    return path.with_suffix("") if path.suffix.lower() in COMPRESSION_MODULES else path
