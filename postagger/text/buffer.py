"""The arrays that describe one window of text, and the boundary types and token classes that they hold.

A model has a constraint for each boundary type and a label for each token class. Both are stored by index, so new
types and classes are only appended.
"""

from typing import NamedTuple

import numpy as np

from postagger.runtime.jit import kernel
from postagger.text.normalization import DIGIT, LOWER, NEWLINE, UPPER
from postagger.types import Array

# Boundary types. Training never lifts the constraints of the first three.
ORDINARY, AT_WHITESPACE, CLUSTER = range(3)
DIGITS, DECIMAL, SEPARATOR, PERCENT, IN_DATE, LETTERS, MIXED, LINK, IN_ADDRESS, REPEAT = range(3, 13)
TOKEN_EDGE, WORD_EDGE, SYMBOL_EDGE = range(13, 16)
BEFORE_UNIT, IN_UNIT, BEFORE_YEAR_SUFFIX, AT_INITIAL = range(16, 20)

UNCONSTRAINED, JOIN, SPLIT, SPLIT_UNLESS_KNOWN = range(4)
DEFAULT_CONSTRAINTS = (
    *(UNCONSTRAINED, SPLIT, JOIN),
    *[JOIN] * 10,
    *(SPLIT, SPLIT_UNLESS_KNOWN, SPLIT_UNLESS_KNOWN),
    *(SPLIT, JOIN, JOIN, JOIN),
)

NO_CLASS, NUMBER_CLASS, DATE_CLASS, FOREIGN_CLASS, SYMBOL_CLASS, UNIT_CLASS, NAME_CLASS = range(7)
TOKEN_CLASS_NAMES = (
    *("none", "number", "date or time", "foreign word or address", "punctuation or symbol"),
    *("unit of measurement", "name with an initial"),
)


class TextBuffer(NamedTuple):
    """One window of input. Each array has one element for each character, then a sentinel of type NEWLINE.

    A scan may read ahead without a bounds check for as long as each character before has matched.
    """

    codes: Array  # uint32: the code points as given
    folded: Array  # uint32: their folded forms
    character_types: Array  # uint8
    boundary_types: Array  # uint8: the type of the boundary before the character
    word_boundaries: Array  # uint8: 1 where a word or a run of whitespace starts
    token_ends: Array  # int32: the end of the atomic token that contains the character, or 0
    token_classes: Array  # uint8: the class of that token, or NO_CLASS

    @staticmethod
    def allocate(size: int) -> TextBuffer:
        dtypes = (np.uint32, np.uint32, np.uint8, np.uint8, np.uint8, np.int32, np.uint8)
        return TextBuffer(*(np.zeros(size + 1, dtype) for dtype in dtypes))


@kernel
def is_letter(text: TextBuffer, index: int) -> bool:
    return bool(LOWER <= text.character_types[index] <= UPPER)


@kernel
def is_alphanumeric(text: TextBuffer, index: int) -> bool:
    return bool(DIGIT <= text.character_types[index] <= UPPER)


@kernel
def get_previous_type(text: TextBuffer, index: int) -> int:
    """Return the type of the character before `index`; NEWLINE at the start of the text."""
    return int(text.character_types[index - 1]) if index > 0 else NEWLINE


@kernel
def get_previous_folded(text: TextBuffer, index: int) -> int:
    """Return the folded character before `index`; 0 at the start of the text."""
    return int(text.folded[index - 1]) if index > 0 else 0


@kernel
def find_digits_end(text: TextBuffer, index: int) -> int:
    while text.character_types[index] == DIGIT:
        index += 1
    return index


@kernel
def set_inner_boundaries(text: TextBuffer, start: int, end: int, boundary_type: int) -> None:
    for index in range(start + 1, end):
        text.boundary_types[index] = boundary_type


@kernel
def set_edge(text: TextBuffer, index: int, boundary_type: int) -> None:
    """Set the boundary type before `index`, unless it is at whitespace or before a combining mark."""
    if text.boundary_types[index] != AT_WHITESPACE and text.boundary_types[index] != CLUSTER:
        text.boundary_types[index] = boundary_type


@kernel
def mark_word(text: TextBuffer, start: int, end: int, inner_type: int) -> None:
    """Mark `start:end` as a whole word whose inner boundaries have the type `inner_type`."""
    set_inner_boundaries(text, start, end, inner_type)
    set_edge(text, start, TOKEN_EDGE)
    set_edge(text, end, TOKEN_EDGE)
