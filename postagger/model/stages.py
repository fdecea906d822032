"""Stores and loads the two stages of a model: the tagger and the segmenter, each templates with their weights."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from postagger.errors import TemplateError
from postagger.features.attributes import CHARACTER_ATTRIBUTES, WORD_ATTRIBUTES, AttributeSet, Vocabulary
from postagger.features.compiler import SHIFT_COUNT, CompiledTemplates, compile_templates
from postagger.features.templates import Template, parse_templates
from postagger.hashing.perfect_hash import VALUE_MASK
from postagger.io import model_format
from postagger.io.model_container import get_array, get_strings, require, require_range
from postagger.io.model_format import StageHeader, WeightKeys
from postagger.model.weights import DENSE, PILOTS, SCORE_BIAS, SLOTS, SPARSE, Weights, get_row_width
from postagger.types import Array


class StageSpec(NamedTuple):
    name: str
    attributes: AttributeSet
    weight_keys: WeightKeys
    shares_shifts: bool  # if so, a slot holds a cell for each shift; if not, the index of a row

    def compile(self, templates: Sequence[Template], vocabulary: Vocabulary) -> CompiledTemplates:
        return compile_templates(templates, self.attributes, vocabulary, share_shifts=self.shares_shifts)


TAGGER = StageSpec("tagger", WORD_ATTRIBUTES, model_format.TAGGER_WEIGHTS, shares_shifts=False)
SEGMENTER = StageSpec("segmenter", CHARACTER_ATTRIBUTES, model_format.SEGMENTER_WEIGHTS, shares_shifts=True)


class Stage(NamedTuple):
    spec: StageSpec
    compiled: CompiledTemplates
    weights: Weights

    @property
    def templates(self) -> Sequence[Template]:
        return self.compiled.templates


def store_stage(stage: Stage) -> tuple[StageHeader, dict[str, Array]]:
    keys, weights = stage.spec.weight_keys, stage.weights
    return StageHeader(templates=list(map(str, stage.templates)), scale=weights.scale), {
        keys.offsets: weights.offsets,
        keys.slot_counts: weights.slot_counts,
        keys.pilots: weights.pilots,
        keys.slots: weights.slots,
        keys.dense_weights: weights.dense_weights,
        keys.sparse_weights: weights.sparse_weights,
    }


def load_stage(spec: StageSpec, header: StageHeader, arrays: dict[str, Array], vocabulary: Vocabulary) -> Stage:
    """Raises ValueError for invalid templates, shapes or offsets. `validate_rows` checks the tagger's values."""
    lines = get_strings(header["templates"], f"the {spec.name}'s templates")
    try:
        templates = parse_templates("\n".join(lines), spec.name, spec.attributes) if lines else []
        compiled = spec.compile(templates, vocabulary)
    except TemplateError as error:
        raise ValueError(error) from None
    keys, groups, scale = spec.weight_keys, compiled.tables.groups, header["scale"]
    is_valid_scale = type(scale) is float and 1e-6 < scale <= SCORE_BIAS
    require(is_valid_scale, f"the {spec.name}'s scale must be a float from 1e-6 to {SCORE_BIAS}; got {scale!r:.40}")
    weights = Weights(
        get_array(arrays, keys.offsets, np.int64, len(groups) + 1, 4),
        get_array(arrays, keys.slot_counts, np.int64, len(groups)),
        get_array(arrays, keys.pilots, np.uint16, None),
        get_array(arrays, keys.slots, np.int64, None),
        get_array(arrays, keys.dense_weights, np.uint16, None),
        get_array(arrays, keys.sparse_weights, np.int32, None),
        scale,
    )
    _validate_offsets(keys, weights, 1 + groups[:, SHIFT_COUNT] if spec.shares_shifts else 1)
    return Stage(spec, compiled, weights)


def _validate_offsets(keys: WeightKeys, weights: Weights, slot_strides: Array | int) -> None:
    offsets, lengths = weights.offsets, np.diff(weights.offsets, axis=0)
    ends = list(map(len, (weights.pilots, weights.slots, weights.dense_weights, weights.sparse_weights)))
    require(
        not offsets[0].any() and offsets[-1].tolist() == ends,
        f"{keys.offsets} must begin at 0 and end at {ends}; got {offsets[0].tolist()} and {offsets[-1].tolist()}",
    )
    require_range(offsets, 0, 1 << 31, keys.offsets)
    require_range(lengths, 0, 1 << 31, f"the differences of {keys.offsets}")
    require_range(lengths[:, PILOTS], 1, 1 << 31, f"the table lengths in {keys.pilots}")
    require_range(weights.slot_counts, 1, 1 << 31, keys.slot_counts)
    expected, actual = (weights.slot_counts * slot_strides).tolist(), lengths[:, SLOTS].tolist()
    require(expected == actual, f"the table lengths in {keys.slots} must be {expected}; got {actual}")


def validate_rows(keys: WeightKeys, weights: Weights, label_count: int) -> None:
    """Raise ValueError if a kernel could index out of bounds with the tagger's rows of weights."""
    width = get_row_width(label_count)
    require_range(weights.offsets[:, DENSE] % width, 0, 1, f"the offsets in {keys.dense_weights}, modulo {width},")
    require_range(weights.dense_weights.reshape(-1, width)[:, label_count:], 0, 1, f"padding in {keys.dense_weights}")
    labels = weights.sparse_weights.view(np.uint16)[::2].copy()  # label << 1 | (1 if another follows)
    require_range(labels, 0, 2 * label_count, f"the label fields in {keys.sparse_weights}")
    repeat_count = np.count_nonzero(labels[:-1] & (labels[1:] <= labels[:-1]))
    require(not repeat_count, f"labels in a row of {keys.sparse_weights} must increase; {repeat_count} do not")
    lowest = highest = 0
    for start, end in pairwise(weights.offsets):
        dense = weights.dense_weights[start[DENSE] : end[DENSE]].view(np.int16)
        sparse = weights.sparse_weights[start[SPARSE] : end[SPARSE]]
        lowest += min(int(dense.min(initial=0)), int(sparse.min(initial=0)) >> 16)
        highest += max(int(dense.max(initial=0)), int(sparse.max(initial=0)) >> 16)
        slots = weights.slots[start[SLOTS] : end[SLOTS]]
        require(slots.min() >= 0, f"{keys.slots} must not be negative; got {slots.min()}")
        rows = slots & VALUE_MASK
        dense_rows = rows * (rows & 1)
        dense_end, sparse_start = (dense_rows.max() + 1) // 2 * width, (rows - dense_rows).max() // 2
        require(dense_end <= len(dense), f"a dense row ends at {dense_end} in a table of {len(dense)} weights")
        require(sparse_start < len(sparse), f"a sparse row starts at {sparse_start} in a table of {len(sparse)}")
        require(not sparse[-1] & 1, f"the sparse row that ends at {end[SPARSE]} has no terminator")
    # A uint16 score that overflows to 0 can leave no candidate label, so backtracking would read stale backpointers.
    require(
        max(-lowest, highest) < SCORE_BIAS,
        f"sums of weights must be within ±{SCORE_BIAS - 1}; they can be from {lowest} to {highest}",
    )
