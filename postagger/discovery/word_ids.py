"""Normalizes a block of text, and hashes its words to IDs, so that they can be counted in arrays of a fixed size."""

from typing import NamedTuple

import numpy as np

from postagger.hashing.keys import hash_code_points, reduce_range
from postagger.runtime.jit import kernel, run_kernel
from postagger.text.code_points import to_code_points
from postagger.text.normalization import (
    CALENDAR,
    HAN,
    LOWER,
    TYPE_BITS,
    TYPE_MASK,
    UPPER,
    CharacterTable,
    get_character_entry,
)
from postagger.types import Array

WORD_ID_COUNT = 1 << 22  # distinct words may share an ID, but even 400,000 of them do so only one time in ten
CHARACTERS_PER_WORK_UNIT = 10  # the kernels of this package process about so many in the time to tag one


class FoldedText(NamedTuple):
    """A text as the model sees it, with an item for each character."""

    codes: Array  # uint32: folded
    character_types: Array  # uint8

    @staticmethod
    def build(table: CharacterTable, text: str) -> FoldedText:
        result = FoldedText(np.empty(len(text), np.uint32), np.empty(len(text), np.uint8))
        run_kernel(_fold_codes, len(text) // CHARACTERS_PER_WORK_UNIT, table, to_code_points(text), result)
        return result

    def compute_word_ids(self, starts: Array, ends: Array) -> Array:
        """Return an int32 below WORD_ID_COUNT for each span."""
        word_ids = np.empty(len(starts), np.int32)
        run_kernel(_fill_word_ids, len(starts) // CHARACTERS_PER_WORK_UNIT, self.codes, starts, ends, word_ids)
        return word_ids


@kernel
def _fold_codes(table: CharacterTable, codes: Array, result: FoldedText) -> None:
    for index in range(len(codes)):
        entry = get_character_entry(table, codes[index] + 0)
        result.codes[index], result.character_types[index] = codes[index] + (entry >> TYPE_BITS), entry & TYPE_MASK


@kernel
def _fill_word_ids(codes: Array, starts: Array, ends: Array, word_ids: Array) -> None:
    for word in range(len(starts)):
        word_ids[word] = reduce_range(hash_code_points(codes, starts[word] + 0, ends[word] + 0), WORD_ID_COUNT)


@kernel
def is_word_character(character_type: int) -> bool:
    """Whether the type is that of a Chinese character or a letter."""
    return HAN <= character_type <= CALENDAR or LOWER <= character_type <= UPPER
