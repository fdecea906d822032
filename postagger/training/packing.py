"""Converts between trained weights and the tables that the decoder reads (see model/weights.py).

Packing also prunes. A weight's gain estimates the log-likelihood that would be lost without it; weights are dropped
if their gain for each byte is below `min_gain`.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from postagger.features.compiler import FIRST_SHIFT, SHIFT_COUNT, CompiledTemplates
from postagger.features.schedule import build_schedule
from postagger.hashing.open_addressing import KeyIndexer
from postagger.hashing.perfect_hash import KEY_MASK, VALUE_MASK, build_perfect_hash
from postagger.model.stages import Stage
from postagger.model.weights import CELL_LANES, DENSE, SCORE_BIAS, SLOTS, SPARSE, Weights, get_row_width
from postagger.types import Array

# Smaller weights, in nats, are always dropped. That halves a model and changes no score on development data.
MIN_CHARACTER_WEIGHT = 0.3
MIN_WORD_WEIGHT = 0.05
_SPARSE_WEIGHT_BYTES, _SLOT_BYTES = 4, 8


class FeatureWeights(NamedTuple):
    """One template's weights. Each array has an item for each (predicate, label), grouped by predicate."""

    keys: Array  # int64: of the predicate
    labels: Array  # int32
    weights: Array  # float64
    expected_counts: Array  # float32: under the trained model; 1 if unknown

    def select(self, selector: Array) -> FeatureWeights:
        return FeatureWeights._make(array[selector] for array in self)

    def estimate_gains(self) -> Array:
        """The loss in log-likelihood from setting each weight to 0, if its label is improbable in each event."""
        gains: Array = self.expected_counts * (np.expm1(-self.weights) + self.weights)
        return gains


NO_FEATURES = FeatureWeights._make(np.zeros(0, dtype) for dtype in (np.int64, np.int32, np.float64, np.float32))


class _Table(NamedTuple):
    """One template group's part of `Weights`."""

    pilots: Array
    slots: Array
    dense_weights: Array
    sparse_weights: Array
    slot_count: int


def pack_segmenter(compiled: CompiledTemplates, templates: Sequence[FeatureWeights], min_gain: float) -> Weights:
    scale, tables = _choose_scale(templates), []
    for group, (first_shift, shift_count) in enumerate(compiled.tables.groups[:, [FIRST_SHIFT, SHIFT_COUNT]]):
        assignments = zip(templates, compiled.group_assignments, strict=True)
        members = [(features, shift) for features, (member_group, shift) in assignments if member_group == group]
        indexer = KeyIndexer()
        rows = [indexer.assign_ids(features.keys) for features, _ in members]
        keys = indexer.get_keys()
        matrix, gains = np.zeros((CELL_LANES, shift_count, len(keys))), np.zeros(len(keys))
        for (features, shift), feature_rows in zip(members, rows, strict=True):
            matrix[features.labels, shift - first_shift, feature_rows] = features.weights
            if min_gain:
                gains += np.bincount(feature_rows, features.estimate_gains(), len(keys))
        matrix -= matrix.min(axis=0)
        is_kept = matrix.max(axis=(0, 1)) >= MIN_CHARACTER_WEIGHT
        is_kept &= gains >= min_gain * _SLOT_BYTES * (1 + shift_count)
        lanes = np.rint(matrix[:, :, is_kept].T * scale).astype(np.uint16, order="C")
        cells = np.concatenate([np.zeros((1, shift_count), np.int64), lanes.view(np.int64)[:, :, 0]])
        pilots, slots = build_perfect_hash(keys[is_kept], np.arange(1, len(cells)))
        wide_slots = np.column_stack([slots & KEY_MASK, cells[slots & VALUE_MASK]])
        tables.append(_Table(pilots, wide_slots.ravel(), np.zeros(0, np.uint16), np.zeros(0, np.int32), len(slots)))
    return _concatenate_tables(tables, scale)


def pack_tagger(
    compiled: CompiledTemplates, templates: Sequence[FeatureWeights], label_count: int, min_gain: float
) -> Weights:
    templates = [_prune_word_weights(features, min_gain) for features in templates]
    scale, width, cached_groups = (
        _choose_scale(templates),
        get_row_width(label_count),
        build_schedule(compiled.tables).word_groups,
    )
    by_group = sorted(zip(compiled.group_assignments, templates, strict=True), key=lambda item: item[0])
    # Dense rows are faster to add, but the rows of cached groups are added too rarely for that to matter.
    tables = [
        _build_tagger_table(features, scale, width, width // 2 if group in cached_groups else width // 6)
        for (group, _), features in by_group
    ]
    return _concatenate_tables(tables, scale)


def _prune_word_weights(features: FeatureWeights, min_gain: float) -> FeatureWeights:
    features = features.select(np.abs(features.weights) >= MIN_WORD_WEIGHT)
    if not min_gain:
        return features
    net_gains = features.estimate_gains() - min_gain * _SPARSE_WEIGHT_BYTES
    rows = np.cumsum(np.diff(features.keys, prepend=0) != 0)
    row_gains = np.bincount(rows, np.maximum(net_gains, 0))
    return features.select((net_gains > 0) & (row_gains[rows] > min_gain * _SLOT_BYTES))


def _build_tagger_table(features: FeatureWeights, scale: float, width: int, max_sparse_length: int) -> _Table:
    row_starts = np.flatnonzero(np.diff(features.keys, prepend=0))
    row_lengths = np.diff(row_starts, append=len(features.keys))
    weights = np.rint(features.weights * scale).astype(np.int32)
    is_dense = row_lengths > max_sparse_length
    is_in_dense = np.repeat(is_dense, row_lengths)

    dense = np.zeros((is_dense.sum(), width), np.int16)
    dense[np.repeat(np.arange(len(dense)), row_lengths[is_dense]), features.labels[is_in_dense]] = weights[is_in_dense]
    sparse = weights << 16 | features.labels << 1 | 1
    sparse[row_starts + row_lengths - 1] -= 1
    sparse_lengths = row_lengths * ~is_dense
    sparse_starts = 1 + np.cumsum(sparse_lengths) - sparse_lengths  # item 0 is the empty row
    rows = np.where(is_dense, 2 * np.cumsum(is_dense) - 1, 2 * sparse_starts)
    pilots, slots = build_perfect_hash(features.keys[row_starts], rows)
    return _Table(pilots, slots, dense.view(np.uint16).ravel(), np.insert(sparse[~is_in_dense], 0, 0), len(slots))


def _choose_scale(templates: Sequence[FeatureWeights]) -> float:
    """The finest scale at which no sum can overflow, allowing for rounding."""
    spread = sum(features.weights.max(initial=0) - features.weights.min(initial=0) for features in templates)
    return float((SCORE_BIAS - 1 - len(templates)) / max(spread, 1))


def _concatenate_tables(tables: Sequence[_Table], scale: float) -> Weights:
    offsets = np.cumsum([[0] * 4, *(list(map(len, table[:4])) for table in tables)], axis=0, dtype=np.int64)
    pilots, slots, dense, sparse = (
        np.concatenate([np.zeros(0, dtype), *(table[index] for table in tables)])
        for index, dtype in enumerate((np.uint16, np.int64, np.uint16, np.int32))
    )
    slot_counts = np.array([table.slot_count for table in tables], np.int64)
    return Weights(offsets, slot_counts, pilots, slots, dense, sparse, scale)


def unpack_segmenter(stage: Stage) -> Iterator[FeatureWeights]:
    weights = stage.weights
    for group, shift in stage.compiled.group_assignments:
        slots = weights.slots[_get_range(weights, group, SLOTS)].reshape(weights.slot_counts[group], -1)
        slots = slots[slots[:, 0] != 0]
        cells = slots[:, 1 + shift - stage.compiled.tables.groups[group, FIRST_SHIFT]].copy()
        yield _flatten_matrix(slots[:, 0], cells.view(np.uint16).reshape(-1, CELL_LANES) / weights.scale)


def unpack_tagger(stage: Stage, label_count: int) -> Iterator[FeatureWeights]:
    weights = stage.weights
    for group, _ in stage.compiled.group_assignments:
        slots = weights.slots[_get_range(weights, group, SLOTS)]
        keys, rows = slots[slots != 0] & KEY_MASK, slots[slots != 0] & VALUE_MASK
        is_dense = rows % 2 == 1
        matrix = weights.dense_weights[_get_range(weights, group, DENSE)].view(np.int16)
        matrix = matrix.reshape(-1, get_row_width(label_count))[rows[is_dense] // 2, :label_count]
        items = weights.sparse_weights[_get_range(weights, group, SPARSE)]
        item_rows = np.cumsum(np.append(0, items[:-1] & 1 == 0))
        row_keys = np.zeros(len(items), np.int64)
        row_keys[item_rows[rows[~is_dense] // 2]] = keys[~is_dense]
        unknown_counts = np.ones(len(items), np.float32)
        sparse = FeatureWeights(
            row_keys[item_rows], (items & 0xFFFF) >> 1, (items >> 16) / weights.scale, unknown_counts
        )
        yield concatenate_features(
            _flatten_matrix(keys[is_dense], matrix / weights.scale), sparse.select(sparse.keys != 0)
        )


def concatenate_features(*parts: FeatureWeights) -> FeatureWeights:
    return FeatureWeights._make(map(np.concatenate, zip(*parts, strict=True)))


def _get_range(weights: Weights, group: int, array: int) -> slice:
    return slice(weights.offsets[group, array], weights.offsets[group + 1, array])


def _flatten_matrix(keys: Array, matrix: Array) -> FeatureWeights:
    labels = np.tile(np.arange(matrix.shape[1], dtype=np.int32), len(keys))
    return FeatureWeights(np.repeat(keys, matrix.shape[1]), labels, matrix.ravel(), np.ones(matrix.size, np.float32))
