"""A stage's trained weights, in the layout that is fastest to sum.

Weights are 16-bit integers, in units of 1 / `scale` nat, and `scale` is chosen so that no sum overflows. Each
template group has a perfect hash table of its predicates, in a range of `pilots` and a range of `slots`.

The segmenter keeps its weights beside the keys, so that one fetch from memory brings both. A *cell* is the
weights of B, M, E and S in one int64, and one addition sums all four. Adding a constant to all four changes no
probability, so they are raised until none is negative, and no lane ever carries into the next:

    slots   | key | cell for the first shift | cell for the next | ... | key | ...

For the tagger, a slot's value is a row. Row 0 has no weights.

    row 2r + 1   dense    `dense_weights` from r * width: a weight for each label, padded to whole blocks
    row 2r       sparse   `sparse_weights` from r: weight << 16 | label << 1 | (1 if another follows)
"""

from typing import NamedTuple

from postagger.hashing.perfect_hash import compute_slot
from postagger.runtime.jit import kernel
from postagger.runtime.primitives import BLOCK_LANES, prefetch
from postagger.types import Array

PILOTS, SLOTS, DENSE, SPARSE = range(4)
CELL_LANES = 4
SCORE_BIAS = 1 << 15  # a score starts here, so that it fits a uint16 whatever its sign


class Weights(NamedTuple):
    offsets: Array  # int64[groups + 1, 4]: where each group's PILOTS, SLOTS, DENSE and SPARSE start
    slot_counts: Array  # int64[groups]
    pilots: Array  # uint16
    slots: Array  # int64
    dense_weights: Array  # uint16, in two's complement
    sparse_weights: Array  # int32
    scale: float


@kernel
def get_row_width(label_count: int) -> int:
    return (label_count + BLOCK_LANES - 1) & -BLOCK_LANES


@kernel
def get_table(weights: Weights, group: int) -> tuple[int, int, int, int]:
    """The offset and the count of a group's pilots, then of its slots."""
    first_pilot = weights.offsets[group, PILOTS]
    return (
        first_pilot,
        weights.offsets[group + 1, PILOTS] - first_pilot,
        weights.offsets[group, SLOTS],
        weights.slot_counts[group],
    )


@kernel
def prefetch_slot(weights: Weights, table: tuple[int, int, int, int], stride: int, key: int) -> int:
    """Return the index in `weights.slots` that could hold `key`, and prefetch it."""
    first_pilot, buckets, first_slot, size = table
    slot = first_slot + stride * compute_slot(weights.pilots, first_pilot, buckets, size, key)
    prefetch(weights.slots, slot)
    return slot
