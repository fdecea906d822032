"""A lazy, ordered map over a thread pool. Kernels release the GIL, so the threads run in parallel."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from numbers import Integral
lazy from concurrent.futures import Future, ThreadPoolExecutor

from postagger.errors import PostaggerError

MAX_WORKERS = 256


def map_ordered[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    """Yield `function(item)` for each of `items`, in order, with at most 2 * `workers` + 1 items in flight.

    If `items` raises, the results of the earlier items are yielded first. Raises `PostaggerError` if `workers` is
    out of range or a thread cannot be started.
    """
    if not isinstance(workers, Integral) or not 1 <= workers <= MAX_WORKERS:
        raise PostaggerError(f"workers must be a whole number from 1 to {MAX_WORKERS}, not {workers!r}")
    return map(function, items) if workers == 1 else _map_in_threads(function, iter(items), workers)


def _map_in_threads[Item, Result](
    function: Callable[[Item], Result], items: Iterator[Item], workers: int
) -> Iterator[Result]:
    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(workers)
    try:
        while True:
            try:
                item = next(items)
            except Exception as error:
                yield from (future.result() for future in pending)
                if isinstance(error, StopIteration):
                    return
                raise
            try:
                pending.append(pool.submit(function, item))
            except RuntimeError as error:
                raise PostaggerError(
                    f"cannot start {workers} worker threads ({error}); "
                    "lower `workers=`, or raise the system's thread or memory limit"
                ) from None
            while pending and (len(pending) > 2 * workers or pending[0].done()):
                yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
