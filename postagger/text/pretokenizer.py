"""Finds the atomic tokens of a window, and sets the type of the boundary before each character.

Each kind of token has its scanner in a module of its own.
"""

import numpy as np

from postagger.runtime.jit import kernel
from postagger.text.addresses import find_address_end
from postagger.text.buffer import (
    AT_WHITESPACE,
    BEFORE_UNIT,
    CLUSTER,
    DATE_CLASS,
    DEFAULT_CONSTRAINTS,
    DIGITS,
    FOREIGN_CLASS,
    IN_ADDRESS,
    JOIN,
    LETTERS,
    MIXED,
    NAME_CLASS,
    NO_CLASS,
    NUMBER_CLASS,
    ORDINARY,
    SPLIT,
    SPLIT_UNLESS_KNOWN,
    SYMBOL_CLASS,
    SYMBOL_EDGE,
    TOKEN_CLASS_NAMES,
    UNCONSTRAINED,
    UNIT_CLASS,
    WORD_EDGE,
    TextBuffer,
    mark_word,
)
from postagger.text.datetimes import find_timestamp_end, mark_datetime
from postagger.text.initials import find_initials_end, mark_initials
from postagger.text.normalization import (
    CALENDAR,
    CONNECTOR,
    DIGIT,
    HAN,
    LOWER,
    MARK,
    NEWLINE,
    NUMERAL,
    PUNCTUATION,
    SYMBOL,
    TYPE_BITS,
    TYPE_MASK,
    UPPER,
    WHITESPACE,
    CharacterTable,
    get_character_entry,
)
from postagger.text.numerals import DECIMAL_POINT, scan_numerals
from postagger.text.symbols import retype_emoji_base, scan_symbol
from postagger.text.units import find_unit_end, is_multiplication_sign, mark_unit
from postagger.text.words import scan_word

__all__ = [
    "AT_WHITESPACE",
    "CLUSTER",
    "DATE_CLASS",
    "DEFAULT_CONSTRAINTS",
    "FOREIGN_CLASS",
    "JOIN",
    "NAME_CLASS",
    "NO_CLASS",
    "NUMBER_CLASS",
    "SPLIT",
    "SPLIT_UNLESS_KNOWN",
    "SYMBOL_CLASS",
    "TOKEN_CLASS_NAMES",
    "UNCONSTRAINED",
    "UNIT_CLASS",
    "TextBuffer",
    "classify_atomic_token",
    "may_be_atomic",
    "overrides_lexicon",
    "preprocess_text",
]

_HYPHEN, _PLUS, _MULTIPLICATION_SIGN = map(ord, "-+×")
# Sets of character types, as bit masks.
_HAN_TYPES = 1 << HAN | 1 << CALENDAR
_LETTER_TYPES = 1 << LOWER | 1 << UPPER
_WORD_TYPES = _HAN_TYPES | _LETTER_TYPES | 1 << NUMERAL | 1 << DIGIT


def _get_default_boundary_type(previous_type: int, next_type: int) -> int:
    pair = {LOWER if character_type == UPPER else character_type for character_type in (previous_type, next_type)}
    if pair & {WHITESPACE, NEWLINE}:
        return AT_WHITESPACE
    if next_type == MARK:
        return CLUSTER
    if pair <= {DIGIT, LOWER}:
        return MIXED if len(pair) == 2 else DIGITS if DIGIT in pair else LETTERS
    if pair & {PUNCTUATION, SYMBOL}:
        return SYMBOL_EDGE
    return WORD_EDGE if LOWER in pair else ORDINARY


def _may_start_token(character_type: int, next_type: int) -> bool:
    """Return whether a character needs a scan. Han characters and isolated punctuation need none."""
    if character_type == NUMERAL:
        return next_type in (NUMERAL, DIGIT, LOWER, UPPER)
    if character_type in (CONNECTOR, PUNCTUATION):
        return CONNECTOR <= next_type <= MARK
    return SYMBOL <= character_type <= UPPER


# Both are indexed by `first type << TYPE_BITS | second type`.
_TYPE_PAIRS = [(first, second) for first in range(1 << TYPE_BITS) for second in range(1 << TYPE_BITS)]
_BOUNDARY_TYPES = np.array([_get_default_boundary_type(*pair) for pair in _TYPE_PAIRS], np.uint8)
_MAY_START_TOKEN = np.array([_may_start_token(*pair) for pair in _TYPE_PAIRS], np.uint8)


@kernel
def preprocess_text(table: CharacterTable, text: TextBuffer, length: int) -> None:
    """Fill every array of `text` but `word_boundaries` from the first `length` of `text.codes`."""
    _classify_characters(table, text, length)
    for index in range(length + 1):
        text.token_ends[index], text.token_classes[index] = 0, NO_CLASS
    index = 0
    while index < length:
        character_type = text.character_types[index]
        may_be_decimal = (character_type == NUMERAL) & (text.folded[index + 1] == DECIMAL_POINT)
        if not _MAY_START_TOKEN[character_type << TYPE_BITS | text.character_types[index + 1]] | may_be_decimal:
            index += 1
            continue
        start, index, token_class = _scan_token(text, index, length)
        if token_class != NO_CLASS:
            for member in range(start, index):
                text.token_ends[member], text.token_classes[member] = index, token_class


@kernel
def may_be_atomic(text: TextBuffer, start: int) -> bool:
    """Return whether the class of a word at `start` can depend on more than its folded spelling.

    It is false for ordinary Han words and for isolated punctuation, whose class a caller may therefore cache.
    """
    return bool(text.token_classes[start] != NO_CLASS)


@kernel
def overrides_lexicon(token_class: int) -> bool:
    """Return whether `token_class` follows from the context, so that the word's usual tags do not apply."""
    return token_class == UNIT_CLASS


@kernel
def classify_atomic_token(text: TextBuffer, start: int, end: int) -> int:
    """Return the class of the word at `start:end`; NO_CLASS unless it is an atomic token, part of one, or symbols."""
    if start < end and text.character_types[start] <= CALENDAR and not may_be_atomic(text, start):
        return NO_CLASS
    if start + 1 < end and text.character_types[start + 1] == DIGIT:
        start += text.folded[start] == _HYPHEN or text.folded[start] == _PLUS
    token_end, token_class = text.token_ends[start], int(text.token_classes[start])
    if start < end == token_end and (start == 0 or text.token_ends[start - 1] != end):
        return token_class
    types = 0
    for index in range(start, end):
        types |= 1 << text.character_types[index]
    if not types & _WORD_TYPES:
        return SYMBOL_CLASS
    if types & _HAN_TYPES:
        return NAME_CLASS if token_class == NAME_CLASS and types & 1 << UPPER else NO_CLASS
    # The word is part of a token, or a number with its unit: a corpus or a dictionary has other conventions.
    if token_end > 0 and text.boundary_types[token_end] == BEFORE_UNIT:
        token_end = text.token_ends[token_end]
    if end > token_end:
        return NO_CLASS
    if not types & _LETTER_TYPES:
        return NUMBER_CLASS
    return UNIT_CLASS if token_class == UNIT_CLASS else FOREIGN_CLASS


@kernel
def _classify_characters(table: CharacterTable, text: TextBuffer, length: int) -> None:
    """Fill `folded` and `character_types`, and set the boundary types that follow from two adjacent types."""
    previous_type = WHITESPACE
    for index in range(length):
        entry = get_character_entry(table, text.codes[index])
        character_type = entry & TYPE_MASK
        text.folded[index] = text.codes[index] + (entry >> TYPE_BITS)
        text.character_types[index] = character_type
        text.boundary_types[index] = _BOUNDARY_TYPES[previous_type << TYPE_BITS | character_type]
        if character_type != MARK:
            previous_type = character_type
        else:
            retype_emoji_base(text, index)
            previous_type = SYMBOL if previous_type >= WHITESPACE else previous_type
    text.codes[length] = text.folded[length] = 0
    text.character_types[length], text.boundary_types[length] = NEWLINE, AT_WHITESPACE


@kernel
def _scan_token(text: TextBuffer, start: int, length: int) -> tuple[int, int, int]:
    """Set the boundary types of the token at `start`, and return its start, end and class."""
    character_type = text.character_types[start]
    if character_type == NUMERAL:
        return scan_numerals(text, start)
    end = find_timestamp_end(text, start, length) if character_type == DIGIT else start
    if end > start:
        mark_datetime(text, start, end)
        return start, end, DATE_CLASS
    end = find_unit_end(text, start) if character_type == SYMBOL or character_type >= LOWER else start
    if end > start:
        mark_unit(text, start, end)
        return start, end, UNIT_CLASS
    if is_multiplication_sign(text, start):
        text.folded[start] = _MULTIPLICATION_SIGN  # so that features do not see a letter
        mark_word(text, start, start + 1, CLUSTER)
        return start, start + 1, SYMBOL_CLASS
    end = find_initials_end(text, start)
    if end > start:
        mark_initials(text, start, end)
        return start, end, NAME_CLASS
    if character_type >= DIGIT or text.codes[start] < 128:
        end = find_address_end(text, start)
        if end > start:
            mark_word(text, start, end, IN_ADDRESS)
            return start, end, FOREIGN_CLASS
        end, token_class = scan_word(text, start)
        if end > start:
            return start, end, token_class
    end = scan_symbol(text, start)
    is_sign = character_type == CONNECTOR and text.character_types[end] == DIGIT
    return start, end, SYMBOL_CLASS if end > start + 1 or is_sign else NO_CLASS
