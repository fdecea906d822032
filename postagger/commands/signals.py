"""Terminates the process on a signal, without a traceback or a temporary file."""

import os
import signal

from postagger.io.atomic_write import remove_temporary_files

_SIGNAL_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGXCPU", "SIGBREAK")  # no platform has all of them


def install_signal_handlers() -> None:
    """Replace KeyboardInterrupt, which numba can suppress, imports can wrap, and worker threads can delay."""
    for name in _SIGNAL_NAMES:
        signal_number = getattr(signal, name, None)
        if signal_number is not None and signal.getsignal(signal_number) != signal.SIG_IGN:  # as under nohup
            signal.signal(signal_number, _terminate_process)


def _terminate_process(signal_number: int, _frame: object) -> None:
    remove_temporary_files()
    if os.name == "posix":  # a shell stops its loop only if the signal terminated the process
        signal.signal(signal_number, signal.SIG_DFL)
        signal.raise_signal(signal_number)
    os._exit(128 + signal_number)
