"""The file format of models: a JSON header and raw arrays, under a checksum. Nothing in it is executed.

    magic (12 bytes) | version, CRC-32 of the rest, header size (uint32 each) | header | arrays

The header lists each array's name, type and shape. Every array starts at a multiple of 64 bytes, and all
numbers are little-endian. Loading is one read, and arrays are used in place.
"""

import json
import math
import os
import struct
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from postagger.errors import ModelError
from postagger.io.atomic_write import atomic_write
from postagger.types import Array, StrPath

VERSION = 2
MAX_BYTES = 4 << 30

_MAGIC = b"\x89postagger\r\n"
_PREFIX = struct.Struct("<12sIII")
_CHECKSUM_START = _PREFIX.size - 4
_ALIGNMENT = 64
_TYPES = ("|u1", "<u2", "<i4", "<i8", "<f8")

type Reader[Loaded] = Callable[[Any, dict[str, Array]], Loaded]


def pack(kind: str, header: Mapping[str, Any], arrays: Mapping[str, Array]) -> bytes:
    listing = [[name, array.dtype.str, array.shape] for name, array in arrays.items()]
    text = json.dumps({**header, "kind": kind, "arrays": listing}, ensure_ascii=False).encode("utf-8", "surrogatepass")
    text += b" " * (-(_PREFIX.size + len(text)) % _ALIGNMENT)
    padded = (array.tobytes() + bytes(-array.nbytes % _ALIGNMENT) for array in arrays.values())
    body = b"".join([struct.pack("<I", len(text)), text, *padded])
    return struct.pack("<12sII", _MAGIC, VERSION, zlib.crc32(body)) + body


def write(path: StrPath, data: bytes) -> None:
    with atomic_write(path) as file:
        file.write(data)


def read[Loaded](path: StrPath, kind: str, reader: Reader[Loaded]) -> Loaded:
    """Open a file of this `kind`. `reader` validates the header, with the version as "format", and the arrays."""
    try:
        with Path(path).open("rb") as file:
            _check_prefix(file.read(_PREFIX.size), str(path))
            size = os.fstat(file.fileno()).st_size
            if size > MAX_BYTES:
                raise ModelError(f"{path}: the file has {size:,} bytes, and a model may have {MAX_BYTES:,}")
            file.seek(0)
            data = _allocate_aligned(size)
            data = data[: file.readinto(data.data)]
    except (OSError, ValueError, TypeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise ModelError(f"{path}: cannot read the model: {reason}; check the path") from None
    return _parse(data, str(path), kind, reader)


def is_model(path: StrPath) -> bool:
    with Path(path).open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


def unpack[Loaded](contents: bytes, kind: str, reader: Reader[Loaded]) -> Loaded:
    data = _allocate_aligned(len(contents))
    data.data[:] = contents
    return _parse(data, "model", kind, reader)


def _allocate_aligned(size: int) -> Array:
    """Memory that starts on a cache line, so that rows of weights span few lines."""
    memory = np.empty(size + _ALIGNMENT, np.uint8)
    start = -memory.__array_interface__["data"][0] % _ALIGNMENT
    return memory[start : start + size]


def _parse[Loaded](data: Array, name: str, kind: str, reader: Reader[Loaded]) -> Loaded:
    version, checksum, header_size = _check_prefix(data[: _PREFIX.size].tobytes(), name)
    data.flags.writeable = False
    with report_damage(name):
        require(zlib.crc32(data[_CHECKSUM_START:].data) == checksum, f"its checksum is not the stored {checksum:#010x}")
        offset = _PREFIX.size + header_size
        require(offset % _ALIGNMENT == 0, f"its header ends at byte {offset}, not at a multiple of {_ALIGNMENT}")
        header = json.loads(data[_PREFIX.size : offset].tobytes().decode("utf-8", "surrogatepass"))
        if header["kind"] != kind:
            raise ModelError(
                f"{name}: this is a {header['kind']} model, not a {kind} model; "
                "`train` makes the models for tagging, and `maxent fit` those for `maxent predict`"
            )
        arrays = {}
        for array_name, dtype, shape in header["arrays"]:
            require(dtype in _TYPES and min(shape) >= 0, f"{array_name} has dtype {dtype} and shape {shape}")
            size = math.prod(shape) * np.dtype(dtype).itemsize
            arrays[array_name] = data[offset : offset + size].view(dtype).reshape(shape)
            offset += size + -size % _ALIGNMENT
        return reader(header | {"format": version}, arrays)


@contextmanager
def report_damage(name: str) -> Iterator[None]:
    """Convert the exceptions that invalid contents cause to a ModelError."""
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as error:
        raise ModelError(f"{name}: the model is damaged ({error}); copy it again or train it again") from None


def require(condition: object, problem: str) -> None:
    """Raise the ValueError that `read` reports as a damaged model."""
    if not condition:
        raise ValueError(problem)


def get_array(arrays: Mapping[str, Array], name: str, dtype: type, *shape: int | None) -> Array:
    """Return the named array, which must have this `dtype` and `shape`. None matches any length."""
    array = arrays[name]
    matches = array.ndim == len(shape) and all(
        expected in (None, actual) for expected, actual in zip(shape, array.shape, strict=True)
    )
    if not matches or array.dtype != dtype:
        raise ValueError(f"{name} must be {np.dtype(dtype)}{list(shape)}; got {array.dtype}{list(array.shape)}")
    return array


def is_in_range(values: Array, low: int, high: int) -> bool:
    """Whether all values lie in range(low, high)."""
    return not values.size or bool(low <= values.min() and values.max() < high)


def require_range(values: Array, low: int, high: int, name: str) -> None:
    if not is_in_range(values, low, high):
        raise ValueError(f"{name} must be from {low} to {high - 1}; got {values.min()} to {values.max()}")


def get_strings(value: Any, name: str) -> list[str]:
    if not isinstance(value, list) or not set(map(type, value)) <= {str}:
        raise ValueError(f"{name} must be a list of strings; got {value!r:.60}")
    return list(value)


def _check_prefix(prefix: bytes, name: str) -> tuple[int, int, int]:
    if len(prefix) < _PREFIX.size or not prefix.startswith(_MAGIC):
        raise ModelError(
            f"{name}: this is not a postagger model; give a file made by `postagger train` or `postagger maxent fit`"
        )
    _, version, checksum, header_size = _PREFIX.unpack(prefix)
    if version > VERSION:
        raise ModelError(
            f"{name}: the model has format {version}, newer than this release's {VERSION}; upgrade zh-postagger"
        )
    if version < 1:
        raise ModelError(f"{name}: the model is damaged (it has no version); copy it again or train it again")
    return version, checksum, header_size
