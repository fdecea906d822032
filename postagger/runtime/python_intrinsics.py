"""Compiles each function of python_objects.py to a direct C call."""

import ctypes
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

from postagger.runtime.intrinsics import call_function
from postagger.runtime.python_objects import C_SIGNATURES

_INT = ir.IntType(64)


def _get_ir_type(c_type: Any) -> Any:
    return ir.VoidType() if c_type is None else ir.IntType(8 * ctypes.sizeof(c_type))


def _implement(function: Callable[..., int], name: str, result: Any, parameters: tuple[Any, ...]) -> None:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = [
            builder.trunc(context.cast(builder, value, value_type, types.int64), _get_ir_type(parameter))
            for value, value_type, parameter in zip(values, signature.args, parameters, strict=True)
        ]
        value = call_function(builder, name, _get_ir_type(result), *operands)
        return _INT(0) if result is None else builder.sext(value, _INT)

    type_callable(function)(lambda _: lambda a=None, b=None, c=None, d=None: types.int64)
    lower_builtin(function, *[types.Integer] * len(parameters))(lower)


for _function, _signature in C_SIGNATURES.items():
    _implement(_function, *_signature)
