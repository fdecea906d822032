"""Prepares the corpora of the shipped model, for build_model.py."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from random import Random

import numpy as np
from name_augmentation import replace_names

import postagger
from postagger import read_corpus
from postagger.text.buffer import DEFAULT_CONSTRAINTS, JOIN, TextBuffer
from postagger.text.normalization import CharacterTable
from postagger.text.windows import WINDOW_SIZE, join_as_raw_text
from postagger.training.batches import load_text
from postagger.training.dataset import WeightedCorpus
from postagger.types import Pair, Sentence

SUPPLEMENT_DIRECTORY = Path(__file__).parent.parent / "corpora" / "supplement"
# Chosen on pfr:dev and the modern set, with --without-dev.
PFR_WEIGHT, SUPPLEMENT_WEIGHT, SILVER_WEIGHT, NAMES_WEIGHT = 5, 6, 1, 1
NAME_SENTENCE_COUNT = 12_000
_NUMBER_WITH_LETTERS = re.compile(r"\d.*[^\W\d一-鿿]")


def load_corpora(silver_directory: str, pfr_splits: list[str], character_table: CharacterTable) -> list[WeightedCorpus]:
    def read_model_labelled(directory: str | Path) -> list[Sentence]:
        sentences = list(drop_split_atomic_tokens(read_corrected(directory), character_table))
        Random(0).shuffle(sentences)  # a directory has a file for each genre, and each fold needs all genres
        return sentences

    corpora = [WeightedCorpus(split, read_corrected(split), PFR_WEIGHT) for split in pfr_splits]
    supplement = read_model_labelled(SUPPLEMENT_DIRECTORY)
    corpora.append(WeightedCorpus("supplement (model-labelled)", supplement, SUPPLEMENT_WEIGHT))
    names = replace_names([sentence for corpus in corpora for sentence in corpus.sentences], NAME_SENTENCE_COUNT)
    return [
        *corpora,
        WeightedCorpus("names (generated)", names, NAMES_WEIGHT),
        WeightedCorpus("silver (model-labelled)", read_model_labelled(silver_directory), SILVER_WEIGHT),
    ]


def read_corrected(source: str | Path) -> list[Sentence]:
    return list(map(correct_sentence, read_corpus(source)))


def correct_sentence(sentence: Sentence) -> list[Pair]:
    """Make the labels agree with the text rules, and fix a systematic error of PFR that the teacher copies."""
    result: list[Pair] = []
    for pair, run in groupby(sentence):
        word, tag = pair
        run_length = len(list(run))
        follows_numeral = bool(result) and (result[-1][1] == "m" or result[-1][0] in ("这", "那", "每"))
        if tag == "w" and run_length > 1:
            result += _apply_rules(word * run_length)
        elif tag == "r" and word[0] == "本" and len(word) > 1 and word[1] in "书刊" and follows_numeral:
            result += [("本", "q"), (word[1:], "n")]
        else:
            result += list(_split_unit(pair)) * run_length
    return result


@cache
def _apply_rules(text: str) -> list[Pair]:
    return postagger.tag(text)


def _split_unit(pair: Pair) -> Iterator[Pair]:
    tokens = _apply_rules(pair[0]) if _NUMBER_WITH_LETTERS.match(pair[0]) else []
    yield from tokens if [tag for _, tag in tokens] == ["m", "q"] else [pair]


def drop_split_atomic_tokens(sentences: Sequence[Sentence], character_table: CharacterTable) -> Iterator[Sentence]:
    """Skip the sentences that split an atomic token (km / h), which would make training lift the rule."""
    text, is_joined = TextBuffer.allocate(WINDOW_SIZE), np.array(DEFAULT_CONSTRAINTS) == JOIN
    for sentence in sentences:
        string, starts, _ = join_as_raw_text([[word for word, _ in sentence]])
        load_text(character_table, text, string)
        if not is_joined[text.boundary_types[starts]].any():
            yield sentence
