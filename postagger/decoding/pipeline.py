"""Decodes one window of text through every stage, in a single call that does not hold the GIL."""

from typing import NamedTuple

import numpy as np

from postagger.decoding.beam_search import Search, add_history_scores, decode_tags
from postagger.decoding.character_scoring import score_characters
from postagger.decoding.name_scores import discount_name_spelling, may_start_name, skip_words_outside_names
from postagger.decoding.output_mapping import NO_NAME_LABEL, OutputMapping, select_mapping_row
from postagger.decoding.person_names import find_name_end
from postagger.decoding.scoring import Scorer
from postagger.decoding.segmenter import (
    SegmenterBuffers,
    apply_constraints,
    constrain_span,
    decode_boundaries,
    record_scores,
)
from postagger.decoding.word_cache import WordCache, look_up_words, score_words
from postagger.dictionary.matching import apply_dictionary, get_user_label, is_user_word
from postagger.features.attributes import WORD
from postagger.features.characters import Characters, extract_character_features
from postagger.features.words import BY_USER, UNLABELED, Words
from postagger.hashing.open_addressing import LinearProbingTable
from postagger.model.softmax import compute_softmax_terms, has_distribution
from postagger.model.tables import Tables
from postagger.runtime.jit import kernel
from postagger.text.normalization import WHITESPACE
from postagger.text.pretokenizer import AT_WHITESPACE, TextBuffer, preprocess_text
from postagger.text.windows import WINDOW_SIZE
from postagger.types import Array

# Segmentation modes: by the model; from `text.word_boundaries`; at whitespace; from `Words.starts` and `ends`.
SEGMENT, BOUNDARIES_GIVEN, SPLIT_AT_WHITESPACE, WORDS_GIVEN = range(4)
# Output flags: also probabilities and the segmenter's scores; only the spans, with arbitrary tags.
SCORES, SPANS_ONLY = 1, 2


class Tokens(NamedTuple):
    """The result, with an item for each token. A token is a word, or the words of a personal name."""

    starts: Array  # int32
    ends: Array  # int32
    tags: Array  # int32: in the output tag set
    last_words: Array  # int32: the index in `Words` of the token's last word, which gives it its label
    mapping_rows: Array  # int32: the row of `OutputMapping.tags`
    probs: Array  # float64: of `tags`; filled only with the SCORES flag


class Buffers(NamedTuple):
    text: TextBuffer
    characters: Characters
    segmenter: SegmenterBuffers
    words: Words
    user_labels: Array  # int32[words]
    word_cache: WordCache
    search: Search
    tokens: Tokens
    softmax_terms: Array  # float64[labels]

    @staticmethod
    def allocate(tables: Tables, label_count: int) -> Buffers:
        characters = Characters.allocate(WINDOW_SIZE, tables.character_templates.max_offset)
        words = Words.allocate(WINDOW_SIZE, tables.extractor.templates.max_offset)
        scorer = Scorer.allocate(tables.extractor.templates, tables.word_weights, label_count, WINDOW_SIZE + 1)
        return Buffers(
            TextBuffer.allocate(WINDOW_SIZE),
            characters,
            SegmenterBuffers.allocate(tables.character_templates, tables.character_weights, len(characters.offsets)),
            words,
            np.empty(WINDOW_SIZE, np.int32),
            WordCache.allocate(tables.schedule, scorer.width, words),
            Search.allocate(scorer, tables.schedule, WINDOW_SIZE),
            Tokens._make([*np.empty((5, WINDOW_SIZE), np.int32), np.empty(WINDOW_SIZE)]),
            np.empty(label_count),
        )


class DecoderState(NamedTuple):
    tables: Tables
    mapping: OutputMapping
    buffers: Buffers
    user_table: LinearProbingTable  # of the user dictionary


@kernel
def decode_window(state: DecoderState, length: int, mode: int, word_count: int, flags: int) -> int:
    """Tag the first `length` of `text.codes`, and return the number of tokens. `word_count` is for WORDS_GIVEN."""
    tables, mapping, buffers, user_table = state
    text, words, search, cache = buffers.text, buffers.words, buffers.search, buffers.word_cache
    preprocess_text(tables.character_table, text, length)
    if mode != WORDS_GIVEN:
        _set_word_boundaries(tables, buffers, user_table, length, mode, flags)
        word_count = _collect_words(text, length, words)

    for word in range(word_count):
        words.labels[word] = UNLABELED
    user_word_count = word_count if len(user_table.keys) > 1 else 0
    for word in range(user_word_count):
        label = buffers.user_labels[word] = get_user_label(user_table, text, words.starts[word], words.ends[word])
        # The model has no weights for a tag that the user added, so the neighbours see the model's own choice.
        words.labels[word] = label if label < search.scorer.label_count else UNLABELED
    look_up_words(tables.extractor, text, words, word_count, cache)
    name_label = mapping.name_label if mode <= BOUNDARIES_GIVEN else NO_NAME_LABEL
    if flags & SPANS_ONLY:
        skip_words_outside_names(words, word_count, cache, search.scorer.templates.history, name_label)
    score_words(search.scorer, tables.schedule, words, word_count, cache, search.matrix)
    if tables.name_label != NO_NAME_LABEL:
        discount_name_spelling(user_table, text, words, user_word_count, cache, search, tables.name_label)
    decode_tags(search, words, word_count)
    if flags & SCORES:
        add_history_scores(search, words, word_count)
    for word in range(user_word_count):
        if buffers.user_labels[word] != UNLABELED:
            words.labels[word], words.reasons[word] = buffers.user_labels[word], BY_USER
        if flags & SCORES and is_user_word(user_table, text, words.starts[word], words.ends[word]):
            constrain_span(buffers.segmenter, words.starts[word], words.ends[word])

    token_count = _build_tokens(tables, mapping, name_label, buffers, user_table, word_count)
    if flags & SCORES:
        _compute_probs(tables, mapping, buffers, token_count)
    return token_count


@kernel
def _set_word_boundaries(
    tables: Tables, buffers: Buffers, user_table: LinearProbingTable, length: int, mode: int, flags: int
) -> None:
    text, characters, lexicon = buffers.text, buffers.characters, tables.extractor.lexicon
    if mode == BOUNDARIES_GIVEN:
        apply_constraints(tables.boundary_constraints, text, length)
    else:
        for index in range(length):
            text.word_boundaries[index] = text.boundary_types[index] == AT_WHITESPACE
    text.word_boundaries[length] = 1
    has_segmenter = len(tables.character_templates.groups) > 0
    if mode == SEGMENT or (mode == BOUNDARIES_GIVEN and flags & SCORES and has_segmenter):
        count = extract_character_features(lexicon, tables.character_templates, text, length, characters)
        score_characters(buffers.segmenter.scorer, characters.columns, count)
        if mode == SEGMENT:
            decode_boundaries(tables.boundary_constraints, text, characters, count, buffers.segmenter)
        if flags & SCORES:
            record_scores(tables.boundary_constraints, text, length, characters, count, buffers.segmenter)
    if mode != SPLIT_AT_WHITESPACE and len(user_table.keys) > 1:
        apply_dictionary(user_table, lexicon, tables.boundary_constraints, text, length)


@kernel
def _collect_words(text: TextBuffer, length: int, words: Words) -> int:
    """Convert `text.word_boundaries` to spans without the whitespace, and return their count."""
    boundary_count = count = 0
    for index in range(length + 1):
        words.starts[boundary_count] = index
        boundary_count += text.word_boundaries[index]
    for boundary in range(boundary_count - 1):
        start, end = words.starts[boundary], words.starts[boundary + 1]
        while start < end and text.character_types[start] >= WHITESPACE:
            start += 1
        words.starts[count], words.ends[count] = start, end
        count += start < end
    return count


@kernel
def _build_tokens(
    tables: Tables,
    mapping: OutputMapping,
    name_label: int,
    buffers: Buffers,
    user_table: LinearProbingTable,
    count: int,
) -> int:
    words, tokens, cache, search = buffers.words, buffers.tokens, buffers.word_cache, buffers.search
    token = word = 0
    while word < count:
        tokens.starts[token] = words.starts[word]
        if words.labels[word] == name_label and may_start_name(words, cache, word, count, name_label):
            word = find_name_end(tables.extractor.lexicon, buffers.text, words, user_table, word, count)
        label, row = words.labels[word], 0
        if label >= search.scorer.label_count:
            tokens.tags[token] = mapping.first_user_tag + label - search.scorer.label_count
        else:
            if len(mapping.tags) > 1:
                word_key = cache.columns[WORD, cache.word_ids[words.positions[word]]]
                row = select_mapping_row(mapping, tables.extractor.lexicon, buffers.text, words, count, word, word_key)
            tokens.tags[token] = mapping.tags[row, label]
        tokens.ends[token], tokens.last_words[token], tokens.mapping_rows[token] = words.ends[word], word, row
        token, word = token + 1, word + 1
    return token


@kernel
def _compute_probs(tables: Tables, mapping: OutputMapping, buffers: Buffers, count: int) -> None:
    words, tokens, terms = buffers.words, buffers.tokens, buffers.softmax_terms
    for token in range(count):
        word = tokens.last_words[token]
        tokens.probs[token] = 1.0
        if has_distribution(words.reasons[word]):
            decision = words.reasons[word] + 0, words.rows[word] + 0, words.labels[word] + 0
            total, mass = compute_softmax_terms(tables.softmax, buffers.search.matrix, decision, terms), 0.0
            for label in range(len(terms)):
                if mapping.tags[tokens.mapping_rows[token], label] == tokens.tags[token]:
                    mass += terms[label]
            tokens.probs[token] = min(mass / total, 1.0)
