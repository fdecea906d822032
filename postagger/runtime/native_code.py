"""Selects the target CPU, and loads object code as Python functions. Needs llvmlite, but not numba."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import binding as llvm

_METH_FASTCALL = 0x80
# The x86-64-v3 level of the psABI, by LLVM's feature names.
_X86_V3_FEATURES = "cx16 sahf popcnt sse3 ssse3 sse4.1 sse4.2 avx avx2 bmi bmi2 f16c fma lzcnt movbe xsave"


class _PyMethodDef(ctypes.Structure):
    _fields_ = [
        ("name", ctypes.c_char_p),
        ("address", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    ]


_create_builtin_function = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p)(
    ("PyCFunction_NewEx", ctypes.pythonapi)
)


@cache
def get_target() -> tuple[str, str]:
    """The LLVM triple and CPU name to compile for.

    The CPU is an architecture level and not the host's model, so that other machines can share the cache.
    """
    triple = llvm.get_process_triple()
    if not triple.startswith("x86_64"):
        return triple, ""
    features = llvm.get_host_cpu_features()
    return triple, "x86-64-v3" if all(map(features.get, _X86_V3_FEATURES.split())) else "x86-64"


def create_target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, cpu = get_target()
    # RuntimeDyld supports only these relocation models on x86 and PowerPC.
    relocation = "static" if triple.startswith("x86") else "pic" if triple.startswith("powerpc") else "default"
    target = llvm.Target.from_triple(triple)
    return target.create_target_machine(cpu, opt=3, reloc=relocation, codemodel="jitdefault", jit=True)


def load_function(name: str, object_code: bytes) -> Callable[..., Any]:
    """Link `object_code` into the process, and wrap its METH_FASTCALL function `name` as a built-in function."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), create_target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(object_code))
    engine.finalize_object()
    definition = _PyMethodDef(name.encode(), engine.get_function_address(name), _METH_FASTCALL)
    # A daemon thread may still run the code while the interpreter exits, so neither is ever freed.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object((engine, definition, object_code)))
    function: Callable[..., Any] = _create_builtin_function(ctypes.addressof(definition), None, None)
    return function
