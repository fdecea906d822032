"""Stores and loads the lexicon."""

import numpy as np

from postagger.features import lexicon as fields
from postagger.features.lexicon import SOURCE_COUNT, TAG_BITS, TAG_MASK, Lexicon
from postagger.hashing.perfect_hash import VALUE_MASK, PerfectHashTable
from postagger.io import model_format
from postagger.io.model_container import get_array, require, require_range
from postagger.types import Array


def store_lexicon(lexicon: Lexicon) -> dict[str, Array]:
    return {
        model_format.LEXICON_PILOTS: lexicon.table.pilots,
        model_format.LEXICON_SLOTS: lexicon.table.slots,
        model_format.LEXICON_ENTRIES: lexicon.entries,
        model_format.LEXICON_COSTS: lexicon.costs,
    }


def load_lexicon(arrays: dict[str, Array]) -> Lexicon:
    pilots = get_array(arrays, model_format.LEXICON_PILOTS, np.uint16, None)
    slots = get_array(arrays, model_format.LEXICON_SLOTS, np.int64, None)
    entries = get_array(arrays, model_format.LEXICON_ENTRIES, np.int32, None, fields.FIELD_COUNT)
    sizes = [len(pilots), len(slots), len(entries)]
    require(all(sizes), f"the lexicon needs pilots, slots and entries; got lengths {sizes}")
    costs = get_array(arrays, model_format.LEXICON_COSTS, np.uint8, SOURCE_COUNT * len(entries))
    return Lexicon(PerfectHashTable(pilots, slots), entries, costs)


def validate_lexicon(lexicon: Lexicon, tag_count: int, jieba_tag_count: int) -> None:
    """Raise ValueError if a kernel could index out of bounds with these values."""
    slots, entries = lexicon.table.slots, lexicon.entries
    require(slots.min() >= 0, f"lexicon slots must not be negative; got {slots.min()}")
    require_range(slots & VALUE_MASK, 0, 2 * len(entries), "lexicon slot values")
    require_range(entries, 0, 1 << 3 * TAG_BITS, "lexicon entries")
    for shift in range(0, 3 * TAG_BITS, TAG_BITS):
        require_range(entries[:, fields.TAGS] >> shift & TAG_MASK, 0, tag_count + 1, "lexicon tag IDs")
    for field, maximum in fields.get_field_maxima(tag_count, jieba_tag_count).items():
        require_range(entries[:, field], 0, maximum + 1, f"field {field} of the lexicon entries")
