"""Output templates: the text and the fields that a format writes for each segment and each token."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from postagger.types import Array
lazy from postagger.io.formula_escape import escape_formula

# What follows each literal of a template. TEXT is the word in a token, and the whole segment in a prefix.
_FIELD_NAMES = ("", "text", "tag", "label", "prob", "confidence", "start", "end", "number")
NO_FIELD, TEXT, TAG, LABEL, PROB, CONFIDENCE, START, END, NUMBER = range(len(_FIELD_NAMES))
PREFIX, FIRST_TOKEN, NEXT_TOKEN, SUFFIX = range(4)  # the parts of a template
ESCAPE_CONTROLS, ESCAPE_SPACES, ESCAPE_JSON, ESCAPE_XML, ESCAPE_TSV, ESCAPE_CSV = range(6)

_MAX_NUMBER_BYTES = 20
_MAX_ESCAPE_BYTES = 6  # of one character
_XML_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})


class ByteStrings(NamedTuple):
    """String `i` is `data[offsets[i] : offsets[i + 1]]`."""

    data: Array  # uint8
    offsets: Array  # int64[strings + 1]

    @staticmethod
    def from_bytes(strings: Sequence[bytes]) -> ByteStrings:
        offsets = np.zeros(len(strings) + 1, np.int64)
        np.cumsum(np.fromiter(map(len, strings), np.int64, len(strings)), out=offsets[1:])
        return ByteStrings(np.frombuffer(b"".join(strings), np.uint8), offsets)

    @staticmethod
    def from_texts(texts: Iterable[str]) -> ByteStrings:
        return ByteStrings.from_bytes(list(map(encode_text, texts)))


class OutputTemplate(NamedTuple):
    """Part `p` is the instructions from `part_offsets[p]` to `part_offsets[p + 1]`: each a literal, then a field.

    The slash format has the instructions ("", TEXT) ("/", TAG) | (" ", TEXT) ("/", TAG) | ("\\n", NO_FIELD).
    """

    literals: ByteStrings
    fields: Array  # int64[instructions]
    part_offsets: Array  # int64[parts + 1]
    character_bytes: Array  # int64[parts]: the most that the part writes for each character of its TEXT
    has_label: Array  # bool[parts]
    fixed_bytes: int  # the most that a part writes besides TEXT, TAG and LABEL
    escape: int  # how TEXT is written: an ESCAPE_ constant


def parse_template(prefix: str, token: str, separator: str, suffix: str, escape: int) -> OutputTemplate:
    """Compile the text around a segment's tokens. `$name` is a field; a part has at most one $text, $tag and $label."""
    literals: list[str] = []
    fields: list[int] = []
    part_offsets = [0]
    parts = (prefix, token, separator + token, suffix)
    for part in parts:
        for literal, name in re.findall(r"(?=.)([^$]*)(?:\$([a-z]+))?", part, re.DOTALL):
            literals.append(literal)
            fields.append(_FIELD_NAMES.index(name))
        part_offsets.append(len(fields))
    encoded_literals = ByteStrings.from_texts(literals)
    return OutputTemplate(
        encoded_literals,
        np.array(fields, np.int64),
        np.array(part_offsets, np.int64),
        np.array([_MAX_ESCAPE_BYTES * ("$text" in part) for part in parts], np.int64),
        np.array(["$label" in part for part in parts]),
        len(encoded_literals.data) + _MAX_NUMBER_BYTES * len(fields),
        escape,
    )


def encode_tags(tags: Iterable[str], escape: int) -> ByteStrings:
    """Return `tags` as a template with this `escape` writes them."""
    return ByteStrings.from_texts(map(_TAG_ESCAPES.get(escape, str), tags))


def encode_text(text: str) -> bytes:
    """Return `text` as UTF-8, with a backslash escape for a lone surrogate."""
    return text.encode("utf-8", "backslashreplace")


def escape_xml(text: str) -> str:
    """Return `text` as XML character data or as an attribute value."""
    return text.translate(_XML_ENTITIES)


def escape_cell(text: str, delimiter: str) -> str:
    """Return `text` as a CSV or TSV cell that is not a formula, quoted as by `csv.writer`, which is much slower."""
    text = escape_formula(text)
    needs_quotes = '"' in text or delimiter in text or "\n" in text or "\r" in text
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


_TAG_ESCAPES: dict[int, Callable[[str], str]] = {
    ESCAPE_JSON: lambda tag: json.dumps(tag, ensure_ascii=False)[1:-1],
    ESCAPE_XML: escape_xml,
    ESCAPE_TSV: lambda tag: escape_cell(tag, "\t"),
    ESCAPE_CSV: lambda tag: escape_cell(tag, ","),
}
