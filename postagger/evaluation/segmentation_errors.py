"""Segmentation errors: the minimal ranges of text in which the gold and the predicted boundaries differ."""

from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from postagger.evaluation.examples import MAX_EXAMPLES, Example, build_example
from postagger.evaluation.gold import GoldCorpus
from postagger.evaluation.tokenization import Tokenization
from postagger.types import Array

ERROR_KINDS = {
    "split": "a gold word is split",
    "merged": "gold words are merged",
    "crossing": "a word crosses a gold boundary",
}
_MAX_ERRORS = 20


class SegmentationError(NamedTuple):
    """One wrong segmentation of one string."""

    kind: str  # a key of `ERROR_KINDS`
    gold: list[str]
    predicted: list[str]
    occurrences: int
    examples: list[Example]


def find_segmentation_errors(
    gold: GoldCorpus, predicted: Tokenization
) -> tuple[dict[str, int], list[SegmentationError]]:
    """Return the number of errors of each kind, and the most frequent errors with examples."""
    gold_offsets = gold.tokens.select(gold.tokens.lengths > 0).compute_offsets()
    predicted_offsets = predicted.compute_offsets()
    _, gold_indices, predicted_indices = np.intersect1d(
        gold_offsets, predicted_offsets, assume_unique=True, return_indices=True
    )
    # Between two shared boundaries, a correct segmentation has one token on each side.
    ranges = np.flatnonzero((np.diff(gold_indices) > 1) | (np.diff(predicted_indices) > 1))

    def get_words(offsets: Array, indices: Array, index: int) -> tuple[str, ...]:
        boundaries = offsets[indices[index] : indices[index + 1] + 1].tolist()
        return tuple(gold.text[start:end] for start, end in pairwise(boundaries))

    starts: defaultdict[tuple[tuple[str, ...], tuple[str, ...]], list[int]] = defaultdict(list)
    for index in ranges.tolist():
        key = get_words(gold_offsets, gold_indices, index), get_words(predicted_offsets, predicted_indices, index)
        starts[key].append(gold_offsets[gold_indices[index]])

    counts, errors = dict.fromkeys(ERROR_KINDS, 0), list[SegmentationError]()
    for (gold_words, predicted_words), offsets in sorted(starts.items(), key=lambda item: -len(item[1])):
        kind = "split" if len(gold_words) == 1 else "merged" if len(predicted_words) == 1 else "crossing"
        counts[kind] += len(offsets)
        if len(errors) < _MAX_ERRORS:
            examples = [
                build_example(gold, gold.find_token(start), len(gold_words)) for start in offsets[:MAX_EXAMPLES]
            ]
            errors.append(SegmentationError(kind, list(gold_words), list(predicted_words), len(offsets), examples))
    return counts, errors
