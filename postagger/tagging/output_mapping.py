"""Builds the table from a model's labels to output tags for a tagger's settings."""

import numpy as np

from postagger.decoding.output_mapping import NO_NAME_LABEL, OutputMapping
from postagger.errors import PostaggerError
from postagger.hashing.open_addressing import LinearProbingTable, probe_slot, reserve_capacity
from postagger.io.model_format import Settings
from postagger.model.model import Model
from postagger.runtime.jit import to_memoryviews
from postagger.tagsets.mapping import build_rule_map, build_tag_map


def get_name_tag(model: Model) -> str | None:
    """The tag of personal names, if the model is known to have one."""
    tag = model.settings["name_tag"] or "nr"
    return tag if tag in model.tags else None


def build_output_mapping(model: Model, settings: Settings) -> tuple[OutputMapping, list[str]]:
    """Return the mapping and the names of its output tags."""
    name_label = NO_NAME_LABEL
    if settings["join_names"]:
        if (name_tag := get_name_tag(model)) is None:
            raise PostaggerError(
                "this model has no tag for personal names (nr), so it cannot join them; drop `join_names=True`"
            )
        name_label = model.tags.index(name_tag)

    tags, words = build_tag_map(settings["tagset"], model.tags)
    rules = build_rule_map(settings["tagset"], model.tags)
    rows = [[overrides.get(tag, tags[tag]) for tag in model.tags] for overrides in ({}, *rules.rows, *words.values())]
    indices = {name: index for index, name in enumerate(dict.fromkeys(name for row in rows for name in row))}
    mapped_tags = np.array([[indices[name] for name in row] for row in rows], np.int32)
    word_overrides = reserve_capacity(LinearProbingTable.empty(), 4 * len(words))
    for row, word in enumerate(words, len(rows) - len(words)):
        key = model.vocabulary.hash_word(word)
        slot = probe_slot(to_memoryviews(word_overrides), key)
        word_overrides.keys[slot], word_overrides.values[slot] = key, row
    word_classes = np.array(rules.word_classes, np.int32)
    return OutputMapping(name_label, word_overrides, mapped_tags, word_classes, len(indices)), list(indices)
