"""A trained model. Loading validates every array, because compiled kernels check no bounds."""

from collections.abc import Iterator
from functools import cache, cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import Any
lazy from importlib.resources import files

import numpy as np

from postagger.errors import ModelError
from postagger.features.attributes import Vocabulary
from postagger.features.lexicon import WordCounts
from postagger.features.schedule import build_schedule
from postagger.features.words import WordExtractor
from postagger.hashing.perfect_hash import KEY_MASK
from postagger.io import model_container, model_format
from postagger.io.model_container import get_array, get_strings, require, require_range
from postagger.io.model_format import TAGGER_KIND, Header, LexiconLimits, Settings
from postagger.limits import MAX_TAG_COUNT
from postagger.model.lexicon_arrays import load_lexicon, validate_lexicon
from postagger.model.softmax import Softmax
from postagger.model.stages import SEGMENTER, TAGGER, Stage, load_stage, validate_rows
from postagger.model.tables import Tables
from postagger.model.text_tables import load_text_tables
from postagger.model.weights import SLOTS
from postagger.types import Array, StrPath
lazy from postagger.model.migration import migrate_format_1
lazy from postagger.model.training_records import TrainingRecords, load_training_records

DEFAULT_MODEL_PATH = Path(__file__).parents[1] / "default.model"


class Model:
    """Read-only. It keeps the header and the arrays of its file, so that it can be saved again unchanged."""

    def __init__(self, header: Any, arrays: dict[str, Array], *, is_shipped: bool = False) -> None:
        self.stored_format: int = header.pop("format")
        if self.stored_format == 1:
            migrate_format_1(header, arrays)
        _validate_header(header)
        self.header: Header = header
        self.arrays = arrays
        self.tags, self.original_tag_count = header["tags"], header["original_tag_count"]
        self.card, self.settings, self.user_words = header["card"], header["settings"], header["user_words"]
        tag_count = len(self.tags)
        self.text_tables = load_text_tables(arrays, self.tags)
        self.vocabulary = Vocabulary(self.text_tables.character_table, self.tags, header["jieba_tags"])
        self.tagger = load_stage(TAGGER, header["tagger"], arrays, self.vocabulary)
        self.segmenter = load_stage(SEGMENTER, header["segmenter"], arrays, self.vocabulary)
        require(self.tagger.templates, "the tagger must have at least 1 template; got 0")
        self.confusion = get_array(arrays, model_format.TAG_DICTIONARY_CONFUSION, np.int32, tag_count, tag_count)
        require_range(self.confusion, 0, 1 << 31, "the tag dictionary's confusion counts")
        self._compressed_records = get_array(arrays, model_format.COMPRESSED_ARRAYS, np.uint8, None)
        lexicon = load_lexicon(arrays)
        if not is_shipped:  # a test makes these slow checks of the shipped file, and its checksum detects damage
            validate_lexicon(lexicon, tag_count, len(header["jieba_tags"]))
            validate_rows(TAGGER.weight_keys, self.tagger.weights, tag_count)
        name_tag = self.settings["name_tag"] or "nr"
        self.tables = Tables(
            self.text_tables.character_table,
            self.text_tables.boundary_constraints,
            self.segmenter.compiled.tables,
            self.segmenter.weights,
            WordExtractor(
                lexicon,
                self.tagger.compiled.tables,
                self.text_tables.token_class_labels,
                header["substitutes_all_classes"],
            ),
            build_schedule(self.tagger.compiled.tables),
            self.tagger.weights,
            Softmax.build(self.tagger.weights.scale, self.confusion),
            self.tags.index(name_tag) if name_tag in self.tags else -1,
        )

    @staticmethod
    def read(path: StrPath) -> Model:
        return model_container.read(path, TAGGER_KIND, Model)

    @staticmethod
    def from_bytes(data: bytes) -> Model:
        return model_container.unpack(data, TAGGER_KIND, Model)

    def to_bytes(self, **header_changes: Any) -> bytes:
        return model_container.pack(TAGGER_KIND, {**self.header, **header_changes}, self.arrays)

    @property
    def has_segmenter(self) -> bool:
        return bool(self.segmenter.templates)

    @cached_property
    def _records(self) -> TrainingRecords:
        return load_training_records(self._compressed_records, len(self.tags))

    @property
    def fingerprints(self) -> Array:
        return self._records.fingerprints

    def get_word_counts(self) -> WordCounts:
        return self._records.counts

    def validate_for_adaptation(self) -> None:
        """Check what only adaptation relies on, which is too slow to check at every load."""
        counts = self.get_word_counts()
        total = int(counts.frequencies.sum(dtype=np.int64))
        repeat_count = len(counts.words) - len(set(counts.words) - {""})
        repeat_count += sum(_count_repeated_keys(self.tagger)) + sum(_count_repeated_keys(self.segmenter))
        if repeat_count or total >= 1 << 40:
            raise ModelError(
                f"the base model is damaged ({repeat_count:,} repeated words or features, {total:,} counted tokens); "
                "copy it again or train it again"
            )


def _count_repeated_keys(stage: Stage) -> Iterator[int]:
    weights = stage.weights
    for (start, end), slot_count in zip(pairwise(weights.offsets[:, SLOTS]), weights.slot_counts, strict=True):
        slots = weights.slots[start : end : (end - start) // slot_count]
        keys = np.sort(slots[slots != 0] & KEY_MASK)
        yield int(np.count_nonzero(np.diff(keys, prepend=0) == 0) + np.count_nonzero(slots < 0))


def _validate_header(header: Any) -> None:
    tags, jieba_tags = get_strings(header["tags"], "tags"), get_strings(header["jieba_tags"], "jieba_tags")
    require(
        0 < len(set(tags)) == len(tags) <= MAX_TAG_COUNT and len(jieba_tags) <= MAX_TAG_COUNT,
        f"there must be 1 to {MAX_TAG_COUNT:,} distinct tags; got {len(tags):,}, of which {len(set(tags)):,} are "
        f"distinct, and {len(jieba_tags):,} jieba tags",
    )
    for tag in tags:
        require(tag.split() == [tag], f"a tag must be text without whitespace; got {tag!r:.40}")
    count = header["original_tag_count"]
    require(
        type(count) is int and 0 < count <= len(tags),
        f"original_tag_count must be from 1 to {len(tags)}; got {count!r:.40}",
    )
    card_types = dict.fromkeys(("corpus", "options", "training", "scores"), dict)
    flag = header["substitutes_all_classes"]
    require(isinstance(flag, bool), f"substitutes_all_classes must be bool; got {flag!r:.40}")
    sections = {
        "card": card_types,
        "settings": Settings.__annotations__,
        "lexicon_limits": LexiconLimits.__annotations__,
    }
    for section, field_types in sections.items():
        for name, field_type in field_types.items():
            value = header[section][name]
            require(isinstance(value, field_type), f"{section}.{name} must be {field_type.__name__}; got {value!r:.40}")
    user_words = header["user_words"]
    tag_types = set(map(type, user_words.values()))
    require(tag_types <= {str, type(None)}, f"the tags of user words must be str or None; got {tag_types}")
    if not all(user_words) or "\n" in "".join(user_words):
        word = next(word for word in user_words if not word or "\n" in word)
        raise ValueError(f"a user word must be one line of text; got {word!r:.40}")


@cache
def load_default_model() -> Model:
    if DEFAULT_MODEL_PATH.is_file():
        return model_container.read(DEFAULT_MODEL_PATH, TAGGER_KIND, partial(Model, is_shipped=True))
    return Model.from_bytes((files("postagger") / DEFAULT_MODEL_PATH.name).read_bytes())  # the package is in a zip file


def open_model(path: StrPath | None) -> Model:
    """Read the model at `path`. None and "default" mean the shipped model."""
    return load_default_model() if path is None or path == "default" else Model.read(path)
