"""Decodes word boundaries from the scores of B, M, E and S for each character."""

from typing import NamedTuple

import numpy as np

from postagger.decoding.character_scoring import CharacterScorer
from postagger.features.characters import Characters
from postagger.features.compiler import (
    TemplateTables,
)
from postagger.model.weights import Weights
from postagger.runtime.jit import kernel
from postagger.runtime.primitives import select_branchless
from postagger.text.pretokenizer import JOIN, SPLIT, SPLIT_UNLESS_KNOWN, UNCONSTRAINED, TextBuffer
from postagger.types import Array

BEGIN, MIDDLE, END, SINGLE = range(4)
_FORBIDDEN = 1 << 40


class SegmenterBuffers(NamedTuple):
    scorer: CharacterScorer
    backpointers: Array  # uint8[positions]: bit 0 if S beats E, and bit 1 if B beats M
    # By text offset, for `BoundaryScores`:
    recorded_cells: Array  # int64
    recorded_constraints: Array  # uint8

    @staticmethod
    def allocate(templates: TemplateTables, weights: Weights, position_count: int) -> SegmenterBuffers:
        arrays = (np.empty(position_count, dtype) for dtype in (np.uint8, np.int64, np.uint8))
        return SegmenterBuffers._make([CharacterScorer.allocate(templates, weights, position_count), *arrays])


@kernel
def decode_boundaries(
    constraints: Array, text: TextBuffer, characters: Characters, count: int, buffers: SegmenterBuffers
) -> None:
    """Set `text.word_boundaries` by Viterbi decoding over two states: between words, and inside a word.

    Every path evaluate_conditions every character, so the normalisers Z(x) cancel and raw scores will do.
    """
    score_difference = 0  # the score of the best path inside a word, minus that of the best between words
    for position in range(count):
        offset = characters.offsets[position]
        if offset >= 0:
            constraint = constraints[text.boundary_types[offset]]
            must_split = _must_split(constraint, characters, position)
            inside = select_branchless(
                must_split, -_FORBIDDEN, select_branchless(constraint == JOIN, _FORBIDDEN, score_difference)
            )
            cell = buffers.scorer.cells[position]
            begin, middle = get_label_score(cell, BEGIN), inside + get_label_score(cell, MIDDLE)
            end, single = inside + get_label_score(cell, END), get_label_score(cell, SINGLE)
            buffers.backpointers[position] = (single >= end) + 2 * (begin >= middle)
            score_difference = max(begin, middle) - max(single, end)
    is_boundary = 1
    for position in range(count - 1, -1, -1):
        offset = characters.offsets[position]
        if offset >= 0:
            is_boundary = (buffers.backpointers[position] >> (1 - is_boundary)) & 1
            text.word_boundaries[offset] = is_boundary


@kernel
def get_label_score(cell: int, label: int) -> int:
    return (cell >> (16 * label)) & 0xFFFF


@kernel
def apply_constraints(constraints: Array, text: TextBuffer, length: int) -> None:
    """Apply the boundary constraints to the output of another segmenter."""
    for index in range(length):
        constraint = constraints[text.boundary_types[index]]
        text.word_boundaries[index] = constraint == SPLIT or (constraint != JOIN and text.word_boundaries[index] == 1)


@kernel
def _must_split(constraint: int, characters: Characters, position: int) -> bool:
    is_unknown: bool = characters.is_inside_known_word[position] == 0
    return (constraint == SPLIT) | ((constraint == SPLIT_UNLESS_KNOWN) & is_unknown)


@kernel
def record_scores(
    constraints: Array, text: TextBuffer, length: int, characters: Characters, count: int, buffers: SegmenterBuffers
) -> None:
    """Copy each character's scores and its effective constraint to its text offset."""
    for offset in range(length):
        buffers.recorded_cells[offset], buffers.recorded_constraints[offset] = 0, SPLIT
    for position in range(count):
        offset = characters.offsets[position]
        if offset >= 0:
            constraint = constraints[text.boundary_types[offset]]
            buffers.recorded_cells[offset] = buffers.scorer.cells[position]
            if not _must_split(constraint, characters, position):
                buffers.recorded_constraints[offset] = JOIN if constraint == JOIN else UNCONSTRAINED


@kernel
def constrain_span(buffers: SegmenterBuffers, start: int, end: int) -> None:
    """Record that a span is certainly one word."""
    for offset in range(start + 1, end):
        buffers.recorded_constraints[offset] = JOIN
    buffers.recorded_constraints[start] = buffers.recorded_constraints[end] = SPLIT
