"""Distributes stdin over worker threads without delaying results that the writer is waiting for."""

import select
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from postagger.runtime.parallel import map_ordered

_IDLE_TIMEOUT_SECONDS = 0.005  # after this, the writer may be waiting for a result


def map_stdin_ordered[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    """`map_ordered` reads ahead, so it is given one burst of input at a time."""
    remaining = iter(items)
    for first in remaining:
        yield from map_ordered(function, chain([first], _read_until_idle(remaining)), workers)


def _read_until_idle[Item](items: Iterator[Item]) -> Iterator[Item]:
    while _has_input() and (item := next(items, None)) is not None:
        yield item


def _has_input() -> bool:
    try:
        return bool(select.select([sys.stdin], [], [], _IDLE_TIMEOUT_SECONDS)[0])
    except OSError, ValueError:  # on Windows, select does not support pipes
        return True
