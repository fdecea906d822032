"""Splits input into windows, so that kernels work in a fixed amount of memory."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from postagger.errors import PostaggerError
from postagger.text.code_points import compute_word_offsets, from_code_points, to_code_points
from postagger.types import Array

WINDOW_SIZE = 16_384
# Lines are taken about this many characters at a time. A full window's scratch arrays would evict the model's most
# used weights from the CPU cache, which costs a fifth of the speed.
_TARGET_BATCH_SIZE = 3000

# Each pattern matches up to the last split point of one type, in order of preference.
# Whitespace after a digit may precede a unit, and numerals may be part of a year or a decimal.
_SPLIT_PATTERNS = (
    *(r".*[\n\r]", r".*[。！？][”’」』）]*", r".*[，；、]", r".*\D\s"),
    *(r".*(?![零一二两三四五六七八九十百千万亿点點])[一-鿿](?=[一-鿿])", r".*\s", r".*[一-鿿](?=[一-鿿])"),
)
_WHITESPACE_SPLIT_PATTERNS = (r".*[\n\r]", r".*[。！？]\s", r".*\D\s", r".*\s")


def split_windows(text: str, *, at_whitespace: bool = False) -> Iterator[tuple[int, str]]:
    """Yield `(offset, window)` pairs that cover `text`. Only a line longer than WINDOW_SIZE is split inside.

    With `at_whitespace`, the text is already segmented and is split only at whitespace.
    """
    start, patterns = 0, _WHITESPACE_SPLIT_PATTERNS if at_whitespace else _SPLIT_PATTERNS
    while len(text) - start > WINDOW_SIZE:
        if not (end := text.find("\n", start + _TARGET_BATCH_SIZE, start + WINDOW_SIZE) + 1):
            matches = (re.compile(pattern, re.DOTALL).match(text, start, start + WINDOW_SIZE) for pattern in patterns)
            end = next((match.end() for match in matches if match), start + WINDOW_SIZE)
        yield start, text[start:end]
        start = end
    yield start, text[start:]


def batch_texts(texts: Iterable[str]) -> Iterator[list[str]]:
    """Yield batches of `texts` that fit a window as lines; a longer text is a batch by itself.

    The first batches are small, for low latency. If `texts` raises, the pending batch is yielded first.
    """
    batch: list[str] = []
    size, target_size = 0, 1
    try:
        for text in texts:
            if batch and size + len(text) > WINDOW_SIZE:
                yield batch
                batch, size = [], 0
            batch.append(text)
            size += len(text) + 1
            if size >= target_size:
                yield batch
                batch, size, target_size = [], 0, min(2 * size, _TARGET_BATCH_SIZE)
    except Exception:
        if batch:  # the texts before a failure are still tagged
            yield batch
        raise
    if batch:
        yield batch


def batch_sentences(sentences: Iterable[Sequence[str]]) -> Iterator[list[Sequence[str]]]:
    """Yield batches of `sentences` that fit a window with a space after each word. A longer sentence is split.

    Raises PostaggerError if one word does not fit a window.
    """
    batch: list[Sequence[str]] = []
    remaining_capacity = WINDOW_SIZE
    for sentence in sentences:
        for chunk, size in _split_sentence(sentence):
            if size > remaining_capacity:
                yield batch
                batch, remaining_capacity = [], WINDOW_SIZE
            batch.append(chunk)
            remaining_capacity -= size
    if batch:
        yield batch


def _split_sentence(words: Sequence[str]) -> Iterator[tuple[Sequence[str], int]]:
    size = sum(map(len, words)) + len(words)
    if size > WINDOW_SIZE:
        first = size = 0
        for index, word in enumerate(words):
            if len(word) >= WINDOW_SIZE:
                raise PostaggerError(
                    f"a word has {len(word):,} characters and the limit is {WINDOW_SIZE - 1:,}; "
                    "is the text segmented? Pass raw text to `tag`"
                )
            if size + len(word) + 1 > WINDOW_SIZE:
                yield words[first:index], size
                first, size = index, 0
            size += len(word) + 1
        words = words[first:]
    if words:
        yield words, size


def join_with_spaces(sentences: Sequence[Sequence[str]]) -> tuple[str, Array, Array]:
    """Return `(text, starts, ends)`: a line of space-separated words for each non-empty sentence, and word offsets."""
    offsets = compute_word_offsets(list(chain.from_iterable(sentences)))
    offsets += np.arange(len(offsets))
    return "\n".join(map(" ".join, sentences)), offsets[:-1], offsets[1:] - 1


def join_as_raw_text(sentences: Sequence[Sequence[str]]) -> tuple[str, Array, Array]:
    """Like `join_with_spaces`, but as raw text: a space stays only as in `New York`, `iPhone 15` or `15 Pro`."""
    spaced_text, starts, ends = join_with_spaces(sentences)
    codes, gaps = to_code_points(spaced_text), ends[:-1]
    is_letter = (codes | 32) - ord("a") < 26
    # A corpus that makes a word of each letter had no spaces there.
    is_letter_pair = (ends - starts)[:-1] + (ends - starts)[1:] == 2
    is_kept = is_letter[gaps - 1] & is_letter[gaps + 1] & ~is_letter_pair
    # One or two letters next to a number are often a split token (MP 3) or a unit (5 kg).
    is_digit, is_long = codes - ord("0") < 10, ends - starts > 2
    is_kept |= is_letter[gaps - 1] & is_long[:-1] & is_digit[gaps + 1]
    is_kept |= is_digit[gaps - 1] & is_letter[gaps + 1] & is_long[1:]
    is_removed = (codes[gaps] != ord("\n")) & ~is_kept
    removed_counts = np.concatenate([[0], np.cumsum(is_removed)])
    raw_text = from_code_points(np.delete(codes, gaps[is_removed]))
    return raw_text, starts - removed_counts, ends - removed_counts
