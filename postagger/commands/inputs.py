"""Expands the input arguments of the commands that read raw text."""

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from postagger.commands.output_file import get_format_suffix, stat_file
from postagger.errors import PostaggerError
from postagger.io.text_reader import describe_os_error, read_blocks
lazy from postagger.io.records import read_records
lazy from postagger.text.line_unwrapping import unwrap_lines

_IGNORED_PREFIXES = (".", "~$")  # hidden files, and Office's lock files
_IGNORED_NAMES = ("Thumbs.db", "desktop.ini", "__MACOSX")


class InputFile(NamedTuple):
    """A file to read."""

    name: str  # "-" for stdin
    relative_path: Path  # within the directory argument that contains it; otherwise its base name

    @property
    def path(self) -> str | None:
        """None for stdin."""
        return None if self.name == "-" else self.name

    def get_size(self) -> int | None:
        """Return the size in bytes, or None for a pipe or a terminal."""
        status = stat_file(self.path or sys.stdin)
        return status.st_size if status is not None and stat.S_ISREG(status.st_mode) else None

    def read_blocks(self, encoding: str | None, *, unwrap: bool = False, pretokenized: bool = False) -> Iterator[str]:
        """Return the text as blocks of whole lines; with `unwrap`, of whole paragraphs."""
        if get_format_suffix(self.name) in (".xlsx", ".parquet"):
            raise PostaggerError(f"{self.name}: this is a table; name the column to tag with --field")
        blocks = read_blocks(self.path, encoding)
        return unwrap_lines(blocks, always_space=pretokenized) if unwrap else blocks

    def read_text_blocks(
        self, encoding: str | None, field: str | None, *, unwrap: bool = False, pretokenized: bool = False
    ) -> Iterator[str]:
        """Like `read_blocks`; but if `field` is given, the lines are that field's values in a file of records."""
        if not field:
            return self.read_blocks(encoding, unwrap=unwrap, pretokenized=pretokenized)
        return ("\n".join([*filter(None, batch.texts), "\n"]) for batch in read_records(self.path, field, encoding))


def find_input_files(names: Sequence[str], *, excluded: str | None = None) -> list[InputFile]:
    """Return the files that `names` specify, or stdin if there are none.

    A directory gives the files below it in name order, except hidden ones and the path `excluded`.
    Raises `PostaggerError` for an unreadable file or an empty directory, so that no work starts.
    """
    files: list[InputFile] = []
    directory_count = sum(Path(name).is_dir() for name in names)
    for name in names or ["-"]:
        if name != "-" and Path(name).is_dir():
            prefix = Path(Path(name).resolve().name if directory_count > 1 else "")
            excluded_status = stat_file(excluded)
            paths = list(_walk_directory(Path(name), [] if excluded_status is None else [excluded_status]))
            if not paths:
                raise PostaggerError(f"{name}: this directory has no files")
            files += (InputFile(str(path), prefix / path.relative_to(name)) for path in paths)
        else:
            if name != "-" and not os.access(name, os.R_OK):
                next(read_blocks(name), None)  # raises the error
            files.append(InputFile(name, Path(Path(name).name)))
    return files


def _walk_directory(directory: Path, skipped: list[os.stat_result]) -> Iterator[Path]:
    """`skipped` includes the ancestors of `directory`, so that a cycle of symbolic links ends."""
    try:
        skipped, paths = [*skipped, directory.stat()], sorted(directory.iterdir())
    except OSError as error:
        raise PostaggerError(f"{directory}: cannot read this directory: {describe_os_error(error)}") from None
    for path in paths:
        if path.name.startswith(_IGNORED_PREFIXES) or path.name in _IGNORED_NAMES:
            continue
        status = stat_file(str(path))
        if status is None:  # reading it reports the cause
            yield path
        elif any(os.path.samestat(status, other) for other in skipped):
            continue
        elif stat.S_ISDIR(status.st_mode):
            yield from _walk_directory(path, skipped)
        elif stat.S_ISREG(status.st_mode):
            yield path
