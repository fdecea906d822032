"""The distribution of highest entropy under constraints such as p(a) + p(b) = 3/10."""

import math
import reprlib
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from postagger.errors import PostaggerError
from postagger.types import Array

type Constraints = Mapping[Any, float] | Iterable[tuple[str | Iterable[str], float]]

_MAX_SCALING_STEPS = 100
_MAX_NEWTON_STEPS = 200
_SOLVER_TOLERANCE = 1e-14  # the error at which the solver stops
_ZERO_THRESHOLD = 1e-12  # a smaller probability is converging to 0
_CONSTRAINT_TOLERANCE = 1e-9  # constraints may disagree by this much, as rounded numbers do
_RIDGE = 1e-15  # keeps Newton's equations solvable when one constraint follows from others


def maximum_entropy(labels: Iterable[str], constraints: Constraints = ()) -> dict[str, float]:
    """Return the highest-entropy distribution over `labels` that meets `constraints`, each to within 1e-9.

    `constraints` is a dict, or a list of pairs, from a label or a tuple of labels to its total probability.
    Raises `PostaggerError` if a constraint is malformed or contradicts the earlier ones.

    >>> maximum_entropy(["a", "b", "c"], {("a", "b"): 0.5})
    {'a': 0.25, 'b': 0.25, 'c': 0.5}
    """
    names = _parse_labels(labels)
    pairs = constraints.items() if isinstance(constraints, Mapping) else constraints
    if not isinstance(pairs, Iterable):
        raise PostaggerError(f"constraints are a dict such as {{('a', 'b'): 0.3}}, not {reprlib.repr(pairs)}")
    parsed = [_parse_constraint(pair, names) for pair in pairs]
    members = np.array([[name in group for name in names] for group, _ in parsed], bool).reshape(-1, len(names))
    targets = np.array([target for _, target in parsed])

    solution = _solve_constraints(members, targets)
    if solution is None:
        number = bisect_left(
            range(len(parsed)), True, key=lambda n: _solve_constraints(members[:n], targets[:n]) is None
        )
        group, target = parsed[number - 1]
        raise PostaggerError(
            f"constraint {number}, {' + '.join(f'p({name})' for name in group)} = {target:.10g}, contradicts "
            f"{'those before it' if number > 1 else 'the total of 1'}; change or drop a constraint"
        )
    return dict(zip(names, solution.tolist(), strict=True))


def _parse_labels(labels: object) -> dict[str, None]:
    """The labels as an ordered set."""
    names = list(labels) if isinstance(labels, Iterable) and not isinstance(labels, str) else []
    if not names or not all(isinstance(name, str) for name in names):
        raise PostaggerError(f"expected a list of one or more labels, as strings, not {reprlib.repr(labels)}")
    if len(set(names)) < len(names):
        raise PostaggerError(f"a label is repeated in {reprlib.repr(names)}; name each one once")
    return dict.fromkeys(names)


def _parse_constraint(pair: object, names: dict[str, None]) -> tuple[dict[str, None], float]:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise PostaggerError(f"a constraint is a pair (labels, probability), not {reprlib.repr(pair)}")
    labels, target = pair
    group = _parse_labels([labels] if isinstance(labels, str) else labels)
    for name in group:
        if name not in names:
            raise PostaggerError(f"unknown label {name!r} in a constraint; choose from {', '.join(names)}")
    if not isinstance(target, Real) or target < -_CONSTRAINT_TOLERANCE or not target <= 1 + _CONSTRAINT_TOLERANCE:
        raise PostaggerError(f"a probability is a number from 0 to 1, not {reprlib.repr(target)}")
    return group, min(max(float(target), 0), 1)


def _solve_constraints(members: Array, targets: Array) -> Array | None:
    """The distribution, or None if infeasible. `members[constraint, label]` is the constraint's feature.

    Both kinds of step keep the form exp(sum of weighted features) / Z, and a distribution of that form
    that meets the constraints has the highest entropy.
    """
    best_probs = probs = np.full(members.shape[1], 1 / members.shape[1])
    min_error = math.inf
    for iteration in range(_MAX_SCALING_STEPS + _MAX_NEWTON_STEPS):
        error = np.abs(members @ probs - targets).max(initial=0)
        if error < min_error:
            best_probs, min_error = probs, error
        if error < _SOLVER_TOLERANCE:
            break
        probs = (_apply_scaling_step if iteration < _MAX_SCALING_STEPS else _apply_newton_step)(probs, members, targets)
    if min_error > _CONSTRAINT_TOLERANCE:
        return None
    best_probs = np.where(best_probs < _ZERO_THRESHOLD, 0, best_probs)
    return _normalize_probs(best_probs)


def _apply_scaling_step(probs: Array, members: Array, targets: Array) -> Array:
    """One sweep of iterative scaling: each group in turn gets its total, and the other labels the rest."""
    for is_member, target in zip(members, targets, strict=True):
        member_mass, other_mass = probs[is_member].sum(), probs[~is_member].sum()
        if member_mass > 0 and other_mass > 0:
            probs = probs / np.where(is_member, member_mass, other_mass) * np.where(is_member, target, 1 - target)
    return probs


def _apply_newton_step(probs: Array, members: Array, targets: Array) -> Array:
    """One Newton step on all constraints. Scaling converges slowly to a zero that several constraints force jointly."""
    expected = members @ probs
    centred = members - expected[:, None]
    values, vectors = np.linalg.eigh(centred * probs @ centred.T)
    change = vectors @ ((targets - expected) @ vectors / (np.abs(values) + _RIDGE))
    scores = np.where(probs > 0, change @ centred, 0)
    # This damping guarantees that the step improves the dual objective.
    max_score = max(scores.max(), _RIDGE)
    return _normalize_probs(probs * np.exp(scores * math.log1p(max_score) / max_score))


def _normalize_probs(probs: Array) -> Array:
    normalized: Array = probs / probs.sum()
    return normalized
