"""Functions of CPython's stable C API, for kernels that hold the GIL. An object is passed as its `id`.

python_intrinsics.py makes compiled code call each function directly.
"""

import ctypes
from collections.abc import Callable
from typing import Any

# For each function: its C name, and the C types of its result and its parameters.
C_SIGNATURES: dict[Callable[..., int], tuple[str, Any, tuple[Any, ...]]] = {}
_WORD = ctypes.c_ssize_t  # also holds a pointer


def _import_function(name: str, result: Any, *parameters: Any, is_compiled_only: bool = False) -> Callable[..., int]:
    def call(*arguments: int) -> int:
        if is_compiled_only:
            return 0
        return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))(*arguments) or 0

    call.__name__ = call.__qualname__ = name
    C_SIGNATURES[call] = name, result, parameters
    return call


# These return a new reference, or 0 with an exception set.
create_substring = _import_function("PyUnicode_Substring", _WORD, _WORD, _WORD, _WORD)
create_list = _import_function("PyList_New", _WORD, _WORD)
create_tuple = _import_function("PyTuple_New", _WORD, _WORD)
create_reference = _import_function("Py_NewRef", _WORD, _WORD)
# These return a borrowed reference.
get_list_item = _import_function("PyList_GetItem", _WORD, _WORD, _WORD)
get_tuple_item = _import_function("PyTuple_GetItem", _WORD, _WORD, _WORD)
# These steal the reference to the item.
set_list_item = _import_function("PyList_SetItem", ctypes.c_int, _WORD, _WORD, _WORD)
set_tuple_item = _import_function("PyTuple_SetItem", ctypes.c_int, _WORD, _WORD, _WORD)
# These return -1 or, for the last, 0 with an exception set.
append_item = _import_function("PyList_Append", ctypes.c_int, _WORD, _WORD)
set_list_slice = _import_function("PyList_SetSlice", ctypes.c_int, _WORD, _WORD, _WORD, _WORD)
copy_code_points = _import_function("PyUnicode_AsUCS4", _WORD, _WORD, _WORD, _WORD, ctypes.c_int)

release_reference = _import_function("Py_DecRef", None, _WORD)
untrack_object = _import_function("PyObject_GC_UnTrack", None, _WORD)
# These release and acquire the GIL, which the interpreter itself cannot do without.
save_thread = _import_function("PyEval_SaveThread", _WORD, is_compiled_only=True)
restore_thread = _import_function("PyEval_RestoreThread", None, _WORD, is_compiled_only=True)
