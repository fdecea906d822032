"""Constant sets of characters and of keywords, as sorted arrays that kernels search."""

import numpy as np

from postagger.hashing.keys import hash_code_points
from postagger.runtime.jit import kernel
from postagger.types import Array


def build_character_set(characters: str) -> Array:
    """Return the set of `characters`, for `contains`."""
    return np.array(sorted(map(ord, characters)), np.int64)


def build_keyword_set(keywords: str) -> Array:
    """Return the set of the space-separated `keywords`, which are in folded form, for `contains_keyword`."""
    keys = (hash_code_points(list(map(ord, word)), 0, len(word)) for word in keywords.split())  # type: ignore[arg-type]
    return np.array(sorted(keys), np.int64)


@kernel
def contains(members: Array, key: int) -> bool:
    """Return whether the sorted array `members` contains `key`."""
    first, size = 0, len(members)
    while size > 1:
        half = size >> 1
        first += half if members[first + half] <= key else 0
        size -= half
    return bool(members[first] == key)


@kernel
def contains_keyword(keywords: Array, folded: Array, start: int, end: int) -> bool:
    """Return whether `folded[start:end]` is in the keyword set `keywords`."""
    return contains(keywords, hash_code_points(folded, start, end))
