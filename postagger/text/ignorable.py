"""Invisible characters that may occur inside a word. The decoder sees the text without them."""

import numpy as np

from postagger.runtime.jit import kernel
from postagger.text.code_points import to_code_points
from postagger.types import Array

_SOFT_HYPHEN, _WORD_JOINER, _BYTE_ORDER_MARK = _CODES = 0x00AD, 0x2060, 0xFEFF


@kernel
def contains_ignorable(codes: Array, length: int) -> bool:
    result = False
    for index in range(length):
        result |= (codes[index] == _SOFT_HYPHEN) | (codes[index] == _WORD_JOINER) | (codes[index] == _BYTE_ORDER_MARK)
    return result


def remove_ignorable(text: str) -> tuple[str, Array]:
    """Return `text` without these characters, and the original offset of each character that is left."""
    offsets = np.flatnonzero(~np.isin(to_code_points(text), _CODES))
    return text.translate(dict.fromkeys(_CODES)), offsets
