"""A mutable hash table with linear probing, and dense integer IDs for keys."""

from typing import NamedTuple

import numpy as np

from postagger.hashing.keys import reduce_range
from postagger.runtime.jit import compile_kernel, kernel, run_kernel
from postagger.types import Array


class LinearProbingTable(NamedTuple):
    """A mutable map from keys to values. Key 0 marks an empty slot, whose value is 0."""

    keys: Array  # int64[capacity], where capacity is a power of two
    values: Array  # int32[capacity]

    @staticmethod
    def empty() -> LinearProbingTable:
        return LinearProbingTable(np.zeros(1, np.int64), np.zeros(1, np.int32))


@kernel
def probe_slot(table: LinearProbingTable, key: int) -> int:
    """Return the index of the slot that holds `key`, or of the empty slot where it would be inserted."""
    slot = reduce_range(key, len(table.keys))
    while table.keys[slot] != key and table.keys[slot] != 0:
        slot = (slot + 1) & (len(table.keys) - 1)
    return slot


@kernel
def copy_entries(source: LinearProbingTable, target: LinearProbingTable) -> None:
    """Insert every entry of `source` into `target`, which must have the capacity for them."""
    for index in range(len(source.keys)):
        if source.keys[index] != 0:
            slot = probe_slot(target, source.keys[index])
            target.keys[slot], target.values[slot] = source.keys[index], source.values[index]


def reserve_capacity(table: LinearProbingTable, key_count: int) -> LinearProbingTable:
    """Return `table`, or a larger copy, whose load factor with `key_count` keys is at most 2/3."""
    if key_count * 3 // 2 < len(table.keys):
        return table
    capacity = 1 << (key_count * 3 // 2).bit_length()
    resized = LinearProbingTable(np.zeros(capacity, np.int64), np.zeros(capacity, np.int32))
    run_kernel(copy_entries, len(table.keys) // 200, table, resized)
    return resized


class KeyIndexer:
    """Assigns consecutive IDs from 0 to distinct keys, in order of first occurrence."""

    def __init__(self) -> None:
        self._table = LinearProbingTable.empty()
        self._key_count = 0

    def assign_ids(self, keys: Array) -> Array:
        """Return the ID of each of `keys`; -1 for key 0, which marks a missing key."""
        self._table = reserve_capacity(self._table, self._key_count + len(keys))
        ids = np.empty(len(keys), np.int32)
        self._key_count = compile_kernel(_assign_ids)(self._table, self._key_count, keys, ids)
        return ids

    def get_keys(self) -> Array:
        """Return the distinct keys, indexed by ID."""
        is_occupied = self._table.keys != 0
        keys = np.empty(self._key_count, np.int64)
        keys[self._table.values[is_occupied] - 1] = self._table.keys[is_occupied]
        return keys


@kernel
def _assign_ids(table: LinearProbingTable, key_count: int, keys: Array, ids: Array) -> int:
    """Fill `ids`, and return the new key count. The table stores each ID plus 1, since an empty slot has 0."""
    for index in range(len(keys)):
        slot = probe_slot(table, keys[index])
        if table.keys[slot] != keys[index]:
            key_count += 1
            table.keys[slot], table.values[slot] = keys[index], key_count
        ids[index] = table.values[slot] - 1
    return key_count
