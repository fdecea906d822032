"""Hashes strings and tuples to 63-bit keys."""

from postagger.runtime.jit import kernel
from postagger.runtime.primitives import multiply_wrapping
from postagger.types import Array

SEED = 0x243F6A8885A308D3
_MULTIPLIER = 0x5851F42D4C957F2D


@kernel
def hash_combine(key: int, value: int) -> int:
    """Return the key of the sequence that `key` hashes, with `value` appended. The empty sequence's key is SEED."""
    return multiply_wrapping(key ^ value, _MULTIPLIER)


@kernel
def hash_code_points(codes: Array, start: int, end: int) -> int:
    """Return the key of `codes[start:end]`."""
    key = SEED
    for index in range(start, end):
        key = hash_combine(key, codes[index])
    return key


@kernel
def reduce_range(key: int, size: int) -> int:
    """Map the top 32 bits of `key` uniformly onto `range(size)`."""
    return ((key >> 31) * size) >> 32
