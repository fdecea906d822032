"""The numba types of the values that Python passes to a kernel."""

import operator
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, lower_cast, lower_getattr_generic, models, register_model


def get_numba_type(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return NoWraparoundArray(numba.from_dtype(value.dtype), value.ndim)
    if isinstance(value, tuple):
        tuple_type = types.BaseTuple.from_types(list(map(get_numba_type, value)), type(value))
        return NamedTuplePointer(tuple_type) if isinstance(tuple_type, types.NamedTuple) else tuple_type
    return numba.typeof(value)


class NoWraparoundArray(types.Array):  # type: ignore[misc]
    """An array whose indices are never negative, which saves three instructions in each access."""

    def __init__(self, dtype: Any, ndim: int) -> None:
        super().__init__(dtype, ndim, "C", name=f"NoWraparoundArray({dtype}, {ndim})")


register_model(NoWraparoundArray)(models.ArrayModel)


def get_item_pointer(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """The address of `array[index]`, for a call whose first two arguments are `array` and `index`."""
    (array_type, index_type), (array, index) = signature.args[:2], values[:2]
    is_tuple = isinstance(index_type, types.BaseTuple)
    typed_indices = (
        zip(cgutils.unpack_tuple(builder, index), index_type, strict=True) if is_tuple else [(index, index_type)]
    )
    offset, *other_indices = (context.cast(builder, *typed_index, types.intp) for typed_index in typed_indices)
    for axis, axis_index in zip(range(1, array_type.ndim), other_indices, strict=True):
        offset = builder.add(
            builder.mul(offset, _get_axis_length(context, builder, array_type, array, axis)), axis_index
        )
    return builder.gep(get_array_field(context, builder, array_type, array, "data"), [offset])


def get_array_field(context: Any, builder: Any, array_type: Any, array: Any, name: str) -> Any:
    """One instruction, where numba's `make_array` copies the array's struct to the stack."""
    return context.data_model_manager[array_type].get(builder, array, name)


def _get_axis_length(context: Any, builder: Any, array_type: Any, array: Any, axis: int) -> Any:
    return builder.extract_value(get_array_field(context, builder, array_type, array, "shape"), axis)


@lower_builtin(len, NoWraparoundArray)
def _lower_len(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _get_axis_length(context, builder, signature.args[0], values[0], 0)


def _lower_getitem(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return context.unpack_value(builder, signature.args[0].dtype, get_item_pointer(context, builder, signature, values))


def _lower_setitem(context: Any, builder: Any, signature: Any, values: Any) -> None:
    value = context.cast(builder, values[2], signature.args[2], signature.args[0].dtype)
    context.pack_value(builder, signature.args[0].dtype, value, get_item_pointer(context, builder, signature, values))


for _index_type in (types.Integer, types.BaseTuple):
    lower_builtin(operator.getitem, NoWraparoundArray, _index_type)(_lower_getitem)
    lower_builtin(operator.setitem, NoWraparoundArray, _index_type, types.Any)(_lower_setitem)


class NamedTuplePointer(types.NamedTuple):  # type: ignore[misc]
    """A named tuple that is passed by reference, which needs far less IR. Inlining removes the indirection."""

    def __init__(self, pointee: Any) -> None:
        super().__init__(pointee.types, pointee.instance_class)
        self.pointee = pointee
        self.name = f"{pointee.instance_class.__name__}*"

    def unify(self, _context: Any, other: Any) -> Any:
        return other if other == self.pointee else None


@register_model(NamedTuplePointer)
class _NamedTuplePointerModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, pointer_type: NamedTuplePointer) -> None:
        super().__init__(manager, pointer_type, manager.lookup(pointer_type.pointee).get_value_type().as_pointer())


@lower_getattr_generic(NamedTuplePointer)
def _lower_get_field(_context: Any, builder: Any, pointer_type: Any, pointer: Any, name: str) -> Any:
    return builder.load(cgutils.gep_inbounds(builder, pointer, 0, pointer_type.fields.index(name)))


@lower_builtin("static_getitem", NamedTuplePointer, types.IntegerLiteral)
def _lower_get_field_by_index(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    pointer_type, (pointer, index) = signature.args[0], values
    return _lower_get_field(context, builder, pointer_type, pointer, pointer_type.fields[index])


@lower_cast(NamedTuplePointer, types.NamedTuple)
def _lower_dereference(_context: Any, builder: Any, _from_type: Any, _to_type: Any, pointer: Any) -> Any:
    return builder.load(pointer)
