"""Trains the tagger and the segmenter, and assembles the model."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from postagger.evaluation import evaluate
from postagger.features.attributes import Vocabulary
from postagger.features.templates import Template
from postagger.io import model_container, model_format
from postagger.io.model_format import TAGGER_KIND, Card, Header, LexiconLimits, Settings
from postagger.maxent.fitting import fit
from postagger.maxent.options import Iteration
from postagger.model.fingerprints import compute_fingerprints
from postagger.model.lexicon_arrays import store_lexicon
from postagger.model.model import Model, load_default_model
from postagger.model.stages import Stage, store_stage
from postagger.model.text_tables import store_text_tables
from postagger.model.training_records import TrainingRecords, store_training_records
from postagger.tagging.tagger import Tagger
from postagger.text.normalization import CharacterTable
from postagger.training.boundary_rules import learn_text_tables
from postagger.training.dataset import TrainingSet, WeightedCorpus
from postagger.training.event_indexer import EventIndexer
from postagger.training.lexicon import LexiconBuilder, read_jieba_dictionary
from postagger.training.packing import NO_FEATURES
from postagger.training.size_budget import choose_lexicon_limits, find_min_gain, require_budget
from postagger.training.stages import SegmenterTrainer, StageTrainer, TaggerTrainer, TrainingContext
from postagger.types import Sentence

type Progress = Callable[[str, Iteration, int], None]

_CARD_RESERVE_BYTES = 2048  # for the scores, which are added after pruning
_INHERITED_CARD_KEYS = ("corpus", "corpora", "terms", "adapted_from")


class Trainer:
    """Holds the parts of a model during training, so that it can be scored on dev data after any iteration."""

    def __init__(
        self,
        corpora: Sequence[WeightedCorpus],
        word_templates: Sequence[Template],
        character_templates: Sequence[Template],
        *,
        base: Model | None = None,
        max_bytes: int | None = None,
        character_table: CharacterTable | None = None,
        name_tag: str = "",
        lexicon_limits: LexiconLimits | None = None,
    ) -> None:
        """A model with a `name_tag` joins personal names by default."""
        character_table = character_table or (base or load_default_model()).vocabulary.character_table
        dataset = TrainingSet(
            corpora, character_table, base.tags if base else (), base.get_word_counts() if base else None
        )
        dictionary = read_jieba_dictionary(base.vocabulary.jieba_tags if base else ())
        if base:  # its weights depend on its dictionary, and a word of the new corpus counts from its first occurrence
            lexicon_limits = base.header["lexicon_limits"] | {"min_corpus_count": 1}
        elif not lexicon_limits:
            lexicon_limits = choose_lexicon_limits(
                dataset.count_words(), dictionary, max_bytes or model_container.MAX_BYTES
            )
        self.card = _build_card(corpora, base)
        self._max_bytes, self._token_count = max_bytes, len(dataset.labels)
        self._header = Header(
            tags=dataset.tags,
            original_tag_count=base.original_tag_count if base else len(dataset.tags),
            jieba_tags=dictionary.tag_names,
            lexicon_limits=lexicon_limits,
            substitutes_all_classes=base.header["substitutes_all_classes"] if base else True,
            card=self.card,
            settings=Settings(
                segmenter="maxent" if character_templates else "jieba",
                tagset="native",
                join_names=base.settings["join_names"] if base else bool(name_tag),
                name_tag=base.settings["name_tag"] if base else name_tag,
            ),
            user_words=base.user_words if base else {},
            tagger={"templates": [], "scale": 1.0},
            segmenter={"templates": [], "scale": 1.0},
        )
        confusion = np.zeros((len(dataset.tags), len(dataset.tags)), np.int32)
        fingerprints = compute_fingerprints(dataset.sentences)
        if base:
            confusion[: len(base.tags), : len(base.tags)] = base.confusion
            fingerprints = np.append(fingerprints, base.fingerprints)

        dictionary = dictionary.select_frequent(lexicon_limits["min_jieba_frequency"])
        builder = LexiconBuilder(character_table, dataset.words, dictionary, self._header["original_tag_count"])
        counts = dataset.count_words(min_count=lexicon_limits["min_corpus_count"])
        text_tables = learn_text_tables(
            character_table, dataset, dataset.count_words(), base.text_tables if base else None
        )
        self._arrays = {
            **store_text_tables(text_tables),
            **store_lexicon(builder.build_compact(counts)),
            **store_training_records(TrainingRecords(counts, fingerprints)),
            model_format.TAG_DICTIONARY_CONFUSION: confusion,
        }
        vocabulary = Vocabulary(character_table, dataset.tags, dictionary.tag_names)
        context = TrainingContext(dataset, builder, vocabulary, text_tables, self._header, confusion, base)
        self._trainers: list[StageTrainer] = [
            TaggerTrainer(context, word_templates),
            SegmenterTrainer(context, character_templates),
        ]
        self._weights = {trainer: [NO_FEATURES] * len(trainer.compiled.templates) for trainer in self._trainers}
        self._stages: dict[StageTrainer, Stage] = {}  # packed from `_weights` on demand
        if max_bytes:
            require_budget(len(self._serialize()) + _CARD_RESERVE_BYTES, max_bytes)

    def run(
        self,
        overrides: dict[str, Any],
        dev: list[Sentence] | None = None,
        progress: Progress | None = None,
        keep_best: bool = False,
    ) -> None:
        """`overrides` holds the fields of `Options` that do not have their default."""
        for trainer in self._trainers:
            if trainer.compiled.templates:
                self._train_stage(trainer, overrides, dev, progress, keep_best)
        if self._max_bytes:
            size = self._prune(find_min_gain(self._prune, self._max_bytes))
            require_budget(size, self._max_bytes)

    def record_scores(self, name: str, sentences: list[Sentence]) -> None:
        """Add the scores on a held-out corpus to the card."""
        self.card["scores"][name] = evaluate(Tagger(self.build_model()), sentences).headline()

    def build_model(self) -> Model:
        """The model is loaded from its own bytes, so that it passes the same validation as a file."""
        return Model.from_bytes(self._serialize())

    def _serialize(self) -> bytes:
        for trainer in self._trainers:
            if trainer not in self._stages:
                self._stages[trainer] = trainer.build_stage(self._weights[trainer])
        tagger_trainer, segmenter_trainer = self._trainers
        self._header["tagger"], tagger_arrays = store_stage(self._stages[tagger_trainer])
        self._header["segmenter"], segmenter_arrays = store_stage(self._stages[segmenter_trainer])
        return model_container.pack(TAGGER_KIND, self._header, self._arrays | tagger_arrays | segmenter_arrays)

    def _prune(self, min_gain: float) -> int:
        """Pack both stages with this threshold, and return the file size."""
        self._stages = {trainer: trainer.build_stage(weights, min_gain) for trainer, weights in self._weights.items()}
        return len(self._serialize()) + _CARD_RESERVE_BYTES

    def _train_stage(
        self,
        trainer: StageTrainer,
        overrides: dict[str, Any],
        dev: list[Sentence] | None,
        progress: Progress | None,
        keep_best: bool,
    ) -> None:
        name = trainer.spec.name
        options = trainer.get_default_options(overrides.get("algorithm", "scgis"))._replace(**overrides).validate()
        indexer = EventIndexer(
            trainer.compiled,
            trainer.generate_batches(),
            trainer.get_max_event_count(),
            trainer.label_count,
            cutoff=options.cutoff,
            # Weights for unobserved (predicate, label) pairs add accuracy. Rare predicates get none, to save memory.
            complete_from=max(trainer.label_count // 50, trainer.label_count * self._token_count // 7_000_000),
            base=trainer.get_base_weights(),
        )
        history: list[Iteration] = []
        best_score = -1.0
        for iteration, weights in fit(indexer.problem, options, indexer.build_prior(options.l2)):
            score = 0.0
            if dev:
                self._stages[trainer] = trainer.build_stage(indexer.split_weights(weights, options.l2))
                score = trainer.score(Tagger(self.build_model(), join_names=False), dev)
                iteration = iteration._replace(dev_accuracy=score)
            if score >= best_score or not keep_best:
                best_score, kept_iteration, kept_weights = score, iteration.number, weights
            history.append(iteration)
            if progress:
                progress(name, iteration, options.max_iter)
        self._weights[trainer] = indexer.split_weights(kept_weights, options.l2)
        self._stages.pop(trainer, None)
        self.card["options"][name] = options._asdict()
        self.card["training"][name] = {
            "events": len(indexer.problem.gold_labels),
            "weights": len(kept_weights),
            "converged": history[-1].converged,
            "kept_iteration": kept_iteration,
            "log_likelihood": [round(step.log_likelihood, 4) for step in history],
            "dev_accuracy": [step.dev_accuracy for step in history] if dev else [],
        }


def _build_card(corpora: Sequence[WeightedCorpus], base: Model | None) -> Card:
    parts: list[dict[str, Any]] = [
        {"name": name, "sentences": len(sentences), "tokens": sum(map(len, sentences)), "weight": weight}
        for name, sentences, weight in corpora
    ]
    totals = {key: sum(part[key] for part in parts) for key in ("sentences", "tokens")}
    corpus = {"name": ", ".join(part["name"] for part in parts), **totals}
    card = Card(corpus=corpus, corpora=parts, options={}, training={}, scores={})
    if base:
        card["adapted_from"] = {key: value for key, value in base.card.items() if key in _INHERITED_CARD_KEYS}
    return card
