"""The (x, y) events of a corpus as text, from the same kernels and lexicons that training uses."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from postagger.features.attributes import MAIN_TAGS, WORD_ATTRIBUTES, Vocabulary
from postagger.features.compiler import compile_templates
from postagger.features.predicate_names import read_values
from postagger.features.templates import Template, TemplateTerm, quote_literal
from postagger.features.words import UNLABELED
from postagger.hashing.open_addressing import KeyIndexer
from postagger.model.model import load_default_model
from postagger.text.normalization import fold_text
from postagger.text.pretokenizer import TOKEN_CLASS_NAMES
from postagger.training.batches import generate_jackknife_windows, generate_word_batches
from postagger.training.dataset import TrainingSet, WeightedCorpus
from postagger.training.event_indexer import compute_template_keys
from postagger.training.lexicon import LexiconBuilder, read_jieba_dictionary
from postagger.types import Sentence

_SPACE = re.compile(r"\s")


def format_events(sentences: list[Sentence], templates: Sequence[Template]) -> Iterator[str]:
    """Yield blocks of lines, one line for each token: its tag, then its predicates."""
    character_table, dictionary = load_default_model().vocabulary.character_table, read_jieba_dictionary()
    dataset = TrainingSet([WeightedCorpus("", sentences)], character_table, (), None)
    vocabulary = Vocabulary(character_table, dataset.tags, dictionary.tag_names)
    compiled = compile_templates(templates, WORD_ATTRIBUTES, vocabulary, share_shifts=False)
    compiled.tables.is_used[MAIN_TAGS] = 0  # disables the tag dictionary, so that every word is an event
    no_class_labels, confusion = np.full(len(TOKEN_CLASS_NAMES), UNLABELED, np.int32), np.zeros((0, 0), np.int32)
    builder = LexiconBuilder(character_table, dataset.words, dictionary, len(dataset.tags))
    indexers = [KeyIndexer() for _ in templates]
    names: list[list[str]] = [[""] for _ in templates]  # by ID + 1, each with a leading space

    for batch in generate_word_batches(
        generate_jackknife_windows(dataset, builder), character_table, compiled.tables, no_class_labels, confusion
    ):
        folded = fold_text(character_table, "\n".join(chain.from_iterable(batch.sentences))).split("\n")
        words = dict(zip(batch.positions.tolist(), folded, strict=True))
        columns = [map(dataset.tags.__getitem__, batch.gold_labels.tolist())]
        for index, (template, known) in enumerate(zip(templates, names, strict=True)):
            ids = indexers[index].assign_ids(compute_template_keys(compiled, index, batch)) + 1
            distinct, firsts = np.unique(ids, return_index=True)
            for position in batch.positions[firsts[distinct >= len(known)]].tolist():
                values = read_values(template, vocabulary, batch.columns, words, position)
                known.append(" " + _SPACE.sub("␣", "&".join([_format_term(term, value) for term, value in values])))
            columns.append(map(known.__getitem__, ids.tolist()))
        yield "\n".join(map("".join, zip(*columns, strict=True))) + "\n"


def _format_term(term: TemplateTerm, value: str | None) -> str:
    """A value that was read has one =, so that it never looks like another template's test."""
    if value is not None:
        return f"{term.attribute}[{term.offset}]={quote_literal(value)}"
    return str(term._replace(literals=tuple(literal.replace(" ", "␣") for literal in term.literals))).replace(" ", "")
