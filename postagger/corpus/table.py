"""The layout of a corpus with one token per row, and the grouping of its rows into sentences."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from postagger.corpus.reader_state import LineParseError, ReaderState, restore_spaces
from postagger.io.delimited import Row, Table, read_table, trim_cells

# Column names, in order of preference.
_WORD_NAMES = ("word", "words", "token", "form", "char", "character", "词", "词语", "詞", "詞語", "字")
_TAG_NAMES = ("upos", "pos", "postag", "pos_tag", "xpos", "tag", "tags", "label", "词性", "詞性")
_SENTENCE_NAMES = ("sent_id", "sentence_id", "sentence", "row")
_SAMPLE_ROW_COUNT = 300


@dataclass
class TableLayout:
    delimiter: str
    margin: int  # empty columns on the left
    header: list[str]  # empty if there is none
    sample_rows: list[list[str]]  # without the header and comments
    width: int
    row_spacing: int  # the number of blank rows that follow every row, and so end no sentence

    def read_rows(self, lines: Iterable[str], state: ReaderState) -> Iterator[Row]:
        """Yield the rows after the header, untrimmed."""
        return _read_table(lines, state.path, self.delimiter, strict=True).rows

    def clean_cells(self, raw_cells: Iterable[str]) -> list[str]:
        """Return the trimmed cells; [] for a blank row, a comment, or the header of a concatenated file."""
        cells = trim_cells(map(restore_spaces, raw_cells) if self.delimiter == " " else raw_cells)
        if self.margin and not any(cells[: self.margin]):
            cells = cells[self.margin :]
        is_comment = _is_comment(cells) and len(cells) != self.width  # the word # with its tag has the full width
        return [] if is_comment or cells == self.header else cells


def detect_layout(sample_lines: list[str], path: str) -> TableLayout:
    """Return the layout of a file that starts with `sample_lines`. The file need not be a table."""
    lines = [line.strip() for line in sample_lines if line.strip() and not line.startswith("# ")][:_SAMPLE_ROW_COUNT]
    delimiter = next((mark for mark in "\t,;|" if 2 * sum(mark in line for line in lines) > len(lines)), " ")
    table = _read_table(sample_lines, path, delimiter, strict=False)
    header, all_rows = trim_cells(table.header), [trim_cells(cells) for _, cells in table.rows]
    gaps = {after - before - 1 for before, after in pairwise(index for index, row in enumerate(all_rows) if row)}
    rows = [row for row in all_rows if row and row != header][:_SAMPLE_ROW_COUNT]
    rows = [row for row in rows if not _is_comment(row)] or rows
    margin = min((list(map(bool, row)).index(True) for row in (header, *rows) if row), default=0)
    rows = [row[margin:] for row in rows]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    return TableLayout(table.delimiter, margin, header[margin:], rows, width, min(gaps) if len(gaps) > 1 else 0)


def find_named_columns(header: list[str], tag_column: str | None = None) -> tuple[int, int] | None:
    """Return the indices of the word and the tag, or None unless `header` names both."""
    word, tag = _find_column(header, _WORD_NAMES), _find_column(header, (tag_column or "upos", *_TAG_NAMES))
    return None if word is None or tag is None else (word, tag)


def group_rows[Token](
    lines: Iterable[str], state: ReaderState, layout: TableLayout, parse_row: Callable[[tuple[str, ...]], Token | None]
) -> Iterator[tuple[list[int], list[Token]]]:
    """Yield the line numbers and tokens of each sentence. `parse_row` returns None for a row without a token."""
    line_numbers, tokens = list[int](), list[Token]()
    id_column = _find_column([""] * layout.margin + layout.header, _SENTENCE_NAMES)
    blank_count, sentence_id = 0, ""
    for line_number, cells in layout.read_rows(lines, state):
        try:
            token = parse_row(tuple(cells))
        except LineParseError as error:
            state.reject_line(line_number, error)
            continue
        if token is None:
            blank_count += not trim_cells(cells)
            continue
        previous_id = sentence_id
        if id_column is not None and id_column < len(cells):
            sentence_id = cells[id_column].strip() or sentence_id
        if tokens and (blank_count > layout.row_spacing or sentence_id != previous_id):
            yield line_numbers, tokens
            line_numbers, tokens = [], []
        blank_count = 0
        line_numbers.append(line_number)
        tokens.append(token)
    if tokens:
        yield line_numbers, tokens


def _read_table(lines: Iterable[str], path: str, delimiter: str, *, strict: bool) -> Table:
    def is_header(cells: list[str]) -> bool:
        return find_named_columns(cells) is not None

    terminated_lines = (f"{line}\n" for line in lines)
    return read_table(terminated_lines, path, is_header, delimiter, strict=strict, skipinitialspace=True)


def _find_column(header: list[str], preferred_names: Iterable[str]) -> int | None:
    names = [cell.lower() for cell in header]
    return next((names.index(name) for name in preferred_names if name in names), None)


def _is_comment(cells: list[str]) -> bool:
    return bool(cells) and f"{cells[0]} ".startswith("# ")
