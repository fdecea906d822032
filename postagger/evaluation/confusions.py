"""Tagging errors, by tag and by (gold, predicted) pair."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from postagger.evaluation.examples import MAX_EXAMPLES, Example, build_example
from postagger.evaluation.gold import GoldCorpus
from postagger.evaluation.metrics import safe_divide
from postagger.types import Array

_MAX_CONFUSIONS = 20
_MAX_SAMPLED_ERRORS = 2000  # of one confusion, to find its most frequent words


class TagScore(NamedTuple):
    """The scores of one tag. A score whose denominator is 0 is None."""

    gold: int  # tokens with this gold tag
    predicted: int  # tokens with this predicted tag
    precision: float | None
    recall: float | None
    f1: float | None


class Confusion(NamedTuple):
    """How many tokens with one gold tag were given another tag."""

    gold: str
    predicted: str
    tokens: int
    examples: list[Example]


def compute_tag_scores(gold: GoldCorpus, predicted_tags: Array, correct_tags: Array) -> dict[str, TagScore]:
    """Score each tag that occurs in `gold` or `predicted_tags`, in descending order of gold count.

    `correct_tags` are those of `predicted_tags` that are true positives.
    """
    names = gold.tag_indexer.names
    counts = (np.bincount(tags, minlength=len(names)).tolist() for tags in (gold.tags, predicted_tags, correct_tags))
    scores = {
        name: TagScore(
            gold_count,
            predicted_count,
            safe_divide(true_positives, predicted_count),
            safe_divide(true_positives, gold_count),
            safe_divide(2 * true_positives, gold_count + predicted_count),
        )
        for name, gold_count, predicted_count, true_positives in zip(names, *counts, strict=True)
        if gold_count or predicted_count
    }
    return dict(sorted(scores.items(), key=lambda item: (-item[1].gold, -item[1].predicted, item[0])))


def find_confusions(
    gold: GoldCorpus, error_indices: Array, predicted_tags: Array
) -> tuple[dict[tuple[str, str], int], list[Confusion]]:
    """Return the count of every wrong (gold, predicted) pair, descending, and the top pairs with examples.

    The gold tokens at `error_indices` were given the wrong tags `predicted_tags`.
    """
    names = gold.tag_indexer.names
    keys = gold.tags[error_indices].astype(np.int64) * len(names) + predicted_tags
    unique_keys, key_counts = np.unique(keys, return_counts=True)
    counts, confusions = {}, []
    for rank, index in enumerate(np.argsort(-key_counts, kind="stable")):
        gold_tag, predicted_tag = (names[tag_id] for tag_id in divmod(unique_keys[index], len(names)))
        counts[gold_tag, predicted_tag] = count = int(key_counts[index])
        if rank < _MAX_CONFUSIONS:
            examples = _select_examples(gold, error_indices[keys == unique_keys[index]][:_MAX_SAMPLED_ERRORS])
            confusions.append(Confusion(gold_tag, predicted_tag, count, examples))
    return counts, confusions


def _select_examples(gold: GoldCorpus, token_indices: Array) -> list[Example]:
    """Return the first occurrence of each of the most frequent words among `token_indices`."""
    occurrences = defaultdict(list)
    for index, (word, _) in zip(token_indices.tolist(), gold.get_pairs(token_indices), strict=True):
        occurrences[word].append(index)
    most_frequent = sorted(occurrences.values(), key=len, reverse=True)[:MAX_EXAMPLES]
    return [build_example(gold, indices[0]) for indices in most_frequent]
