"""Finds the dictionary words that overlap a segmentation, for jieba's full mode and search mode.

The dictionary is jieba's default one, which every model's lexicon contains, with the user's changes.
"""

from collections.abc import Callable
from itertools import accumulate, compress
from typing import NamedTuple

import numpy as np

from postagger.dictionary.matching import BLOCKED, NO_PREFIX, UNTAGGED, extend_key, get_match_value
from postagger.features.lexicon import JIEBA, Lexicon, get_cost
from postagger.hashing.keys import SEED, hash_combine
from postagger.hashing.open_addressing import LinearProbingTable
from postagger.hashing.perfect_hash import look_up_value
from postagger.runtime.jit import kernel, run_kernel
from postagger.tagging.tagger import Tagger
from postagger.text.code_points import to_code_points
from postagger.text.normalization import TYPE_BITS, CharacterTable, get_character_entry
from postagger.text.pretokenizer import TextBuffer
from postagger.types import Array

_EMPTY_BUFFER = TextBuffer.allocate(0)


class _Input(NamedTuple):
    character_table: CharacterTable
    lexicon: Lexicon
    user_table: LinearProbingTable
    text: TextBuffer  # only `codes` and `folded` are used; `_fold_text` fills `folded`
    word_offsets: Array  # int64[words + 1]: the words concatenate to the text


def find_all_spans(tagger: Tagger, text: str, words: list[str]) -> tuple[list[int], list[int]]:
    """Return the starts and ends of `words` and of all dictionary words in `text`, in order of position.

    A single character is included only if no longer span covers it.
    """
    return _collect_spans(_write_all_spans, _prepare_input(tagger, text, words))


def find_search_spans(tagger: Tagger, text: str, words: list[str]) -> tuple[list[int], list[int]]:
    """Return the starts and ends of `words`, each after the dictionary words of 2 and 3 characters inside it."""
    return _collect_spans(_write_search_spans, _prepare_input(tagger, text, words))


def find_unknown_words(tagger: Tagger, words: list[str]) -> list[str]:
    """Return those of `words` that are not in the dictionary."""
    is_unknown = np.empty(len(words), np.uint8)
    run_kernel(_mark_unknown_words, len(words) // 20, _prepare_input(tagger, "".join(words), words), is_unknown)
    return list(compress(words, is_unknown.tolist()))


def _prepare_input(tagger: Tagger, text: str, words: list[str]) -> _Input:
    codes, model = to_code_points(text), tagger.model
    return _Input(
        model.vocabulary.character_table,
        model.tables.extractor.lexicon,
        tagger.dictionary.table,
        _EMPTY_BUFFER._replace(codes=codes, folded=np.empty_like(codes)),
        np.fromiter(accumulate(map(len, words), initial=0), np.int64, len(words) + 1),
    )


def _collect_spans(write_spans: Callable[[_Input, Array], int], source: _Input) -> tuple[list[int], list[int]]:
    length = count = len(source.text.codes)
    while True:
        spans = np.empty((2, 2 * count), np.int64)
        count = run_kernel(write_spans, length // 10, source, spans)
        if count <= spans.shape[1]:
            starts, ends = spans[:, :count].tolist()
            return starts, ends


@kernel
def _write_all_spans(source: _Input, spans: Array) -> int:
    _fold_text(source)
    offsets, length = source.word_offsets, len(source.text.codes)
    count = covered_end = 0
    for word in range(len(offsets) - 1):
        word_start, word_end = offsets[word], offsets[word + 1]
        for start in range(word_start, word_end):
            is_word_pending = start == word_start and word_end - word_start > 1
            end, key, user_key, is_prefix = start, SEED, SEED, True
            while end < length and is_prefix:
                key, user_key = hash_combine(key, source.text.folded[end]), extend_key(user_key, source.text, end)
                end += 1
                is_in_dictionary, is_prefix = _look_up(source, start, end, key, user_key)
                is_word = is_word_pending and end == word_end
                if is_word or (is_in_dictionary and end - start > 1):
                    count, covered_end = _append_span(spans, count, start, end), max(covered_end, end)
                    is_word_pending &= not is_word
            if is_word_pending or covered_end <= start:
                count, covered_end = _append_span(spans, count, start, word_end), max(covered_end, word_end)
    return count


@kernel
def _write_search_spans(source: _Input, spans: Array) -> int:
    _fold_text(source)
    offsets, count = source.word_offsets, 0
    for word in range(len(offsets) - 1):
        word_start, word_end = offsets[word], offsets[word + 1]
        for size in range(2, min(4, word_end - word_start)):
            for start in range(word_start, word_end - size + 1):
                if _is_dictionary_word(source, start, start + size):
                    count = _append_span(spans, count, start, start + size)
        count = _append_span(spans, count, word_start, word_end)
    return count


@kernel
def _mark_unknown_words(source: _Input, is_unknown: Array) -> None:
    _fold_text(source)
    for word in range(len(is_unknown)):
        is_unknown[word] = not _is_dictionary_word(source, source.word_offsets[word], source.word_offsets[word + 1])


@kernel
def _fold_text(source: _Input) -> None:
    codes = source.text.codes
    for index in range(len(codes)):
        source.text.folded[index] = codes[index] + (
            get_character_entry(source.character_table, codes[index]) >> TYPE_BITS
        )


@kernel
def _append_span(spans: Array, count: int, start: int, end: int) -> int:
    """Return `count + 1`. The span is counted but not stored if `spans` (int64[2, capacity]) is full."""
    if count < spans.shape[1]:
        spans[0, count], spans[1, count] = start, end
    return count + 1


@kernel
def _is_dictionary_word(source: _Input, start: int, end: int) -> bool:
    key = user_key = SEED
    for index in range(start, end):
        key, user_key = hash_combine(key, source.text.folded[index]), extend_key(user_key, source.text, index)
    return _look_up(source, start, end, key, user_key)[0]


@kernel
def _look_up(source: _Input, start: int, end: int, key: int, user_key: int) -> tuple[bool, bool]:
    """Return whether text[start:end], which has these keys, is a dictionary word, and whether one may start with it."""
    value = look_up_value(source.lexicon.table, key)
    user_value = get_match_value(source.user_table, source.text, start, end, user_key)
    is_default_word = get_cost(source.lexicon, JIEBA, value >> 1) > 0 and user_value != BLOCKED
    return is_default_word or user_value >= UNTAGGED, value & 1 == 1 or user_value != NO_PREFIX
