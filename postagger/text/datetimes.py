"""Recognizes dates and times that are written in digits."""

import numpy as np

from postagger.runtime.jit import kernel
from postagger.text.buffer import (
    DIGITS,
    IN_DATE,
    TOKEN_EDGE,
    TextBuffer,
    find_digits_end,
    is_alphanumeric,
    set_edge,
)
from postagger.text.lookup import contains
from postagger.text.normalization import CALENDAR, DIGIT

_DOT, _COLON, _SLASH, _HYPHEN, _PLUS, _TIME_LETTER, _ZONE_LETTER = map(ord, ".:/-+TZ")
# A layout is the lengths of the groups of digits, as one decimal number: 422 for 2031-04-09.
_DATE_LAYOUTS = np.array([114, 124, 214, 224, 411, 412, 421, 422], np.int64)
_TIME_LAYOUTS = np.array([12, 22, 122, 222], np.int64)
_DATE_LENGTH = len("2031-04-09")


@kernel
def is_datetime(text: TextBuffer, start: int, end: int) -> bool:
    """Return whether the digits and separators at `start:end` are a date, a time, a range of either, or a month."""
    first_end = _find_datetime_end(text, start, end)
    if first_end > start:
        return first_end == end or (
            text.folded[first_end] == _HYPHEN and _find_datetime_end(text, first_end + 1, end) == end
        )
    if end - start != 7 or (text.folded[start + 4] != _HYPHEN and text.folded[start + 4] != _SLASH):
        return False
    is_month = 19 <= _parse_two_digits(text, start) <= 20 and 1 <= _parse_two_digits(text, start + 5) <= 12
    # 2009-10年 is a range of years, and one word.
    return is_month and find_digits_end(text, start) == start + 4 and text.character_types[end] != CALENDAR


@kernel
def find_timestamp_end(text: TextBuffer, start: int, length: int) -> int:
    """Return the end of a timestamp such as 2031-04-09T10:20:30+08:00, or `start` if there is none."""
    date_end = start + _DATE_LENGTH
    if (
        date_end >= length
        or text.codes[date_end] != _TIME_LETTER
        or _find_datetime_end(text, start, length) != date_end
    ):
        return start
    end = _find_datetime_end(text, date_end + 1, length)
    if end == date_end + 1:
        return start
    code = text.codes[end]
    if code == _ZONE_LETTER:
        end += 1
    elif (code in (_PLUS, _HYPHEN)) and _find_datetime_end(text, end + 1, length) == end + 6:
        end += 6
    return start if is_alphanumeric(text, end) else end


@kernel
def mark_datetime(text: TextBuffer, start: int, end: int) -> None:
    """Mark `start:end` as one word. A corpus that splits dates at their separators still keeps the digits joined."""
    for index in range(start + 1, end):
        if text.boundary_types[index] != DIGITS:
            text.boundary_types[index] = IN_DATE
    set_edge(text, start, TOKEN_EDGE)
    set_edge(text, end, TOKEN_EDGE)


@kernel
def _find_datetime_end(text: TextBuffer, start: int, limit: int) -> int:
    """Return the end of the single date or time at `start`, or `start` if there is none before `limit`."""
    end = find_digits_end(text, start)
    layout, separator = min(end - start, 9), text.folded[end]
    while 0 < layout < 100 and end < limit and text.folded[end] == separator:
        group_end = find_digits_end(text, end + 1)
        if group_end == end + 1:
            break
        layout, end = layout * 10 + min(group_end - end - 1, 9), group_end
    if separator != _COLON:
        is_separator = separator in (_HYPHEN, _SLASH, _DOT)
        return end if is_separator and contains(_DATE_LAYOUTS, layout) else start
    if not contains(_TIME_LAYOUTS, layout):
        return start
    has_fraction = layout > 100 and end < limit and text.folded[end] == _DOT and text.character_types[end + 1] == DIGIT
    return find_digits_end(text, end + 1) if has_fraction else end


@kernel
def _parse_two_digits(text: TextBuffer, index: int) -> int:
    return int(text.codes[index] & 15) * 10 + int(text.codes[index + 1] & 15)
