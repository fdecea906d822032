"""What differs between training the tagger and training the segmenter."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import ClassVar, NamedTuple, override

import numpy as np

from postagger.evaluation import accuracy, segmentation_f1
from postagger.features.attributes import MAIN_TAGS, Vocabulary
from postagger.features.templates import Template
from postagger.io.model_format import Header
from postagger.maxent.options import Options
from postagger.model.model import Model
from postagger.model.stages import SEGMENTER, TAGGER, Stage, StageSpec
from postagger.model.text_tables import TextTables
from postagger.model.weights import CELL_LANES, Weights
from postagger.tagging.tagger import Tagger
from postagger.training import packing
from postagger.training.batches import (
    Batch,
    Window,
    generate_character_batches,
    generate_jackknife_windows,
    generate_word_batches,
    select_unseen_words,
    simulate_oov_windows,
)
from postagger.training.dataset import TrainingSet
from postagger.training.lexicon import LexiconBuilder
from postagger.training.packing import NO_FEATURES, FeatureWeights
from postagger.types import Array, Sentence


class TrainingContext(NamedTuple):
    dataset: TrainingSet
    builder: LexiconBuilder
    vocabulary: Vocabulary
    text_tables: TextTables
    header: Header
    confusion: Array  # of the tag dictionary; filled while the tagger's events are generated
    base: Model | None

    def generate_windows(self) -> Iterator[Window]:
        return generate_jackknife_windows(self.dataset, self.builder, self.header["lexicon_limits"]["min_corpus_count"])


class StageTrainer(ABC):
    spec: ClassVar[StageSpec]
    default_l2: ClassVar[float]
    min_tokens_for_cutoff: ClassVar[int]

    def __init__(self, context: TrainingContext, templates: Sequence[Template]) -> None:
        self.context, self.compiled = context, self.spec.compile(templates, context.vocabulary)

    def get_default_options(self, algorithm: str) -> Options:
        """Chosen on development data. More iterations over a large corpus add likelihood but no accuracy."""
        token_count = len(self.context.dataset.labels)
        iteration_count = min(max(2_000_000 // token_count, 8), 100) * (1 if algorithm == "scgis" else 10)
        cutoff = 2 if token_count > self.min_tokens_for_cutoff else 1
        return Options(algorithm, iteration_count, 0.01, cutoff, self.default_l2)

    def get_base_weights(self) -> list[FeatureWeights]:
        """The base model's weights for each template."""
        known = {}
        if base := self.context.base:
            stage, weights = self._unpack(base)
            known = dict(zip((frozenset(template.terms) for template in stage.templates), weights, strict=True))
        return [known.get(frozenset(template.terms), NO_FEATURES) for template in self.compiled.templates]

    def build_stage(self, weights: Sequence[FeatureWeights], min_gain: float = 0) -> Stage:
        return Stage(self.spec, self.compiled, self._pack(weights, min_gain))

    @property
    @abstractmethod
    def label_count(self) -> int: ...

    @abstractmethod
    def get_max_event_count(self) -> int: ...

    @abstractmethod
    def generate_batches(self) -> Iterator[Batch]: ...

    @abstractmethod
    def score(self, tagger: Tagger, sentences: list[Sentence]) -> float: ...

    @abstractmethod
    def _pack(self, weights: Sequence[FeatureWeights], min_gain: float) -> Weights: ...

    @abstractmethod
    def _unpack(self, base: Model) -> tuple[Stage, Iterator[FeatureWeights]]: ...


class TaggerTrainer(StageTrainer):
    spec, default_l2, min_tokens_for_cutoff = TAGGER, 1.3, 300_000

    @property
    @override
    def label_count(self) -> int:
        return len(self.context.dataset.tags)

    @override
    def get_max_event_count(self) -> int:
        return 2 * len(self.context.dataset.labels)

    @override
    def generate_batches(self) -> Iterator[Batch]:
        context, templates = self.context, self.compiled.tables
        tables = context.text_tables.character_table, templates, context.text_tables.token_class_labels
        windows, substitutes = context.generate_windows(), context.header["substitutes_all_classes"]
        yield from generate_word_batches(windows, *tables, context.confusion, substitutes)
        if templates.is_used[MAIN_TAGS] and not context.base:
            windows = simulate_oov_windows(context.dataset, context.builder, context.header["settings"]["name_tag"])
            yield from select_unseen_words(generate_word_batches(windows, *tables, context.confusion.copy()))

    @override
    def score(self, tagger: Tagger, sentences: list[Sentence]) -> float:
        return accuracy(tagger, sentences)

    @override
    def _pack(self, weights: Sequence[FeatureWeights], min_gain: float) -> Weights:
        return packing.pack_tagger(self.compiled, weights, self.label_count, min_gain)

    @override
    def _unpack(self, base: Model) -> tuple[Stage, Iterator[FeatureWeights]]:
        counts, new_labels = base.get_word_counts(), range(len(base.tags), self.label_count)
        rarest_label = int(np.bincount(counts.labels, counts.frequencies, len(base.tags)).argmin())
        weights = packing.unpack_tagger(base.tagger, len(base.tags))
        return base.tagger, (_add_new_labels(features, new_labels, rarest_label) for features in weights)


class SegmenterTrainer(StageTrainer):
    spec, default_l2, min_tokens_for_cutoff = SEGMENTER, 1.0, 50_000

    @property
    @override
    def label_count(self) -> int:
        return CELL_LANES

    @override
    def get_max_event_count(self) -> int:
        return sum(map(len, chain.from_iterable(self.context.dataset.sentences)))

    @override
    def generate_batches(self) -> Iterator[Batch]:
        windows = self.context.generate_windows()
        return generate_character_batches(windows, self.context.text_tables.character_table, self.compiled.tables)

    @override
    def score(self, tagger: Tagger, sentences: list[Sentence]) -> float:
        return segmentation_f1(tagger, sentences)

    @override
    def _pack(self, weights: Sequence[FeatureWeights], min_gain: float) -> Weights:
        return packing.pack_segmenter(self.compiled, weights, min_gain)

    @override
    def _unpack(self, base: Model) -> tuple[Stage, Iterator[FeatureWeights]]:
        return base.segmenter, packing.unpack_segmenter(base.segmenter)


def _add_new_labels(features: FeatureWeights, new_labels: range, rarest_label: int) -> FeatureWeights:
    """A new label inherits the negative weights of the base's rarest one. With none, it would spread to any word."""
    if not new_labels:
        return features
    negative = features.select((features.labels == rarest_label) & (features.weights < 0))
    inherited = (negative._replace(labels=np.full_like(negative.labels, label)) for label in new_labels)
    features = packing.concatenate_features(features, *inherited)
    return features.select(np.argsort(features.keys, kind="stable"))
