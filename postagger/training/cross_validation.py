"""K-fold cross-validation."""

from collections.abc import Iterable
from itertools import pairwise
from numbers import Integral
from typing import Any

from postagger.corpus.validation import validate_sentences
from postagger.errors import PostaggerError
from postagger.evaluation.gold import GoldCorpus, concatenate_records, track_progress
from postagger.evaluation.outputs import run_tagger
from postagger.evaluation.report import Report
from postagger.evaluation.report_builder import build_report
from postagger.training.api import train
from postagger.types import Sentence


def cross_validate(
    sentences: Iterable[Sentence], folds: int, *, show_progress: bool = False, **train_options: Any
) -> Report:
    """Split a corpus into contiguous folds, and score each with a model trained on the others.

    Sentences are not shuffled: adjacent sentences share rare words, so separating them would inflate the scores.

    Args:
        sentences: Lists of (word, tag), such as the result of `postagger.read_corpus`.
        folds: The number of folds, from 2 to the number of sentences.
        show_progress: Whether to draw a progress bar when stderr is a terminal.
        **train_options: Keyword arguments of `postagger.train`.

    Returns:
        The report pooled over all sentences. Its `folds` attribute has the report of each fold.

    Raises:
        PostaggerError: If `folds` or a training option is invalid.
        CorpusError: If `sentences` is empty or malformed.
    """
    gold = GoldCorpus(sentences)
    sentence_count = len(gold.sentences)
    if not isinstance(folds, Integral) or not 2 <= folds <= sentence_count:
        raise PostaggerError(
            f"`folds=` must be an integer from 2 to the number of sentences ({sentence_count:,}), not {folds!r}"
        )
    if train_options.get("dev") is not None:  # an iterator would be exhausted by the first fold
        train_options["dev"] = validate_sentences(train_options["dev"])
    fold_offsets = [sentence_count * index // folds for index in range(folds + 1)]
    outputs, reports = [], []
    for start, end in track_progress(list(pairwise(fold_offsets)), "folds", show_progress):
        tagger = train(gold.sentences[:start] + gold.sentences[end:], **train_options)
        fold = GoldCorpus(gold.sentences[start:end], gold.tag_indexer)
        fold.name = gold.name
        # A tag that only the held-out fold has is not a tag set mismatch.
        output = run_tagger(tagger, fold, f"{folds}-fold cross-validation")._replace(warnings=[])
        outputs.append(output._replace(model=output.model and output.model._replace(corpus=gold.name)))
        reports.append(build_report(fold, outputs[-1]))
        del tagger  # frees the model before the next one is trained
    pooled = outputs[0]._replace(
        tokens=concatenate_records([output.tokens for output in outputs]),
        gold_words=concatenate_records([output.gold_words for output in outputs if output.gold_words]),
    )
    return build_report(gold, pooled, reports)
