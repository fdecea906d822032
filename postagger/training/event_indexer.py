"""Converts one stage's batches to a problem for the MaxEnt engine, and its weights back to those of templates."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from postagger.features.compiler import (
    CompiledTemplates,
    TemplateTables,
    compute_key,
    evaluate_conditions,
    get_key_reader,
)
from postagger.hashing.open_addressing import KeyIndexer
from postagger.hashing.perfect_hash import KEY_MASK
from postagger.maxent.problem import build_problem, group_events
from postagger.maxent.scaling import Prior
from postagger.runtime.jit import compile_kernel, kernel
from postagger.training.batches import Batch
from postagger.training.packing import FeatureWeights, concatenate_features
from postagger.types import Array

# Chosen on development data: a lower value learns more from a new corpus, and forgets more of the old.
L2_PER_COUNT = 0.25


def compute_template_keys(compiled: CompiledTemplates, template: int, batch: Batch) -> Array:
    """The key of the template's predicate in each event; 0 where it does not fire."""
    group, shift = compiled.group_assignments[template]
    keys = np.empty(len(batch.positions), np.int64)
    compile_kernel(_fill_keys)(compiled.tables, group, batch.columns, batch.positions + shift, keys)
    return keys


@kernel
def _fill_keys(templates: TemplateTables, group: int, columns: Array, positions: Array, keys: Array) -> None:
    reader = get_key_reader(templates, group)
    for index in range(len(keys)):
        key = compute_key(templates, reader, columns, positions[index]) & KEY_MASK
        keys[index] = key * evaluate_conditions(templates, group, columns, positions[index])


class EventIndexer:
    """Predicates get their IDs template by template, which is the order in which sequential GIS visits them."""

    def __init__(
        self,
        compiled: CompiledTemplates,
        batches: Iterable[Batch],
        max_event_count: int,
        label_count: int,
        *,
        cutoff: int,
        complete_from: int,
        base: Sequence[FeatureWeights],
    ) -> None:
        """A predicate that occurs `complete_from` times, or that `base` has, gets a weight for every label."""
        indexers = [KeyIndexer() for _ in compiled.templates]
        # Pages that are never written take no memory.
        predicate_ids = [np.empty(max_event_count, np.int32) for _ in compiled.templates]
        gold_labels, event_weights = np.empty(max_event_count, np.int32), np.empty(max_event_count, np.float32)
        event_count = 0
        for batch in batches:
            events = slice(event_count, event_count := event_count + len(batch.positions))
            gold_labels[events], event_weights[events] = batch.gold_labels, batch.weight
            for template, indexer in enumerate(indexers):
                predicate_ids[template][events] = indexer.assign_ids(compute_template_keys(compiled, template, batch))

        all_events = np.arange(event_count, dtype=np.int32)
        occurrences, occurrence_count = np.empty(event_count * len(indexers), np.int32), 0
        self._keys, counts, is_complete, is_inherited = [], [], [], []
        for base_features in base:
            keys, predicates = indexers.pop(0).get_keys(), predicate_ids.pop(0)[:event_count]
            predicate_counts = np.bincount(predicates + 1, minlength=len(keys) + 1)[1:]
            is_in_base = np.isin(keys, base_features.keys)
            is_kept = (predicate_counts >= cutoff) | is_in_base
            grouped = group_events(predicates, all_events, predicate_counts, is_kept)
            occurrences[occurrence_count : (occurrence_count := occurrence_count + len(grouped))] = grouped
            self._keys.append(keys[is_kept])
            is_inherited.append(is_in_base[is_kept])
            counts.append(predicate_counts[is_kept])
            is_complete.append(((predicate_counts >= complete_from) | is_in_base)[is_kept])
        self.problem = build_problem(
            label_count,
            gold_labels[:event_count],
            np.concatenate(counts),
            occurrences[:occurrence_count],
            np.concatenate(is_complete),
            event_weights[:event_count],
        )

        self._predicate_ranges = list(pairwise(np.cumsum([0, *map(len, self._keys)])))
        self._is_inherited = np.concatenate(is_inherited)
        self._means = np.zeros(len(self.problem.observed))
        self._untouched = []  # the base's features whose predicates do not occur in this corpus
        for keys, (first, _), base_features in zip(self._keys, self._predicate_ranges, base, strict=True):
            is_used = np.isin(base_features.keys, keys)
            used, order = base_features.select(is_used), np.argsort(keys)
            predicates = first + order[np.searchsorted(keys, used.keys, sorter=order)]
            self._means[self.problem.feature_offsets[predicates] + used.labels] = used.weights
            self._untouched.append(base_features.select(~is_used))

    def build_prior(self, l2: float) -> Prior:
        """A prior that is centred on the base's weights, and tighter for those that it had much evidence for.

        The base's corpus is not available, but a predicate that is frequent in this one was probably frequent there.
        """
        counts = np.diff(self.problem.event_offsets) * self._is_inherited
        return Prior(np.repeat(l2 * (1 + L2_PER_COUNT * counts), np.diff(self.problem.feature_offsets)), self._means)

    def split_weights(self, weights: Array, l2: float) -> list[FeatureWeights]:
        """Each template's weights, with the base's untouched ones."""
        result, problem = [], self.problem
        for keys, (first, end), untouched in zip(self._keys, self._predicate_ranges, self._untouched, strict=True):
            offsets = problem.feature_offsets[first : end + 1]
            own = slice(offsets[0], offsets[-1])
            # At the optimum, the gradient observed - expected - l2 * weight is 0.
            expected = np.maximum(problem.observed[own] - l2 * (weights[own] - self._means[own]), 0)
            expected[self._means[own] != 0] += 1
            trained = FeatureWeights(
                np.repeat(keys, np.diff(offsets)),
                problem.feature_labels[own],
                weights[own],
                expected.astype(np.float32),
            )
            result.append(concatenate_features(trained, untouched))
        return result
