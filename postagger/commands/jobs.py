"""Runs a command's work on worker threads, in input order and in bounded memory."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import chain, groupby, islice
from operator import attrgetter
from typing import Any, NamedTuple, Protocol

lazy from tqdm import tqdm

from postagger.commands.arguments import parse_positive_int
from postagger.commands.inputs import InputFile
from postagger.commands.streams import configure_progress_bars
from postagger.errors import PostaggerError
from postagger.runtime.parallel import MAX_WORKERS, map_ordered
lazy from postagger.commands.streaming import map_stdin_ordered

MAX_DEFAULT_WORKERS = 3  # each has a word cache of about 35 MB, and the peak is to stay within 250 MB
_MIN_PARALLEL_BYTES = 1 << 18  # a smaller input is a single block
_MAX_PARALLEL_TASK_SIZE = 1_000_000  # larger tasks, which only very long lines make, are not read ahead
_PREFETCH_CHUNK_COUNT = 32  # a task's remaining chunks are produced only when the output needs them


class Task(NamedTuple):
    """A unit of work for one thread."""

    size: int  # characters
    produce_chunks: Callable[[], Iterable[Any]]


class Job(Protocol):
    """The work for one output."""

    def create_tasks(self) -> Iterator[Task]:
        """Read the inputs, and yield the tasks."""

    def consume_chunks(self, chunks: Iterator[Any]) -> None:
        """Consume the chunks of all the tasks, in order."""


class _Result(NamedTuple):
    job_index: int
    size: int
    chunks: Iterator[Any]


def add_workers_option(parser: argparse.ArgumentParser) -> None:
    summary = f"threads to tag on (default: one for each core, up to {MAX_DEFAULT_WORKERS}; 1 for a pipe)"
    parser.add_argument("--workers", type=_parse_worker_count, metavar="N", help=summary)


def select_worker_count(requested: int | None, files: Sequence[InputFile]) -> int:
    """Return `requested`, or the default for `files`. Workers read ahead, which would delay a pipe's results."""
    if requested is not None:
        return requested
    sizes = [file.get_size() for file in files]
    if None in sizes or sum(filter(None, sizes)) < _MIN_PARALLEL_BYTES:
        return 1
    return min(os.process_cpu_count() or 1, MAX_DEFAULT_WORKERS)


def run_jobs(
    jobs: Sequence[Job], files: Sequence[InputFile], workers: int | None, *, writes_stdout: bool
) -> list[PostaggerError]:
    """Run all of `jobs`, which read `files`, and return the errors of those that failed."""
    worker_count = select_worker_count(workers, files)
    reads_stdin = any(file.path is None for file in files)
    map_tasks = map_stdin_ordered if worker_count > 1 and reads_stdin and len(files) == 1 else map_ordered
    task_runs = groupby(_create_tasks(jobs), lambda item: item[1].size > _MAX_PARALLEL_TASK_SIZE)
    results = chain.from_iterable(
        map(_start_task, tasks) if is_large else map_tasks(_start_task, tasks, worker_count)
        for is_large, tasks in task_runs
    )
    errors: list[PostaggerError] = []
    shares_terminal = (writes_stdout and sys.stdout.isatty()) or (reads_stdin and sys.stdin and sys.stdin.isatty())
    with ExitStack() as stack:
        if files and sys.stderr.isatty() and not shares_terminal:
            configure_progress_bars()
            bar = stack.enter_context(tqdm(desc="tagged", unit=" characters", unit_scale=True, delay=1, leave=False))
            results = map(partial(_update_bar, bar), results)  # type: ignore[assignment]
        for job_index, job_results in groupby(results, attrgetter("job_index")):
            try:
                jobs[job_index].consume_chunks(chain.from_iterable(map(attrgetter("chunks"), job_results)))
            except PostaggerError as error:
                errors.append(error)
                if job_index == len(jobs) - 1:  # rather than finish its remaining tasks
                    break
    return errors


def _parse_worker_count(text: str) -> int:
    if (count := parse_positive_int(text)) > MAX_WORKERS:
        raise argparse.ArgumentTypeError(f"expected at most {MAX_WORKERS}, not {count}")
    return count


def _create_tasks(jobs: Sequence[Job]) -> Iterator[tuple[int, Task]]:
    for job_index, job in enumerate(jobs):
        yield job_index, Task(0, tuple)  # a job with an empty input still writes its output
        try:
            for task in job.create_tasks():
                yield job_index, task
        except PostaggerError as error:
            yield job_index, Task(0, partial(_raise_lazily, error))


def _start_task(item: tuple[int, Task]) -> _Result:
    job_index, task = item
    try:
        chunks = iter(task.produce_chunks())
        chunks = chain(list(islice(chunks, _PREFETCH_CHUNK_COUNT)), chunks)
    except PostaggerError as error:
        chunks = _raise_lazily(error)
    return _Result(job_index, task.size, chunks)


def _raise_lazily(error: PostaggerError) -> Iterator[Any]:
    """Return an iterator that raises `error`, so that it reaches the consumer of its job after the earlier chunks."""
    yield from ()
    raise error


def _update_bar(bar: tqdm[Any], result: _Result) -> _Result:
    bar.update(result.size)
    return result
