"""Sums the segmenter's weights into a cell of four scores for each character (see model/weights.py)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from postagger.features.compiler import (
    COLUMN,
    END_TERM,
    FIRST_SHIFT,
    FIRST_TERM,
    OFFSET,
    SHIFT_COUNT,
    VALUE_COUNT,
    TemplateTables,
    compute_key,
    evaluate_conditions,
    get_key_reader,
    has_conditions,
)
from postagger.features.templates import MAX_OFFSET
from postagger.hashing.perfect_hash import KEY_MASK
from postagger.model.weights import Weights, get_table, prefetch_slot
from postagger.runtime.jit import kernel
from postagger.runtime.primitives import INT63_MASK, add_quad, select_branchless
from postagger.types import Array

_QUAD = 4
_PADDING = MAX_OFFSET + _QUAD  # receives the weights for positions outside the text
_BATCH_SIZE = 256
_MAX_DIRECT_SIZE = 1 << 18
_HASHED = _ABSENT = -1


class CharacterScorer(NamedTuple):
    """A predicate's cells are for consecutive shifts, so up to four are added at once, to the quad of one position.

    Lane `j` of the quad at position `p` belongs to the character at `p - j`. A template group with few possible values,
    such as `type[0] & type[1]`, caches its look-ups in a direct-address table.
    """

    templates: TemplateTables
    weights: Weights
    cells: Array  # int64[positions]: the result
    quads: Array  # int64[_QUAD * (_PADDING + positions + _PADDING)]
    direct_offsets: Array  # int64[groups]: the start of each group's table in `direct_rows`, or _HASHED
    direct_rows: Array  # int32: the index in `weights.slots` of the first cell, _ABSENT, or 0 before the look-up
    keys: Array  # int64[groups * _BATCH_SIZE]
    slots: Array  # int64[groups * _BATCH_SIZE]

    @staticmethod
    def allocate(templates: TemplateTables, weights: Weights, position_count: int) -> CharacterScorer:
        term_ranges = templates.groups[:, [FIRST_TERM, END_TERM]].tolist()
        sizes = [_get_direct_size(templates.terms[first:end, VALUE_COUNT].tolist()) for first, end in term_ranges]
        offsets = np.where(sizes, np.cumsum(sizes) - sizes, _HASHED).astype(np.int64)
        keys, slots = np.empty((2, _BATCH_SIZE * len(sizes)), np.int64)
        cells, quads = (np.empty(size, np.int64) for size in (position_count, _QUAD * (position_count + 2 * _PADDING)))
        return CharacterScorer(templates, weights, cells, quads, offsets, np.zeros(sum(sizes), np.int32), keys, slots)


def _get_direct_size(value_counts: Sequence[int]) -> int:
    size = math.prod(value_counts)
    return size if size <= _MAX_DIRECT_SIZE else 0


@kernel
def score_characters(scorer: CharacterScorer, columns: Array, count: int) -> None:
    """For each batch of positions, prefetch the slots of all template groups, then read them."""
    templates = scorer.templates
    for index in range(_QUAD * (count + 2 * _PADDING)):
        scorer.quads[index] = 0
    for batch_start in range(0, count, _BATCH_SIZE):
        for group in range(len(templates.groups)):
            first, end = _get_position_range(templates, group, batch_start, count)
            if scorer.direct_offsets[group] == _HASHED:
                _locate_slots(scorer, group, columns, first, end)
        for group in range(len(templates.groups)):
            first, end = _get_position_range(templates, group, batch_start, count)
            if scorer.direct_offsets[group] != _HASHED:
                _compute_direct_indices(scorer, group, columns, first, end)
            for shift in range(0, templates.groups[group, SHIFT_COUNT], _QUAD):
                _add_quads(scorer, group, columns, first, end, shift)
    quads = scorer.quads
    for position in range(count):
        start = _QUAD * (_PADDING + position)
        cell = (quads[start] + quads[start + _QUAD + 1]) & INT63_MASK
        cell += (quads[start + 2 * _QUAD + 2] + quads[start + 3 * _QUAD + 3]) & INT63_MASK
        scorer.cells[position] = cell & INT63_MASK


@kernel
def _get_position_range(templates: TemplateTables, group: int, batch_start: int, count: int) -> tuple[int, int]:
    """The range of the batch's positions at which the template group has weights for some character."""
    first = templates.max_offset + templates.groups[group, FIRST_SHIFT]
    end = first + count - 2 * templates.max_offset + templates.groups[group, SHIFT_COUNT] - 1
    return max(batch_start, first), min(batch_start + _BATCH_SIZE, end)


@kernel
def _locate_slots(scorer: CharacterScorer, group: int, columns: Array, first: int, end: int) -> None:
    """Fill the group's `keys`, and its `slots` with those that could hold them."""
    templates, base = scorer.templates, group * _BATCH_SIZE - first
    reader, table = get_key_reader(templates, group), get_table(scorer.weights, group)
    stride = 1 + templates.groups[group, SHIFT_COUNT]
    for position in range(first, end):
        key = scorer.keys[base + position] = compute_key(templates, reader, columns, position) & KEY_MASK
        scorer.slots[base + position] = prefetch_slot(scorer.weights, table, stride, key)
    if has_conditions(templates, group):
        for position in range(first, end):
            scorer.keys[base + position] *= evaluate_conditions(templates, group, columns, position)


@kernel
def _compute_direct_indices(scorer: CharacterScorer, group: int, columns: Array, first: int, end: int) -> None:
    """Fill the group's `keys` with indices in `direct_rows`."""
    templates, base = scorer.templates, group * _BATCH_SIZE - first
    table_offset, radix = scorer.direct_offsets[group], 1
    for position in range(first, end):
        scorer.keys[base + position] = table_offset
    for term in range(templates.groups[group, FIRST_TERM], templates.groups[group, END_TERM]):
        column, offset = templates.terms[term, COLUMN], templates.terms[term, OFFSET]
        for position in range(first, end):
            # The masks let the compiler use vectorized 32-bit multiplication.
            scorer.keys[base + position] += (columns[column, position + offset] & 0xFFFFFFFF) * (radix & 0xFFFFFFFF)
        radix *= templates.terms[term, VALUE_COUNT]


@kernel
def _add_quads(scorer: CharacterScorer, group: int, columns: Array, first: int, end: int, shift: int) -> None:
    """Add the cells for up to four of the group's shifts, from `shift` on."""
    templates, slots, base = scorer.templates, scorer.weights.slots, group * _BATCH_SIZE - first
    cell_count = min(templates.groups[group, SHIFT_COUNT] - shift, _QUAD)
    quad_offset = _PADDING - templates.groups[group, FIRST_SHIFT] - shift
    if scorer.direct_offsets[group] == _HASHED:
        for position in range(first, end):
            slot = scorer.slots[base + position]
            found_count = select_branchless(slots[slot] == scorer.keys[base + position], cell_count, 0)
            add_quad(scorer.quads, _QUAD * (position + quad_offset), slots, slot + 1 + shift, found_count)
        return
    for position in range(first, end):
        index = scorer.keys[base + position]
        if not scorer.direct_rows[index]:
            scorer.direct_rows[index] = _look_up_row(scorer, group, columns, position)
        row = scorer.direct_rows[index]
        found_count = select_branchless(row > 0, cell_count, 0)
        add_quad(scorer.quads, _QUAD * (position + quad_offset), slots, row + shift, found_count)


@kernel
def _look_up_row(scorer: CharacterScorer, group: int, columns: Array, position: int) -> int:
    templates, weights = scorer.templates, scorer.weights
    key = compute_key(templates, get_key_reader(templates, group), columns, position) & KEY_MASK
    slot = prefetch_slot(weights, get_table(weights, group), 1 + templates.groups[group, SHIFT_COUNT], key)
    is_found = weights.slots[slot] == key and evaluate_conditions(templates, group, columns, position)
    return slot + 1 if is_found else _ABSENT
