"""Reports training on stderr."""

import threading

from tqdm import tqdm

from postagger.commands.streams import print_stderr
from postagger.maxent.options import Iteration

_REFRESH_INTERVAL_SECONDS = 0.5  # seconds
_INDETERMINATE_FORMAT = "{desc} [{elapsed}]"
_FEATURE_PHASE = "collecting features"


class TrainingProgress:
    """Prints a line for each iteration and, on a terminal, a progress bar with the elapsed time."""

    def __init__(self, last_stage: str) -> None:
        self._last_stage = last_stage
        self._bar = tqdm(desc=_FEATURE_PHASE, bar_format=_INDETERMINATE_FORMAT, leave=False, disable=None)
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._refresh_thread = threading.Thread(target=self._refresh_periodically, daemon=True)
        self._refresh_thread.start()

    def __call__(self, stage: str, iteration: Iteration, max_iterations: int) -> None:
        if iteration.number == 1:
            self._restart_bar(stage, max_iterations)
        self._bar.update()
        line = f"{stage} {iteration}"
        self._print_line(line.replace("dev accuracy", "dev F1") if stage == "segmenter" else line)
        if iteration.converged or iteration.number == max_iterations:
            self._print_line(f"{stage} {iteration.verdict()}")
            self._restart_bar("finishing" if stage == self._last_stage else _FEATURE_PHASE, None)

    def _print_line(self, line: str) -> None:
        with self._lock:
            self._bar.clear()
            print_stderr(line)
            self._bar.refresh()

    def close(self) -> None:
        self._closed.set()
        self._refresh_thread.join()
        self._bar.close()

    def _restart_bar(self, name: str, total: int | None) -> None:
        with self._lock:
            self._bar.close()
            bar_format = None if total else _INDETERMINATE_FORMAT
            self._bar = tqdm(desc=name, total=total, bar_format=bar_format, leave=False, disable=None)

    def _refresh_periodically(self) -> None:
        while not self._closed.wait(_REFRESH_INTERVAL_SECONDS):
            with self._lock:
                self._bar.refresh()
