"""Protects an output that the user is expected to edit, so that a second run cannot overwrite the edits.

The SHA-256 of the output is stored in an extended attribute of the file. An existing file is replaced only if it still
has that digest. Where there are no extended attributes, every existing file counts as edited.
"""

import hashlib
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from postagger.commands.file_attributes import read_attribute, write_attribute
from postagger.commands.output_file import OutputKind, check_output, get_format_suffix, write_output
from postagger.errors import PostaggerError
from postagger.io.atomic_write import parse_descriptor

_DIGEST_ATTRIBUTE = "user.postagger.sha256"
_OTHER_FORMAT_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".conllu", ".vrt")


def check_editable_output(output: str | None, inputs: Iterable[str | None], command: str, *, force: bool) -> None:
    """Like `check_output`, but without `force` accept only a new file, or an unedited output of `command`."""
    if output and (suffix := get_format_suffix(output)) in _OTHER_FORMAT_SUFFIXES:
        raise PostaggerError(f"{output}: `{command}` cannot write {suffix} files; use the extension .txt")
    check_output(output, inputs, OutputKind(f"an output of `{command}`", Path.exists), force=True)
    path = None if force else _find_existing_file(output)
    if path and read_attribute(path, _DIGEST_ATTRIBUTE) != _compute_digest(path, command):
        raise PostaggerError(
            f"{output}: this file exists and may hold your edits, which writing there would destroy; "
            "choose another output name, or pass --force to overwrite it"
        )


def write_editable_output(output: str | None, lines: Iterable[str], command: str, *, force: bool) -> None:
    """Write `lines` to `output` (None for stdout). It is checked again, since it may have been edited meanwhile."""
    check_editable_output(output, (), command, force=force)
    write_output(output, ["".join(f"{line}\n" for line in lines).encode(errors="backslashreplace")])
    if path := _find_existing_file(output):
        write_attribute(path, _DIGEST_ATTRIBUTE, partial(_compute_digest, command=command))


def _find_existing_file(output: str | None) -> Path | None:
    """Return `output` if it is a regular file with content."""
    if output is None or parse_descriptor(path := Path(output)) is not None:
        return None
    return path if path.is_file() and path.stat().st_size else None


def _compute_digest(path: Path, command: str) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(command.encode())).digest()
