"""Stores and loads the tables of the text rules: characters, boundary constraints and token class labels."""

from typing import NamedTuple

import numpy as np

from postagger.features.words import UNLABELED
from postagger.io import model_format
from postagger.io.model_container import get_array, require, require_range
from postagger.runtime.jit import to_memoryviews
from postagger.text.normalization import (
    EDGE,
    NEWLINE,
    PAGE_COUNT,
    PAGE_SIZE,
    TYPE_BITS,
    TYPE_MASK,
    CharacterTable,
    get_character_entry,
)
from postagger.text.pretokenizer import AT_WHITESPACE, DEFAULT_CONSTRAINTS, SPLIT, TOKEN_CLASS_NAMES
from postagger.types import Array


class TextTables(NamedTuple):
    character_table: CharacterTable
    boundary_constraints: Array  # uint8[boundary types]
    token_class_labels: Array  # int32[token classes]


def store_text_tables(tables: TextTables) -> dict[str, Array]:
    pages, entries = tables.character_table
    return {
        model_format.CHARACTER_PAGES: pages,
        model_format.CHARACTER_ENTRIES: entries,
        model_format.BOUNDARY_CONSTRAINTS: tables.boundary_constraints,
        model_format.TOKEN_CLASS_LABELS: tables.token_class_labels,
    }


def load_text_tables(arrays: dict[str, Array], tags: list[str]) -> TextTables:
    """Raises ValueError if a kernel could index out of bounds with these arrays."""
    constraints = get_array(arrays, model_format.BOUNDARY_CONSTRAINTS, np.uint8, len(DEFAULT_CONSTRAINTS))
    at_whitespace = constraints[AT_WHITESPACE]
    require(at_whitespace == SPLIT, f"the boundary constraint at whitespace must be {SPLIT}; got {at_whitespace}")
    class_labels = get_array(arrays, model_format.TOKEN_CLASS_LABELS, np.int32, len(TOKEN_CLASS_NAMES))
    require_range(class_labels, UNLABELED, len(tags), "token class labels")
    return TextTables(load_character_table(arrays), constraints, class_labels)


def load_character_table(arrays: dict[str, Array]) -> CharacterTable:
    pages = get_array(arrays, model_format.CHARACTER_PAGES, np.uint16, PAGE_COUNT)
    entries = get_array(arrays, model_format.CHARACTER_ENTRIES, np.int32, None)
    table = CharacterTable(pages, entries)
    require_range(pages, 0, len(entries) // PAGE_SIZE, "character page indices")
    require_range(entries & TYPE_MASK, EDGE + 1, NEWLINE + 1, "character types")
    newline_entry = get_character_entry(to_memoryviews(table), ord("\n"))
    require(newline_entry == NEWLINE, f"the character entry of a newline must be {NEWLINE}; got {newline_entry}")
    folded_offsets = (entries >> TYPE_BITS).reshape(-1, PAGE_SIZE) + np.arange(PAGE_SIZE)
    page_starts = np.arange(PAGE_COUNT) * PAGE_SIZE
    for extreme in (folded_offsets.min(axis=1), folded_offsets.max(axis=1)):
        require_range(page_starts + extreme[pages], 0, PAGE_COUNT * PAGE_SIZE, "folded code points")
    return table
