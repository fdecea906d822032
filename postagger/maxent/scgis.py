"""Sequential conditional GIS (Goodman 2002), with Nesterov momentum.

The weights of one predicate are updated at a time. Only one of them is active for any (event, label), so M is 1.
The probabilities of that predicate's events are rescaled before the next predicate is visited.
"""

import math
from collections.abc import Iterator

from postagger.maxent.problem import Problem
from postagger.maxent.scaling import (
    Prior,
    State,
    compute_log_likelihood,
    compute_weight_update,
    get_row_offset,
    set_weights,
    sum_predicate_probs,
)
from postagger.runtime.jit import compile_kernel, kernel
from postagger.runtime.simd import VECTOR_LANES, load_vector, store_vector
from postagger.types import Array

# With full steps the first of several correlated predicates gets too much weight, which takes many passes to
# correct. Damping does not change the optimum.
_DAMPING = 0.65


def iterate_scgis(problem: Problem, prior: Prior) -> Iterator[tuple[Array, float]]:
    """Yield the weights and their log-likelihood after each pass, indefinitely."""
    state = State.allocate(problem)
    weights = previous_weights = prior.means
    previous_objective, passes_since_restart = -math.inf, 0
    while True:
        momentum = max(passes_since_restart - 1, 0) / (passes_since_restart + 2)
        previous_weights, weights = weights, _extrapolate_weights(previous_weights, weights, momentum)
        set_weights(problem, state, weights)
        compile_kernel(_update_sequentially)(problem, prior, state, weights)
        log_likelihood = compute_log_likelihood(problem, state)
        objective = log_likelihood - compile_kernel(_compute_penalty)(prior, weights)
        # Adaptive restart: a pass without momentum never decreases the objective.
        passes_since_restart = passes_since_restart + 1 if objective >= previous_objective else 0
        previous_objective = objective
        yield weights, log_likelihood


def _extrapolate_weights(previous_weights: Array, weights: Array, momentum: float) -> Array:
    """weights + momentum * (weights - previous_weights), with no temporary array."""
    result: Array = weights - previous_weights
    result *= momentum
    result += weights
    return result


@kernel
def _compute_penalty(prior: Prior, weights: Array) -> float:
    total = 0.0
    for feature in range(len(weights)):
        deviation = weights[feature] - prior.means[feature]
        total += prior.l2[feature] * deviation * deviation
    return total / 2


@kernel
def _update_sequentially(problem: Problem, prior: Prior, state: State, weights: Array) -> None:
    if state.width == VECTOR_LANES:
        _update_at_width(problem, prior, state, VECTOR_LANES, weights)
    else:
        _update_at_width(problem, prior, state, state.width, weights)


@kernel
def _update_at_width(problem: Problem, prior: Prior, state: State, width: int, weights: Array) -> None:
    probs, factors = state.probs, state.scratch_row
    for predicate in range(len(problem.feature_offsets) - 1):
        sum_predicate_probs(problem, state, width, predicate)
        for label in range(width):
            factors[label] = 1
        for feature in range(problem.feature_offsets[predicate], problem.feature_offsets[predicate + 1]):
            label = problem.feature_labels[feature]
            delta = _DAMPING * compute_weight_update(problem, prior, weights, feature, state.expected[label], 1)
            weights[feature] += delta
            factors[label] = math.exp(delta)
        for index in range(problem.event_offsets[predicate], problem.event_offsets[predicate + 1]):
            offset = get_row_offset(problem, state, width, index)
            for lane in range(0, width, VECTOR_LANES):
                store_vector(probs, offset + lane, load_vector(probs, offset + lane) * load_vector(factors, lane))
