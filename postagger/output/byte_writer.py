"""Kernels that append to a byte buffer. Each takes the buffer's current size and returns its new size."""

from postagger.output.template import ESCAPE_CSV, ESCAPE_JSON, ESCAPE_SPACES, ESCAPE_TSV, ESCAPE_XML, ByteStrings
from postagger.runtime.jit import kernel
from postagger.types import Array

_QUOTE, _APOSTROPHE, _COMMA, _BACKSLASH, _PERIOD, _PERCENT, _ZERO, _NINE, _VISIBLE_SPACE = map(ord, "\"',\\.%09␣")
_AMPERSAND, _LESS_THAN, _GREATER_THAN = map(ord, "&<>")
# Short ASCII strings packed into integers, first byte lowest.
_AMP, _LT, _GT, _QUOT, _UNICODE_ESCAPE = (
    int.from_bytes(text, "little") for text in (b"&amp;", b"&lt;", b"&gt;", b"&quot;", b"\\u")
)
_SIGNS, _OTHER_FORMULA_PREFIXES = tuple(map(ord, "+-＋－")), tuple(map(ord, "=@＝＠"))


@kernel
def write_string(strings: ByteStrings, index: int, buffer: Array, size: int) -> int:
    """Write string number `index`."""
    start = strings.offsets[index]
    length: int = strings.offsets[index + 1] - start
    for offset in range(length):
        buffer[size + offset] = strings.data[start + offset]
    return size + length


@kernel
def write_integer(value: int, buffer: Array, size: int) -> int:
    """Write a non-negative `value` in decimal."""
    length, limit = 1, 10
    while value >= limit:
        length, limit = length + 1, limit * 10
    _write_digits(value, length, buffer, size)
    return size + length


@kernel
def write_probability(value: float, buffer: Array, size: int) -> int:
    """Write a `value` from 0 to 1 with four decimals."""
    _write_digits(int(value * 10_000 + 0.5), 5, buffer, size + 1)
    buffer[size], buffer[size + 1] = buffer[size + 1], _PERIOD
    return size + 6


@kernel
def write_text(codes: Array, start: int, end: int, escape: int, buffer: Array, size: int) -> int:
    """Write `codes[start:end]` as UTF-8, escaped as `escape` specifies."""
    is_quoted = False
    if escape in (ESCAPE_TSV, ESCAPE_CSV):
        for index in range(start, end):
            is_quoted |= codes[index] == _QUOTE or (codes[index] == _COMMA and escape == ESCAPE_CSV)
        buffer[size] = _QUOTE
        size += is_quoted
        buffer[size] = _APOSTROPHE
        size += _is_formula(codes, start, end)
    for index in range(start, end):
        code = codes[index] + 0
        if 0x3000 < code < 0xD800:  # most Chinese text: three bytes, and never escaped
            buffer[size], buffer[size + 1], buffer[size + 2] = (
                0xE0 | code >> 12,
                0x80 | code >> 6 & 63,
                0x80 | code & 63,
            )
            size += 3
        else:
            size = _write_packed(_encode_character(code, escape), buffer, size)
    if is_quoted:
        buffer[size] = _QUOTE
    return size + is_quoted


@kernel
def _is_formula(codes: Array, start: int, end: int) -> bool:
    """The test of `io.formula_escape.escape_formula`, for a word."""
    while start < end - 1 and codes[start] == _APOSTROPHE:
        start += 1
    first, is_number = codes[start] + 0, True
    if start == end - 1 or first not in _SIGNS:
        return start < end - 1 and first in _OTHER_FORMULA_PREFIXES
    for index in range(start + 1, end):
        code = codes[index] + 0
        is_number &= _ZERO <= code <= _NINE or code in (_PERIOD, _COMMA, _PERCENT)
    return not is_number


@kernel
def _encode_character(code: int, escape: int) -> int:
    """Return the bytes to write for a character, packed into an integer. None of them is 0."""
    is_surrogate = 0xD800 <= code < 0xE000
    if escape == ESCAPE_JSON:
        if code in (_QUOTE, _BACKSLASH):
            return _BACKSLASH | code << 8
        if code < 0x20 or code in (0x85, 0x2028, 0x2029) or is_surrogate:  # some readers end a line at these three
            return _encode_unicode_escape(code)
    elif is_surrogate:  # not valid in UTF-8
        return _encode_unicode_escape(code)
    elif code < 0x20 or (escape == ESCAPE_SPACES and _is_space(code)):
        code = _VISIBLE_SPACE
    elif escape == ESCAPE_XML and code in (_AMPERSAND, _LESS_THAN, _GREATER_THAN, _QUOTE):
        return _AMP if code == _AMPERSAND else _LT if code == _LESS_THAN else _GT if code == _GREATER_THAN else _QUOT
    elif code == _QUOTE and escape in (ESCAPE_TSV, ESCAPE_CSV):
        return _QUOTE | _QUOTE << 8
    if code < 0x80:
        return code
    last = 0x80 | code & 63
    if code < 0x800:
        return 0xC0 | code >> 6 | last << 8
    last_two = 0x80 | code >> 6 & 63 | last << 8
    if code < 0x10000:
        return 0xE0 | code >> 12 | last_two << 8
    return 0xF0 | code >> 18 | (0x80 | code >> 12 & 63) << 8 | last_two << 16


@kernel
def _is_space(code: int) -> bool:
    return code in (0x20, 0xA0, 0x202F, 0x205F, 0x3000) or 0x2000 <= code <= 0x200A


@kernel
def _encode_unicode_escape(code: int) -> int:
    packed = 0
    for shift in (0, 4, 8, 12):
        digit = code >> shift & 15
        packed = packed << 8 | digit + (_ZERO if digit < 10 else 87)  # 87 + 10 is "a"
    return _UNICODE_ESCAPE | packed << 16


@kernel
def _write_packed(packed: int, buffer: Array, size: int) -> int:
    while packed:
        buffer[size] = packed & 0xFF
        packed, size = packed >> 8, size + 1
    return size


@kernel
def _write_digits(value: int, digit_count: int, buffer: Array, start: int) -> None:
    for index in range(start + digit_count - 1, start - 1, -1):
        buffer[index] = _ZERO + value % 10
        value //= 10
