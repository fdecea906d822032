"""The most probable segmentation under a unigram model of dictionary words, as evidence for the segmenter.

There is one lattice for each source of word frequencies: the corpus and jieba's dictionary. The loops avoid
data-dependent branches, whose mispredictions cost more than the work that they would skip.
"""

from typing import NamedTuple

import numpy as np

from postagger.features.lexicon import CORPUS, JIEBA, SOURCE_COUNT, UNKNOWN_COST, Lexicon, get_cost
from postagger.hashing.keys import SEED, hash_combine
from postagger.hashing.perfect_hash import extract_value, find_slot, look_up_value
from postagger.runtime.jit import kernel
from postagger.runtime.primitives import prefetch, select_branchless
from postagger.types import Array

MAX_MATCH_LENGTH = 16
PADDING_CODE = 0x110000  # not a code point, so no word contains it
NO_MARGIN = 1 << 20

# A position has an edge for its word of each length up to this, and one more for its longest word beyond that.
_SHORT_LENGTHS = 4
# An edge is its cost << _LENGTH_BITS. A long edge has its length in the low bits, so that sums compare by cost.
_LENGTH_BITS = 5
_LENGTH_MASK = (1 << _LENGTH_BITS) - 1
_NO_EDGE = 1 << 28
_INFINITY = 1 << 58


class WordLattice(NamedTuple):
    """Its buffers serve one lexicon's hash table."""

    character_values: Array  # int32[code points]: a cache of 1 + the lexicon's value for each character
    keys: Array  # int64: of each substring that may be a word or a word prefix
    starts: Array  # int32: the position of that substring
    slots: Array  # int32: its slot index in the lexicon
    edges: Array  # int32[sources, _SHORT_LENGTHS + 1, positions]
    entries: Array  # int32[_SHORT_LENGTHS + sources, positions]: of the short words, then of each source's long word
    path_costs: Array  # int64[positions]: of the best path from here to the end, << _LENGTH_BITS
    first_lengths: Array  # uint8[positions]: the length of that path's first word
    margins: Array  # int64[positions]: NO_MARGIN or more where no word crosses the boundary

    @staticmethod
    def allocate(size: int) -> WordLattice:
        size += _SHORT_LENGTHS + 1
        return WordLattice(
            np.zeros(PADDING_CODE + 1, np.int32),
            np.empty(size, np.int64),
            np.empty(size, np.int32),
            np.empty(size, np.int32),
            np.empty((SOURCE_COUNT, _SHORT_LENGTHS + 1, size), np.int32),
            np.empty((_SHORT_LENGTHS + SOURCE_COUNT, size), np.int32),
            np.empty(size, np.int64),
            np.empty(size, np.uint8),
            np.empty(size, np.int64),
        )


@kernel
def get_first_entry(lattice: WordLattice, source: int, position: int) -> int:
    """The lexicon entry of the first word on the best path from `position`."""
    length = lattice.first_lengths[position]
    entry: int = lattice.entries[
        select_branchless(length > _SHORT_LENGTHS, _SHORT_LENGTHS + source, length - 1), position
    ]
    return entry


@kernel
def find_edges(lexicon: Lexicon, codes: Array, count: int, lattice: WordLattice) -> None:
    """Fill `edges` and `entries`. `codes` are folded, and PADDING_CODE follows each sentence.

    All substrings of one length are looked up together, so that their cache misses overlap.
    """
    for position in range(count - 1):
        key = lattice.keys[position] = hash_combine(hash_combine(SEED, codes[position]), codes[position + 1])
        slot = lattice.slots[position] = find_slot(lexicon.table, key)
        prefetch(lexicon.table.slots, slot)
    for source in range(SOURCE_COUNT):
        for row in range(1, _SHORT_LENGTHS + 1):
            for position in range(count):
                lattice.edges[source, row, position] = _NO_EDGE
    for position in range(count):
        code = codes[position]
        if not lattice.character_values[code]:
            lattice.character_values[code] = 1 + look_up_value(lexicon.table, hash_combine(SEED, code))
        _set_short_edges(lexicon, lattice, position, 1, lattice.character_values[code] - 1)

    active_count = 0
    for position in range(count - 1):
        key = lattice.keys[position]
        value = extract_value(lexicon.table.slots[lattice.slots[position]], key)
        _set_short_edges(lexicon, lattice, position, 2, value)
        lattice.starts[active_count], lattice.keys[active_count] = position, key
        active_count += value & 1 & (position + 2 < count)
    length = 3
    while active_count and length <= MAX_MATCH_LENGTH:
        active_count, length = _extend_prefixes(lexicon, codes, count, length, active_count, lattice), length + 1


@kernel
def _extend_prefixes(
    lexicon: Lexicon, codes: Array, count: int, length: int, active_count: int, lattice: WordLattice
) -> int:
    """Extend each active prefix to `length`, add its edges, and return how many are still prefixes."""
    for index in range(active_count):
        key = lattice.keys[index] = hash_combine(lattice.keys[index], codes[lattice.starts[index] + length - 1])
        slot = lattice.slots[index] = find_slot(lexicon.table, key)
        prefetch(lexicon.table.slots, slot)
    prefix_count = 0
    for index in range(active_count):
        position, key = lattice.starts[index], lattice.keys[index]
        value = extract_value(lexicon.table.slots[lattice.slots[index]], key)
        if length <= _SHORT_LENGTHS:
            _set_short_edges(lexicon, lattice, position, length, value)
        else:
            for source in range(SOURCE_COUNT):
                cost = get_cost(lexicon, source, value >> 1)
                if cost:
                    lattice.edges[source, _SHORT_LENGTHS, position] = cost << _LENGTH_BITS | length
                    lattice.entries[_SHORT_LENGTHS + source, position] = value >> 1
        lattice.starts[prefix_count], lattice.keys[prefix_count] = position, key
        prefix_count += value & 1 & (position + length < count)  # a false positive must not run past the end
    return prefix_count


@kernel
def _set_short_edges(lexicon: Lexicon, lattice: WordLattice, position: int, length: int, value: int) -> None:
    entry, fallback = value >> 1, UNKNOWN_COST << _LENGTH_BITS if length == 1 else _NO_EDGE
    corpus_cost, jieba_cost = get_cost(lexicon, CORPUS, entry), get_cost(lexicon, JIEBA, entry)
    lattice.entries[length - 1, position] = entry
    lattice.edges[CORPUS, length - 1, position] = select_branchless(corpus_cost, corpus_cost << _LENGTH_BITS, fallback)
    lattice.edges[JIEBA, length - 1, position] = select_branchless(jieba_cost, jieba_cost << _LENGTH_BITS, fallback)


@kernel
def find_best_paths(lattice: WordLattice, source: int, count: int) -> None:
    """Fill `path_costs` and `first_lengths` from right to left. Of equal paths, the shorter first word wins."""
    for position in range(count, count + _SHORT_LENGTHS + 1):
        lattice.path_costs[position] = 0
    after_1 = after_2 = after_3 = after_4 = 0  # the costs of the best paths from the next four positions
    edges = lattice.edges
    for position in range(count - 1, -1, -1):
        best = min(edges[source, 3, position] + after_4 + 4, edges[source, 2, position] + after_3 + 3)
        long_edge = edges[source, _SHORT_LENGTHS, position]
        if long_edge < _NO_EDGE:
            best = min(best, long_edge + lattice.path_costs[position + (long_edge & _LENGTH_MASK)])
        best = min(min(best, edges[source, 1, position] + after_2 + 2), edges[source, 0, position] + after_1 + 1)
        after_1, after_2, after_3, after_4 = best & ~_LENGTH_MASK, after_1, after_2, after_3
        lattice.path_costs[position], lattice.first_lengths[position] = after_1, best & _LENGTH_MASK


@kernel
def compute_margins(lattice: WordLattice, source: int, count: int) -> None:
    """For each position: the cost of the best path with no boundary before it, minus that of the best with one."""
    # For the next positions: the best cost of reaching each, and the best whole path with a word across its boundary.
    to_1, to_2, to_3, to_4 = 0, _INFINITY, _INFINITY, _INFINITY
    across_1 = across_2 = across_3 = _INFINITY
    # The same for long words, of which only the best unfinished one is tracked.
    long_end, to_long_end, across_long = 0, _INFINITY, _INFINITY
    edges, path_costs = lattice.edges, lattice.path_costs
    for position in range(count):
        here = to_1
        if position == long_end:
            here, across_long = min(here, to_long_end), _INFINITY
        lattice.margins[position] = (min(across_1, across_long) - here - path_costs[position]) >> _LENGTH_BITS

        one, two = here + edges[source, 0, position], here + edges[source, 1, position]
        three, four = here + edges[source, 2, position], here + edges[source, 3, position]
        to_1, to_2, to_3, to_4 = min(to_2, one), min(to_3, two), min(to_4, three), four
        by_four = four + path_costs[position + 4]
        by_three = min(by_four, three + path_costs[position + 3])
        by_two = min(by_three, two + path_costs[position + 2])
        across_1, across_2, across_3 = min(across_2, by_two), min(across_3, by_three), by_four

        long_edge = edges[source, _SHORT_LENGTHS, position]
        if long_edge < _NO_EDGE:
            end, cost = position + (long_edge & _LENGTH_MASK), here + (long_edge & ~_LENGTH_MASK)
            if cost + path_costs[end] < across_long:
                long_end, to_long_end, across_long = end, cost, cost + path_costs[end]
