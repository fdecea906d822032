"""Runs each kernel either as plain Python or as machine code, from one source.

A few sentences are tagged faster by the interpreter than the machine code loads, so kernels are compiled only after
enough work. Both modes give the same result if a kernel follows these rules:

- It allocates nothing, raises nothing and defines no inner function.
- It indexes every axis of an array, and never with a negative index.
- It uses `multiply_wrapping` for any product that can overflow.
- Python passes it C-contiguous arrays, numbers, None and tuples of them, and receives None, a number or a tuple
  of numbers.
"""

import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple, cast
lazy import logging
lazy from pathlib import Path

import numpy as np

from postagger.runtime.compiler_lock import hold_compiler_lock, is_compiler_locked
lazy from postagger.runtime.compiler import compile_object
lazy from postagger.runtime.kernel_cache import read_entry, write_entry
lazy from postagger.runtime.kernel_digest import compute_kernel_digest
lazy from postagger.runtime.native_code import load_function

# Work, in characters tagged, after which kernels are compiled. The interpreter takes about half a second for it.
JIT_THRESHOLD_CHARACTERS = 2000
_CACHED_THRESHOLD_RATIO = 0.2  # a kernel that is in the cache is loaded after this fraction of that work
_CALL_OVERHEAD_CHARACTERS = 40


class _Specialization(NamedTuple):
    function: Callable[..., Any]
    signature: Hashable
    holds_gil: bool


_kernels: set[Callable[..., Any]] = set()
_entry_points: dict[_Specialization, Callable[..., Any]] = {}
_object_codes: dict[str, bytes] = {}  # of the entry points, by symbol name
_total_work = 0


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Let compiled code call `function`, which remains an ordinary Python function."""
    _kernels.add(function)
    return function


def compile_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """The compiled form of a kernel, specialized on the argument types of each call. It releases the GIL."""
    return cast(Function, lambda *arguments: specialize_kernel(function, *arguments)(*arguments))


def specialize_kernel[Function: Callable[..., Any]](
    function: Function, *arguments: Any, holds_gil: bool = False
) -> Function:
    """The compiled form of a kernel for the types of `arguments`. Calling it with other types is undefined.

    It releases the GIL unless `holds_gil`, which a kernel needs in order to call CPython's C API.
    """
    key = _Specialization(function, _get_type_signature(arguments), holds_gil)
    if key not in _entry_points:
        with hold_compiler_lock():
            if key not in _entry_points:
                _entry_points[key] = _load_or_compile(key, arguments)
    return cast(Function, _entry_points[key])


def is_compiling() -> bool:
    """Whether any thread is compiling or loading a kernel."""
    return is_compiler_locked()


def should_compile(
    work: int, function: Callable[..., Any] | None = None, *arguments: Any, holds_gil: bool = False
) -> bool:
    """Add `work`, in characters tagged, to the process's total, and return whether machine code now pays off.

    That is sooner if the kernel `function` is given and is cached for the types of `arguments`.
    """
    global _total_work
    _total_work += work + _CALL_OVERHEAD_CHARACTERS
    if _total_work > JIT_THRESHOLD_CHARACTERS:
        return True
    if function is None or _total_work <= JIT_THRESHOLD_CHARACTERS * _CACHED_THRESHOLD_RATIO:
        return False
    return _is_cached(_Specialization(function, _get_type_signature(arguments), holds_gil))


def run_kernel(function: Callable[..., Any], work: int, *arguments: Any) -> Any:
    """Call a kernel in the mode that is faster for `work`, in characters tagged."""
    if should_compile(work, function, *arguments):
        return specialize_kernel(function, *arguments)(*arguments)
    return function(*map(to_memoryviews, arguments))


@contextmanager
def force_compilation() -> Iterator[None]:
    """Make every thread compile kernels however small the work."""
    global JIT_THRESHOLD_CHARACTERS
    threshold, JIT_THRESHOLD_CHARACTERS = JIT_THRESHOLD_CHARACTERS, -1
    try:
        yield
    finally:
        JIT_THRESHOLD_CHARACTERS = threshold


def save_kernels() -> list[Path]:
    """Ensure that every kernel that this process has loaded is cached, and return their files. Raises OSError."""
    with hold_compiler_lock():
        return [(read_entry(name) or write_entry(name, code)).path for name, code in _object_codes.items()]


def to_memoryviews(value: Any) -> Any:
    """`value` with memoryviews in place of arrays. Their items are Python ints, which are fast and never overflow."""
    if isinstance(value, np.ndarray):
        return value.data
    if hasattr(value, "_make"):
        return value._make(map(to_memoryviews, value))
    return value


def _get_type_signature(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        if not value.flags.c_contiguous:
            raise TypeError(f"a kernel takes C-contiguous arrays, not shape {value.shape} with strides {value.strides}")
        return value.dtype, value.ndim
    return (type(value), *map(_get_type_signature, value)) if isinstance(value, tuple) else type(value)


@cache
def _is_cached(key: _Specialization) -> bool:
    with hold_compiler_lock():
        return read_entry(_get_symbol_name(key)) is not None


@cache
def _get_symbol_name(key: _Specialization) -> str:
    digest = compute_kernel_digest(key.function, (key.signature, key.holds_gil), _kernels)
    return f"{key.function.__name__.strip('<>')}_{digest}"


def _load_or_compile(key: _Specialization, arguments: tuple[Any, ...]) -> Callable[..., Any]:
    name = _get_symbol_name(key)
    if entry := read_entry(name):
        object_code = entry.object_code
    else:
        logger, start_time = logging.getLogger("postagger"), time.perf_counter()
        logger.info("compiling the kernel %s; `postagger compile` does this in advance", key.function.__name__)
        object_code = compile_object(name, key.function, arguments, _kernels, key.holds_gil)
        logger.info("compiled the kernel %s in %.1f s", key.function.__name__, time.perf_counter() - start_time)
        try:
            write_entry(name, object_code)
        except OSError as error:
            logger.info("%s", error)
    _object_codes[name] = object_code
    return load_function(name, object_code)
