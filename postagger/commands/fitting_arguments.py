"""The options of the commands that fit weights."""

import argparse
import math
from contextlib import suppress
from typing import Any

from postagger.commands.arguments import parse_positive_int
from postagger.maxent.options import ALGORITHMS, Options


def _parse_non_negative_float(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"expected a number of at least 0, not {text!r}")


def add_fitting_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--algorithm", choices=ALGORITHMS, help="textbook GIS, or the much faster sequential GIS")
    add("--iterations", dest="max_iter", type=parse_positive_int, metavar="N", help="stop after N iterations at most")
    add("--tol", type=_parse_non_negative_float, metavar="X", help="stop when no weight changes by X or more")
    add("--l2", type=_parse_non_negative_float, metavar="X", help="strength of the Gaussian prior; 0 for none")
    add("--cutoff", type=parse_positive_int, metavar="N", help="drop predicates seen in fewer than N events")


def get_fitting_options(args: argparse.Namespace) -> dict[str, Any]:
    """Return the fitting options that the command line specifies, as keyword arguments."""
    return {name: getattr(args, name) for name in Options._fields if getattr(args, name) is not None}
