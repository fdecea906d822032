"""Reads CoNLL-U and CoNLL-X, which both have the word in column 2 and tags in columns 4 and 5."""

import re
from collections.abc import Iterable, Iterator

from postagger.corpus.reader_state import LineParseError, MemoCache, NumberedSentence, ReaderState, format_excerpt
from postagger.corpus.table import TableLayout, detect_layout
from postagger.errors import CorpusError
from postagger.types import Pair

TAG_COLUMNS = {"upos": 3, "xpos": 4}
ROW_ID = re.compile(r"[0-9]{1,9}([-.][0-9]+)?")  # 1-2 is a multiword token, 1.1 an empty node
_WIDTH = 10


def read_conllu(lines: Iterable[str], state: ReaderState) -> Iterator[NumberedSentence]:
    layout = detect_layout(state.sample_lines, state.path)
    column = _select_tag_column(layout, state)
    tag_index, width = TAG_COLUMNS[column], max(layout.width, 5)

    def make_pair(cells: Pair) -> Pair:
        word, tag = cells[0].strip(), cells[1].strip()
        if tag == "_":
            raise LineParseError(f"the word {format_excerpt(word)} has no {column.upper()} tag")
        return state.make_pair(word, tag)

    pairs = MemoCache(make_pair)
    word_ids: dict[str, int] = {}  # memoizes int() of the ID column
    sentence: list[Pair] = []
    previous_id = start_line = 0
    for line_number, cells in layout.read_rows(lines, state):
        word_id = word_ids.get(cells[0]) if len(cells) == width else None
        try:
            if word_id is None:
                cells = _clean_word_row(cells, layout, width)
                if not cells:
                    continue
                word_id = word_ids[cells[0]] = int(cells[0])
            # IDs delimit sentences, so a missing or extra blank line has no effect.
            if word_id <= previous_id and sentence:
                yield start_line, sentence
                sentence = []
            previous_id, start_line = word_id, start_line if sentence else line_number
            sentence.append(pairs[cells[1], cells[tag_index]])
        except LineParseError as error:
            state.reject_line(line_number, error)
    if sentence:
        yield start_line, sentence


def _clean_word_row(raw_cells: list[str], layout: TableLayout, width: int) -> list[str]:
    """Return the cells of a word row, and [] for a comment, a multiword token or an empty node."""
    cells = layout.clean_cells(raw_cells)
    if not cells or "".join(cells).lstrip('"').startswith("#"):
        return []
    row_id = ROW_ID.fullmatch(cells[0])
    if row_id is None:
        raise LineParseError(f"a CoNLL row must start with a word ID; got {format_excerpt(' '.join(cells))}")
    if row_id[1]:
        return []
    if len(cells) != width:
        raise LineParseError(f"expected {width} columns, but {format_excerpt(' '.join(cells))} has {len(cells)}")
    return cells


def _select_tag_column(layout: TableLayout, state: ReaderState) -> str:
    """Select "upos" or "xpos" for the whole file; a per-row choice would mix two tag sets."""
    if layout.width > _WIDTH:
        raise CorpusError(
            f"{state.path}: it has {layout.width} columns where CoNLL-U and CoNLL-X have {_WIDTH}, so the "
            "tags could be in any; add a header row that names a `word` and a `tag` column"
        )
    rows = [row for row in layout.sample_rows if len(row) >= 5 and row[0].isdigit()]
    tag_counts = {name: sum(row[tag_index] not in ("_", "") for row in rows) for name, tag_index in TAG_COLUMNS.items()}
    if rows and not any(tag_counts.values()):
        raise CorpusError(f"{state.path}: its UPOS and XPOS columns are both empty; use a tagged corpus")
    column = state.column or ("upos" if tag_counts["upos"] else "xpos")
    if rows and not tag_counts[column]:
        other = "xpos" if column == "upos" else "upos"
        raise CorpusError(f'{state.path}: its {column.upper()} column is empty; use `column="{other}"`')
    return column
