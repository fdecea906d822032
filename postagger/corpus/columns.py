"""Reads one word per row: word and tag columns, and the five columns that `tag --format tsv` writes."""

from collections.abc import Iterable, Iterator

from postagger.corpus.reader_state import LineParseError, MemoCache, NumberedSentence, ReaderState, format_excerpt
from postagger.corpus.table import detect_layout, find_named_columns, group_rows
from postagger.io.formula_escape import unescape_formula
from postagger.types import Pair

TSV_WIDTH = 5  # word, tag, start, end, prob


def read_columns(lines: Iterable[str], state: ReaderState) -> Iterator[NumberedSentence]:
    layout = detect_layout(state.sample_lines, state.path)
    word, tag = find_named_columns(layout.header, state.column) or (0, 1)
    width = max(len(layout.header), layout.width, 2)
    min_width = max(word, tag) + 1 if layout.header else width  # a header's last columns may be left empty
    pairs = _create_pair_cache(state)

    def parse_row(raw_cells: tuple[str, ...]) -> Pair | None:
        cells = layout.clean_cells(raw_cells)
        if not cells:
            return None
        if not min_width <= len(cells) <= width:
            cells = _remove_padding(cells, width)
        return pairs[cells[word], cells[tag]]

    # With further columns nearly every row is unique, and memoizing rows would only cost memory.
    parse = MemoCache(parse_row).__getitem__ if width == 2 else parse_row
    for line_numbers, sentence in group_rows(lines, state, layout, parse):
        yield line_numbers[0], sentence


def read_tsv(lines: Iterable[str], state: ReaderState) -> Iterator[NumberedSentence]:
    layout = detect_layout(state.sample_lines, state.path)
    if 2 * sum(row[2:3] == ["0"] for row in layout.sample_rows) > len(layout.sample_rows):
        layout.row_spacing = 0  # most words start at offset 0, so these are one-word sentences
    pairs = _create_pair_cache(state)

    def parse_row(raw_cells: tuple[str, ...]) -> Pair | None:
        if len(raw_cells) == TSV_WIDTH and raw_cells[2].isdigit():
            return pairs[raw_cells[0], raw_cells[1]]
        cells = layout.clean_cells(raw_cells)
        if not cells:
            return None
        if len(cells) != 2:  # a row added by hand needs no numbers
            cells = _remove_padding(cells, TSV_WIDTH)
        return pairs[cells[0], cells[1]]

    for line_numbers, sentence in group_rows(lines, state, layout, parse_row):
        yield line_numbers[0], sentence


def _create_pair_cache(state: ReaderState) -> MemoCache[Pair, Pair]:
    return MemoCache(lambda cells: state.make_pair(*map(_unescape_cell, cells)))


def _unescape_cell(cell: str) -> str:
    cell = cell.strip()
    return '"' if cell == '""""' else unescape_formula(cell)  # a quoted file concatenated to a plain one


def _remove_padding(cells: list[str], width: int) -> list[str]:
    filled = [cell for cell in cells if cell]
    if len(filled) != width:
        raise LineParseError(f"expected {width} columns, but {format_excerpt(' '.join(cells))} has {len(filled)}")
    return filled
