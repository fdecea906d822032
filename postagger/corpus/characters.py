"""Reads one character per row, labelled with its BMES position and the word's tag: 关 B-v, 上 E-v."""

import re
from collections.abc import Iterable, Iterator

from postagger.corpus.reader_state import (
    LineParseError,
    MemoCache,
    NumberedSentence,
    ReaderState,
    format_excerpt,
    restore_spaces,
)
from postagger.corpus.table import detect_layout, find_named_columns, group_rows
from postagger.types import Pair, Sentence

_POSITIONS = frozenset("BMIES")
_LABEL = re.compile(r"([BMIES])[-_](.+)")


def split_character_row(cells: list[str], column_indices: tuple[int, int] | None) -> tuple[str, str, str] | None:
    """Return (character, position, tag) for a row such as `关 B-v` or `关 B v`, or None for any other."""
    if len(cells) == 3 and cells[1] in _POSITIONS:
        return cells[0], cells[1], cells[2]
    character, label = column_indices or (0, 1)
    match = _LABEL.fullmatch(cells[label]) if len(cells) > max(character, label) else None
    return (cells[character], match[1], match[2]) if match else None


def read_characters(lines: Iterable[str], state: ReaderState) -> Iterator[NumberedSentence]:
    layout = detect_layout(state.sample_lines, state.path)
    column_indices = find_named_columns(layout.header)

    def parse_row(raw_cells: tuple[str, ...]) -> tuple[str, str, str] | None:
        cells = layout.clean_cells(raw_cells)
        if not cells:
            return None
        row = split_character_row(cells, column_indices)
        if row is None:
            raise LineParseError(
                f"expected a character and a label such as B-n, M-n, E-n or S-n, not {format_excerpt(' '.join(cells))}"
            )
        return row[0] or " ", row[1], row[2]  # a space inside a word leaves its cell empty

    pairs: MemoCache[Pair, Pair] = MemoCache(lambda pair: state.make_pair(restore_spaces(pair[0].strip()), pair[1]))
    for line_numbers, rows in group_rows(lines, state, layout, MemoCache(parse_row).__getitem__):
        if sentence := _join_characters(line_numbers, rows, pairs, state):
            yield line_numbers[0], sentence


def _join_characters(
    line_numbers: list[int], rows: list[tuple[str, str, str]], pairs: MemoCache[Pair, Pair], state: ReaderState
) -> Sentence:
    sentence = []
    word = word_tag = ""  # the unterminated word
    start_line = 0
    for line_number, (character, position, tag) in zip(line_numbers, rows, strict=True):
        if position in "BS":
            if word:
                state.reject_line(start_line, _build_unterminated_error(word, word_tag))
            word, word_tag, start_line = character, tag, line_number
        elif word and tag == word_tag:
            word += character
        else:
            state.reject_line(
                line_number,
                LineParseError(f"{format_excerpt(character)} is {position}-{tag}, but no B-{tag} precedes it"),
            )
            word = ""
            continue
        if position in "ES":
            try:
                sentence.append(pairs[word, tag])
            except LineParseError as error:
                state.reject_line(start_line, error)
            word = ""
    if word:
        state.reject_line(start_line, _build_unterminated_error(word, word_tag))
    return sentence


def _build_unterminated_error(word: str, tag: str) -> LineParseError:
    return LineParseError(f"the word {format_excerpt(word)} has no last character labelled E-{tag}")
