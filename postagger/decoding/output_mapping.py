"""Maps a model's labels to output tags."""

from typing import NamedTuple

from postagger.features.lexicon import TAG_MASK, TAGS, Lexicon, find_entry, to_label
from postagger.features.words import Words
from postagger.hashing.keys import hash_code_points
from postagger.hashing.open_addressing import LinearProbingTable, probe_slot
from postagger.runtime.jit import kernel
from postagger.tagsets.upos_rules import (
    ABBREVIATION,
    ADJECTIVE,
    ADJECTIVE_ROW,
    ADVERB,
    ADVERB_ROW,
    ADVERBIAL_SUFFIXES,
    CLASSIFIER,
    DEFAULT_ROW,
    DEGREE_ADVERBS,
    DETERMINER_ROW,
    DETERMINERS,
    FIRST_CLASS_WITH_RULES,
    IDIOM,
    INSTITUTION_CHARACTERS,
    NON_HAN,
    NOUN,
    NOUN_ROW,
    NUMERAL,
    ORDINAL_ROW,
    OTHER,
    PASSIVE_ROW,
    PLACE_CHARACTERS,
    PREPOSITION,
    PRONOUN,
    PROPER_NOUN,
    SET_PHRASE,
    SYMBOL_ROW,
    VERB,
)
from postagger.text.buffer import IN_ADDRESS, TextBuffer
from postagger.text.lookup import build_character_set, build_keyword_set, contains, contains_keyword
from postagger.text.normalization import SYMBOL
from postagger.types import Array

NO_NAME_LABEL = -1

_ORDINAL_PREFIX, _PASSIVE_MARKER, _ATTRIBUTIVE_PARTICLE, _ADVERBIAL_PARTICLE, _CLASSICAL_PARTICLE = map(
    ord, "第被的地之"
)
_EMOJI_SELECTOR, _KEYCAP = 0xFE0F, 0x20E3
_DETERMINERS, _DEGREE_ADVERBS = build_keyword_set(DETERMINERS), build_keyword_set(DEGREE_ADVERBS)
_ADVERBIAL_SUFFIXES = build_keyword_set(ADVERBIAL_SUFFIXES)
_PLACES, _INSTITUTIONS = build_character_set(PLACE_CHARACTERS), build_character_set(INSTITUTION_CHARACTERS)


class OutputMapping(NamedTuple):
    name_label: int  # runs of this label are joined into whole names; NO_NAME_LABEL for none
    word_overrides: LinearProbingTable  # from the key of a word with a mapping of its own to its row of `tags`
    tags: Array  # int32[rows, labels]: the output tag. DEFAULT_ROW is first, then the rules' rows, then the words'
    word_classes: Array  # int32[labels]: as in tagsets/upos_rules.py; all OTHER if the tag set has no rules
    first_user_tag: int  # the output tag of the first label that a user dictionary added


class _Neighbor(NamedTuple):
    """The word before or after a word, in the same line."""

    word_class: int  # OTHER if there is no such word
    start: int
    end: int  # equals `start` if there is no such word


@kernel
def select_mapping_row(
    mapping: OutputMapping, lexicon: Lexicon, text: TextBuffer, words: Words, count: int, word: int, word_key: int
) -> int:
    """Return the row of `mapping.tags` for one of `count` labeled words, whose folded spelling hashes to `word_key`.

    It is called only if there are several rows.
    """
    row = int(mapping.word_overrides.values[probe_slot(mapping.word_overrides, word_key)])
    word_class = _get_word_class(mapping, words.labels[word] + 0)
    if word_class < FIRST_CLASS_WITH_RULES:
        return row
    start, end = words.starts[word] + 0, words.ends[word] + 0
    following = _get_neighbor(mapping, words, count, word, 1)
    if word_class == PRONOUN:
        modifies_noun = following.word_class in (NOUN, PROPER_NOUN, CLASSIFIER, NUMERAL)
        return DETERMINER_ROW if modifies_noun and contains(_DETERMINERS, word_key) else row
    if row != DEFAULT_ROW:
        return row
    if word_class == PREPOSITION:  # 被 is a preposition only before an agent
        is_passive = text.folded[start] == _PASSIVE_MARKER and following.word_class in (VERB, ADVERB)
        return PASSIVE_ROW if is_passive else row
    if word_class == NUMERAL:
        return ORDINAL_ROW if text.folded[start] == _ORDINAL_PREFIX else row
    if word_class == NON_HAN:
        return SYMBOL_ROW if _is_symbol(text, start, end) else row
    if word_class == ABBREVIATION:
        is_name = end - start == 1 or contains(_PLACES, text.folded[start])
        return row if is_name or contains(_INSTITUTIONS, text.folded[end - 1]) else NOUN_ROW
    preceding = _get_neighbor(mapping, words, count, word, -1)
    return _classify_phrase(mapping, lexicon, text, word_class, start, end, preceding, following)


@kernel
def _is_symbol(text: TextBuffer, start: int, end: int) -> bool:
    """Return whether the word is a symbol, an emoji, or a URL, e-mail address or path."""
    if text.character_types[start] == SYMBOL or text.codes[end - 1] in (_EMOJI_SELECTOR, _KEYCAP):
        return True
    return end - start > 1 and bool(text.boundary_types[start + 1] == IN_ADDRESS)


@kernel
def _classify_phrase(
    mapping: OutputMapping,
    lexicon: Lexicon,
    text: TextBuffer,
    word_class: int,
    start: int,
    end: int,
    preceding: _Neighbor,
    following: _Neighbor,
) -> int:
    """Return the row for an idiom or a set phrase, by its neighbors and its first and last two characters."""
    head_end, tail_start = min(start + 2, end), max(start, end - 2)
    next_character = _get_character(text, following)
    if next_character == _ADVERBIAL_PARTICLE:
        return ADVERB_ROW
    if word_class == SET_PHRASE and contains_keyword(_ADVERBIAL_SUFFIXES, text.folded, tail_start, end):
        return ADVERB_ROW
    if contains_keyword(_DEGREE_ADVERBS, text.folded, preceding.start, preceding.end):
        return ADJECTIVE_ROW

    head = _get_usual_class(mapping, lexicon, text, start, head_end)
    tail = _get_usual_class(mapping, lexicon, text, tail_start, end)
    # Set phrases are often compound nouns (人民法院, 通货膨胀), and idioms seldom (高楼大厦, 不正之风).
    is_compound = head == NOUN and tail == NOUN if word_class == IDIOM else tail == NOUN or (head, tail) == (NOUN, VERB)
    if text.folded[tail_start] == _CLASSICAL_PARTICLE or (is_compound and preceding.word_class != ADVERB):
        return NOUN_ROW
    if next_character == _ATTRIBUTIVE_PARTICLE:
        return ADJECTIVE_ROW
    if _get_character(text, preceding) == _ATTRIBUTIVE_PARTICLE or preceding.word_class == CLASSIFIER:
        return ADJECTIVE_ROW if following.word_class in (NOUN, PROPER_NOUN) else NOUN_ROW
    is_reduplicated = end - start > 2 and text.folded[end - 2] == text.folded[end - 1]
    return ADJECTIVE_ROW if tail == ADJECTIVE or is_reduplicated else DEFAULT_ROW


@kernel
def _get_neighbor(mapping: OutputMapping, words: Words, count: int, word: int, offset: int) -> _Neighbor:
    other = word + offset
    if not 0 <= other < count or words.positions[other] != words.positions[word] + offset:
        return _Neighbor(OTHER, 0, 0)
    return _Neighbor(_get_word_class(mapping, words.labels[other] + 0), words.starts[other] + 0, words.ends[other] + 0)


@kernel
def _get_character(text: TextBuffer, neighbor: _Neighbor) -> int:
    """Return the folded character of a one-character neighbor, else 0."""
    return int(text.folded[neighbor.start]) if neighbor.end - neighbor.start == 1 else 0


@kernel
def _get_usual_class(mapping: OutputMapping, lexicon: Lexicon, text: TextBuffer, start: int, end: int) -> int:
    """Return the class of the most frequent tag of text[start:end] in the corpus, or OTHER if it is no word."""
    entry = find_entry(lexicon, hash_code_points(text.folded, start, end))
    return _get_word_class(mapping, to_label(lexicon.entries[entry, TAGS] & TAG_MASK))


@kernel
def _get_word_class(mapping: OutputMapping, label: int) -> int:
    """Return OTHER for UNLABELED and for a label that a user dictionary added."""
    return int(mapping.word_classes[label]) if 0 <= label < len(mapping.word_classes) else OTHER
