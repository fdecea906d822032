"""Fits a model into a maximum file size."""

import math
from collections.abc import Callable

import numpy as np

from postagger.errors import PostaggerError
from postagger.features.lexicon import WordCounts
from postagger.io.model_format import LexiconLimits
from postagger.training.lexicon import Dictionary
from postagger.types import Array

BYTES_PER_MB = 1_000_000

_FIXED_BYTES = 380_000  # about the size of the character table
_LEXICON_SHARE = 0.45  # of the rest of the file
_MAX_CORPUS_SHARE = 0.7  # of the lexicon
# Measured averages. A word also adds its prefixes, and a corpus word its stored counts.
_BYTES_PER_CORPUS_WORD, _BYTES_PER_JIEBA_WORD = 22, 13
_MIN_GAIN_RANGE = (1e-5, 1e9)
_SIZE_TOLERANCE = 0.02


def choose_lexicon_limits(counts: WordCounts, dictionary: Dictionary, max_bytes: int) -> LexiconLimits:
    """The largest lexicon that leaves enough of `max_bytes` for the weights.

    It is chosen before training, because the weights must learn how far the lexicon can be trusted.
    """
    available_bytes = max(max_bytes - _FIXED_BYTES, 0) * _LEXICON_SHARE
    word_totals = np.bincount(counts.word_ids, counts.frequencies)
    min_count = _find_threshold(word_totals, available_bytes * _MAX_CORPUS_SHARE / _BYTES_PER_CORPUS_WORD)
    available_bytes -= np.count_nonzero(word_totals >= min_count) * _BYTES_PER_CORPUS_WORD
    min_frequency = _find_threshold(dictionary.frequencies, available_bytes / _BYTES_PER_JIEBA_WORD)
    return LexiconLimits(min_corpus_count=min_count, min_jieba_frequency=min_frequency)


def _find_threshold(counts: Array, max_word_count: float) -> int:
    """The lowest count from 1 that at most `max_word_count` of `counts` reach."""
    return 1 if len(counts) <= max_word_count else int(np.sort(counts)[-1 - int(max_word_count)]) + 1


def require_budget(min_bytes: int, max_bytes: int) -> None:
    if min_bytes > max_bytes:
        raise PostaggerError(
            f"the model needs {min_bytes / BYTES_PER_MB:.2f} MB even without weights, and `max_size=` is "
            f"{max_bytes / BYTES_PER_MB:g} MB; raise it"
        )


def find_min_gain(measure_size: Callable[[float], int], max_bytes: int) -> float:
    """Bisect for a pruning threshold at which `measure_size(min_gain)` is just within `max_bytes`."""
    if measure_size(0) <= max_bytes:
        return 0
    low, high = _MIN_GAIN_RANGE
    while high > low * 1.01:
        middle = math.sqrt(low * high)
        size = measure_size(middle)
        low, high = (middle, high) if size > max_bytes else (low, middle)
        if max_bytes * (1 - _SIZE_TOLERANCE) <= size <= max_bytes:
            break
    return high
