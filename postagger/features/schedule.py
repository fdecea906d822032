"""Classifies word template groups by what they depend on, which decides how their sums can be cached."""

from typing import NamedTuple

import numpy as np

from postagger.features.attributes import TAG
from postagger.features.compiler import COLUMN, END_TERM, FIRST_TERM, OFFSET, TemplateTables
from postagger.types import Array


class Schedule(NamedTuple):
    """All arrays are int64."""

    word_offsets: Array  # the distinct offsets of the groups that read a single word
    word_groups: Array  # those groups, sorted by offset; their sums are cached for each word
    word_group_bounds: Array  # [offsets + 1]: the range of `word_groups` for each offset
    context_groups: Array  # groups that read several words and no tag
    transition_groups: Array  # groups that read only tags; their sum is cached for each tag history
    history_groups: Array  # groups that read both tags and words
    context_columns: Array  # the word attributes that context and history groups read


def build_schedule(templates: TemplateTables) -> Schedule:
    groups_by_offset: dict[int, list[int]] = {}
    context_groups, transition_groups, history_groups = [], [], []
    context_columns: set[int] = set()
    for group, (first, end) in enumerate(templates.groups[:, [FIRST_TERM, END_TERM]].tolist()):
        columns, offsets = (set(templates.terms[first:end, field].tolist()) for field in (COLUMN, OFFSET))
        if columns == {TAG}:
            transition_groups.append(group)
        elif TAG in columns:
            history_groups.append(group)
            context_columns |= columns - {TAG}
        elif len(offsets) > 1:
            context_groups.append(group)
            context_columns |= columns
        else:
            groups_by_offset.setdefault(offsets.pop(), []).append(group)
    fields = (
        list(groups_by_offset),
        [group for groups in groups_by_offset.values() for group in groups],
        np.cumsum([0, *map(len, groups_by_offset.values())]),
        context_groups,
        transition_groups,
        history_groups,
        sorted(context_columns),
    )
    return Schedule._make(np.array(field, np.int64) for field in fields)
