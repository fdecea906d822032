"""Infers from a model's word counts how its corpus would treat tokens that it may never contain.

Training and the migration of older models both use these functions, so the same text rules hold for every model.
"""

from collections.abc import Callable

import numpy as np

from postagger.features.lexicon import WordCounts
from postagger.features.words import UNLABELED
from postagger.text.buffer import (
    AT_INITIAL,
    BEFORE_YEAR_SUFFIX,
    DIGITS,
    FOREIGN_CLASS,
    IN_UNIT,
    LETTERS,
    LINK,
    UNCONSTRAINED,
)
from postagger.types import Array

# One unusual word, with a boundary on each side of its symbol, is not yet a convention.
MIN_CONVENTION_COUNT = 3

# A corpus that splits at the second boundary type also splits at the first.
_ANALOGOUS_TYPES = {IN_UNIT: LINK, BEFORE_YEAR_SUFFIX: DIGITS, AT_INITIAL: LETTERS}
_MAX_JOINED_YEAR_RATIO = 0.05  # of 2016年 to four-digit numbers, in a corpus that splits years
# All words are in folded form.
_UNIT_SYMBOLS = {"mg", "kg", "mm", "cm", "km", "ml"}
_MEASURE_WORDS = {
    *"米克吨斤升元岁个次件种本张条台辆位杯片块瓶",
    *("公里", "千米", "厘米", "毫米", "公斤", "千克", "毫克", "毫升"),
}
_SURNAMES = "王李刘陈赵"


def infer_constraints(constraints: Array, counts: WordCounts) -> Array:
    """Return `constraints` without those that the corpus lifts by analogy, such as 二〇一六/年 after 2016/年."""
    constraints = constraints.copy()
    for boundary_type, analogous_type in _ANALOGOUS_TYPES.items():
        if constraints[analogous_type] == UNCONSTRAINED:
            constraints[boundary_type] = UNCONSTRAINED
    number_count, suffix_count, year_count = (_count_word(counts, word) for word in ("0000", "年", "0000年"))
    if min(number_count, suffix_count) >= MIN_CONVENTION_COUNT and year_count < number_count * _MAX_JOINED_YEAR_RATIO:
        constraints[BEFORE_YEAR_SUFFIX] = UNCONSTRAINED
    return constraints


def infer_class_labels(labels: Array, counts: WordCounts) -> Array:
    """Return `labels`, those of the classes before UNIT_CLASS, followed by the labels of UNIT_CLASS and NAME_CLASS.

    A unit takes the label of the corpus's own units unless it tags them as foreign words, else that of measure words.
    """
    is_unit = _select_pairs(counts, _UNIT_SYMBOLS.__contains__) & (counts.labels != labels[FOREIGN_CLASS])
    if counts.frequencies[is_unit].sum() < MIN_CONVENTION_COUNT:
        is_unit |= _select_pairs(counts, _MEASURE_WORDS.__contains__)
    is_name = _select_pairs(counts, _is_personal_name)
    return np.array([*labels, vote_label(counts, is_unit), vote_label(counts, is_name)], np.int32)


def vote_label(counts: WordCounts, is_selected: Array) -> int:
    """Return the most frequent label of the selected (word, label) pairs, or UNLABELED if there are none.

    Rare words predict unseen ones best, so a pair votes with the square root of its count.
    """
    votes = np.bincount(counts.labels[is_selected], np.sqrt(counts.frequencies[is_selected]))
    return int(votes.argmax()) if len(votes) else UNLABELED


def _is_personal_name(word: str) -> bool:
    return (0 < len(word) <= 3 and word[0] in _SURNAMES) or ("·" in word[1:-1] and word[0].isalpha())


def _select_pairs(counts: WordCounts, predicate: Callable[[str], bool]) -> Array:
    is_selected: Array = np.fromiter(map(predicate, counts.words), bool, len(counts.words))[counts.word_ids]
    return is_selected


def _count_word(counts: WordCounts, word: str) -> int:
    return int(counts.frequencies[counts.word_ids == counts.words.index(word)].sum()) if word in counts.words else 0
