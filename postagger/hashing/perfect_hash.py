"""An immutable perfect hash table, after PTHash."""

from typing import NamedTuple

import numpy as np

from postagger.errors import PostaggerError
from postagger.hashing.keys import hash_combine, reduce_range
from postagger.runtime.jit import compile_kernel, kernel
from postagger.runtime.primitives import INT63_MASK, select_branchless
from postagger.types import Array

_PILOT_MULTIPLIER = 0x2545F491
_CAPACITY_FACTORS = (1, 1.1, 1.3, 1.7, 2.3, 3.7, 7.1, 19, 67)  # capacities to try, as multiples of the key count

# A slot holds a key's top 40 bits, then a value of 23 bits.
VALUE_BITS = 23
VALUE_MASK = (1 << VALUE_BITS) - 1
KEY_MASK = INT63_MASK ^ VALUE_MASK


class PerfectHashTable(NamedTuple):
    """A perfect hash table: a look-up reads one pilot and one slot, and never branches.

    A key hashes to a bucket, whose pilot maps each of the bucket's keys to a distinct slot. Only 40 bits of a key
    are stored, so the false positive rate for absent keys is below one in a million.
    """

    pilots: Array  # uint16[bucket count]
    slots: Array  # int64[about 1.05 * capacity]


@kernel
def _hash_to_slot(key: int, pilot: int, slot_count: int) -> int:
    return reduce_range(hash_combine(key >> VALUE_BITS, pilot * _PILOT_MULTIPLIER), slot_count)


@kernel
def compute_slot(pilots: Array, pilot_offset: int, bucket_count: int, slot_count: int, key: int) -> int:
    """Return the index of the only slot that can hold `key`, in a table whose pilots start at `pilot_offset`."""
    return _hash_to_slot(key, pilots[pilot_offset + reduce_range(key, bucket_count)], slot_count)


@kernel
def extract_value(slot: int, key: int) -> int:
    """Return the value in the slot contents `slot` if they belong to `key`, else 0."""
    difference = slot ^ (key & KEY_MASK)
    return select_branchless(difference <= VALUE_MASK, difference, 0)


@kernel
def find_slot(table: PerfectHashTable, key: int) -> int:
    """Return the index of the only slot of `table` that can hold `key`."""
    return compute_slot(table.pilots, 0, len(table.pilots), len(table.slots), key)


@kernel
def look_up_value(table: PerfectHashTable, key: int) -> int:
    """Return the value of `key`, or 0 if it is absent."""
    return extract_value(table.slots[find_slot(table, key)], key)


def build_perfect_hash(keys: Array, values: Array) -> PerfectHashTable:
    """Build a table that maps `keys`, which must be distinct under KEY_MASK, to `values`.

    Raises PostaggerError if a value exceeds VALUE_MASK.
    """
    if len(values) and values.max() > VALUE_MASK:
        raise PostaggerError(
            f"one template has too many features (row {values.max():,}; the limit is {VALUE_MASK:,}); "
            "train with a higher `cutoff=`"
        )
    # Evenly spread keys, such as those of consecutive numbers, leave no small buckets to fill the last slots with.
    # They need more capacity than random keys.
    for factor in _CAPACITY_FACTORS:
        if table := _try_build(keys, values, int(len(keys) * factor)):
            return table
    raise AssertionError("keys must be distinct")


def _try_build(keys: Array, values: Array, capacity: int) -> PerfectHashTable | None:
    bucket_count = capacity // 3 + 1
    buckets = reduce_range(keys, bucket_count)  # type: ignore[arg-type]
    bucket_sizes = np.bincount(buckets, minlength=bucket_count)
    table = PerfectHashTable(np.zeros(bucket_count, np.uint16), np.zeros(capacity * 21 // 20 + 8, np.int64))
    slot_indices = np.empty(len(keys), np.int64)
    # Large buckets are the hardest to place, so they are inserted first.
    order = np.argsort(buckets - bucket_sizes[buckets] * bucket_count)
    if not compile_kernel(_choose_pilots)(table, keys[order], bucket_sizes, slot_indices):
        return None
    table.slots[slot_indices] = (keys[order] & KEY_MASK) | values[order]
    return table


@kernel
def _choose_pilots(table: PerfectHashTable, keys: Array, bucket_sizes: Array, slot_indices: Array) -> bool:
    """Set the pilots and fill `slot_indices`; return False if a bucket has no pilot. `keys` are grouped by bucket."""
    start = 0
    while start < len(keys):
        bucket = reduce_range(keys[start], len(table.pilots))
        end = start + bucket_sizes[bucket]
        pilot, index = 0, start
        while index < end:
            slot_indices[index] = _hash_to_slot(keys[index], pilot, len(table.slots))
            if table.slots[slot_indices[index]] == 0:
                table.slots[slot_indices[index]] = 1
                index += 1
                continue
            for inserted in range(start, index):
                table.slots[slot_indices[inserted]] = 0
            pilot, index = pilot + 1, start
            if pilot > 0xFFFF:
                return False
        table.pilots[bucket] = pilot
        start = end
    return True
