"""The LLVM instructions of the operations in simd.py."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from postagger.runtime import simd
from postagger.runtime.argument_types import get_item_pointer
from postagger.runtime.intrinsics import broadcast_scalar
from postagger.runtime.simd import VECTOR_LANES


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Vector({dtype})")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(manager.lookup(vector.dtype).get_value_type(), VECTOR_LANES))


def _get_vector_pointer(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    vector_type = context.get_value_type(_Vector(signature.args[0].dtype))
    return builder.bitcast(get_item_pointer(context, builder, signature, values), vector_type.as_pointer())


type_callable(simd.load_vector)(lambda _: lambda array, index: _Vector(array.dtype))
type_callable(simd.broadcast_item)(lambda _: lambda array, index: _Vector(array.dtype))
type_callable(simd.store_vector)(lambda _: lambda array, index, vector: types.none)
type_callable(simd.sum_lanes)(lambda _: lambda vector: vector)


@lower_builtin(simd.load_vector, types.Array, types.Integer)
def _lower_load_vector(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_get_vector_pointer(context, builder, signature, values), align=1)


@lower_builtin(simd.broadcast_item, types.Array, types.Integer)
def _lower_broadcast_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return broadcast_scalar(builder, builder.load(get_item_pointer(context, builder, signature, values)), VECTOR_LANES)


@lower_builtin(simd.store_vector, types.Array, types.Integer, _Vector)
def _lower_store_vector(context: Any, builder: Any, signature: Any, values: Any) -> None:
    builder.store(values[2], _get_vector_pointer(context, builder, signature, values), align=1)


@lower_builtin(simd.sum_lanes, _Vector)
def _lower_sum_lanes(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    result = values[0]
    for permutation in ((1, 0, 3, 2), (2, 3, 0, 1)):
        indices = ir.Constant(ir.VectorType(ir.IntType(32), VECTOR_LANES), permutation)
        result = builder.fadd(result, builder.shuffle_vector(result, result, indices))
    return result


def _define_operator(operation: Any, instruction: str) -> None:
    type_callable(operation)(lambda _: lambda a, b: a if isinstance(a, _Vector) and a == b else None)
    lower_builtin(operation, _Vector, _Vector)(lambda _c, builder, _s, values: getattr(builder, instruction)(*values))


_define_operator(operator.add, "fadd")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")
