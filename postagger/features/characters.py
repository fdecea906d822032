"""Fills the attribute columns that the segmenter's templates read."""

from itertools import product
from typing import NamedTuple

import numpy as np

from postagger.features.attributes import (
    BMES_LABELS,
    CHARACTER,
    CHARACTER_ATTRIBUTES,
    CHARACTER_TYPE,
    CORPUS_MARGIN,
    CORPUS_POSITION,
    CORPUS_TAG,
    EDGE_VALUE,
    JIEBA_COST_BIN,
    JIEBA_MARGIN,
    JIEBA_POSITION,
    MAX_MARGIN,
    NEXT_CORPUS_TAG,
    NONE_VALUE,
    PATH_JIEBA_TAG,
    REPEATS,
    encode_ids,
    encode_label,
)
from postagger.features.compiler import TemplateTables
from postagger.features.lexicon import CORPUS, JIEBA, JIEBA_TAG, TAG_MASK, TAGS, Lexicon, get_cost, quantize_cost
from postagger.features.unigram_lattice import (
    MAX_MATCH_LENGTH,
    NO_MARGIN,
    PADDING_CODE,
    WordLattice,
    compute_margins,
    find_best_paths,
    find_edges,
    get_first_entry,
)
from postagger.hashing.keys import SEED, hash_combine
from postagger.runtime.jit import kernel
from postagger.runtime.primitives import select_branchless
from postagger.text.normalization import WHITESPACE
from postagger.text.pretokenizer import TextBuffer
from postagger.types import Array

_JIEBA_COLUMNS = (JIEBA_POSITION, JIEBA_MARGIN, PATH_JIEBA_TAG, JIEBA_COST_BIN)
# Indexed by source.
_POSITION_COLUMNS, _MARGIN_COLUMNS = (CORPUS_POSITION, JIEBA_POSITION), (CORPUS_MARGIN, JIEBA_MARGIN)


def _encode_position(length: int, is_first: bool, is_last: bool) -> int:
    name = ("B" if is_first else "E" if is_last else "M") + (str(length) if length < 4 else "4+")
    return encode_label(BMES_LABELS.index(name if name in BMES_LABELS else "S"))


_POSITION_VALUES = np.array(
    [_encode_position(*case) for case in product(range(MAX_MATCH_LENGTH + 1), (False, True), (False, True))], np.uint8
)


class Characters(NamedTuple):
    """The characters of a window, by position. Each run of whitespace becomes `max_offset` padding positions."""

    columns: Array  # int64[attributes, positions]
    offsets: Array  # int32[positions]: in the text; -1 for padding
    codes: Array  # uint32[positions]: folded; PADDING_CODE for padding
    is_inside_known_word: Array  # uint8[positions]: 1 if a lattice path joins the character to the previous one
    word_starts: Array  # int32[positions]: where the character's word on the current source's path starts
    padding: Array  # int32: the padding positions
    lattice: WordLattice

    @staticmethod
    def allocate(text_length: int, max_offset: int) -> Characters:
        size = (text_length // 2 + 3) * (max_offset + 1)
        columns = np.empty((len(CHARACTER_ATTRIBUTES), size), np.int64)
        arrays = (np.empty(size, dtype) for dtype in (np.int32, np.uint32, np.uint8, np.int32, np.int32))
        return Characters._make([columns, *arrays, WordLattice.allocate(size)])


@kernel
def extract_character_features(
    lexicon: Lexicon, templates: TemplateTables, text: TextBuffer, length: int, characters: Characters
) -> int:
    """Fill the columns that `templates` use, and return the number of positions."""
    count, padding_count = _assign_positions(templates.max_offset, text, length, characters)
    source_count = CORPUS + 1
    for column in _JIEBA_COLUMNS:
        if templates.is_used[column]:
            source_count = JIEBA + 1
    find_edges(lexicon, characters.codes, count, characters.lattice)
    for source in range(source_count):
        find_best_paths(characters.lattice, source, count)
        _follow_best_path(characters, source, count)
        if templates.is_used[_MARGIN_COLUMNS[source]]:
            _extract_margins(characters, source, count)
        if source == CORPUS and templates.is_used[CORPUS_TAG] | templates.is_used[NEXT_CORPUS_TAG]:
            _extract_corpus_words(lexicon, characters, count)
        if source == JIEBA:
            _extract_jieba_words(lexicon, characters, count)
    for column in range(len(templates.is_used)):
        for index in range(padding_count * templates.is_used[column]):
            characters.columns[column, characters.padding[index]] = EDGE_VALUE
    return count


@kernel
def _assign_positions(max_offset: int, text: TextBuffer, length: int, characters: Characters) -> tuple[int, int]:
    """Return the number of positions, and how many of them are padding."""
    count = padding_count = index = 0
    while True:
        for _ in range(max_offset):
            characters.offsets[count], characters.codes[count], characters.padding[padding_count] = (
                -1,
                PADDING_CODE,
                count,
            )
            count, padding_count = count + 1, padding_count + 1
        while index < length and text.character_types[index] >= WHITESPACE:
            index += 1
        if index == length:
            return count, padding_count
        last = second_last = 0
        while index < length and text.character_types[index] < WHITESPACE:
            code = text.folded[index] + 0
            characters.offsets[count], characters.codes[count] = index, code
            characters.columns[CHARACTER, count] = hash_combine(SEED, code)
            characters.columns[CHARACTER_TYPE, count] = encode_ids(text.character_types[index])
            characters.columns[REPEATS, count] = encode_ids((code == last) + 2 * (code == second_last))
            count, index, last, second_last = count + 1, index + 1, code, last


@kernel
def _follow_best_path(characters: Characters, source: int, count: int) -> None:
    """Fill `word_starts`, `is_inside_known_word` and the source's position column."""
    start = end = 0
    column = _POSITION_COLUMNS[source]
    for position in range(count):
        is_first = position == end
        start = characters.word_starts[position] = select_branchless(is_first, position, start)
        end = select_branchless(is_first, position + characters.lattice.first_lengths[position], end)
        was_inside = characters.is_inside_known_word[position] & (source != CORPUS)
        characters.is_inside_known_word[position] = (not is_first) | was_inside
        characters.columns[column, position] = _POSITION_VALUES[
            4 * (end - start) + 2 * is_first + (position + 1 == end)
        ]


@kernel
def _extract_corpus_words(lexicon: Lexicon, characters: Characters, count: int) -> None:
    next_tag = EDGE_VALUE
    for position in range(count - 1, -1, -1):
        entry = get_first_entry(characters.lattice, CORPUS, characters.word_starts[position])
        tags = lexicon.entries[entry, TAGS]
        tag = select_branchless(characters.offsets[position] >= 0, encode_ids(tags & TAG_MASK), EDGE_VALUE)
        characters.columns[CORPUS_TAG, position], characters.columns[NEXT_CORPUS_TAG, position] = tag, next_tag
        next_tag = select_branchless(characters.is_inside_known_word[position], next_tag, tag)


@kernel
def _extract_jieba_words(lexicon: Lexicon, characters: Characters, count: int) -> None:
    for position in range(count):
        entry = get_first_entry(characters.lattice, JIEBA, characters.word_starts[position])
        characters.columns[PATH_JIEBA_TAG, position] = encode_ids(lexicon.entries[entry, JIEBA_TAG])
        characters.columns[JIEBA_COST_BIN, position] = encode_ids(quantize_cost(get_cost(lexicon, JIEBA, entry)))


@kernel
def _extract_margins(characters: Characters, source: int, count: int) -> None:
    compute_margins(characters.lattice, source, count)
    column = _MARGIN_COLUMNS[source]
    for position in range(count):
        margin = characters.lattice.margins[position]
        value = encode_label(max(-MAX_MARGIN, min(quantize_cost(margin), MAX_MARGIN)) + MAX_MARGIN)
        characters.columns[column, position] = select_branchless(margin < NO_MARGIN, value, NONE_VALUE)
