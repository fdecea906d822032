"""Selects the sentences that cover the most expected errors per token, by the lazy greedy algorithm.

Selecting a sentence lowers the value of its low-confidence words in all others. A sentence's value therefore only
falls, and it needs to be recomputed only when its last known value is the highest.
"""

from typing import NamedTuple

import numpy as np

from postagger.discovery.near_duplicates import BigramIndex, add_if_distinct
from postagger.discovery.word_ids import CHARACTERS_PER_WORK_UNIT, FoldedText
from postagger.runtime.jit import kernel, run_kernel
from postagger.types import Array

_SENTENCE_OVERHEAD = 5  # the cost of reading a sentence, in tokens
_DISCOUNT = 0.6  # the fraction of a word's value that an example of weight 1 removes


class SentenceArrays(NamedTuple):
    token_offsets: Array  # int64[sentences + 1]
    word_ids: Array  # int32[tokens]
    weights: Array  # float32[tokens]: from 0 to 1; how informative the correct tag would be
    character_offsets: Array  # int64[sentences + 1]
    text: FoldedText


class _Queue(NamedTuple):
    """A binary max-heap."""

    sentences: Array  # int64
    values: Array  # float64: an upper bound for each of `sentences`


def select_greedily(sentences: SentenceArrays, word_values: Array, max_count: int) -> Array:
    """Return the indices of up to `max_count` of `sentences`, the best first, without near-duplicates.

    `word_values` (float64[word IDs]) has the benefit of correcting each word. It is overwritten.
    """
    sentence_count, character_count = len(sentences.token_offsets) - 1, len(sentences.text.codes)
    selected = np.empty(min(max_count, sentence_count), np.int64)
    queue = _Queue(np.arange(sentence_count), np.empty(sentence_count))
    index = BigramIndex.allocate(sentence_count, character_count)
    work = character_count // CHARACTERS_PER_WORK_UNIT
    return selected[: run_kernel(_fill_selection, work, sentences, word_values, queue, index, selected)]


@kernel
def _fill_selection(
    sentences: SentenceArrays, word_values: Array, queue: _Queue, index: BigramIndex, selected: Array
) -> int:
    queue_size, selected_count = len(queue.sentences), 0
    for sentence in range(queue_size - 1, -1, -1):
        queue.values[sentence] = _compute_value(sentences, word_values, sentence)
        _sift_down(queue, sentence, queue_size)
    while queue_size > 0 and selected_count < len(selected):
        sentence = queue.sentences[0]
        queue.values[0] = _compute_value(sentences, word_values, sentence)
        _sift_down(queue, 0, queue_size)
        if queue.sentences[0] != sentence:
            continue
        queue_size -= 1
        queue.sentences[0], queue.values[0] = queue.sentences[queue_size], queue.values[queue_size]
        _sift_down(queue, 0, queue_size)
        start, end = sentences.character_offsets[sentence], sentences.character_offsets[sentence + 1]
        if add_if_distinct(index, sentence, sentences.text, start, end):
            selected[selected_count] = sentence
            selected_count += 1
            for token in range(sentences.token_offsets[sentence], sentences.token_offsets[sentence + 1]):
                word_values[sentences.word_ids[token]] *= 1 - _DISCOUNT * sentences.weights[token]
    return selected_count


@kernel
def _compute_value(sentences: SentenceArrays, word_values: Array, sentence: int) -> float:
    """A word that the sentence repeats counts once: while the loop runs, a negative value marks it as seen."""
    first, end, total = sentences.token_offsets[sentence], sentences.token_offsets[sentence + 1], 0.0
    for token in range(first, end):
        word_value = word_values[sentences.word_ids[token]]
        total += sentences.weights[token] * max(word_value, 0.0)
        word_values[sentences.word_ids[token]] = -abs(word_value)
    for token in range(first, end):
        word_values[sentences.word_ids[token]] = abs(word_values[sentences.word_ids[token]])
    return float(total / (end - first + _SENTENCE_OVERHEAD))


@kernel
def _sift_down(queue: _Queue, node: int, size: int) -> None:
    while 2 * node + 1 < size:
        child = 2 * node + 1
        child += child + 1 < size and queue.values[child + 1] > queue.values[child]
        if queue.values[child] <= queue.values[node]:
            return
        queue.sentences[node], queue.sentences[child] = queue.sentences[child], queue.sentences[node]
        queue.values[node], queue.values[child] = queue.values[child], queue.values[node]
        node = child
