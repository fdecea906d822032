"""Fills the attribute columns that the tagger's templates read, and finds the words that need no scoring."""

from typing import NamedTuple

import numpy as np

from postagger.features.attributes import (
    EDGE_VALUE,
    FIRST_JIEBA_TAG,
    FIRST_TAG,
    FREQUENCY_CLASS,
    LAST_JIEBA_TAG,
    LAST_TAG,
    LENGTH,
    MAIN_TAGS,
    MAX_LENGTH_VALUE,
    PREFIXES,
    REDUPLICATION,
    SHAPE,
    STEM_TAG,
    SUFFIXES,
    TAIL_TAG,
    TOP_TAG,
    WORD,
    WORD_ATTRIBUTES,
    WORD_JIEBA_TAG,
    encode_ids,
    encode_label,
)
from postagger.features.compiler import TemplateTables
from postagger.features.lexicon import (
    COMMON,
    FIXED_TAG,
    FREQUENCY,
    JIEBA_TAG,
    PREFIX_JIEBA_TAG,
    SUFFIX_JIEBA_TAG,
    TAG_BITS,
    TAG_MASK,
    TAGS,
    Lexicon,
    find_entry,
    to_label,
    to_tag_id,
)
from postagger.hashing.keys import hash_code_points
from postagger.runtime.jit import kernel
from postagger.text.normalization import NEWLINE
from postagger.text.pretokenizer import (
    FOREIGN_CLASS,
    SYMBOL_CLASS,
    TextBuffer,
    classify_atomic_token,
    overrides_lexicon,
)
from postagger.types import Array

UNLABELED = -1
# The reason for a word's label.
BY_SCORES, BY_TAG_DICTIONARY, BY_TOKEN_CLASS, BY_USER = range(4)


class WordExtractor(NamedTuple):
    """The parts of a model that determine a word's attributes."""

    lexicon: Lexicon
    templates: TemplateTables
    token_class_labels: Array  # int32[token classes]: UNLABELED for a class that the corpus lacks
    substitutes_all_classes: bool  # see `Header`


class Words(NamedTuple):
    """The words of a window. Each has a position in `columns`, where `max_offset` positions separate sentences."""

    starts: Array  # int32[words]: offsets in the text
    ends: Array  # int32[words]
    positions: Array  # int32[words]
    labels: Array  # int32[words]: UNLABELED until the word has a tag
    reasons: Array  # int32[words]: BY_SCORES, BY_TAG_DICTIONARY, ...
    rows: Array  # int32[words]: the row in the score matrix, if the reason is BY_SCORES
    columns: Array  # int64[attributes, positions]

    @staticmethod
    def allocate(text_length: int, max_offset: int) -> Words:
        # Lines of one character need the most positions.
        columns = np.empty((len(WORD_ATTRIBUTES), (text_length // 2 + 3) * (max_offset + 1)), np.int64)
        return Words._make([*np.empty((6, text_length + 1), np.int32), columns])


@kernel
def assign_word_positions(max_offset: int, text: TextBuffer, words: Words, count: int) -> int:
    """Fill `words.positions`, and return the number of positions, with the padding at both ends."""
    position = max_offset
    for word in range(count):
        if word and words.ends[word - 1] < words.starts[word]:
            position += max_offset * _has_newline(text, words.ends[word - 1], words.starts[word])
        words.positions[word] = position
        position += 1
    return position + max_offset


@kernel
def _has_newline(text: TextBuffer, start: int, end: int) -> bool:
    while start < end and text.character_types[start] != NEWLINE:
        start += 1
    return start < end


@kernel
def extract_window_features(extractor: WordExtractor, text: TextBuffer, words: Words, count: int) -> None:
    """Fill `columns`, `labels` and `reasons` for all words. Tagging does the same through the word cache."""
    position_count = assign_word_positions(extractor.templates.max_offset, text, words, count)
    for column in range(words.columns.shape[0]):
        for position in range(position_count):
            words.columns[column, position] = EDGE_VALUE
    for word in range(count):
        start, end = words.starts[word] + 0, words.ends[word] + 0
        words.labels[word], words.reasons[word] = extract_word_features(
            extractor, text, start, end, words.columns, words.positions[word] + 0
        )


@kernel
def extract_word_features(
    extractor: WordExtractor, text: TextBuffer, start: int, end: int, columns: Array, position: int
) -> tuple[int, int]:
    """Fill `columns[:, position]` for the word at `start:end`. They depend only on its spelling and token class.

    Returns the word's label and the reason for it, or (UNLABELED, BY_SCORES) if it needs scoring.
    """
    lexicon, is_used = extractor.lexicon, extractor.templates.is_used
    key = columns[WORD, position] = hash_code_points(text.folded, start, end)
    entry = find_entry(lexicon, key)
    tags, frequency = lexicon.entries[entry, TAGS] + 0, lexicon.entries[entry, FREQUENCY] + 0
    columns[LENGTH, position] = encode_ids(min(end - start, MAX_LENGTH_VALUE))
    columns[MAIN_TAGS, position] = encode_ids(tags)
    columns[TOP_TAG, position] = encode_ids(tags & TAG_MASK)
    columns[FREQUENCY_CLASS, position] = encode_ids(frequency)
    columns[WORD_JIEBA_TAG, position] = encode_ids(lexicon.entries[entry, JIEBA_TAG] + 0)
    for index in range(len(PREFIXES)):
        if index == 0 or is_used[PREFIXES[index]]:
            columns[PREFIXES[index], position] = hash_code_points(text.folded, start, min(start + index + 1, end))
        if index == 0 or is_used[SUFFIXES[index]]:
            columns[SUFFIXES[index], position] = hash_code_points(text.folded, max(start, end - index - 1), end)
    if is_used[SHAPE]:
        columns[SHAPE, position] = encode_ids(_compute_shape(text, start, end))
    if is_used[REDUPLICATION]:
        columns[REDUPLICATION, position] = encode_ids(_classify_reduplication(text.folded, start, end - start))
    _extract_component_tags(lexicon, text, start, end, frequency == COMMON, columns, position)

    token_class = classify_atomic_token(text, start, end)
    class_label = extractor.token_class_labels[token_class] + 0
    # A unit's class always decides; another one unless the word is common, or the corpus gave it another tag.
    agrees_with_lexicon = frequency != COMMON and (tags == 0 or tags == to_tag_id(class_label))
    if class_label != UNLABELED and (agrees_with_lexicon or overrides_lexicon(token_class)):
        # Without these, the neighbours would take it for an unseen word, and most of those are names.
        if extractor.substitutes_all_classes or token_class not in (FOREIGN_CLASS, SYMBOL_CLASS):
            columns[MAIN_TAGS, position] = columns[TOP_TAG, position] = encode_label(class_label)
        return class_label, BY_TOKEN_CLASS
    # The tag dictionary applies only if the templates read `tags`.
    if is_used[MAIN_TAGS] and lexicon.entries[entry, FIXED_TAG]:
        return to_label(lexicon.entries[entry, FIXED_TAG] + 0), BY_TAG_DICTIONARY
    return UNLABELED, BY_SCORES


@kernel
def _extract_component_tags(
    lexicon: Lexicon, text: TextBuffer, start: int, end: int, is_common: bool, columns: Array, position: int
) -> None:
    """A common word has enough evidence of its own, so its components are not looked up."""
    first = last = stem = tail = 0
    if not is_common:
        first = find_entry(lexicon, columns[PREFIXES[0], position])
        last = find_entry(lexicon, columns[SUFFIXES[0], position])
        stem = find_entry(lexicon, hash_code_points(text.folded, start, start + 2 if end - start == 4 else end - 1))
        tail = find_entry(lexicon, hash_code_points(text.folded, max(start + 1, end - 2), end))
    columns[FIRST_TAG, position] = encode_ids(lexicon.entries[first, TAGS] & TAG_MASK)
    columns[LAST_TAG, position] = encode_ids(lexicon.entries[last, TAGS] & TAG_MASK)
    columns[STEM_TAG, position] = encode_ids(lexicon.entries[stem, TAGS] & TAG_MASK)
    columns[TAIL_TAG, position] = encode_ids(lexicon.entries[tail, TAGS] & TAG_MASK)
    columns[FIRST_JIEBA_TAG, position] = encode_ids(lexicon.entries[first, PREFIX_JIEBA_TAG] + 0)
    columns[LAST_JIEBA_TAG, position] = encode_ids(lexicon.entries[last, SUFFIX_JIEBA_TAG] + 0)


@kernel
def _compute_shape(text: TextBuffer, start: int, end: int) -> int:
    """The character types of the first three runs of one type and of the last, packed TAG_BITS each."""
    shape = shift = 0
    for index in range(start, end):
        if index == start or text.character_types[index] != text.character_types[index - 1]:
            shape = (shape & ~(TAG_MASK << shift)) | (text.character_types[index] << shift)
            shift = min(shift + TAG_BITS, 3 * TAG_BITS)
    return shape


@kernel
def _classify_reduplication(folded: Array, start: int, length: int) -> int:
    """1 to 7 for AA, AAB, ABB, ABA, AABB, ABAB and ABAC; else 0."""
    if not 2 <= length <= 4:
        return 0
    a, b = folded[start], folded[start + 1]
    if length == 2:
        return int(a == b)
    c = folded[start + 2]
    if length == 3:
        return 2 if a == b else 3 if b == c else 4 if a == c else 0
    d = folded[start + 3]
    return 5 if a == b and c == d else 0 if a != c else 6 if b == d else 7
