"""Generates the CPython function through which Python calls a compiled kernel.

numba's own wrapper needs numba at run time, and unboxes a tuple of many arrays more slowly than a short sentence
is tagged. This one reads tuples and arrays in place. The caller guarantees the argument types.
"""

from typing import Any

from llvmlite import binding as llvm
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.compiler import CompileResult

from postagger.runtime.argument_types import NamedTuplePointer
from postagger.runtime.intrinsics import call_function

_INT32, _INT64, _DOUBLE, _POINTER = ir.IntType(32), ir.IntType(64), ir.DoubleType(), cgutils.voidptr_t

# Byte offsets in PyTupleObject, and in PyArrayObject, whose layout is part of NumPy's ABI.
_TUPLE_ITEMS_OFFSET = tuple.__basicsize__
_ARRAY_DATA_OFFSET, _ARRAY_SHAPE_OFFSET = object.__basicsize__, object.__basicsize__ + 16


def generate_entry_point(name: str, kernel: CompileResult, holds_gil: bool) -> ir.Module:
    """A module with the METH_FASTCALL function `name`, which calls `kernel`."""
    context, signature = kernel.target_context, kernel.signature
    module = context.create_module(name)
    function = ir.Function(module, ir.FunctionType(_POINTER, [_POINTER, _POINTER.as_pointer(), _INT64]), name)
    # Schedule instructions for the host's CPU model, which does not restrict where they run. `attributes.add`
    # rejects string attributes.
    set.add(function.attributes, f'"tune-cpu"="{llvm.get_host_cpu_name()}"')
    builder = ir.IRBuilder(function.append_basic_block())
    python_api = context.get_python_api(builder)
    _, objects, object_count = function.args

    with cgutils.if_unlikely(builder, builder.icmp_signed("!=", object_count, _INT64(len(signature.args)))):
        python_api.err_set_string("PyExc_TypeError", f"{name} takes {len(signature.args)} arguments")
        builder.ret(_POINTER(None))
    arguments = [
        _unbox_value(context, builder, value_type, builder.load(builder.gep(objects, [_INT64(index)])))
        for index, value_type in enumerate(signature.args)
    ]
    with cgutils.if_unlikely(builder, python_api.c_api_error()):
        builder.ret(_POINTER(None))

    thread_state = None if holds_gil else python_api.save_thread()
    callee = context.declare_function(module, kernel.fndesc)
    status, result = context.call_conv.call_function(builder, callee, signature.return_type, signature.args, arguments)
    if not holds_gil:
        python_api.restore_thread(thread_state)
    with cgutils.if_unlikely(builder, python_api.c_api_error()):  # the kernel may have called the C API
        builder.ret(_POINTER(None))
    with cgutils.if_unlikely(builder, status.is_error):
        python_api.err_set_string("PyExc_RuntimeError", f"{name} raised an exception; run it uncompiled for details")
        builder.ret(_POINTER(None))
    format_string, values = _flatten_result(context, builder, signature.return_type, result)
    build_value = ir.Function(module, ir.FunctionType(_POINTER, [_POINTER], var_arg=True), "Py_BuildValue")
    builder.ret(builder.call(build_value, [context.insert_const_string(module, format_string), *values]))
    return module


def _unbox_value(context: Any, builder: Any, value_type: Any, pointer: Any) -> Any:
    """The native value of the Python object at `pointer`."""
    match value_type:
        case types.Array():
            return _unbox_array(context, builder, value_type, pointer)
        case NamedTuplePointer():
            return cgutils.alloca_once_value(builder, _unbox_value(context, builder, value_type.pointee, pointer))
        case types.BaseTuple():
            items = [
                _unbox_value(
                    context, builder, item_type, _load_field(builder, pointer, _TUPLE_ITEMS_OFFSET + 8 * index)
                )
                for index, item_type in enumerate(value_type)
            ]
            return context.make_tuple(builder, value_type, items)
        case types.Boolean():
            return builder.icmp_signed(">", call_function(builder, "PyObject_IsTrue", _INT32, pointer), _INT32(0))
        case types.Integer():
            value = call_function(builder, "PyLong_AsLongLong", _INT64, pointer)
            return context.cast(builder, value, types.int64, value_type)
        case types.Float():
            value = call_function(builder, "PyFloat_AsDouble", _DOUBLE, pointer)
            return context.cast(builder, value, types.float64, value_type)
        case types.NoneType():
            return context.get_dummy_value()
    raise TypeError(f"a kernel takes arrays, numbers, None and tuples of them, not {value_type}")


def _unbox_array(context: Any, builder: Any, array_type: Any, pointer: Any) -> Any:
    array = context.make_array(array_type)(context, builder)
    shape_pointer = _load_field(builder, pointer, _ARRAY_SHAPE_OFFSET)
    shape = [_load_field(builder, shape_pointer, 8 * axis, _INT64) for axis in range(array_type.ndim)]
    item_size = _INT64(context.get_abi_sizeof(context.get_data_type(array_type.dtype)))
    strides = [item_size]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    data = _load_field(builder, pointer, _ARRAY_DATA_OFFSET, array.data.type)
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=item_size, meminfo=None)
    return array._getvalue()


def _load_field(builder: Any, pointer: Any, byte_offset: int, field_type: Any = _POINTER) -> Any:
    return builder.load(builder.bitcast(builder.gep(pointer, [_INT64(byte_offset)]), field_type.as_pointer()))


def _flatten_result(context: Any, builder: Any, value_type: Any, value: Any) -> tuple[str, list[Any]]:
    """The format string and the arguments with which Py_BuildValue boxes `value`."""
    match value_type:
        case types.NoneType():
            return "", []
        case types.Boolean():
            return "p", [builder.zext(value, _INT32)]
        case types.Integer():
            return "L", [context.cast(builder, value, value_type, types.int64)]
        case types.Float():
            return "d", [context.cast(builder, value, value_type, types.float64)]
        case types.Tuple() | types.UniTuple():
            items = zip(value_type, cgutils.unpack_tuple(builder, value, len(value_type)), strict=True)
            parts = [_flatten_result(context, builder, *item) for item in items]
            return f"({''.join(part[0] for part in parts)})", [argument for part in parts for argument in part[1]]
    raise TypeError(f"a kernel returns None, a number or a plain tuple of numbers to Python, not {value_type}")
