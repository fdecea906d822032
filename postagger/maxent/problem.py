"""The optimisers' input: events and features indexed by predicate, as integers."""

from typing import NamedTuple

import numpy as np

from postagger.runtime.jit import compile_kernel, kernel
from postagger.types import Array


class Problem(NamedTuple):
    """Two CSR structures with a row for each predicate.

    Predicate `p` is active in `events[event_offsets[p] : event_offsets[p + 1]]`. Its features, the (predicate,
    label) pairs that have a weight, are those from `feature_offsets[p]` to `feature_offsets[p + 1]`.
    """

    label_count: int
    gold_labels: Array  # int32[events]
    event_weights: Array  # float32[events]: an event of weight w counts as w copies of it
    event_offsets: Array  # int64[predicates + 1]
    events: Array  # int32[occurrences]
    feature_offsets: Array  # int64[predicates + 1]
    feature_labels: Array  # int32[features]
    observed: Array  # float64[features]: the total weight of the events in which the feature is active


def group_events(predicates: Array, events: Array, counts: Array, is_kept: Array) -> Array:
    """Sort `events` by the parallel array `predicates` (a stable counting sort), dropping predicates not `is_kept`.

    `counts[p]` is the number of occurrences of predicate `p`. Occurrences of predicate -1 are dropped.
    """
    sizes = counts * is_kept
    cursors = np.where(is_kept, np.cumsum(sizes) - sizes, -1)
    grouped = np.empty(sizes.sum(), np.int32)
    compile_kernel(_scatter_events)(predicates, events, cursors, grouped)
    return grouped


@kernel
def _scatter_events(predicates: Array, events: Array, cursors: Array, grouped: Array) -> None:
    for index in range(len(predicates)):
        predicate = predicates[index]
        if predicate >= 0 and cursors[predicate] >= 0:
            grouped[cursors[predicate]] = events[index]
            cursors[predicate] += 1


def build_problem(
    label_count: int,
    gold_labels: Array,
    counts: Array,
    events: Array,
    is_complete: Array,
    event_weights: Array | None = None,
) -> Problem:
    """Create a feature for each observed (predicate, label), and for every label of a predicate that `is_complete`.

    `events` is the result of `group_events`, and `counts` has each predicate's number of items in it.
    `event_weights` has a positive weight for each event, by default 1.
    """
    if event_weights is None:
        event_weights = np.ones(len(gold_labels), np.float32)
    max_feature_count = int(np.where(is_complete, label_count, np.minimum(counts, label_count)).sum())
    problem = Problem(
        label_count,
        gold_labels,
        np.ascontiguousarray(event_weights, np.float32),
        np.concatenate([[0], np.cumsum(counts)]).astype(np.int64),
        events,
        np.zeros(len(counts) + 1, np.int64),
        np.empty(max_feature_count, np.int32),
        np.empty(max_feature_count),
    )
    compile_kernel(_count_features)(problem, is_complete, np.zeros(label_count))
    size = problem.feature_offsets[-1]
    return problem._replace(feature_labels=problem.feature_labels[:size], observed=problem.observed[:size])


@kernel
def _count_features(problem: Problem, is_complete: Array, label_totals: Array) -> None:
    feature = 0
    for predicate in range(len(is_complete)):
        for index in range(problem.event_offsets[predicate], problem.event_offsets[predicate + 1]):
            event = problem.events[index]
            label_totals[problem.gold_labels[event]] += problem.event_weights[event]
        for label in range(problem.label_count):
            if label_totals[label] > 0 or is_complete[predicate]:
                problem.feature_labels[feature], problem.observed[feature] = label, label_totals[label]
                label_totals[label] = 0
                feature += 1
        problem.feature_offsets[predicate + 1] = feature
