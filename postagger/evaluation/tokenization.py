"""Tokens as arrays over the visible characters of a text, so that any two tokenizations of it can be aligned.

Whitespace and control characters are not counted, and neither are sentence boundaries. The tokens of
"New York/ns 很/d 大/a" have the lengths [7, 1, 1] and the offsets [0, 7, 8, 9].
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from postagger.text.normalization import is_whitespace_or_control
from postagger.types import Array, Sentence


class Tokenization(NamedTuple):
    """Consecutive tokens that cover every visible character. Each array has one element for each token."""

    lengths: Array  # int32; 0 only in a gold corpus, for a token without a visible character
    tags: Array  # int32 IDs, from the corpus's `TagIndexer`
    confidences: Array | None = None  # float32

    def compute_offsets(self) -> Array:
        """Return each token's start, followed by the length of the text."""
        return np.cumulative_sum(self.lengths, dtype=np.int64, include_initial=True)

    def select(self, selection: Array) -> Tokenization:
        """Return the tokens that an index array or a mask selects."""
        return Tokenization._make(None if array is None else array[selection] for array in self)


class Alignment(NamedTuple):
    """How predicted tokens match the gold tokens. Each array has one element for each predicted token."""

    gold_indices: Array  # the gold token in which the predicted token starts
    has_correct_span: Array  # bool
    is_correct: Array  # bool: the span and the tag both match


def match_spans(starts: Array, ends: Array, offsets: Array) -> tuple[Array, Array]:
    """For each span, return the index of the token of `offsets` in which it starts, and whether they are equal."""
    indices = np.searchsorted(offsets[:-1], starts, "right") - 1
    return indices, (offsets[indices] == starts) & (offsets[indices + 1] == ends)


def find_invisible_characters(text: str) -> list[str]:
    """Return the distinct whitespace and control characters of `text`."""
    return list(filter(_is_invisible, set(text)))


def extract_visible_text(sentences: Iterable[Sentence]) -> tuple[str, Array]:
    """Return the concatenated visible characters of all words, and how many each word has."""
    words = [word for sentence in sentences for word, _ in sentence]
    text = "".join(words)
    if deletions := dict.fromkeys(map(ord, find_invisible_characters(text))):
        words = [word.translate(deletions) for word in words]
        text = "".join(words)
    return text, np.fromiter(map(len, words), np.int32, len(words))


_is_invisible = cache(is_whitespace_or_control)
