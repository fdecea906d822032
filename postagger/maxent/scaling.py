"""Shared by both optimisers: the model's probabilities on the events, and the update of one weight."""

import math
from typing import NamedTuple

import numpy as np

from postagger.maxent.problem import Problem
from postagger.runtime.jit import compile_kernel, kernel
from postagger.runtime.primitives import prefetch
from postagger.runtime.simd import VECTOR_LANES, broadcast_item, load_vector, store_vector, sum_lanes
from postagger.types import Array

# Without a prior, the weight of a feature that is never observed would diverge to minus infinity.
_MIN_WEIGHT = -15.0
# A larger `State.probs` is float32, which halves the memory and the time.
MAX_FLOAT64_SIZE = 2_000_000
_PREFETCH_DISTANCE, _NARROW_PREFETCH_DISTANCE = 12, 64  # occurrences; a narrow row is one vector
_CHUNK_SIZE = 256  # occurrences that are summed in the precision of `State.probs`


class Prior(NamedTuple):
    """A Gaussian prior, which subtracts sum(l2/2 * (weight - mean)**2) from the log-likelihood."""

    l2: Array  # float64[features]
    means: Array  # float64[features]


class State(NamedTuple):
    """The model's distribution on every event, with scratch space for one predicate.

    Kernels take `width` as a parameter too, so that a caller can specialize them by passing a constant.
    """

    width: int  # the label count, padded to a multiple of VECTOR_LANES
    event_mask: int  # for indices into `event_weights`: 0 if all weights are equal, so that only one is read
    probs: Array  # float[events * width]: unnormalized p(label | event); 0 for padding
    event_weights: Array  # float[events]: `Problem.event_weights` in the precision of `probs`
    scratch_row: Array  # float[width]
    expected: Array  # float64[width]: the result of `sum_predicate_probs`

    @staticmethod
    def allocate(problem: Problem) -> State:
        width = -(-problem.label_count // VECTOR_LANES) * VECTOR_LANES
        size = len(problem.gold_labels) * width
        dtype = np.float64 if size <= MAX_FLOAT64_SIZE else np.float32
        event_mask = -1 if (problem.event_weights != problem.event_weights[:1]).any() else 0
        event_weights = problem.event_weights.astype(dtype, copy=False)
        return State(width, event_mask, np.empty(size, dtype), event_weights, np.empty(width, dtype), np.empty(width))


def set_weights(problem: Problem, state: State, weights: Array) -> None:
    """Recompute `state.probs` from `weights`."""
    state.probs.fill(0)
    if weights.any():
        compile_kernel(_add_scores)(problem, state, weights)
    compile_kernel(_subtract_max_scores)(problem, state)
    np.exp(state.probs, out=state.probs)


def compute_log_likelihood(problem: Problem, state: State) -> float:
    """The weighted sum of log p(gold label | event)."""
    return compile_kernel(_sum_log_probs)(problem, state)


def compute_expectations(problem: Problem, state: State) -> Array:
    """Each feature's expected count under the model, the counterpart of `problem.observed`."""
    expected = np.empty(len(problem.observed))
    compile_kernel(_fill_expectations)(problem, state, expected)
    return expected


@kernel
def get_row_offset(problem: Problem, state: State, width: int, index: int) -> int:
    """The offset in `state.probs` of the event of occurrence `index`. Prefetches the row of a later occurrence."""
    later_offset = _get_later_event(problem, width, index) * width
    prefetch(state.probs, later_offset)
    if width > VECTOR_LANES:
        prefetch(state.probs, later_offset + min(16, width - 1))
        prefetch(state.probs, later_offset + min(32, width - 1))
        prefetch(state.probs, later_offset + width - 1)
    offset: int = problem.events[index] * width
    return offset


@kernel
def _get_later_event(problem: Problem, width: int, index: int) -> int:
    distance = _NARROW_PREFETCH_DISTANCE if width == VECTOR_LANES else _PREFETCH_DISTANCE
    event: int = problem.events[min(index + distance, len(problem.events) - 1)]
    return event


@kernel
def sum_predicate_probs(problem: Problem, state: State, width: int, predicate: int) -> None:
    """Set `state.expected[label]` to the weighted sum of p(label | event) over the events of `predicate`."""
    probs, row = state.probs, state.scratch_row
    for label in range(width):
        state.expected[label] = 0
    start, end = problem.event_offsets[predicate], problem.event_offsets[predicate + 1]
    for chunk_start in range(start, end, _CHUNK_SIZE):
        for label in range(width):
            row[label] = 0
        first_lanes = load_vector(row, 0)  # accumulated in a register
        for index in range(chunk_start, min(chunk_start + _CHUNK_SIZE, end)):
            offset = get_row_offset(problem, state, width, index)
            lane_sums = load_vector(probs, offset)
            for lane in range(VECTOR_LANES, width, VECTOR_LANES):
                lane_sums = lane_sums + load_vector(probs, offset + lane)
            prefetch(state.event_weights, _get_later_event(problem, width, index) & state.event_mask)
            factor = broadcast_item(state.event_weights, problem.events[index] & state.event_mask) / sum_lanes(
                lane_sums
            )
            first_lanes = first_lanes + load_vector(probs, offset) * factor
            for lane in range(VECTOR_LANES, width, VECTOR_LANES):
                store_vector(row, lane, load_vector(row, lane) + load_vector(probs, offset + lane) * factor)
        store_vector(row, 0, first_lanes)
        for label in range(width):
            state.expected[label] += row[label]


@kernel
def compute_weight_update(
    problem: Problem, prior: Prior, weights: Array, feature: int, expected: float, correction_constant: int
) -> float:
    """Solve observed = expected * exp(M * delta) + l2 * (weight + delta - mean) for delta.

    M is `correction_constant`. Without a prior, delta is the textbook's log(observed / expected) / M.
    """
    expected, l2 = max(expected, 1e-100), prior.l2[feature]
    target = problem.observed[feature] - l2 * (weights[feature] - prior.means[feature])
    if l2 == 0:
        return (
            math.log(target / expected) if target > 0 else _MIN_WEIGHT - float(weights[feature])
        ) / correction_constant
    # Newton's method, started to the right of the root, where it cannot overshoot.
    delta: float = (target - expected) / (correction_constant * expected + l2)
    if delta * correction_constant > 1:
        delta = min(delta, math.log(target / expected) / correction_constant)
    newton_step = delta
    while abs(newton_step * correction_constant) > 0.02:
        scaled = expected * math.exp(correction_constant * delta)
        newton_step = (target - scaled - l2 * delta) / (correction_constant * scaled + l2)
        delta += newton_step
    return delta


@kernel
def _add_scores(problem: Problem, state: State, weights: Array) -> None:
    if state.width == VECTOR_LANES:
        _add_scores_at_width(problem, state, VECTOR_LANES, weights)
    else:
        _add_scores_at_width(problem, state, state.width, weights)


@kernel
def _add_scores_at_width(problem: Problem, state: State, width: int, weights: Array) -> None:
    scores, row = state.probs, state.scratch_row
    for predicate in range(len(problem.feature_offsets) - 1):
        for label in range(width):
            row[label] = 0
        for feature in range(problem.feature_offsets[predicate], problem.feature_offsets[predicate + 1]):
            row[problem.feature_labels[feature]] = weights[feature]
        for index in range(problem.event_offsets[predicate], problem.event_offsets[predicate + 1]):
            offset = get_row_offset(problem, state, width, index)
            for lane in range(0, width, VECTOR_LANES):
                store_vector(scores, offset + lane, load_vector(scores, offset + lane) + load_vector(row, lane))


@kernel
def _subtract_max_scores(problem: Problem, state: State) -> None:
    scores = state.probs
    for offset in range(0, len(scores), state.width):
        max_score = scores[offset]
        for label in range(problem.label_count):
            max_score = max(max_score, scores[offset + label])
        for label in range(state.width):
            # The lower bound avoids subnormal probabilities, which are slow.
            score = max(scores[offset + label] - max_score, -50)
            scores[offset + label] = score if label < problem.label_count else -math.inf


@kernel
def _sum_log_probs(problem: Problem, state: State) -> float:
    total = 0.0
    for event in range(len(problem.gold_labels)):
        normalizer = 0.0
        for label in range(problem.label_count):
            normalizer += state.probs[event * state.width + label]
        gold_prob = state.probs[event * state.width + problem.gold_labels[event]] / normalizer
        total += problem.event_weights[event] * math.log(max(gold_prob, 1e-300))
    return total


@kernel
def _fill_expectations(problem: Problem, state: State, expected: Array) -> None:
    for predicate in range(len(problem.feature_offsets) - 1):
        sum_predicate_probs(problem, state, state.width, predicate)
        for feature in range(problem.feature_offsets[predicate], problem.feature_offsets[predicate + 1]):
            expected[feature] = state.expected[problem.feature_labels[feature]]
