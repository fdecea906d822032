"""The LLVM instructions of the operations in primitives.py."""

import functools
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import (
    lower_builtin,
    type_callable,
)

from postagger.runtime import primitives
from postagger.runtime.argument_types import get_array_field
from postagger.runtime.primitives import BLOCK_LANES, INT63_MASK

_BLOCK = ir.VectorType(ir.IntType(16), BLOCK_LANES)
_INT = ir.IntType(64)


def implement_primitive(function: Any, result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], None]:
    """Register the decorated code generator as the compiled form of `function`, which returns the type `result`.

    `parameters` has `SCALAR` for each integer and `*ARRAY_ITEM` for each array with its index. The generator
    receives the IR builder, then an int64 for each `SCALAR` and an address for each `ARRAY_ITEM`.
    """

    def register(generate: Callable[..., Any]) -> None:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            operands: list[Any] = []
            arguments = iter(zip(values, signature.args, strict=True))
            for value, value_type in arguments:
                if isinstance(value_type, types.Array):
                    index = context.cast(builder, *next(arguments), types.intp)
                    operands.append(builder.gep(get_array_field(context, builder, value_type, value, "data"), [index]))
                else:
                    operands.append(context.cast(builder, value, value_type, types.int64))
            return generate(builder, *operands)

        type_callable(function)(lambda _: functools.wraps(function)(lambda *_: result))
        lower_builtin(function, *parameters)(lower)

    return register


def call_function(builder: Any, name: str, result: Any, *operands: Any) -> Any:
    prototype = ir.FunctionType(result, [operand.type for operand in operands])
    return builder.call(cgutils.get_or_insert_function(builder.module, prototype, name), operands)


def broadcast_scalar(builder: Any, scalar: Any, lane_count: int) -> Any:
    vector = builder.insert_element(ir.VectorType(scalar.type, lane_count)(None), scalar, cgutils.int32_t(0))
    return builder.shuffle_vector(vector, vector, ir.VectorType(cgutils.int32_t, lane_count)(None))


def _load_block(builder: Any, address: Any) -> Any:
    return builder.load(builder.bitcast(address, _BLOCK.as_pointer()), align=2)


SCALAR, ARRAY_ITEM = types.Any, (types.Array, types.Integer)


@implement_primitive(primitives.multiply_wrapping, types.int64, SCALAR, SCALAR)
def _emit_multiply_wrapping(builder: Any, a: Any, b: Any) -> Any:
    return builder.and_(builder.mul(a, b), _INT(INT63_MASK))


@implement_primitive(primitives.select_branchless, types.int64, SCALAR, SCALAR, SCALAR)
def _emit_select_branchless(builder: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    choice = builder.select(builder.icmp_signed("!=", condition, _INT(0)), if_true, if_false)
    choice.set_metadata("unpredictable", builder.module.add_metadata([]))
    return choice


@implement_primitive(primitives.prefetch, types.none, *ARRAY_ITEM)
def _emit_prefetch(builder: Any, address: Any) -> None:
    _call_prefetch(builder, address)


def _call_prefetch(builder: Any, address: Any) -> None:
    flags = map(cgutils.int32_t, (0, 3, 1))  # a read, of high temporal locality, into the data cache
    call_function(builder, "llvm.prefetch.p0", ir.VoidType(), builder.bitcast(address, cgutils.voidptr_t), *flags)


@implement_primitive(primitives.prefetch_address, types.none, SCALAR)
def _emit_prefetch_address(builder: Any, address: Any) -> None:
    _call_prefetch(builder, builder.inttoptr(address, cgutils.voidptr_t))


@implement_primitive(primitives.add_blocks, types.none, *ARRAY_ITEM * 3)
def _emit_add_blocks(builder: Any, target: Any, first: Any, second: Any) -> None:
    total = builder.add(_load_block(builder, first), _load_block(builder, second))
    builder.store(total, builder.bitcast(target, _BLOCK.as_pointer()), align=2)


@implement_primitive(primitives.add_quad, types.none, *ARRAY_ITEM * 2, SCALAR)
def _emit_add_quad(builder: Any, target: Any, source: Any, count: Any) -> None:
    quad = ir.VectorType(_INT, 4)
    target, source = (builder.bitcast(address, quad.as_pointer()) for address in (target, source))
    mask = builder.icmp_signed(">", broadcast_scalar(builder, count, 4), quad(list(range(4))))
    values = call_function(builder, "llvm.masked.load.v4i64.p0", quad, source, cgutils.int32_t(8), mask, quad(None))
    total = builder.add(builder.load(target, align=8), values)
    builder.store(builder.and_(total, quad([INT63_MASK] * 4)), target, align=8)


@implement_primitive(primitives.find_block_max, types.int64, *ARRAY_ITEM)
def _emit_find_block_max(builder: Any, address: Any) -> Any:
    maximum = call_function(
        builder, f"llvm.vector.reduce.umax.v{BLOCK_LANES}i16", _BLOCK.element, _load_block(builder, address)
    )
    return builder.zext(maximum, _INT)


@implement_primitive(primitives.compare_block, types.int64, *ARRAY_ITEM, SCALAR)
def _emit_compare_block(builder: Any, address: Any, threshold: Any) -> Any:
    thresholds = broadcast_scalar(builder, builder.trunc(threshold, _BLOCK.element), BLOCK_LANES)
    flags = builder.icmp_unsigned(">=", _load_block(builder, address), thresholds)
    return builder.zext(builder.bitcast(flags, ir.IntType(BLOCK_LANES)), _INT)


@implement_primitive(primitives.count_trailing_zeros, types.int64, SCALAR)
def _emit_count_trailing_zeros(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, cgutils.true_bit)
