"""Scans groups of letters and digits with the symbols that link them: numbers, foreign words and identifiers."""

from postagger.runtime.jit import kernel
from postagger.text.buffer import (
    DATE_CLASS,
    DECIMAL,
    FOREIGN_CLASS,
    LINK,
    NO_CLASS,
    NUMBER_CLASS,
    ORDINARY,
    PERCENT,
    SEPARATOR,
    WORD_EDGE,
    TextBuffer,
    find_digits_end,
    get_previous_folded,
    get_previous_type,
    is_alphanumeric,
    is_letter,
    set_edge,
    set_inner_boundaries,
)
from postagger.text.datetimes import is_datetime, mark_datetime
from postagger.text.lookup import build_character_set, build_keyword_set, contains, contains_keyword
from postagger.text.normalization import CALENDAR, DIGIT, LOWER, MARK, NUMERAL, UPPER, WHITESPACE
from postagger.text.units import find_unit_end, is_multiplication_sign

_DOT, _COMMA, _COLON, _SLASH, _HYPHEN, _PLUS, _UNDERSCORE, _HASH = map(ord, ".,:/-+_#")
_OPENING_PARENTHESIS, _CLOSING_PARENTHESIS, _PERCENT, _PER_MILLE, _SUPERSCRIPT_ONE = map(ord, "()%‰¹")
_EXPONENT = ord("e")
_FIRST_SUPERSCRIPT, _FIRST_SUBSCRIPT, _LAST_SUBSCRIPT = map(ord, "⁰₀₎")
_WORD_LINKS = build_character_set("-'_.&\u00ad\u200c\u200d")
_SHARP_LETTERS = build_character_set("acdfgjq")  # programming languages and musical notes
_DOT_NAMES = build_keyword_set(
    """net apk bashrc bat bin bmp cfg cn com conf cpp css csv dat deb dll doc docx env exe gif git gitignore gz htm html
    ini iso jar java jpeg jpg js json log md mp pdf php png ppt pptx py pyc rar rpm sh sql ssh svg tar toml txt vscode
    wav xls xlsx xml yaml yml zip"""
)
_AFTER_DOT_NAME = build_keyword_set("文件 格式 后缀 扩展 目录 域名 结尾")
_MAX_HASHTAG_LENGTH = 40
_MAX_FORMULA_GROUP_LENGTH = 12


@kernel
def scan_word(text: TextBuffer, start: int) -> tuple[int, int]:
    """Set the boundary types of the word at `start`, and return its end and class; `start` if there is no word."""
    end = group_start = start
    has_letter = False
    while True:
        while DIGIT <= text.character_types[end] <= MARK:
            if not has_letter and is_letter(text, end):
                exponent_end = _find_exponent_end(text, start, end)
                if exponent_end > end:
                    set_inner_boundaries(text, end - 1, exponent_end, DECIMAL)
                    return exponent_end, NUMBER_CLASS
                if end > start and (find_unit_end(text, end) > end or is_multiplication_sign(text, end)):
                    return end, NUMBER_CLASS
                has_letter = True
            end += 1
        boundary_type = _classify_link(text, end, end - group_start, has_letter) if end > start else ORDINARY
        link_end = end + 1
        if boundary_type == ORDINARY:
            boundary_type, link_end = LINK, _find_affix_end(text, start, end, has_letter)
            if link_end == end:
                break
            has_letter |= text.codes[end] == _OPENING_PARENTHESIS
        set_inner_boundaries(text, max(start, end - 1), link_end + is_alphanumeric(text, link_end), boundary_type)
        end = group_start = link_end
    if end == start:
        return start, NO_CLASS
    if not has_letter and group_start > start and is_datetime(text, start, end):
        mark_datetime(text, start, end)
        return end, DATE_CLASS
    if not is_alphanumeric(text, start):
        set_edge(text, start, WORD_EDGE)
    if end == group_start:
        set_edge(text, end, WORD_EDGE)
    elif text.character_types[end - 1] == DIGIT and (text.folded[end] == _PERCENT or text.folded[end] == _PER_MILLE):
        text.boundary_types[end] = PERCENT
        end += 1
    return end, FOREIGN_CLASS if has_letter else NUMBER_CLASS


@kernel
def _find_exponent_end(text: TextBuffer, start: int, index: int) -> int:
    """Return the end of the exponent at `index` of 1e-5 or 2.5E8, else `index`. 12e4 alone may be hexadecimal."""
    if index == start or text.folded[index] != _EXPONENT:
        return index
    has_sign = text.codes[index + 1] == _HYPHEN or text.codes[index + 1] == _PLUS
    first = index + 1 + has_sign
    end = find_digits_end(text, first)
    is_mantissa = has_sign or index == start + 1 or text.folded[start + 1] == _DOT
    is_complete = 0 < end - first <= 3 and not is_alphanumeric(text, end) and text.folded[end] != _HYPHEN
    return end if is_mantissa and is_complete else index


@kernel
def _classify_link(text: TextBuffer, index: int, group_length: int, has_letter: bool) -> int:
    """Return the boundary type on both sides of the symbol at `index` if it links two groups, else ORDINARY."""
    symbol = text.folded[index]
    if symbol == 0 or not is_alphanumeric(text, index + 1):
        return ORDINARY
    follows_digit = text.character_types[index - 1] == DIGIT
    if not follows_digit or text.character_types[index + 1] != DIGIT:
        if follows_digit and symbol == _DOT:  # file1.txt, but not the list item 1.Python
            return LINK if has_letter and text.character_types[index + 1] == LOWER else ORDINARY
        return LINK if contains(_WORD_LINKS, symbol) else ORDINARY
    digit_count = find_digits_end(text, index + 1) - index - 1
    # A full-width comma between numbers separates a list, not thousands.
    if symbol == _DOT or (text.codes[index] == _COMMA and group_length <= 3 and digit_count == 3):
        return DECIMAL
    if symbol == _COLON and text.codes[index] != _COLON:
        # A full-width colon also ends a label, as in 图1：23日, so it links only what looks like a time.
        is_time = digit_count == 2 and text.character_types[index + 3] != CALENDAR
        return SEPARATOR if is_time and group_length <= 2 else ORDINARY
    return SEPARATOR if symbol in (_SLASH, _HYPHEN) or (symbol == _COLON and group_length <= 3) else ORDINARY


@kernel
def _find_affix_end(text: TextBuffer, start: int, index: int, has_letter: bool) -> int:
    """Return the end of the symbols at `index` that belong to the word that begins at `start`, else `index`."""
    code = text.codes[index]
    if index > start and (_FIRST_SUPERSCRIPT <= code <= _LAST_SUBSCRIPT or code == _SUPERSCRIPT_ONE):
        return index + 1
    if index > start and not has_letter:
        return index
    if code == _OPENING_PARENTHESIS:
        return _find_formula_group_end(text, index)
    if index == start:
        return _find_prefix_end(text, start)
    if text.folded[index] == _HASH:
        is_sharp = index == start + 1 and contains(_SHARP_LETTERS, text.folded[start])
        return index + (is_sharp and text.character_types[index + 1] != MARK and not _is_in_hashtag(text, start))
    if code == _PLUS and text.codes[index + 1] == _PLUS and is_alphanumeric(text, index - 1):  # C++
        return index + 2
    if code == _COLON and text.codes[index + 1] == _COLON and is_letter(text, index + 2):  # std::map
        return index + 2
    first = end = index + (code == _DOT)  # self.__dict__
    while text.codes[end] == _UNDERSCORE and end - first <= 2:
        end += 1
    return end if 1 <= end - first <= 2 and (code != _DOT or is_letter(text, end)) else index


@kernel
def _find_prefix_end(text: TextBuffer, start: int) -> int:
    """Return the end of the symbols that begin `__init__`, `--force` or `.NET`, else `start`."""
    code, previous_type = text.codes[start], get_previous_type(text, start)
    end = start + (2 if text.codes[start + 1] == code else 1)
    if not is_letter(text, end) or text.codes[end] >= 128:
        return start
    if DIGIT <= previous_type <= MARK or get_previous_folded(text, start) == code:
        return start
    is_lower = text.character_types[end] == LOWER
    if code == _UNDERSCORE or (code == _HYPHEN and end == start + 2 and is_lower):
        return end
    if code != _DOT or end != start + 1 or previous_type == NUMERAL:
        return start
    name_end = end
    while is_letter(text, name_end):
        name_end += 1
    # After a Chinese character a dot also ends a sentence.
    is_name = previous_type >= WHITESPACE or (is_lower and previous_type > CALENDAR)
    if text.character_types[name_end] <= CALENDAR:
        is_name |= contains_keyword(_AFTER_DOT_NAME, text.folded, name_end, name_end + 2)
    return end if is_name or contains_keyword(_DOT_NAMES, text.folded, end, name_end) else start


@kernel
def _find_formula_group_end(text: TextBuffer, start: int) -> int:
    """Return the end of a parenthesized group that has a subscript, as in Ca(OH)₂, else `start`."""
    end = start + 1
    if text.character_types[end] != UPPER:
        return start
    while (is_letter(text, end) or _is_subscript(text, end)) and end - start <= _MAX_FORMULA_GROUP_LENGTH:
        end += 1
    return end + 1 if text.codes[end] == _CLOSING_PARENTHESIS and _is_subscript(text, end + 1) else start


@kernel
def _is_subscript(text: TextBuffer, index: int) -> bool:
    return bool(_FIRST_SUBSCRIPT <= text.codes[index] <= _LAST_SUBSCRIPT)


@kernel
def _is_in_hashtag(text: TextBuffer, end: int) -> bool:
    """Return whether a `#` before `end` is still open, as in #补充维生素C#."""
    index, is_open = end, False
    while get_previous_type(text, index) < WHITESPACE and end - index < _MAX_HASHTAG_LENGTH:
        index -= 1
        is_open ^= text.folded[index] == _HASH and text.token_classes[index] != FOREIGN_CLASS
    return is_open
