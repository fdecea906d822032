"""Prints a notice on a terminal when kernel compilation takes long."""

import threading
import time

from postagger.commands.streams import print_stderr
from postagger.runtime import jit

_POLL_INTERVAL_SECONDS = 0.25
_NOTICE_DELAY_POLLS = 4  # loading cached kernels takes fewer
_NOTICE = "postagger: compiling for this machine; later runs reuse the result"


def start_compile_notice() -> None:
    """Start a daemon thread that prints the notice at most once."""
    threading.Thread(target=_poll_compiler, daemon=True).start()


def _poll_compiler() -> None:
    busy_poll_count = 0
    while busy_poll_count < _NOTICE_DELAY_POLLS:
        time.sleep(_POLL_INTERVAL_SECONDS)
        busy_poll_count += jit.is_compiling()
    print_stderr(f"\r{_NOTICE:<79}")  # the padding overwrites any progress bar
