"""Learns how a corpus treats atomic tokens: which boundary constraints it lifts, and the tag of each token class."""

from collections.abc import Sequence

import numpy as np

from postagger.features.lexicon import WordCounts
from postagger.features.words import UNLABELED
from postagger.model.corpus_conventions import MIN_CONVENTION_COUNT, infer_class_labels, infer_constraints, vote_label
from postagger.model.text_tables import TextTables
from postagger.runtime.jit import compile_kernel, kernel
from postagger.text.normalization import CALENDAR, DIGIT, CharacterTable
from postagger.text.pretokenizer import (
    CLUSTER,
    DATE_CLASS,
    DEFAULT_CONSTRAINTS,
    JOIN,
    NUMBER_CLASS,
    UNCONSTRAINED,
    UNIT_CLASS,
    TextBuffer,
    classify_atomic_token,
)
from postagger.text.windows import WINDOW_SIZE, batch_sentences, join_as_raw_text, join_with_spaces
from postagger.training.batches import load_text
from postagger.training.dataset import TrainingSet
from postagger.types import Array


def learn_text_tables(
    character_table: CharacterTable, dataset: TrainingSet, counts: WordCounts, base: TextTables | None
) -> TextTables:
    constraints = base.boundary_constraints if base else np.array(DEFAULT_CONSTRAINTS, np.uint8)
    constraints = infer_constraints(_learn_constraints(character_table, dataset.sentences, constraints), counts)
    return TextTables(character_table, constraints, _learn_class_labels(character_table, counts))


def _learn_constraints(
    character_table: CharacterTable, sentences: Sequence[Sequence[str]], constraints: Array
) -> Array:
    """`constraints`, without those that the corpus violates more than a third of the time: there the model decides."""
    text = TextBuffer.allocate(WINDOW_SIZE)
    total_counts, split_counts = np.zeros((2, len(constraints)), np.int64)
    for window in batch_sentences(sentences):
        string, starts, _ = join_as_raw_text(window)
        load_text(character_table, text, string)
        total_counts += np.bincount(text.boundary_types[: len(string)], minlength=len(constraints))
        split_counts += np.bincount(text.boundary_types[starts], minlength=len(constraints))
    violation_counts = np.where(constraints == JOIN, split_counts, total_counts - split_counts)
    is_lifted = (
        (violation_counts * 3 > total_counts)
        & (violation_counts >= MIN_CONVENTION_COUNT)
        & (np.arange(len(constraints)) > CLUSTER)
    )
    return np.where(is_lifted, UNCONSTRAINED, constraints).astype(np.uint8)


def _learn_class_labels(character_table: CharacterTable, counts: WordCounts) -> Array:
    """Return the label of each token class: the most frequent one among the corpus's words of that class."""
    text = TextBuffer.allocate(WINDOW_SIZE)
    classes = []
    for window in batch_sentences([counts.words]):
        string, starts, ends = join_with_spaces(window)
        load_text(character_table, text, string)
        classes.append(np.empty(len(starts), np.int64))
        compile_kernel(_classify_words)(text, starts, ends, classes[-1])
    pair_classes = np.concatenate(classes)[counts.word_ids]
    labels = np.full(UNIT_CLASS, UNLABELED, np.int32)
    for token_class in range(NUMBER_CLASS, UNIT_CLASS):
        labels[token_class] = vote_label(counts, pair_classes == token_class)
    if labels[DATE_CLASS] == UNLABELED:
        labels[DATE_CLASS] = labels[NUMBER_CLASS]
    return infer_class_labels(labels, counts)


@kernel
def _classify_words(text: TextBuffer, starts: Array, ends: Array, classes: Array) -> None:
    for word in range(len(starts)):
        start, end = starts[word], ends[word]
        # Many corpora have no 2031-04-09, but nearly all have 4月.
        is_date = text.character_types[start] == DIGIT and text.character_types[end - 1] == CALENDAR
        classes[word] = DATE_CLASS if is_date else classify_atomic_token(text, start, end)
