"""Reads delimited tables, for dictionaries, corpora and records. The layout is decided once for each file."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, tee
from typing import Any, NamedTuple
lazy from _csv import Reader

from postagger.errors import PostaggerError
from postagger.io.text_reader import MAX_LINE_LENGTH

type Row = tuple[int, list[str]]  # (number of its first line, cells)
type HeaderPredicate = Callable[[list[str]], bool]

HEADER_SEARCH_ROWS = 30
_QUOTING_SAMPLE_ROWS = 200
_DELIMITER_DECLARATION = re.compile(r'"?sep=([^\w\r\n"])"?[,;\s]*', re.IGNORECASE)  # Excel's
_NECESSARY_QUOTES = re.compile(r'(?:^|\t)"(?:["\s]|[^"]*?(?:[,;\r\n]|""))', re.MULTILINE)


class Table(NamedTuple):
    delimiter: str
    header: list[str]  # stripped; empty if there is none
    rows: Iterator[Row]  # those after the header, blank ones included
    header_line_number: int


def read_table(
    lines: Iterator[str], source: str, is_header: HeaderPredicate, default_delimiter: str, **csv_options: bool
) -> Table:
    """Skip any title rows, and split `lines`, each with its newline, into cells.

    The delimiter is the one that a `sep=` line declares, or else the one that gives the widest header, or else
    `default_delimiter`, where " " means any whitespace. Iterating the rows raises `PostaggerError` for broken quoting.
    """
    csv.field_size_limit(MAX_LINE_LENGTH * HEADER_SEARCH_ROWS)
    sample = list(islice(lines, HEADER_SEARCH_ROWS))
    delimiters, start = f"{default_delimiter}\t,;|", 0
    for index, line in enumerate(sample):
        if declaration := _DELIMITER_DECLARATION.fullmatch(line):
            delimiters, start = declaration[1], index + 1
            break
    headers = {}
    for delimiter in delimiters:
        reader = csv.reader(sample[start:], delimiter=delimiter, skipinitialspace=True)
        if header_row := find_header(list(_number_rows(reader, source, start + 1)), is_header):
            headers[delimiter] = header_row
    delimiter = max(headers, key=lambda candidate: len(headers[candidate][1]), default=delimiters[0])
    line_number = headers[delimiter][0] if headers else start + 1
    if headers and delimiter != "\t" and f"{delimiter} " in sample[line_number - 1]:  # id, text
        csv_options["skipinitialspace"] = True
    rows = _split_rows(chain(sample[line_number - 1 :], lines), source, delimiter, line_number, csv_options)
    return Table(delimiter, [cell.strip() for cell in next(rows)[1]] if headers else [], rows, line_number)


def find_header(rows: Sequence[Row], is_header: HeaderPredicate) -> Row | None:
    """Return the widest row that satisfies `is_header`, provided that the rows above it are titles and not data."""
    trimmed_rows = [trim_cells(cells) for _, cells in rows]
    indices = [index for index, cells in enumerate(trimmed_rows) if is_header(cells)]
    if not indices:
        return None
    index = max(indices, key=lambda index: len(trimmed_rows[index]))
    title_width = max((sum(map(bool, cells)) for cells in trimmed_rows[:index]), default=0)
    is_data = title_width >= max(2, len(trimmed_rows[index])) and trimmed_rows[index - 1]
    return None if is_data else (rows[index][0], trimmed_rows[index])


def trim_cells(cells: Iterable[str]) -> list[str]:
    """Strip each cell, and drop the empty cells at the end. A blank row gives []."""
    trimmed = list(map(str.strip, cells))
    while trimmed and not trimmed[-1]:
        trimmed.pop()
    return trimmed


def _split_rows(
    lines: Iterator[str], source: str, delimiter: str, start: int, csv_options: dict[str, bool]
) -> Iterator[Row]:
    if delimiter == " ":
        yield from enumerate(map(str.split, lines), start)
        return
    is_quoted, width = True, 0
    if delimiter == "\t":  # quoted and plain TSV are the same up to the first quotation mark
        for line in lines:
            if '"' in line:
                is_quoted, lines = _detect_tsv_quoting(chain([line], lines), width)
                break
            cells = line.rstrip("\r\n").split("\t")
            yield start, cells
            start, width = start + 1, len(cells) if len(cells) > width and line.strip() else width
    quoting = csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE
    options: dict[str, Any] = {"strict": True, "quoting": quoting, **csv_options}
    yield from _number_rows(csv.reader(lines, delimiter=delimiter, **options), source, start)


def _number_rows(reader: Reader, source: str, start: int) -> Iterator[Row]:
    line_number = start
    try:
        for cells in reader:
            yield line_number, cells
            line_number = start + reader.line_num
    except csv.Error as error:
        raise PostaggerError(
            f'{source}, line {line_number}: broken quoting ({error}); quote the whole cell, and write "" for a " in it'
        ) from None


def _detect_tsv_quoting(lines: Iterator[str], width: int) -> tuple[bool, Iterator[str]]:
    """Return whether quotation marks are CSV quoting and not text, and the unconsumed `lines`.

    `width` is that of the preceding rows, or 0 if there are none.
    """
    lines, plain_lines, quoted_lines = tee(lines, 3)
    reader = csv.reader(quoted_lines, delimiter="\t", strict=True)
    try:
        rows = list(islice(reader, _QUOTING_SAMPLE_ROWS))
    except csv.Error:
        return False, lines
    sample = list(islice(plain_lines, reader.line_num))
    quoted_widths, plain_widths = (
        [len(cells) for cells in table if any(map(str.strip, cells)) and not cells[0].startswith("# ")]
        for table in (rows, (line.split("\t") for line in sample))
    )
    if quoted_widths != plain_widths:  # quotes enclose a tab or a newline: choose the more rectangular table
        width = width if width > 1 else max(quoted_widths, key=quoted_widths.count, default=0)
        return len(quoted_widths) - quoted_widths.count(width) < len(plain_widths) - plain_widths.count(width), lines
    # A writer quotes either all text, starting with the first row, or only the cells that need it.
    is_first_row_quoted = not width and not re.search(r"[^\W\d]", re.sub(r'"[^"]*"', "", sample[0]))
    return is_first_row_quoted or bool(_NECESSARY_QUOTES.search("".join(sample))), lines
