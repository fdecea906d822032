"""Validates and writes a command's output file. One rule protects existing files from every command."""

import argparse
import os
import re
import stat
import sys
from collections.abc import Buffer, Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TextIO
lazy import gzip

from postagger.commands.file_attributes import read_attribute, write_attribute
from postagger.errors import PostaggerError
from postagger.io.atomic_write import atomic_write, check_writable, parse_descriptor
from postagger.io.compression import COMPRESSION_MODULES, get_opener, strip_compression_suffix
from postagger.io.model_container import is_model
from postagger.io.text_reader import open_binary

_SAMPLE_BYTES = 1 << 16
_SAMPLE_LINE_COUNT = 200
_STAMP_ATTRIBUTE = "user.postagger.stamp"  # an extended attribute: the size and mtime of an output as it was written
_UNSUPPORTED_SUFFIXES = (
    ".7z",
    ".doc",
    ".docx",
    ".ods",
    ".parquet",
    ".pdf",
    ".rar",
    ".tar",
    ".tgz",
    ".xls",
    ".xlsx",
    ".zip",
)


class OutputKind(NamedTuple):
    """What a command writes."""

    description: str  # completes "this file is not ..."
    matches: Callable[[Path], bool]  # whether an existing, non-empty file is of this kind
    is_compressible: bool = True  # whether it is written by `open_output` or `write_output`
    suffixes: tuple[str, ...] = ()  # of the binary formats that the command writes itself, such as ".xlsx"


def read_sample_lines(path: Path) -> list[str] | None:
    """Return the first non-blank lines of the file `path`, or None if it is not UTF-8 text.

    A very long line ends the sample, and is abbreviated to its first and last words.
    """
    lines: list[str] = []
    try:
        with open_binary(path) as file:
            while len(lines) < _SAMPLE_LINE_COUNT and (data := file.readline(_SAMPLE_BYTES)):
                if len(data) == _SAMPLE_BYTES and not data.endswith(b"\n"):
                    return [*lines, _abbreviate_line(data, file)]
                if (line := data.decode("utf-8-sig")).strip():
                    lines.append(line.rstrip("\r\n"))
    except PostaggerError, UnicodeDecodeError:
        return None
    return lines


def _abbreviate_line(head: bytes, file: BinaryIO) -> str:
    tail = head
    while not tail.endswith(b"\n") and (data := file.readline(_SAMPLE_BYTES)):
        tail = tail[-_SAMPLE_BYTES:] + data
    return b" ".join([head.rsplit(b" ", 1)[0], tail.split(b" ", 1)[-1]]).decode(errors="ignore").rstrip("\r\n")


def match_lines(pattern: str, *, first_only: bool = False) -> Callable[[Path], bool]:
    """Return a test of whether `pattern` matches each of a file's first non-blank lines in full, or only the first."""

    def matches(path: Path) -> bool:
        lines = read_sample_lines(path)
        return lines is not None and all(re.fullmatch(pattern, line) for line in lines[: 1 if first_only else None])

    return matches


MODEL_OUTPUT = OutputKind("a model", is_model, is_compressible=False)


def add_force_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="overwrite an output file that looks like an input")


def check_output(output: str | None, inputs: Iterable[str | None], kind: OutputKind, *, force: bool) -> None:
    """Raise `PostaggerError` if `output` (None for stdout) cannot be written, or if writing it would lose data.

    `inputs` are the files that the command reads: "-" is stdin, and None is an option that was not given. An input is
    never overwritten. Nor, unless `force` is set, is a file that is not of this `kind` and looks like an input, as the
    first file does in `-o *.txt`: it has an input's extension, or contains non-ASCII bytes.
    """
    names = list(filter(None, inputs))
    if output is not None:
        check_writable(output)
        _check_suffix(output, kind)
    check_not_input(output, names)
    if output is not None and not force and _is_edited_output(Path(output)):
        raise PostaggerError(
            f"{output}: this output was edited after postagger wrote it, and writing there would destroy the edits; "
            "choose another output name, or pass --force to overwrite it"
        )
    if output is not None and not force and _looks_like_input(Path(output), names) and not kind.matches(Path(output)):
        raise PostaggerError(
            f"{output}: this file is not {kind.description} and looks like an input, which writing there would "
            "destroy; choose another output name, or pass --force to overwrite it"
        )


def check_not_input(output: str | None, inputs: Iterable[str]) -> None:
    """Raise `PostaggerError` if `output` (None for stdout) is one of `inputs`, or an existing file inside one."""
    output_status = stat_file(output or sys.stdout)
    if output_status is None or not stat.S_ISREG(output_status.st_mode):
        return
    parents = () if output is None else Path(output).resolve().parents
    for name in inputs:
        if (input_status := stat_file(sys.stdin if name == "-" else name)) is None:
            continue
        is_inside = stat.S_ISDIR(input_status.st_mode) and Path(name).resolve() in parents
        if os.path.samestat(input_status, output_status) or is_inside:
            raise PostaggerError(
                f"{output or 'stdout'}: writing there would destroy the input {'on stdin' if name == '-' else name}; "
                "choose another output"
            )


def get_format_suffix(name: str) -> str:
    """Return the lowercase extension of `name`, ignoring a compression suffix: ".csv" for "a.CSV.gz"."""
    return strip_compression_suffix(name).suffix.lower()


def _check_suffix(output: str, kind: OutputKind) -> None:
    suffix, format_suffix = Path(output).suffix.lower(), get_format_suffix(output)
    if suffix in COMPRESSION_MODULES and (not kind.is_compressible or format_suffix in kind.suffixes):
        raise PostaggerError(f"{output}: this output cannot be compressed; remove {suffix} from its name")
    if format_suffix in _UNSUPPORTED_SUFFIXES and format_suffix not in kind.suffixes:
        choices = f", such as {' or '.join(kind.suffixes)}" if kind.suffixes else ""
        raise PostaggerError(
            f"{output}: this command cannot write {format_suffix} files; use another extension{choices}"
        )


def _looks_like_input(path: Path, inputs: Iterable[str]) -> bool:
    if parse_descriptor(path) is not None or not path.is_file() or not path.stat().st_size:
        return False
    suffix = get_format_suffix(path.name)
    if suffix and suffix in map(get_format_suffix, inputs):
        return True
    with path.open("rb") as file:
        return not file.read(_SAMPLE_BYTES).isascii()


def stat_file(file: str | TextIO | None) -> os.stat_result | None:
    """Return the status of a path or a stream, or None if it has none."""
    with suppress(OSError, ValueError):
        if file is not None:
            return Path(file).stat() if isinstance(file, str) else os.fstat(file.fileno())
    return None


@contextmanager
def open_output(output: str) -> Iterator[BinaryIO]:
    """Yield a binary file that atomically replaces `output`, compressed if its name ends in .gz, .bz2, .xz or .zst."""
    with atomic_write(output) as file, _wrap_in_compressor(file, Path(output).suffix.lower()) as outer_file:
        yield outer_file
    write_attribute(Path(output), _STAMP_ATTRIBUTE, _compute_stamp)


def _is_edited_output(path: Path) -> bool:
    stamp = read_attribute(path, _STAMP_ATTRIBUTE)
    return stamp is not None and stamp != _compute_stamp(path) and path.stat().st_size > 0


def _compute_stamp(path: Path) -> bytes:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}".encode()


def _wrap_in_compressor(file: BinaryIO, suffix: str) -> Any:
    if suffix == ".gz":  # without the temporary file's name and a timestamp, so that equal runs write equal files
        return gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0)
    options = (
        {"preset": 1} if suffix == ".xz" else {}
    )  # the default preset is much slower than tagging, and needs 94 MB
    return get_opener(f"output{suffix}")(file, "wb", **options) if suffix in COMPRESSION_MODULES else nullcontext(file)


def write_output(output: str | None, blocks: Iterable[Buffer]) -> None:
    """Write `blocks` through `open_output`, or to stdout if `output` is None. A pipe gets each block at once."""
    is_stream = output is None or (Path(output).exists() and not Path(output).is_file())
    with nullcontext(sys.stdout.buffer) if output is None else open_output(output) as file:
        for block in blocks:
            file.write(block)
            if is_stream:
                file.flush()
