"""Runs an optimiser until it converges or reaches the iteration limit."""

from collections.abc import Iterator

import numpy as np

from postagger.maxent.gis import iterate_gis
from postagger.maxent.options import Iteration, Options
from postagger.maxent.problem import Problem
from postagger.maxent.scaling import Prior
from postagger.maxent.scgis import iterate_scgis
from postagger.runtime.jit import compile_kernel, kernel
from postagger.types import Array

_OPTIMISERS = {"gis": iterate_gis, "scgis": iterate_scgis}


def fit(problem: Problem, options: Options, prior: Prior | None = None) -> Iterator[tuple[Iteration, Array]]:
    """Yield each iteration with its weights, which start at `prior.means`.

    The default prior has strength `options.l2` and mean 0.
    """
    prior = prior or Prior(np.full(len(problem.observed), options.l2), np.zeros(len(problem.observed)))
    previous_weights, iterations = prior.means, _OPTIMISERS[options.algorithm](problem, prior)
    for number in range(1, options.max_iter + 1):
        weights, log_likelihood = next(iterations)
        largest_change = compile_kernel(_find_largest_change)(previous_weights, weights)
        converged = largest_change < options.tol
        yield Iteration(number, log_likelihood, largest_change, converged), weights
        if converged:
            return
        previous_weights = weights


@kernel
def _find_largest_change(previous_weights: Array, weights: Array) -> float:
    largest_change = 0.0
    for feature in range(len(weights)):
        largest_change = max(largest_change, abs(weights[feature] - previous_weights[feature]))
    return largest_change
