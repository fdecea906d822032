"""Parses a dictionary file. Its delimiter, header and column roles are decided once, from a sample of its lines."""

import io
import re

from postagger.dictionary.entries import Entries, check_entry
from postagger.dictionary.line_format import LAYOUT_HINT, LineParser
from postagger.dictionary.patterns import HAN, KNOWN_TAG, LATIN_TAG, NUMBER
from postagger.dictionary.table_format import RowParser, get_column_role, is_header
from postagger.errors import PostaggerError
from postagger.io.delimited import read_table, trim_cells
from postagger.limits import MAX_WORD_LENGTH

_SAMPLE_SIZE = 1000  # lines
_COMMENT = re.compile(r'^[ \t]*(?:#+|//)(?: .*)?$|^```\w*$|[ \t]#(?: [^"\n]*)?$', re.MULTILINE)
_SPACE_AFTER_TAB = re.compile(rf"\t(\d+) (?=(?:{KNOWN_TAG}|[A-Z]+)$)", re.MULTILINE)  # word TAB frequency SPACE tag
_FIELD = rf' *"?(?:{NUMBER}|{LATIN_TAG}|{KNOWN_TAG})"? *'
_LATIN_PHRASE = re.compile(r"[A-Za-z]+\W ?[a-z]{4,}\s*")  # hello,world
_TAG_INSIDE_WORD = rf"(?:{HAN}|\s{NUMBER})\s+(?=[nva]|\w\w){KNOWN_TAG}(?!\S)"


def parse_entries(text: str, source: str) -> Entries:
    """Return the entries in `text`. Raises `PostaggerError`, with the line number, for a line that does not fit."""
    text = text.replace("\r\n", "\n").replace("\xa0", " ").replace("\ufeff", "").rstrip("\0\x1a\n")
    if any(marker in text for marker in ("#", "//", "```")):
        text = _COMMENT.sub("", text)
    lines = io.StringIO(_SPACE_AFTER_TAB.sub(r"\t\1\t", text), newline=None).readlines()
    delimiter = _detect_delimiter(lines)
    if delimiter is None:  # every row is to be one cell
        lines = [line.strip() + "\n" for line in lines]
    table = read_table(iter(lines), source, is_header, delimiter or "\t", skipinitialspace=True)
    header = trim_cells(table.header)
    # In a file without a header, a row without the delimiter is in the space-separated format, and stays a str.
    rows = {
        line_number: row
        for line_number, cells in table.rows
        if (row := cells[0].strip() if len(cells) == 1 and not header else trim_cells(cells)) and row != header
    }
    first_line_number, first_row = next(iter(rows.items()), (0, None))
    if isinstance(first_row, str) and " " in first_row and all(map(get_column_role, first_row.split())):
        del rows[first_line_number]  # a space-separated header
    line_parser = LineParser(_take_sample([row for row in rows.values() if isinstance(row, str)]))
    row_parser = RowParser(table.header, _take_sample([row for row in rows.values() if isinstance(row, list)]))
    entries = {}
    for line_number, row in rows.items():
        try:
            word, tag = line_parser.parse_line(row) if isinstance(row, str) else row_parser.parse_row(row)
            if not word.isalnum() or len(word) > MAX_WORD_LENGTH:
                word = _check_word(word)
            if tag and (" " in tag or not tag.isprintable()):
                raise PostaggerError(f"the tag {tag[:40]!r} contains a space or an invisible character; remove it")
        except PostaggerError as error:
            raise PostaggerError(f"{source}, line {line_number}: {error}") from None
        entries[word] = tag
    return entries


def _check_word(word: str) -> str:
    word = check_entry(word)
    if re.search(_TAG_INSIDE_WORD, word):
        raise PostaggerError(f"too many fields, or the wrong delimiter, in {word[:40]!r}; {LAYOUT_HINT}")
    if re.search(r"[\x00-\x1f]", word):
        raise PostaggerError(f"the word {word[:40]!r} contains a control character; remove it")
    return word


def _detect_delimiter(lines: list[str]) -> str | None:
    """Return the delimiter that most often precedes a frequency or a tag, or None if spaces do."""
    text = "".join(lines)
    counts = {"\t": len(re.findall(r"\S *\t[\t ]*(?:\S.*|\t\n)", text)) if "\t" in text else 0}
    for delimiter in filter(text.__contains__, ",;|，；"):
        # A word may contain the delimiter, so a field must follow it. 1,000 is one field.
        field = rf'(?:{_FIELD}|"[^"]*"| *)' if delimiter.isascii() else _FIELD
        pattern = re.compile(rf"^(?!(?:[^,]* )?\d+(?:,\d{{3}})+(?:\s|$)).+[{delimiter}]{field}(?:[{delimiter}]|$)")
        candidates = [line for line in lines if delimiter in line]
        count = sum(1 for line in candidates if pattern.match(line))
        if len(candidates) == 1 and _LATIN_PHRASE.fullmatch(candidates[0]):
            continue
        if 2 * count > len(candidates) and count >= len(re.findall(rf"(?<![,;|]) (?:\d+|{LATIN_TAG})(?:\n|$)", text)):
            counts[delimiter] = count
    return max(counts, key=counts.__getitem__) if any(counts.values()) else None


def _take_sample[Item](items: list[Item]) -> list[Item]:
    return items[:: len(items) // _SAMPLE_SIZE + 1]
