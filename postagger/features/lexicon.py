"""What a model knows about a string from its corpus and from jieba's dictionary."""

from typing import NamedTuple

from postagger.hashing.perfect_hash import PerfectHashTable, look_up_value
from postagger.runtime.jit import kernel
from postagger.types import Array

RARE, UNCOMMON, COMMON = range(1, 4)

# The fields of an entry. A tag is stored as its tag ID, and 0 means none.
TAGS = 0  # the word's main tags in the corpus, TAG_BITS each, the most frequent lowest
FIXED_TAG = 1  # the tag dictionary: the tag that the word gets without scoring
FREQUENCY = 2  # RARE, UNCOMMON or COMMON
SAME_TAG_FOLLOWS = 3  # 1 if the next word nearly always has the same tag, as after a surname
JIEBA_TAG = 4
PREFIX_JIEBA_TAG = 5  # for a character: jieba's most frequent tag among the words that start with it
SUFFIX_JIEBA_TAG = 6
FIELD_COUNT = 7

SOURCE_COUNT = 2
CORPUS, JIEBA = range(SOURCE_COUNT)

TAG_BITS = 10
TAG_MASK = (1 << TAG_BITS) - 1
COST_UNIT = 4  # units per nat
UNKNOWN_COST = 17 * COST_UNIT  # of a character that is not a word


class Lexicon(NamedTuple):
    """`table` maps each folded word and word prefix to entry * 2 + (1 if it is the prefix of a longer word)."""

    table: PerfectHashTable
    entries: Array  # int32[distinct entries, FIELD_COUNT]; entry 0 is all zeros
    costs: Array  # uint8[entries * 2 sources]; separate from the entries because they are read far more often


@kernel
def to_tag_id(label: int) -> int:
    """Labels count from 0, and tag IDs from 1, so that ID 0 can mean no tag."""
    return label + 1


@kernel
def to_label(tag_id: int) -> int:
    """The inverse of `to_tag_id`. ID 0 gives UNLABELED."""
    return tag_id - 1


@kernel
def find_entry(lexicon: Lexicon, key: int) -> int:
    return look_up_value(lexicon.table, key) >> 1


@kernel
def get_cost(lexicon: Lexicon, source: int, entry: int) -> int:
    """-log of the word's relative frequency in `source`, in COST_UNITs; 0 if the word is absent."""
    cost: int = lexicon.costs[SOURCE_COUNT * entry + source] + 0
    return cost


@kernel
def quantize_cost(cost: int) -> int:
    """Convert a cost to steps of two nats."""
    return cost >> 3


class WordCounts(NamedTuple):
    """The counts that a lexicon is built from. A model stores them, so that it can be adapted without its corpus."""

    words: list[str]  # folded
    word_ids: Array  # int32[distinct (word, tag) pairs]
    labels: Array  # int32[pairs]
    frequencies: Array  # int32[pairs]
    same_tag_successor_counts: Array  # int32[words]: how often the next word has the same tag


def get_field_maxima(tag_count: int, jieba_tag_count: int) -> dict[int, int]:
    jieba_tags = dict.fromkeys((JIEBA_TAG, PREFIX_JIEBA_TAG, SUFFIX_JIEBA_TAG), jieba_tag_count)
    return {FIXED_TAG: tag_count, FREQUENCY: COMMON, SAME_TAG_FOLLOWS: 1, **jieba_tags}
