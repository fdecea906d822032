"""The training options, and the result of one iteration."""

import math
from numbers import Integral, Real
from typing import NamedTuple

from postagger.errors import PostaggerError

ALGORITHMS = ("gis", "scgis")


class Options(NamedTuple):
    algorithm: str
    max_iter: int
    tol: float
    cutoff: int
    l2: float

    def validate(self) -> Options:
        """Return the options as built-in numbers, or raise `PostaggerError` for the first invalid one."""
        if self.algorithm not in ALGORITHMS:
            raise PostaggerError(f"unknown algorithm {self.algorithm!r}; choose from {', '.join(ALGORITHMS)}")
        for name, count in (("the number of iterations", self.max_iter), ("cutoff", self.cutoff)):
            if not isinstance(count, Integral) or count < 1:
                raise PostaggerError(f"{name} must be a whole number of at least 1, not {count!r}")
        for name, value in (("tol", self.tol), ("l2", self.l2)):
            if not isinstance(value, Real) or not 0 <= value < math.inf:
                raise PostaggerError(f"{name} must be a number of at least 0, not {value!r}")
        return Options(self.algorithm, int(self.max_iter), float(self.tol), int(self.cutoff), float(self.l2))


class Iteration(NamedTuple):
    """The result of one training iteration."""

    number: int
    log_likelihood: float  # summed over the events, without the prior's term
    largest_change: float  # of any weight
    converged: bool
    dev_accuracy: float | None = None

    def __str__(self) -> str:
        dev = "" if self.dev_accuracy is None else f"  dev accuracy {self.dev_accuracy:.2%}"
        return f"iteration {self.number}: log-likelihood {self.log_likelihood:,.4f}{dev}"

    def verdict(self) -> str:
        """Return a message that says whether training converged, given that this was its last iteration."""
        if self.converged:
            return f"converged after {self.number} iteration{'s' * (self.number > 1)}"
        reason = f"a weight still moved by {self.largest_change:.2g}"
        return f"ran out of iterations at {self.number}, not converged ({reason})"
