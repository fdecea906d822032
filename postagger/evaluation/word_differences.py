"""The gold words that one tagger gets correct more often than another."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from postagger.evaluation.examples import Example, build_example
from postagger.evaluation.gold import GoldCorpus
from postagger.evaluation.tokenization import Tokenization
from postagger.types import Array, Pair

_MAX_WORDS = 20  # in each direction


class WordDifference(NamedTuple):
    """A gold (word, tag) on raw text. A token is correct if its span and its tag are."""

    word: str
    tag: str
    fixed: int  # tokens that only the second tagger gets correct
    broken: int  # tokens that only the first tagger gets correct
    error: str  # what the worse tagger outputs in `example`, as word/tag
    example: Example


def find_word_differences(gold: GoldCorpus, first: Tokenization, second: Tokenization) -> list[WordDifference]:
    """Return the words with the largest net gains and losses, in descending order of |fixed - broken|."""
    is_first_correct, is_second_correct = _mark_correct_tokens(gold, first), _mark_correct_tokens(gold, second)
    fixed = _group_by_pair(gold, np.flatnonzero(is_second_correct & ~is_first_correct))
    broken = _group_by_pair(gold, np.flatnonzero(is_first_correct & ~is_second_correct))
    net_gains = {pair: len(fixed[pair]) - len(broken[pair]) for pair in [*fixed, *broken]}
    differences = []
    for sign, token_indices, worse in ((1, fixed, first), (-1, broken, second)):
        offsets = worse.compute_offsets()
        pairs = [pair for pair, gain in net_gains.items() if sign * gain > 0]
        for pair in sorted(pairs, key=lambda pair: -abs(net_gains[pair]))[:_MAX_WORDS]:
            index = token_indices[pair][0]
            error, example = _format_overlapping_tokens(gold, index, offsets, worse.tags), build_example(gold, index)
            differences.append(WordDifference(*pair, len(fixed[pair]), len(broken[pair]), error, example))
    return sorted(differences, key=lambda item: -abs(item.fixed - item.broken))


def _mark_correct_tokens(gold: GoldCorpus, predicted: Tokenization) -> Array:
    alignment = gold.align(predicted)
    is_correct = np.zeros(len(gold.tags), bool)
    is_correct[alignment.gold_indices[alignment.is_correct]] = True
    return is_correct


def _group_by_pair(gold: GoldCorpus, token_indices: Array) -> defaultdict[Pair, list[int]]:
    groups = defaultdict(list)
    for index, pair in zip(token_indices.tolist(), gold.get_pairs(token_indices), strict=True):
        groups[pair].append(index)
    return groups


def _format_overlapping_tokens(gold: GoldCorpus, gold_index: int, offsets: Array, tags: Array) -> str:
    start, end = gold.token_offsets[gold_index : gold_index + 2]
    indices = range(np.searchsorted(offsets, start, "right") - 1, np.searchsorted(offsets, end))
    names = gold.tag_indexer.names
    return " ".join(f"{gold.text[offsets[index] : offsets[index + 1]]}/{names[tags[index]]}" for index in indices)
