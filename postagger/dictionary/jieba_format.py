"""Parses a user dictionary exactly as `jieba.load_userdict` does."""

import re
from collections.abc import Iterable

from postagger.dictionary.entries import BLOCKED_TAG, Entries, check_entry, strip_word
from postagger.errors import PostaggerError

_LINE_PATTERN = re.compile(r"(.+?)(?: ([0-9]+))?(?: ([a-z]+))?", re.DOTALL)


def split_jieba_line(line: str) -> tuple[str, int | None, str | None]:
    """Return (word, frequency, tag). The word of a blank line is empty."""
    match = _LINE_PATTERN.fullmatch(line.strip().lstrip("\ufeff"))
    word, frequency, tag = match.groups() if match else ("", None, None)
    return word, None if frequency is None else int(frequency.lstrip("0")[:18] or 0), tag


def parse_jieba_entries(lines: Iterable[str], source: str) -> Entries:
    """Return the entry of each line. Raises `PostaggerError`, with the line number, for a word that is too long."""
    entries = {}
    for line_number, line in enumerate(lines, 1):
        word, frequency, tag = split_jieba_line(line)
        try:
            if word := strip_word(word):
                entries[check_entry(word)] = BLOCKED_TAG if frequency == 0 else tag
        except PostaggerError as error:
            raise PostaggerError(f"{source}, line {line_number}: {error}") from None
    return entries
