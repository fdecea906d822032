"""Timing of calls and of processes, in paired runs."""

import gc
import os
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

POSTAGGER = (sys.executable, "-m", "postagger")
PEER = (sys.executable, str(Path(__file__).with_name("peers.py")))

# A child's peak memory includes its parent's, so a small intermediate process starts and measures it.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:])
print(f"\\n{time.perf_counter() - start} {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss}")
sys.exit(status)
"""
_RSS_UNIT_BYTES = 1 if sys.platform == "darwin" else 1024


class Run(NamedTuple):
    seconds: float
    megabytes: float = 0  # peak resident memory, for a process
    stdout: str = ""


class Timing(NamedTuple):
    """One job's runs, one for each round."""

    runs: Sequence[Run]

    @property
    def seconds(self) -> float:
        return median(run.seconds for run in self.runs)

    def format_seconds(self) -> str:
        return f"{self.seconds:.2f}"

    def format_megabytes(self) -> str:
        return f"{max(run.megabytes for run in self.runs):,.0f}"

    def format_time_ratio(self, other: Timing) -> str:
        """Return the median, over the rounds, of this job's time divided by the time of `other`."""
        ratio = median(run.seconds / paired.seconds for run, paired in zip(self.runs, other.runs, strict=True))
        return f"{ratio:.{2 if ratio < 10 else 1}f}×"

    def format_speed_ratio(self, other: Timing) -> str:
        return other.format_time_ratio(self)


def run_paired[Key](jobs: Mapping[Key, Callable[[], Run]], round_count: int) -> dict[Key, Timing]:
    """Run every job once in each round, so that background load affects all of them alike."""
    rounds = [[job() for job in jobs.values()] for _ in range(round_count)]
    return dict(zip(jobs, map(Timing, zip(*rounds, strict=True)), strict=True))


def run_commands[Key](commands: Mapping[Key, Sequence[object]], round_count: int) -> dict[Key, Timing]:
    """`run_paired` for command lines."""
    return run_paired({key: partial(run_process, *command) for key, command in commands.items()}, round_count)


def run_process(*command: object, **environment: str) -> Run:
    """Measure a whole process. Raises `RuntimeError` with its stderr if it fails."""
    arguments = [sys.executable, "-c", _LAUNCHER, *map(str, command)]
    result = subprocess.run(arguments, capture_output=True, encoding="utf-8", env=os.environ | environment, check=False)
    if result.returncode:
        raise RuntimeError(f"{' '.join(arguments[3:])} failed:\n{result.stderr}")
    stdout, _, measurements = result.stdout.rstrip().rpartition("\n")
    seconds, peak_rss = map(float, measurements.split())
    return Run(seconds, peak_rss * _RSS_UNIT_BYTES / 1e6, stdout)


def time_iteration(results: Iterable[Any]) -> Run:
    """Measure the time to compute and discard each item of the lazy iterable `results`."""
    gc.collect()
    start = time.perf_counter()
    deque(results, 0)
    return Run(time.perf_counter() - start)
