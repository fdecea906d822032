"""Collects what a model or a predictions file outputs for a gold corpus, in one form."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from postagger.evaluation import diagnostics
from postagger.evaluation.gold import GoldCorpus
from postagger.evaluation.gold_words import GoldWordResults, tag_gold_words
from postagger.evaluation.model_info import ModelInfo, get_model_info
from postagger.evaluation.predictions import tokenize_predictions
from postagger.evaluation.raw_text import tag_raw_text
from postagger.evaluation.tokenization import Tokenization
from postagger.tagging.tagger import Tagger
from postagger.types import Sentence


class SystemOutput(NamedTuple):
    """The input of `build_report`. Predictions have no `model`, `gold_words` or `training`."""

    name: str
    model: ModelInfo | None
    tokens: Tokenization  # of the raw text
    gold_words: GoldWordResults | None
    warnings: list[str]
    training: dict[str, Any]


def run_tagger(tagger: Tagger, gold: GoldCorpus, name: str) -> SystemOutput:
    """Run `tagger` on the gold words and on the raw text of `gold`."""
    gold_words, tokens = tag_gold_words(tagger, gold), tag_raw_text(tagger, gold, with_confidences=True)
    warnings = diagnostics.check_model_tagset(tagger, gold)
    return SystemOutput(name, get_model_info(tagger, name), tokens, gold_words, warnings, tagger.card["training"])


def read_predictions(predictions: Iterable[Sentence], gold: GoldCorpus, name: str) -> SystemOutput:
    """Align `predictions` with `gold`. Raises `CorpusError` if they are malformed or the texts differ."""
    tokens = tokenize_predictions(predictions, gold)
    return SystemOutput(name, None, tokens, None, diagnostics.check_predicted_tagset(tokens, gold), {})
