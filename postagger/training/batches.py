"""Runs the decoder's feature kernels over the corpus, a window at a time."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from postagger.decoding.segmenter import BEGIN, END, MIDDLE, SINGLE
from postagger.features.attributes import MAIN_TAGS, NONE_VALUE, TAG, encode_label
from postagger.features.characters import Characters, extract_character_features
from postagger.features.compiler import TemplateTables
from postagger.features.lexicon import Lexicon
from postagger.features.words import BY_SCORES, BY_TAG_DICTIONARY, WordExtractor, Words, extract_window_features
from postagger.runtime.jit import compile_kernel
from postagger.text.code_points import to_code_points
from postagger.text.normalization import CharacterTable
from postagger.text.pretokenizer import TextBuffer, preprocess_text
from postagger.text.windows import WINDOW_SIZE, batch_sentences, join_as_raw_text, join_with_spaces
from postagger.training.dataset import FOLD_COUNT, CorpusPart, TrainingSet
from postagger.training.lexicon import LexiconBuilder
from postagger.types import Array

RARE_WORD_THRESHOLD = 5  # occurrences
_NAME_JOIN_INTERVAL = 6  # sentences


class Window(NamedTuple):
    lexicon: Lexicon
    sentences: Sequence[Sequence[str]]
    labels: Array
    weight: float


class Batch(NamedTuple):
    """Events, as the positions in `columns` where templates are evaluated. It is valid until the next batch."""

    columns: Array
    positions: Array
    gold_labels: Array
    sentences: Sequence[Sequence[str]]
    weight: float  # of each event


def generate_jackknife_windows(dataset: TrainingSet, builder: LexiconBuilder, min_count: int = 1) -> Iterator[Window]:
    """Each window has a lexicon that was built without its fold.

    A lexicon that knew every word would teach the model to trust it, and unseen words would then be tagged badly.
    """
    for fold in range(FOLD_COUNT):
        if parts := list(dataset.get_parts(fold)):
            lexicon = builder.build(dataset.count_words(fold, min_count))
            for part in parts:
                yield from _split_part(lexicon, part)


def simulate_oov_windows(dataset: TrainingSet, builder: LexiconBuilder, name_tag: str) -> Iterator[Window]:
    """Windows with a lexicon that lacks the rare words, which makes them further examples of unseen words.

    A model that joins names is also given whole names, by `tag_words`, so some names are joined here.
    """
    lexicon = builder.build(dataset.count_words(min_count=RARE_WORD_THRESHOLD + 1))
    for part in dataset.get_parts():
        has_names = name_tag in dataset.tags
        yield from _split_part(lexicon, _join_some_names(part, dataset.tags.index(name_tag)) if has_names else part)


def _join_some_names(part: CorpusPart, name_label: int) -> CorpusPart:
    sentences, surnames, is_name = list(part.sentences), [], part.labels == name_label
    token_offsets = np.cumsum([0, *map(len, sentences)]).tolist()
    for index in range(0, len(sentences), _NAME_JOIN_INTERVAL):
        words: list[str] = []
        for token, word in enumerate(sentences[index], token_offsets[index]):
            if words and len(words[-1]) == 1 and is_name[token - 1] and is_name[token]:
                words[-1] += word
                surnames.append(token - 1)
            else:
                words.append(word)
        sentences[index] = words
    return CorpusPart(sentences, np.delete(part.labels, surnames), part.weight)


def _split_part(lexicon: Lexicon, part: CorpusPart) -> Iterator[Window]:
    start = 0
    for batch in batch_sentences(part.sentences):
        end = start + sum(map(len, batch))
        yield Window(lexicon, batch, part.labels[start:end], part.weight)
        start = end


def load_text(character_table: CharacterTable, text: TextBuffer, string: str) -> None:
    text.codes[: len(string)] = to_code_points(string)
    compile_kernel(preprocess_text)(character_table, text, len(string))


def generate_character_batches(
    windows: Iterable[Window], character_table: CharacterTable, templates: TemplateTables
) -> Iterator[Batch]:
    text, characters = TextBuffer.allocate(WINDOW_SIZE), Characters.allocate(WINDOW_SIZE, templates.max_offset)
    labels = np.array([MIDDLE, END, BEGIN, SINGLE], np.int32)  # by 2 * is_first + is_last
    for window in windows:
        string, starts, ends = join_as_raw_text(window.sentences)
        load_text(character_table, text, string)
        count = compile_kernel(extract_character_features)(window.lexicon, templates, text, len(string), characters)
        edge_flags = np.zeros(len(string), np.uint8)
        edge_flags[starts] += 2
        edge_flags[ends - 1] += 1
        positions = np.flatnonzero(characters.offsets[:count] >= 0).astype(np.int32)
        yield Batch(
            characters.columns,
            positions,
            labels[edge_flags[characters.offsets[positions]]],
            window.sentences,
            window.weight,
        )


def generate_word_batches(
    windows: Iterable[Window],
    character_table: CharacterTable,
    templates: TemplateTables,
    token_class_labels: Array,
    confusion: Array,
    substitutes_all_classes: bool = True,
) -> Iterator[Batch]:
    """Yield the words that need scoring. The tag dictionary's decisions are added to `confusion[predicted, gold]`."""
    text, words = TextBuffer.allocate(WINDOW_SIZE), Words.allocate(WINDOW_SIZE, templates.max_offset)
    for window in windows:
        count, labels = len(window.labels), window.labels
        string, words.starts[:count], words.ends[:count] = join_with_spaces(window.sentences)
        load_text(character_table, text, string)
        extractor = WordExtractor(window.lexicon, templates, token_class_labels, substitutes_all_classes)
        compile_kernel(extract_window_features)(extractor, text, words, count)
        words.columns[TAG, words.positions[:count]] = encode_label(labels)  # type: ignore[arg-type]
        is_fixed, is_scored = (words.reasons[:count] == reason for reason in (BY_TAG_DICTIONARY, BY_SCORES))
        np.add.at(confusion, (words.labels[:count][is_fixed], labels[is_fixed]), 1)
        yield Batch(
            words.columns, words.positions[:count][is_scored], labels[is_scored], window.sentences, window.weight
        )


def select_unseen_words(batches: Iterable[Batch]) -> Iterator[Batch]:
    for batch in batches:
        is_unseen = batch.columns[MAIN_TAGS, batch.positions] == NONE_VALUE
        yield batch._replace(positions=batch.positions[is_unseen], gold_labels=batch.gold_labels[is_unseen])
