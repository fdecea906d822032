"""The attributes that templates can name, and the encoding of their values.

Kernels keep one column of integers for each attribute. A text value is encoded as its hash key. Any other value is
a list of up to four names, whose IDs count from 1 and take TAG_BITS each; see `encode_ids`.
"""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from postagger.features.lexicon import TAG_BITS, TAG_MASK, to_tag_id
from postagger.hashing.keys import hash_code_points
from postagger.runtime.jit import kernel, to_memoryviews
from postagger.text.code_points import to_code_points
from postagger.text.normalization import TYPE_NAMES, CharacterTable, fold_text

EDGE_NAME, NONE_NAME = "<edge>", "none"
EDGE_VALUE, NONE_VALUE = 0, 1  # outside the sentence; the empty list of names
MAX_LENGTH_VALUE = 8
MAX_MARGIN = 6
BMES_LABELS = ("S", "B2", "E2", "B3", "M3", "E3", "B4+", "M4+", "E4+")


class ValueKind(Enum):
    TEXT = auto()
    MODEL_TAGS = auto()
    JIEBA_TAGS = auto()


class Attribute(NamedTuple):
    column: int
    values: ValueKind | tuple[str, ...]  # a kind, or the fixed list of names
    substring: slice = slice(None)  # for text: the part of the word that is the value

    @property
    def max_length(self) -> int | None:
        """The number of characters that a text value can have, if it is limited."""
        return abs(self.substring.start or self.substring.stop or 0) or None


class AttributeSet(dict[str, Attribute]):
    """The attributes of one stage, by name."""

    def declare(self, name: str, values: ValueKind | tuple[str, ...], substring: slice = slice(None)) -> int:
        """Add an attribute, and return its column. It also needs an entry in `ATTRIBUTE_HASH_ORDER`."""
        self[name] = Attribute(len(self), values, substring)
        return self[name].column


_CHARACTER_TYPES = TYPE_NAMES[1:]
_MARGINS = tuple(map(str, range(-MAX_MARGIN, MAX_MARGIN + 1)))
_COST_BINS = tuple(map(str, range(1, 32)))

WORD_ATTRIBUTES = AttributeSet()
_declare = WORD_ATTRIBUTES.declare
TAG = _declare("tag", ValueKind.MODEL_TAGS)
WORD = _declare("word", ValueKind.TEXT)
LENGTH = _declare("length", (*map(str, range(1, MAX_LENGTH_VALUE)), f"{MAX_LENGTH_VALUE}+"))
MAIN_TAGS = _declare("tags", ValueKind.MODEL_TAGS)
TOP_TAG = _declare("top_tag", ValueKind.MODEL_TAGS)
FREQUENCY_CLASS = _declare("frequency", ("rare", "uncommon", "common"))
WORD_JIEBA_TAG = _declare("jieba_tag", ValueKind.JIEBA_TAGS)
PREFIXES = tuple(_declare(f"prefix{size}", ValueKind.TEXT, slice(size)) for size in range(1, 5))
SUFFIXES = tuple(_declare(f"suffix{size}", ValueKind.TEXT, slice(-size, None)) for size in range(1, 5))
SHAPE = _declare("shape", _CHARACTER_TYPES)
REDUPLICATION = _declare("reduplication", ("AA", "AAB", "ABB", "ABA", "AABB", "ABAB", "ABAC"))
FIRST_TAG = _declare("first_tag", ValueKind.MODEL_TAGS)
LAST_TAG = _declare("last_tag", ValueKind.MODEL_TAGS)
STEM_TAG = _declare("stem_tag", ValueKind.MODEL_TAGS)
TAIL_TAG = _declare("tail_tag", ValueKind.MODEL_TAGS)
FIRST_JIEBA_TAG = _declare("starts_like", ValueKind.JIEBA_TAGS)
LAST_JIEBA_TAG = _declare("ends_like", ValueKind.JIEBA_TAGS)

CHARACTER_ATTRIBUTES = AttributeSet()
_declare = CHARACTER_ATTRIBUTES.declare
CHARACTER = _declare("char", ValueKind.TEXT, slice(1))
CHARACTER_TYPE = _declare("type", _CHARACTER_TYPES)
REPEATS = _declare("repeats", ("1", "2", "both"))
CORPUS_POSITION = _declare("corpus_place", BMES_LABELS)
JIEBA_POSITION = _declare("jieba_place", BMES_LABELS)
CORPUS_MARGIN = _declare("corpus_margin", _MARGINS)
JIEBA_MARGIN = _declare("jieba_margin", _MARGINS)
CORPUS_TAG = _declare("corpus_tag", ValueKind.MODEL_TAGS)
NEXT_CORPUS_TAG = _declare("next_corpus_tag", ValueKind.MODEL_TAGS)
PATH_JIEBA_TAG = _declare("jieba_tag", ValueKind.JIEBA_TAGS)
JIEBA_COST_BIN = _declare("jieba_rarity", _COST_BINS)


@kernel
def encode_ids(packed_ids: int) -> int:
    """The column value for name IDs packed TAG_BITS each, the first lowest. No IDs give NONE_VALUE."""
    return NONE_VALUE + packed_ids


@kernel
def encode_label(label: int) -> int:
    """The column value for one tag."""
    return encode_ids(to_tag_id(label))


class Vocabulary(NamedTuple):
    """Encodes and decodes attribute values for one model."""

    character_table: CharacterTable
    tags: Sequence[str]
    jieba_tags: Sequence[str]

    def get_names(self, attribute: Attribute) -> Sequence[str]:
        if isinstance(attribute.values, tuple):
            return attribute.values
        return self.tags if attribute.values is ValueKind.MODEL_TAGS else self.jieba_tags

    def count_values(self, attribute: Attribute) -> int:
        """The number of column values of an attribute with at most one name, as character attributes; 0 for text."""
        return 0 if attribute.values is ValueKind.TEXT else encode_ids(len(self.get_names(attribute))) + 1

    def hash_word(self, word: str) -> int:
        codes = to_code_points(fold_text(self.character_table, word))
        return hash_code_points(to_memoryviews(codes), 0, len(codes))

    def encode(self, attribute: Attribute, literal: str) -> int | None:
        """The column value for `literal`, or None if `attribute` can never have it."""
        if literal == EDGE_NAME:
            return EDGE_VALUE
        if attribute.values is ValueKind.TEXT:
            return self.hash_word(literal)
        names = self.get_names(attribute)
        items = [literal] if literal in names else [] if literal == NONE_NAME else literal.split("|")
        if len(items) > 4 or not set(items) <= set(names):
            return None
        return encode_ids(sum(to_tag_id(names.index(item)) << TAG_BITS * index for index, item in enumerate(items)))

    def decode(self, attribute: Attribute, value: int, word: str) -> str:
        """The inverse of `encode`. A hash cannot be inverted, so text is taken from the folded `word`."""
        if value == EDGE_VALUE:
            return EDGE_NAME
        if attribute.values is ValueKind.TEXT:
            return word[attribute.substring]
        names, packed_ids = ["", *self.get_names(attribute)], value - NONE_VALUE
        shifts = range(0, packed_ids.bit_length(), TAG_BITS)
        return "|".join(names[packed_ids >> shift & TAG_MASK] for shift in shifts) or NONE_NAME
