"""A digest of everything that determines a kernel's machine code, as the key of its cache entry."""

import hashlib
import sys
from collections.abc import Callable, Container, Hashable, Iterator
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.resources import files
from opcode import EXTENDED_ARG, opmap
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numpy as np

from postagger.runtime.native_code import get_target

# The modules of this package that have no effect on machine code.
_IGNORED_MODULES = {"__init__", "compiler_lock", "jit", "kernel_cache", "kernel_digest", "parallel"}
_LOAD_GLOBAL = opmap["LOAD_GLOBAL"]
_CO_HAS_DOCSTRING = 0x4000000  # from `inspect`, which is slow to import


def compute_kernel_digest(function: Callable[..., Any], signature: Hashable, kernels: Container[Any]) -> str:
    """Hash `function`, the `kernels` and constants that it references, its `signature`, the compiler and the target.

    File paths, timestamps, line numbers, and the comments and docstrings of kernels do not affect the result.
    """
    parts = [
        _compute_compiler_digest(),
        *_CodeWalker(kernels).describe_value(signature, ()),
        *_CodeWalker(kernels).describe_function(function),
    ]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


@cache
def _compute_compiler_digest() -> str:
    digest = hashlib.sha256(
        repr((llvmlite.__version__, sys.implementation.cache_tag, EXTENSION_SUFFIXES[0], get_target())).encode()
    )
    for source in sorted(files(__package__).iterdir(), key=lambda source: source.name):
        module_name, _, suffix = source.name.partition(".")
        if module_name and module_name not in _IGNORED_MODULES and suffix in ("py", "pyc"):
            digest.update(source.read_bytes())
    return digest.hexdigest()


class _CodeWalker:
    """Describes a function and what it references, as values whose `repr` is the same in every process."""

    def __init__(self, kernels: Container[Any]) -> None:
        self._kernels = kernels
        self._visit_order: dict[object, int] = {}

    def describe_function(self, function: Any) -> Iterator[object]:
        is_new = function not in self._visit_order
        yield self._visit_order.setdefault(function, len(self._visit_order))
        if is_new:
            closure = tuple(cell.cell_contents for cell in function.__closure__ or ())
            defaults = function.__defaults__, tuple((function.__kwdefaults__ or {}).items())
            yield from self.describe_value((closure, defaults), function.__code__.co_names)
            yield from self._describe_code(function.__code__, function.__globals__)

    def describe_value(self, value: Any, attribute_names: tuple[str, ...]) -> Iterator[object]:
        """`attribute_names` are those that the referencing code may read from a module or a class."""
        if isinstance(value, FunctionType) and value in self._kernels:
            yield from self.describe_function(value)
        elif isinstance(value, np.ndarray | np.generic):
            yield value.dtype.str, value.shape, value.tobytes()
        elif isinstance(value, tuple):
            yield getattr(value, "_fields", len(value))
            for item in value:
                yield from self.describe_value(item, attribute_names)
        elif isinstance(value, int | float | complex | str | bytes | range | slice | np.dtype | None):
            yield repr(value)
        elif isinstance(value, frozenset):
            yield sorted(map(repr, value))
        elif isinstance(value, type | ModuleType):
            yield value.__name__, getattr(value, "_fields", None), getattr(value, "_field_defaults", None)
            for name in attribute_names:
                if name in vars(value) and value is not np:  # NumPy adds its submodules as they are imported
                    other_names = tuple(other for other in attribute_names if other != name)
                    yield from self.describe_value(vars(value)[name], other_names)
        else:  # a primitive or a built-in function
            yield getattr(value, "__name__", None)

    def _describe_code(self, code: CodeType, namespace: dict[str, Any]) -> Iterator[object]:
        yield code.co_code, code.co_names, code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        for constant in code.co_consts[bool(code.co_flags & _CO_HAS_DOCSTRING) :]:
            if isinstance(constant, CodeType):
                yield from self._describe_code(constant, namespace)
            else:
                yield from self.describe_value(constant, ())
        for name in _find_global_names(code):
            yield from self.describe_value(namespace.get(name), code.co_names)  # None for a built-in


def _find_global_names(code: CodeType) -> dict[str, None]:
    """The globals that `code` reads, as an ordered set. `dis` would take longer than loading the kernel."""
    names: dict[str, None] = {}
    high_bits = 0
    for operation, argument in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation == _LOAD_GLOBAL:
            names[code.co_names[(high_bits | argument) >> 1]] = None
        high_bits = (high_bits | argument) << 8 if operation == EXTENDED_ARG else 0
    return names
