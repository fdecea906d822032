"""Adds the weights that word templates select to rows of label scores.

Most weights are not in the CPU cache, and waiting for each in turn would take most of the time. So a batch of
positions goes through three steps, and each step prefetches what the next one reads.
"""

from typing import NamedTuple

import numpy as np

from postagger.features.compiler import (
    TemplateTables,
    compute_key,
    evaluate_conditions,
    get_key_reader,
    has_conditions,
)
from postagger.hashing.perfect_hash import extract_value
from postagger.model.weights import DENSE, SCORE_BIAS, SPARSE, Weights, get_row_width, get_table, prefetch_slot
from postagger.runtime.jit import kernel
from postagger.runtime.primitives import BLOCK_LANES, add_blocks, prefetch, select_branchless
from postagger.types import Array

_BATCH_SIZE = 64
_COMMON_WIDTH = 3 * BLOCK_LANES  # of PKU's tag set
_TARGET_BITS = 32
_TARGET_MASK = (1 << _TARGET_BITS) - 1


class Scorer(NamedTuple):
    """The tagger's templates and weights, with the buffers for summing them."""

    templates: TemplateTables
    weights: Weights
    label_count: int
    width: int  # of a row: `label_count`, rounded up to whole blocks
    initial_rows: Array  # uint16[2 * width]: SCORE_BIAS for each label and 0 for padding; then a row of zeros
    positions: Array  # int64[words]: the input of `add_groups`
    targets: Array  # int64[words]: the start of the row for each of `positions`
    # For each predicate of a batch:
    keys: Array  # int64
    slots: Array  # int64
    slot_targets: Array  # int64: group << _TARGET_BITS | target
    dense_jobs: Array  # int64: the start of the weights << _TARGET_BITS | target
    sparse_jobs: Array

    @staticmethod
    def allocate(templates: TemplateTables, weights: Weights, label_count: int, word_count: int) -> Scorer:
        width = get_row_width(label_count)
        initial_rows = np.zeros(2 * width, np.uint16)
        initial_rows[:label_count] = SCORE_BIAS
        inputs = np.empty((2, word_count + 1), np.int64)
        buffers = np.empty((5, _BATCH_SIZE * len(templates.groups) + 1), np.int64)
        return Scorer._make([templates, weights, label_count, width, initial_rows, *inputs, *buffers])


@kernel
def add_rows(
    width: int, target: Array, start: int, left: Array, left_start: int, right: Array, right_start: int
) -> None:
    """Write the sum of two rows to `target[start:]`."""
    block = 0
    if width == _COMMON_WIDTH:  # unrolled
        add_blocks(target, start + BLOCK_LANES, left, left_start + BLOCK_LANES, right, right_start + BLOCK_LANES)
        block = 2 * BLOCK_LANES
        add_blocks(target, start + block, left, left_start + block, right, right_start + block)
        add_blocks(target, start, left, left_start, right, right_start)
        return
    while block < width:
        add_blocks(target, start + block, left, left_start + block, right, right_start + block)
        block += BLOCK_LANES


@kernel
def clear_row(scorer: Scorer, target: Array, start: int) -> None:
    add_rows(scorer.width, target, start, scorer.initial_rows, scorer.width, scorer.initial_rows, scorer.width)


@kernel
def add_groups(scorer: Scorer, groups: Array, first: int, end: int, columns: Array, count: int, matrix: Array) -> None:
    """Add `groups[first:end]`, at the first `count` of `scorer.positions`, to the rows at `scorer.targets`."""
    for batch_start in range(0, count, _BATCH_SIZE):
        slot_count = 0
        for index in range(first, end):
            slot_count = _locate_slots(
                scorer, groups[index], columns, batch_start, min(batch_start + _BATCH_SIZE, count), slot_count
            )
        dense_count, sparse_count = _partition_rows(scorer, slot_count)
        for index in range(dense_count):
            start, target = scorer.dense_jobs[index] >> _TARGET_BITS, scorer.dense_jobs[index] & _TARGET_MASK
            add_rows(scorer.width, matrix, target, matrix, target, scorer.weights.dense_weights, start)
        for index in range(sparse_count):
            job = scorer.sparse_jobs[index]
            _add_sparse_row(scorer.weights, job >> _TARGET_BITS, matrix, job & _TARGET_MASK)


@kernel
def _locate_slots(scorer: Scorer, group: int, columns: Array, first: int, end: int, count: int) -> int:
    """Append the slot of the group's predicate at each position where it fires, and return the new count."""
    templates = scorer.templates
    reader, table = get_key_reader(templates, group), get_table(scorer.weights, group)
    is_conditional = has_conditions(templates, group)
    for index in range(first, end):
        if is_conditional and not evaluate_conditions(templates, group, columns, scorer.positions[index]):
            continue
        key = scorer.keys[count] = compute_key(templates, reader, columns, scorer.positions[index])
        scorer.slots[count] = prefetch_slot(scorer.weights, table, 1, key)
        scorer.slot_targets[count] = group << _TARGET_BITS | scorer.targets[index]
        count += 1
    return count


@kernel
def _partition_rows(scorer: Scorer, count: int) -> tuple[int, int]:
    """List the dense and the sparse rows that the slots refer to, without branching, and return their counts."""
    weights, dense_count, sparse_count = scorer.weights, 0, 0
    for index in range(count):
        row = extract_value(weights.slots[scorer.slots[index]], scorer.keys[index])
        group, target = scorer.slot_targets[index] >> _TARGET_BITS, scorer.slot_targets[index] & _TARGET_MASK
        is_dense = row & 1
        start = weights.offsets[group, select_branchless(is_dense, DENSE, SPARSE)]
        start += (row >> 1) * select_branchless(is_dense, scorer.width, 1)
        scorer.dense_jobs[dense_count] = scorer.sparse_jobs[sparse_count] = start << _TARGET_BITS | target
        dense_count, sparse_count = dense_count + is_dense, sparse_count + (row != 0) - is_dense
    for index in range(dense_count):
        prefetch(weights.dense_weights, scorer.dense_jobs[index] >> _TARGET_BITS)
        prefetch(weights.dense_weights, (scorer.dense_jobs[index] >> _TARGET_BITS) + scorer.width - 1)
    for index in range(sparse_count):
        prefetch(weights.sparse_weights, scorer.sparse_jobs[index] >> _TARGET_BITS)
    return dense_count, sparse_count


@kernel
def add_group(scorer: Scorer, group: int, columns: Array, position: int, matrix: Array, target: int) -> None:
    """Add one group, at one position, to the row at `target`."""
    templates, weights = scorer.templates, scorer.weights
    if evaluate_conditions(templates, group, columns, position):
        key = compute_key(templates, get_key_reader(templates, group), columns, position)
        row = extract_value(weights.slots[prefetch_slot(weights, get_table(weights, group), 1, key)], key)
        if row & 1:
            start = weights.offsets[group, DENSE] + (row >> 1) * scorer.width
            add_rows(scorer.width, matrix, target, matrix, target, weights.dense_weights, start)
        else:
            _add_sparse_row(weights, weights.offsets[group, SPARSE] + (row >> 1), matrix, target)


@kernel
def _add_sparse_row(weights: Weights, index: int, matrix: Array, target: int) -> None:
    while True:
        item = weights.sparse_weights[index]
        lane = target + ((item & 0xFFFF) >> 1)
        matrix[lane] = (matrix[lane] + (item >> 16)) & 0xFFFF
        if not item & 1:
            return
        index += 1
