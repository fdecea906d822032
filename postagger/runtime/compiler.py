"""Compiles a kernel, with every kernel that it calls, to one object file.

numba infers the types and lowers each kernel to LLVM IR. Left to itself it would also optimise every kernel and
generate its machine code, and do both again in each caller. Here both happen once, on the linked module.
"""

import copy
import gc
import inspect
from annotationlib import Format
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import numba
from llvmlite import binding as llvm
from numba import types
from numba.core import compiler, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import PassManager
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from postagger import runtime
from postagger.runtime.argument_types import get_numba_type
from postagger.runtime.entry_point import generate_entry_point
from postagger.runtime.native_code import create_target_machine

# Unrolling speeds up the small training kernels. In the decoder it gains nothing and takes a third of LLVM's time.
_MAX_UNROLLED_FUNCTION_COUNT = 64


class _DeferredLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Holds a kernel's IR and its dependencies, without generating machine code."""

    def add_linking_library(self, library: Any) -> None:
        self._linking_libraries.append(library)

    def add_llvm_module(self, module: Any) -> None:
        self._shared_module = module

    def _get_module_for_linking(self) -> Any:
        return self._shared_module


class _KernelPipeline(compiler.CompilerBase):  # type: ignore[misc]
    """numba's nopython pipeline without the passes for features that kernels do not use."""

    def define_pipelines(self) -> list[PassManager]:
        manager = PassManager("kernel")
        for compiler_pass in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.GenericRewrites,
            untyped_passes.DeadBranchPrune,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.InlineOverloads,
            typed_passes.IRLegalization,
            typed_passes.AnnotateTypes,
            typed_passes.NativeLowering,
            typed_passes.NoPythonBackend,
        ):
            manager.add_pass(compiler_pass)
        manager.finalize()
        return [manager]


def compile_object(
    name: str, function: Callable[..., Any], arguments: tuple[Any, ...], kernels: Collection[Any], holds_gil: bool
) -> bytes:
    """Object code that exports `name`, a CPython function that calls `function` with the types of `arguments`.

    `kernels` are the functions that compiled code may call.
    """
    with global_compiler_lock, _override_settings():
        for module_info in iter_modules(runtime.__path__):
            if module_info.name.endswith("intrinsics"):
                import_module(f"{runtime.__name__}.{module_info.name}")
        for callee in list(kernels):
            _register_kernel(callee)
        kernel = _lower_kernel(function, tuple(map(get_numba_type, arguments)))
        module = llvm.parse_assembly(str(generate_entry_point(name, kernel, holds_gil)))
        for library in _find_dependencies(kernel.library, {}):
            module.link_in(library._get_module_for_linking(), preserve=True)
    return _emit_object(name, module)


def _emit_object(name: str, module: Any) -> bytes:
    for symbol in (*module.functions, *module.global_variables):
        if not symbol.is_declaration and symbol.name != name:
            symbol.linkage = "internal"
    machine = create_target_machine()
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization, options.slp_vectorization = True, False
    options.loop_interleaving = False  # its larger code is slower on sentences and paragraphs
    options.loop_unrolling = len(list(module.functions)) <= _MAX_UNROLLED_FUNCTION_COUNT
    pass_builder = llvm.create_pass_builder(machine, options)
    pass_builder.getModulePassManager().run(module, pass_builder)
    # LLVM aborts the process on an unresolved symbol, and cached code is loaded without numba.
    if helpers := [symbol.name for symbol in module.functions if symbol.name.startswith(("numba_", "NRT_"))]:
        raise TypeError(f"{name} uses an operation that needs numba at run time: {', '.join(helpers)}")
    # LLVM would turn min and max in loops into branches, which depend on the text and are mispredicted.
    llvm.set_option("postagger", "-x86-cmov-converter=false")
    try:
        return bytes(machine.emit_object(module))
    finally:
        llvm.set_option("postagger", "-x86-cmov-converter=true")


@contextmanager
def _override_settings() -> Iterator[None]:
    """Ignore NUMBA_DISABLE_JIT, which breaks numba's built-in functions, and pause the garbage collector.

    The compiler creates a great many long-lived objects, so collections would take a tenth of its time.
    """
    was_jit_disabled, was_gc_enabled = numba.config.DISABLE_JIT, gc.isenabled()
    numba.config.DISABLE_JIT = False
    gc.disable()
    try:
        yield
    finally:
        numba.config.DISABLE_JIT = was_jit_disabled
        if was_gc_enabled:
            gc.enable()


@cache
def _lower_kernel(function: Callable[..., Any], argument_types: tuple[Any, ...]) -> compiler.CompileResult:
    flags = compiler.Flags()
    # Without reference counts (nrt), threads that share a model never write to the same memory.
    flags.nrt, flags.error_model, flags.forceinline = False, "numpy", True
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    context = cpu_target.target_context
    library = _DeferredLibrary(context.codegen(), function.__qualname__)
    return compiler.compile_extra(
        _get_typing_context(), context, function, argument_types, None, flags, {}, library, _KernelPipeline
    )


@cache
def _get_typing_context() -> Any:
    """A view of numba's typing context that resolves each call once, since kernels repeat a few operations."""
    resolve_call = cpu_target.typing_context.resolve_function_type

    @cache
    def resolve_cached_call(function: Any, positional_types: Any, keyword_types: Any) -> Any:
        return resolve_call(function, positional_types, dict(keyword_types))

    context = copy.copy(cpu_target.typing_context)
    context.resolve_function_type = lambda function, positional_types, keyword_types: resolve_cached_call(
        function, tuple(positional_types), tuple(dict(keyword_types).items())
    )
    return context


@cache
def _register_kernel(function: Callable[..., Any]) -> None:
    """Make `function` callable from compiled code."""

    @infer_global(function)
    class KernelTemplate(AbstractTemplate):  # type: ignore[misc]
        def generic(self, positional_types: Any, keyword_types: Any) -> Any:
            python_signature = inspect.signature(function, annotation_format=Format.STRING)
            bound = python_signature.bind(*positional_types, **keyword_types)
            bound.apply_defaults()
            argument_types = tuple(map(_normalize_type, bound.arguments.values()))
            return _lower_kernel(function, argument_types).signature.replace(pysig=python_signature)

    @lower_builtin(function, types.VarArg(types.Any))
    def lower_call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        callee = _lower_kernel(function, signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, signature, values)


def _normalize_type(argument: Any) -> Any:
    """The parameter type for an argument's type or a default value. Integers share one specialization."""
    value_type = types.unliteral(argument) if isinstance(argument, types.Type) else get_numba_type(argument)
    return types.int64 if isinstance(value_type, types.Integer) and value_type.bitwidth < 64 else value_type


def _find_dependencies(library: Any, found: dict[Any, None]) -> dict[Any, None]:
    """Add `library` and all that it links to `found`, an ordered set."""
    if library not in found:
        found[library] = None
        if isinstance(library, _DeferredLibrary):  # numba's own libraries are already linked
            for dependency in library._linking_libraries:
                _find_dependencies(dependency, found)
    return found
