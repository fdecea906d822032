"""The textbook's Generalized Iterative Scaling: all weights are updated at once, with steps scaled by 1/M."""

from collections.abc import Iterator

import numpy as np

from postagger.maxent.problem import Problem
from postagger.maxent.scaling import (
    Prior,
    State,
    compute_expectations,
    compute_log_likelihood,
    compute_weight_update,
    set_weights,
)
from postagger.runtime.jit import compile_kernel, kernel
from postagger.types import Array


def iterate_gis(problem: Problem, prior: Prior) -> Iterator[tuple[Array, float]]:
    """Yield the weights and their log-likelihood after each iteration, indefinitely."""
    correction_constant = int(np.bincount(problem.events, minlength=1).max())
    state = State.allocate(problem)
    weights = prior.means
    set_weights(problem, state, weights)
    while True:
        weights, expected = weights.copy(), compute_expectations(problem, state)
        compile_kernel(_update_weights)(problem, prior, weights, expected, correction_constant)
        set_weights(problem, state, weights)
        yield weights, compute_log_likelihood(problem, state)


@kernel
def _update_weights(problem: Problem, prior: Prior, weights: Array, expected: Array, correction_constant: int) -> None:
    for feature in range(len(weights)):
        weights[feature] += compute_weight_update(
            problem, prior, weights, feature, expected[feature], correction_constant
        )
