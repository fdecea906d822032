"""Converts a word's integer scores to a distribution over labels."""

from typing import NamedTuple

import numpy as np

from postagger.features.words import BY_SCORES, BY_TAG_DICTIONARY
from postagger.model.weights import get_row_width
from postagger.runtime.jit import kernel
from postagger.types import Array

_CORRECT_PSEUDOCOUNT = 100  # added to the diagonal of the tag dictionary's confusion matrix


class Softmax(NamedTuple):
    """Scores are integers, so exp(-(256 * a + b) / scale) is `coarse[a] * fine[b]`."""

    coarse: Array  # float64[256]
    fine: Array  # float64[256]
    tag_dictionary_probs: Array  # float64[labels, labels]: p(gold label | the tag dictionary's label)

    @staticmethod
    def build(scale: float, confusion: Array) -> Softmax:
        """`confusion[predicted, gold]` counts the tag dictionary's decisions in training, with jackknifed lexicons."""
        counts = confusion + 1 / len(confusion)
        error_counts = counts.sum(axis=1) - counts.diagonal()
        np.fill_diagonal(counts, np.maximum(counts.diagonal(), error_counts) + _CORRECT_PSEUDOCOUNT)
        coarse, fine = (np.exp(np.maximum(np.arange(256) * -step / scale, -300)) for step in (256, 1))
        return Softmax(coarse, fine, counts / counts.sum(axis=1, keepdims=True))


@kernel
def has_distribution(reason: int) -> bool:
    """False if a rule or the user gave the tag."""
    return reason in (BY_SCORES, BY_TAG_DICTIONARY)


@kernel
def compute_softmax_terms(softmax: Softmax, matrix: Array, decision: tuple[int, int, int], terms: Array) -> float:
    """Fill `terms` with the unnormalized probabilities for a word's (reason, row, label), and return their sum."""
    reason, row, label = decision
    if reason == BY_TAG_DICTIONARY:
        for other in range(len(terms)):
            terms[other] = softmax.tag_dictionary_probs[label, other]
        return 1.0
    start, best, total = row * get_row_width(len(terms)), 0, 0.0
    for other in range(len(terms)):
        best = max(best, matrix[start + other])
    for other in range(len(terms)):
        gap = best - matrix[start + other]
        terms[other] = softmax.coarse[gap >> 8] * softmax.fine[gap & 255]
        total += terms[other]
    return total
