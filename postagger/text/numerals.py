"""Recognizes years (二〇一六年) and decimals (五点六) that are written in Chinese numerals."""

from postagger.runtime.jit import kernel
from postagger.text.buffer import (
    BEFORE_YEAR_SUFFIX,
    DATE_CLASS,
    DECIMAL,
    DIGITS,
    NO_CLASS,
    NUMBER_CLASS,
    TOKEN_EDGE,
    TextBuffer,
    get_previous_folded,
    mark_word,
    set_edge,
    set_inner_boundaries,
)
from postagger.text.lookup import build_character_set, build_keyword_set, contains, contains_keyword
from postagger.text.normalization import CALENDAR, NUMERAL

DECIMAL_POINT, _YEAR_SUFFIX = map(ord, "点年")
_ONE, _TWO, _ENUMERATOR, _MINUTE = map(ord, "一二①分")
_DIGITS = build_character_set("〇零一二三四五六七八九")
_ZEROS = build_character_set("〇零")
_TYPED_ZEROS = build_character_set("0Oo０ＯｏΟО")  # unfolded: 二O一六年
_YEAR_COMPOUNDS = build_character_set("度代级")  # 年度, 年代 and 年级 are words of their own
_DIGIT_SERIES = build_keyword_set("一二三 二三四 三四五 四五六 五六七 六七八 七八九 一三五 三五七 二四六")
_MAGNITUDES = build_character_set("万亿")
_NUMBER_PREFIXES = build_character_set("之负")  # 百分之五点六 may be one word
# 点 also means "o'clock", "point of view" and "a little".
_NOT_BEFORE_DECIMAL = build_character_set("这那哪第周期统唯午晨晚早夜")
_TIMES_OF_DAY = build_keyword_set("早上 晚上 夜里")
_NOT_AFTER_DECIMAL = build_character_set("十百刻点号")
_MINUTE_COMPOUNDS = build_keyword_set("分钟 分贝 分米")
# The first characters of measure words. 一 forms words with those that only the second set has (一度, 一个).
_MEASURES = "米克吨升倍级元斤亩秒寸尺瓦伏磅兆万亿公千毫厘微纳英美欧港平立摄"
_MEASURES_AFTER_ONE = build_character_set(_MEASURES)
_MEASURES_AFTER_OTHERS = build_character_set(_MEASURES + "个度岁里小天年分两次人日加海的左以到至和")
_PERCENTAGE_POINTS = build_keyword_set("个百")


@kernel
def scan_numerals(text: TextBuffer, start: int) -> tuple[int, int, int]:
    """Scan the run of numerals at `start`, and set the boundary types of a year or a decimal that it begins.

    Return the start, end and class of that token, or the run with NO_CLASS.
    """
    if text.folded[start] == _ENUMERATOR:
        return start, start + 1, NO_CLASS
    end = start + 1
    while _is_numeral(text, end):
        end += 1
    if text.folded[end] != DECIMAL_POINT:
        return _scan_year(text, start, end)
    decimal_end = _find_decimal_end(text, start, end)
    if decimal_end == end:
        return start, end, NO_CLASS
    set_inner_boundaries(text, start, decimal_end, DIGITS)
    set_inner_boundaries(text, end - 1, end + 2, DECIMAL)
    set_edge(text, decimal_end, TOKEN_EDGE)
    if not contains(_NUMBER_PREFIXES, get_previous_folded(text, start)):
        set_edge(text, start, TOKEN_EDGE)
    return start, decimal_end, NUMBER_CLASS


@kernel
def _scan_year(text: TextBuffer, start: int, numerals_end: int) -> tuple[int, int, int]:
    end = numerals_end
    while end - start < 4 and (_is_numeral(text, end) or contains(_TYPED_ZEROS, text.codes[end])):
        end += 1
    year_start = _find_year_start(text, start, end) if text.folded[end] == _YEAR_SUFFIX else end
    if year_start == end:
        return start, numerals_end, NO_CLASS
    if contains(_YEAR_COMPOUNDS, text.folded[end + 1]):  # the segmenter decides: 年度, or 年 and 度过
        set_inner_boundaries(text, year_start, end, DIGITS)
        return year_start, end, NUMBER_CLASS
    mark_word(text, year_start, end + 1, DIGITS)
    text.boundary_types[end] = BEFORE_YEAR_SUFFIX
    return year_start, end + 1, DATE_CLASS


@kernel
def _is_numeral(text: TextBuffer, index: int) -> bool:
    return bool(text.character_types[index] == NUMERAL and text.folded[index] != _ENUMERATOR)


@kernel
def _find_year_start(text: TextBuffer, start: int, end: int) -> int:
    """Return the start of the year that ends the numerals at `start:end`, or `end` if they are a count of years."""
    year_start = max(start, end - 4)
    for index in range(year_start, end):
        if text.character_types[index] == NUMERAL and not contains(_DIGITS, text.folded[index]):
            return end
    first = text.folded[year_start]
    if end - year_start == 2:  # 零八年, but not 七八年
        return year_start if contains(_ZEROS, first) else end
    if end - year_start == 1 or contains_keyword(_DIGIT_SERIES, text.folded, year_start, year_start + 3):
        return end
    return year_start if end - year_start == 3 or first in (_ONE, _TWO) else end


@kernel
def _find_decimal_end(text: TextBuffer, start: int, point: int) -> int:
    """Return the end of the decimal whose integer part is `start:point`, or `point` if 点 is no decimal point."""
    end = point + 1
    while contains(_DIGITS, text.folded[end]):
        end += 1
    following = text.folded[end]
    if end == point + 1 or contains(_NOT_AFTER_DECIMAL, following):
        return point
    if point - start <= 2:  # the integer part could be an hour
        is_time = start > 1 and contains_keyword(_TIMES_OF_DAY, text.folded, start - 2, start)
        if is_time or contains(_NOT_BEFORE_DECIMAL, get_previous_folded(text, start)):
            return point
        if following == _MINUTE and not contains_keyword(_MINUTE_COMPOUNDS, text.folded, end, end + 2):
            return point
    if end == point + 2 and text.character_types[end] <= CALENDAR and not _ends_fraction(text, start, point):
        return point
    while contains(_MAGNITUDES, text.folded[end]):
        end += 1
    return end


@kernel
def _ends_fraction(text: TextBuffer, start: int, point: int) -> bool:
    """Return whether the only digit after `point` is a fraction, and not the start of a word (一起, 零食, 五花肉)."""
    digit, following = text.folded[point + 1], text.folded[point + 2]
    if digit == _ONE:
        is_measure = contains(_MEASURES_AFTER_ONE, following)
        return is_measure or contains_keyword(_PERCENTAGE_POINTS, text.folded, point + 2, point + 4)
    needs_measure = contains(_ZEROS, digit) or (point == start + 1 and text.folded[start] == _ONE)
    return not needs_measure or contains(_MEASURES_AFTER_OTHERS, following)
