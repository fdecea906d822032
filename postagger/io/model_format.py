"""The names and the orders that saved tagger models depend on. Changing one needs a new version and a migration.

Two more things are part of the format: the hash function in hashing/keys.py, and the numbers that encode attribute
values in features/attributes.py.
"""

from typing import Any, NamedTuple, NotRequired, TypedDict

TAGGER_KIND = "tagger"

# The terms of a template are hashed in this order, and conditions are sorted by it. Append new attributes at the end.
ATTRIBUTE_HASH_ORDER = (
    *("char", "corpus_margin", "corpus_place", "corpus_tag", "ends_like", "first_tag", "frequency", "jieba_margin"),
    *("jieba_place", "jieba_rarity", "jieba_tag", "last_tag", "length", "next_corpus_tag", "prefix1", "prefix2"),
    *("prefix3", "prefix4", "reduplication", "repeats", "shape", "starts_like", "stem_tag", "suffix1", "suffix2"),
    *("suffix3", "suffix4", "tag", "tags", "tail_tag", "top_tag", "type", "word"),
)

CHARACTER_PAGES = "alphabet.pages"
CHARACTER_ENTRIES = "alphabet.cells"
BOUNDARY_CONSTRAINTS = "rules"
TOKEN_CLASS_LABELS = "unit_labels"
TAG_DICTIONARY_CONFUSION = "settled_counts"
LEXICON_PILOTS = "lexicon.pilots"
LEXICON_SLOTS = "lexicon.slots"
LEXICON_ENTRIES = "lexicon.entries"
LEXICON_COSTS = "lexicon.costs"
# Format 1 stores the next six as plain arrays. Format 2 compresses them, because tagging does not read them.
COUNTED_WORDS = "counts.words"
COUNTED_WORD_IDS = "counts.word_numbers"
COUNTED_LABELS = "counts.labels"
PAIR_COUNTS = "counts.uses"
SAME_TAG_SUCCESSOR_COUNTS = "counts.leads"
SENTENCE_FINGERPRINTS = "fingerprints"
COMPRESSED_ARRAYS = "compressed"


class WeightKeys(NamedTuple):
    """The array keys of one stage's weights."""

    offsets: str
    slot_counts: str
    pilots: str
    slots: str
    dense_weights: str
    sparse_weights: str


TAGGER_WEIGHTS, SEGMENTER_WEIGHTS = (
    WeightKeys(
        offsets=f"{stage}.starts",
        slot_counts=f"{stage}.sizes",
        pilots=f"{stage}.pilots",
        slots=f"{stage}.slots",
        dense_weights=f"{stage}.lanes",
        sparse_weights=f"{stage}.items",
    )
    for stage in ("tagger", "segmenter")
)


class StageHeader(TypedDict):
    templates: list[str]
    scale: float  # stored weight units per nat


class Settings(TypedDict):
    segmenter: str
    tagset: str
    join_names: bool
    name_tag: str  # empty if the model does not declare one


class Card(TypedDict):
    corpus: dict[str, Any]  # the totals
    corpora: NotRequired[list[dict[str, Any]]]  # since format 2
    options: dict[str, Any]
    training: dict[str, Any]
    scores: dict[str, Any]
    terms: NotRequired[str]
    adapted_from: NotRequired[dict[str, Any]]


class LexiconLimits(TypedDict):
    """Rarer words were left out of the lexicon."""

    min_corpus_count: int
    min_jieba_frequency: int


class Header(TypedDict):
    tags: list[str]
    original_tag_count: int  # adaptation added any further tags
    jieba_tags: list[str]
    lexicon_limits: LexiconLimits  # since format 2, as is the next
    # The neighbours of an unseen atomic token see the tag of its class. Format 1 was trained without that, so there
    # it does not apply to the classes that corpora do have: foreign words and symbols.
    substitutes_all_classes: bool
    card: Card
    settings: Settings
    user_words: dict[str, str | None]
    tagger: StageHeader
    segmenter: StageHeader
