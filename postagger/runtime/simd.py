"""Four-lane float vectors for compiled kernels, with +, * and /. LLVM does not vectorize rows as short as a tag set.

Each function's body is its specification in NumPy; vector_intrinsics.py gives its instructions.
"""

import numpy as np

from postagger.types import Array

VECTOR_LANES = 4


def load_vector(array: Array, index: int) -> Array:
    return np.array(array[index : index + VECTOR_LANES])


def broadcast_item(array: Array, index: int) -> Array:
    """`array[index]` in every lane."""
    return np.repeat(array[index : index + 1], VECTOR_LANES)


def store_vector(array: Array, index: int, vector: Array) -> None:
    array[index : index + VECTOR_LANES] = vector


def sum_lanes(vector: Array) -> Array:
    """The sum of the lanes, in every lane."""
    return np.full_like(vector, (vector[0] + vector[1]) + (vector[2] + vector[3]))
