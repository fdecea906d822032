"""A trained classifier's weights: scoring and the file format. Needs no compiled kernel."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from postagger.io import model_container
from postagger.io.model_container import get_array, require
from postagger.maxent.events import MAX_LABEL_COUNT, NAME_PATTERN, Contexts, assign_ids
from postagger.types import Array, StrPath

_KIND = "maxent"
# Keys in the model file. They are part of the format and must not change.
_LABELS_KEY, _PREDICATES_KEY = "labels", "predicates"
_FEATURE_OFFSETS_KEY, _FEATURE_LABELS_KEY, _WEIGHTS_KEY = "pair_starts", "pair_labels", "weights"

_MAX_BATCH_FEATURES = 1 << 20  # active features in one batch, which bounds its memory
_MAX_WEIGHT = 1e100  # no sum of such weights overflows


class ScoredBatch(NamedTuple):
    rows: slice  # the contexts of this batch
    probs: Array  # float64[contexts, labels]: p(label | context)
    features: Array  # int64[activations]: the index of each active feature
    flat_indices: Array  # int64[activations]: its (context, label), as an index into `probs.ravel()`


class MaxEntModel(NamedTuple):
    """The weights of predicate `p` are `weights[feature_offsets[p] : feature_offsets[p + 1]]`."""

    label_ids: dict[str, int]
    predicate_ids: dict[str, int]
    feature_offsets: Array  # int64[predicates + 1]
    feature_labels: Array  # int32[features]
    weights: Array  # float64[features]

    def iterate_feature_names(self) -> Iterator[tuple[str, str]]:
        """(label, predicate) for each weight."""
        labels = np.array(list(self.label_ids), object)[self.feature_labels]
        predicates = np.array(list(self.predicate_ids), object).repeat(np.diff(self.feature_offsets))
        return zip(labels, predicates, strict=True)

    def score_contexts(self, contexts: Contexts) -> Iterator[ScoredBatch]:
        """Score `contexts` in batches of bounded size."""
        context_count = len(contexts.offsets) - 1
        cumulative_sizes = (contexts.offsets[:-1] + np.arange(context_count)) * len(self.label_ids)
        batch_starts = np.flatnonzero(np.diff(cumulative_sizes // _MAX_BATCH_FEATURES, prepend=-1)).tolist()
        for start, end in pairwise([*batch_starts, context_count]):
            yield self._score_batch(slice(start, end), contexts.select_range(start, end))

    def _score_batch(self, rows: slice, contexts: Contexts) -> ScoredBatch:
        shape = rows.stop - rows.start, len(self.label_ids)
        is_known = contexts.predicates >= 0
        predicates, row_indices = contexts.predicates[is_known], contexts.get_row_indices()[is_known]
        starts = self.feature_offsets[predicates]
        sizes = self.feature_offsets[predicates + 1] - starts
        features = np.arange(sizes.sum()) + np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
        flat_indices = np.repeat(row_indices.astype(np.int64) * shape[1], sizes) + self.feature_labels[features]
        scores = np.bincount(flat_indices, self.weights[features], shape[0] * shape[1]).reshape(shape)
        terms = np.exp(scores - scores.max(axis=1, keepdims=True))
        return ScoredBatch(rows, terms / terms.sum(axis=1, keepdims=True), features, flat_indices)

    def compute_accuracy(self, contexts: Contexts, gold_labels: Array) -> float:
        matches = (batch.probs.argmax(axis=1) == gold_labels[batch.rows] for batch in self.score_contexts(contexts))
        return sum(int(is_correct.sum()) for is_correct in matches) / len(gold_labels)


def write_model(path: StrPath, model: MaxEntModel) -> None:
    header = {_LABELS_KEY: list(model.label_ids), _PREDICATES_KEY: list(model.predicate_ids)}
    arrays = {
        _FEATURE_OFFSETS_KEY: model.feature_offsets,
        _FEATURE_LABELS_KEY: model.feature_labels,
        _WEIGHTS_KEY: model.weights,
    }
    model_container.write(path, model_container.pack(_KIND, header, arrays))


def read_model(path: StrPath) -> MaxEntModel:
    return model_container.read(path, _KIND, _parse_model)


def _parse_model(header: dict[str, Any], arrays: dict[str, Array]) -> MaxEntModel:
    label_ids, predicate_ids = _parse_names(header, _LABELS_KEY), _parse_names(header, _PREDICATES_KEY)
    label_count = len(label_ids)
    require(0 < label_count <= MAX_LABEL_COUNT, f"expected 1 to {MAX_LABEL_COUNT} labels, got {label_count}")
    weights = get_array(arrays, _WEIGHTS_KEY, np.float64, None)
    offsets = get_array(arrays, _FEATURE_OFFSETS_KEY, np.int64, len(predicate_ids) + 1)
    labels = get_array(arrays, _FEATURE_LABELS_KEY, np.int32, len(weights))
    max_weight = np.abs(weights).max(initial=0)
    require(max_weight < _MAX_WEIGHT, f"{_WEIGHTS_KEY} must be below {_MAX_WEIGHT} in magnitude, got {max_weight}")
    min_label, max_label = labels.min(initial=0), labels.max(initial=0)
    require(
        min_label >= 0 and max_label < label_count,
        f"{_FEATURE_LABELS_KEY} must be in 0..{label_count - 1}, got {min_label}..{max_label}",
    )
    require(
        offsets[0] == 0 and offsets[-1] == len(weights) and (offsets[:-1] < offsets[1:]).all(),
        f"{_FEATURE_OFFSETS_KEY} must increase strictly from 0 to {len(weights)}, got {offsets}",
    )
    sort_keys = np.repeat(np.arange(len(predicate_ids)) * label_count, np.diff(offsets)) + labels
    require((np.diff(sort_keys) > 0).all(), f"{_FEATURE_LABELS_KEY} must increase within each predicate, got {labels}")
    return MaxEntModel(label_ids, predicate_ids, offsets, labels, weights)


def _parse_names(header: dict[str, Any], key: str) -> dict[str, int]:
    names = model_container.get_strings(header[key], key)
    ids = assign_ids(names)
    require(len(ids) == len(names), f"{key} must be distinct, got {len(names) - len(ids)} duplicates")
    malformed = [name for name in names if not NAME_PATTERN.fullmatch(name)]
    require(not malformed, f"{key} must be text without whitespace, got {malformed[:3]}")
    return ids
