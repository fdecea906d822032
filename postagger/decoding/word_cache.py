"""Caches everything that depends on a single word: its attributes, its fixed tag and its partial score sums.

All templates that read one word at one offset, such as `word[-1]` and `top_tag[-1]`, are summed once for each
distinct word, so that adding one row replaces all their look-ups. Word IDs are assigned in order of first
occurrence, which keeps the rows of frequent words together in the CPU cache. Results do not depend on the contents.
"""

from typing import NamedTuple

import numpy as np

from postagger.decoding.scoring import Scorer, add_groups, add_rows, clear_row
from postagger.features.attributes import EDGE_VALUE, WORD_ATTRIBUTES
from postagger.features.schedule import Schedule
from postagger.features.templates import MAX_OFFSET
from postagger.features.words import (
    BY_USER,
    UNLABELED,
    WordExtractor,
    Words,
    assign_word_positions,
    extract_word_features,
)
from postagger.hashing.keys import SEED, hash_code_points, hash_combine, reduce_range
from postagger.hashing.open_addressing import LinearProbingTable, probe_slot
from postagger.runtime.jit import kernel
from postagger.runtime.primitives import prefetch, select_branchless
from postagger.text.pretokenizer import TextBuffer, classify_atomic_token, may_be_atomic
from postagger.types import Array

CAPACITY = 40_000  # words; more than a window can have
MAX_PACKED_LENGTH = 3
_SLOT_COUNT = 1 << 17
_CODE_BITS = 21
_EDGE_ID = 0  # stands for the positions outside a sentence
# A word's state is its label, then a bit for each of its rows in `sums` that is filled, then the reason for the label.
_REASON_MASK, _FIRST_SUM_BIT = 3, 2
_LABEL_SHIFT = _FIRST_SUM_BIT + 2 * MAX_OFFSET + 1


class WordCache(NamedTuple):
    table: LinearProbingTable  # from a word's code points and token class to its ID
    size: Array  # int64[1]: the number of IDs in use
    columns: Array  # int64[attributes, CAPACITY]
    states: Array  # int32[CAPACITY]
    sums: Array  # uint16[offsets * CAPACITY * width]: a row for each of `Schedule.word_offsets` and each word
    # For the current window:
    keys: Array  # int64[words]
    row_positions: Array  # int32[rows]: of the words that need scoring
    word_ids: Array  # int32[positions]

    @staticmethod
    def allocate(schedule: Schedule, width: int, words: Words) -> WordCache:
        return WordCache(
            LinearProbingTable(np.zeros(_SLOT_COUNT, np.int64), np.zeros(_SLOT_COUNT, np.int32)),
            np.zeros(1, np.int64),
            np.empty((len(WORD_ATTRIBUTES), CAPACITY), np.int64),
            np.empty(CAPACITY, np.int32),
            np.empty(len(schedule.word_offsets) * CAPACITY * width, np.uint16),
            np.empty(len(words.starts), np.int64),
            np.empty(len(words.starts), np.int32),
            np.empty(words.columns.shape[1], np.int32),
        )


@kernel
def pack_word(codes: Array, start: int, length: int) -> int:
    """The first MAX_PACKED_LENGTH code points as one integer, each plus 1, so that NUL differs from no character."""
    packed = 0
    for index in range(MAX_PACKED_LENGTH):
        code = select_branchless(index < length, codes[start + min(index, length)] + 1, 0)
        packed |= code << (_CODE_BITS * index)
    return packed


@kernel
def look_up_words(extractor: WordExtractor, text: TextBuffer, words: Words, count: int, cache: WordCache) -> None:
    """Fill `word_ids`, and the reasons and fixed labels of the words that the user did not label."""
    if cache.size[0] + count >= CAPACITY:
        cache.size[0] = 0
        for slot in range(_SLOT_COUNT):
            cache.table.keys[slot] = 0
    size = cache.size[0]
    if size == _EDGE_ID:
        size += 1
        cache.states[_EDGE_ID] = 0
        for column in range(cache.columns.shape[0]):
            cache.columns[column, _EDGE_ID] = EDGE_VALUE
    for position in range(assign_word_positions(extractor.templates.max_offset, text, words, count)):
        cache.word_ids[position] = _EDGE_ID
    _compute_keys(text, words, count, cache)
    for word in range(count):
        slot = probe_slot(cache.table, cache.keys[word])
        if not cache.table.keys[slot]:
            label, reason = extract_word_features(
                extractor, text, words.starts[word] + 0, words.ends[word] + 0, cache.columns, size
            )
            cache.table.keys[slot], cache.table.values[slot] = cache.keys[word], size
            cache.states[size] = label << _LABEL_SHIFT | reason
            size += 1
        word_id = cache.word_ids[words.positions[word]] = cache.table.values[slot]
        state, is_user_label = cache.states[word_id], words.labels[word] != UNLABELED
        words.labels[word] = select_branchless(is_user_label, words.labels[word], state >> _LABEL_SHIFT)
        words.reasons[word] = select_branchless(is_user_label, BY_USER, state & _REASON_MASK)
    cache.size[0] = size


@kernel
def _compute_keys(text: TextBuffer, words: Words, count: int, cache: WordCache) -> None:
    for word in range(count):
        start, end = words.starts[word] + 0, words.ends[word] + 0
        key = hash_combine(SEED, pack_word(text.codes, start, end - start))
        if end - start > MAX_PACKED_LENGTH:
            key = hash_combine(key >> 1, hash_code_points(text.codes, start, end))
        if may_be_atomic(text, start):  # then the class may depend on the context
            key = hash_combine(key, 1 + classify_atomic_token(text, start, end))
        key = cache.keys[word] = max(key, 1)  # 0 marks a free slot
        prefetch(cache.table.keys, reduce_range(key, _SLOT_COUNT))
        prefetch(cache.table.values, reduce_range(key, _SLOT_COUNT))


@kernel
def _compute_missing_sums(scorer: Scorer, schedule: Schedule, index: int, row_count: int, cache: WordCache) -> None:
    """Ensure that `sums` has the words that are at `word_offsets[index]` from the rows' words, and prefetch them."""
    offset, bit, missing_count = schedule.word_offsets[index], 1 << _FIRST_SUM_BIT + index, 0
    for row in range(row_count):
        word_id = cache.word_ids[cache.row_positions[row] + offset]
        start = (index * CAPACITY + word_id) * scorer.width
        prefetch(cache.sums, start)
        prefetch(cache.sums, start + scorer.width - 1)
        if not cache.states[word_id] & bit:
            cache.states[word_id] |= bit
            clear_row(scorer, cache.sums, start)
            scorer.positions[missing_count], scorer.targets[missing_count] = word_id - offset, start
            missing_count += 1
    first, end = schedule.word_group_bounds[index], schedule.word_group_bounds[index + 1]
    add_groups(scorer, schedule.word_groups, first, end, cache.columns, missing_count, cache.sums)


@kernel
def score_words(scorer: Scorer, schedule: Schedule, words: Words, count: int, cache: WordCache, matrix: Array) -> int:
    """Give each unlabeled word a row of `matrix`, with the scores of all templates that read no tag.

    Returns the number of rows.
    """
    row_count, width = 0, scorer.width
    for word in range(count):
        words.rows[word], cache.row_positions[row_count] = row_count, words.positions[word]
        row_count += words.labels[word] == UNLABELED
    if not row_count:
        return 0
    for index in range(len(schedule.word_offsets)):
        _compute_missing_sums(scorer, schedule, index, row_count, cache)
    for column in schedule.context_columns:
        for position in range(words.positions[count - 1] + 1 + scorer.templates.max_offset):
            words.columns[column, position] = cache.columns[column, cache.word_ids[position]]
    for row in range(row_count):
        scorer.positions[row], scorer.targets[row] = cache.row_positions[row], row * width
        add_rows(width, matrix, row * width, scorer.initial_rows, 0, scorer.initial_rows, width)
    add_groups(scorer, schedule.context_groups, 0, len(schedule.context_groups), words.columns, row_count, matrix)
    for index in range(len(schedule.word_offsets)):
        offset, base = schedule.word_offsets[index], index * CAPACITY
        for row in range(row_count):
            start = (base + cache.word_ids[cache.row_positions[row] + offset]) * width
            add_rows(width, matrix, row * width, matrix, row * width, cache.sums, start)
    return row_count
