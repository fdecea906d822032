"""Converts strings to the arrays that kernels read."""

from collections.abc import Sequence

import numpy as np

from postagger.types import Array


def to_code_points(text: str) -> Array:
    """Return the code points of `text`, lone surrogates included, as a read-only uint32 array."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def from_code_points(codes: Array) -> str:
    """Return the string of the uint32 array `codes`; the inverse of `to_code_points`."""
    return codes.tobytes().decode("utf-32-le", "surrogatepass")


def compute_word_offsets(words: Sequence[str]) -> Array:
    """Return `offsets` such that `words[i] == "".join(words)[offsets[i] : offsets[i + 1]]`."""
    offsets = np.zeros(len(words) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, words), np.int64, len(words)), out=offsets[1:])
    return offsets
