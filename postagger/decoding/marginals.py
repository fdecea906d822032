"""Probabilities of word boundaries and of spans, by the forward-backward algorithm over the segmenter's scores.

The boundaries form a Markov chain with two states. A character's label is the transition from the boundary before
it to the one after: S is split to split, B is split to joined, M is joined to joined, and E is joined to split.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from postagger.decoding.segmenter import BEGIN, END, MIDDLE, SINGLE, get_label_score
from postagger.runtime.jit import kernel, run_kernel
from postagger.text.pretokenizer import JOIN, SPLIT
from postagger.types import Array

# Each boundary is predicted twice, by the character on each side, so the raw scores are overconfident. The
# calibration error is lowest at 2 in the training domain, and at 2.5 outside it.
TEMPERATURE = 2.25
_MIN_LOG_WEIGHT = -60.0


class BoundaryScores(NamedTuple):
    """The segmenter's evidence for one window, with an item for each character."""

    cells: Array  # int64: the scores of B, M, E and S, as in model/weights.py
    constraints: Array  # uint8: SPLIT, JOIN or UNCONSTRAINED, for the boundary before the character
    scale: float  # score units per nat

    @staticmethod
    def join(windows: Sequence[BoundaryScores]) -> BoundaryScores:
        """The scores of consecutive windows. Each starts with a SPLIT, so they stay independent."""
        cells, constraints, scales = zip(*windows, strict=True)
        return BoundaryScores(np.concatenate(cells), np.concatenate(constraints), scales[0])

    def compute_chain(self) -> BoundaryChain:
        chain = BoundaryChain._make(np.empty((3, len(self.cells))))
        run_kernel(_fill_chain, len(self.cells) // 20, self, chain)
        return chain


class BoundaryChain(NamedTuple):
    """Posterior probabilities, as float64 arrays with an item for each character."""

    split_probs: Array  # of a split before the character
    single_probs: Array  # of a split after it, given a split before it
    end_probs: Array  # of a split after it, given none before it

    def compute_span_probs(self, starts: Array, ends: Array, is_compound: Array) -> Array:
        """The probability that each span is one word, or, where `is_compound`, any number of whole words."""
        probs = np.empty(len(starts))
        spans = np.asarray(starts, np.int32), np.asarray(ends, np.int32), is_compound.view(np.uint8)
        run_kernel(_fill_span_probs, len(starts) // 20, self, *spans, probs)
        return probs

    def compute_path_prob(self, boundaries: Sequence[int]) -> float:
        """The probability that the ascending `boundaries` are the only splits from the first of them to the last."""
        prob, splits = float(self.split_probs[boundaries[0]]), set(boundaries)
        for index in range(boundaries[0], boundaries[-1]):
            prob *= self._get_transition_prob(index, index in splits, index + 1 in splits)
        return prob

    def find_best_path(self, start: int, end: int, fixed_states: Mapping[int, bool]) -> list[int]:
        """The most probable boundaries from `start` to `end`, given whether there is a split at some offsets."""
        paths = {True: (1.0, [start])}  # by whether the current offset is a split
        for offset in range(start + 1, end + 1):
            states = [True] if offset == end else [fixed_states[offset]] if offset in fixed_states else [False, True]
            paths = {
                state: max(
                    (prob * self._get_transition_prob(offset - 1, previous_state, state), path + [offset] * state)
                    for previous_state, (prob, path) in paths.items()
                )
                for state in states
            }
        return paths[True][1]

    def _get_transition_prob(self, index: int, is_split_before: bool, is_split_after: bool) -> float:
        split_prob = float((self.single_probs if is_split_before else self.end_probs)[index])
        return split_prob if is_split_after else 1 - split_prob


@kernel
def _fill_chain(scores: BoundaryScores, chain: BoundaryChain) -> None:
    inverse_scale = 1 / (scores.scale * TEMPERATURE)
    after_split, after_joined = 1.0, 0.0  # the backward messages
    for index in range(len(scores.cells) - 1, -1, -1):
        cell = scores.cells[index]
        single, begin = get_label_score(cell, SINGLE), get_label_score(cell, BEGIN)
        end, middle = get_label_score(cell, END), get_label_score(cell, MIDDLE)
        best = max(max(single, begin), max(end, middle))
        single_mass = after_split * math.exp(max((single - best) * inverse_scale, _MIN_LOG_WEIGHT))
        end_mass = after_split * math.exp(max((end - best) * inverse_scale, _MIN_LOG_WEIGHT))
        split_mass = single_mass + after_joined * math.exp(max((begin - best) * inverse_scale, _MIN_LOG_WEIGHT))
        joined_mass = end_mass + after_joined * math.exp(max((middle - best) * inverse_scale, _MIN_LOG_WEIGHT))
        chain.single_probs[index], chain.end_probs[index] = single_mass / split_mass, end_mass / joined_mass
        after_split = split_mass / (split_mass + joined_mass)
        after_joined = joined_mass / (split_mass + joined_mass)
        if scores.constraints[index] == SPLIT:
            after_split, after_joined = 1.0, 0.0
        elif scores.constraints[index] == JOIN:
            after_split, after_joined = 0.0, 1.0
    split_prob = 1.0
    for index in range(len(scores.cells)):
        chain.split_probs[index] = split_prob
        split_prob = split_prob * chain.single_probs[index] + (1 - split_prob) * chain.end_probs[index]


@kernel
def _fill_span_probs(chain: BoundaryChain, starts: Array, ends: Array, is_compound: Array, probs: Array) -> None:
    for span in range(len(starts)):
        probs[span] = compute_span_prob(chain, starts[span] + 0, ends[span] + 0, is_compound[span] != 0)


@kernel
def compute_span_prob(chain: BoundaryChain, start: int, end: int, is_compound: bool) -> float:
    """One item of `BoundaryChain.compute_span_probs`."""
    split, joined = chain.split_probs[start] + 0.0, 0.0
    for index in range(start, end):
        if index > start and not is_compound:
            split = 0.0
        single_prob, end_prob = chain.single_probs[index], chain.end_probs[index]
        split, joined = split * single_prob + joined * end_prob, split * (1 - single_prob) + joined * (1 - end_prob)
    return float(min(split, 1.0))
