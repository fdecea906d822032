"""The lock around compiling and loading kernels, and the imports that they need.

`fork` waits for it: a child could never release the locks of the parent's other threads, or finish their imports.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module

_lock = threading.RLock()


@contextmanager
def hold_compiler_lock() -> Iterator[None]:
    _order_fork_hooks()
    with _lock:
        yield


def is_compiler_locked() -> bool:
    return _lock.locked()


@cache
def _order_fork_hooks() -> None:
    """Make `fork` acquire our lock before those of the modules with fork hooks that the compiler uses.

    Otherwise it could hold one that a compilation needs while it waits. The hook registered last runs first.
    """
    with _lock:
        import_module("logging")
        import_module("concurrent.futures.thread")
        _register_fork_hooks()


def _register_fork_hooks() -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


_register_fork_hooks()
