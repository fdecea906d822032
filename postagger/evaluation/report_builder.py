"""Computes reports and comparisons from the outputs of taggers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from postagger.evaluation import diagnostics, metrics
from postagger.evaluation.confusions import compute_tag_scores, find_confusions
from postagger.evaluation.gold import GoldCorpus
from postagger.evaluation.outputs import SystemOutput
from postagger.evaluation.report import Comparison, Report
from postagger.evaluation.segmentation_errors import find_segmentation_errors
from postagger.evaluation.word_differences import find_word_differences
from postagger.types import Array

# Seen and unseen words differ between models, so the accuracies on them are not comparable.
_COMPARED_SCORES = ("accuracy", "segmentation_f1", "joint_f1")


def build_report(gold: GoldCorpus, output: SystemOutput, folds: Sequence[Report] = ()) -> Report:
    """Compute every metric of `output`."""
    words, alignment = output.gold_words, gold.align(output.tokens)
    ratios = metrics.build_ratios(gold, alignment, words)
    scores: dict[str, Any] = dict.fromkeys(metrics.SCORE_TITLES)
    scores |= {name: ratio.compute_value() for name, ratio in ratios.items()}
    warnings = output.warnings
    calibration, oov_tokens = [], None
    # `tags` are all predicted tags; `matched_tags` are those of the tokens with the span of gold token `gold_indices`.
    if words is None:
        tags, gold_indices = output.tokens.tags, alignment.gold_indices[alignment.has_correct_span]
        matched_tags = tags[alignment.has_correct_span]
    else:
        tags, gold_indices, matched_tags = words.tags, np.arange(len(gold.tags)), words.tags
        calibration = metrics.compute_calibration_bins(words.probs, words.tags == gold.tags)
        oov_tokens = len(gold.tags) - int(words.is_seen.sum())
        warnings = warnings + diagnostics.check_training_overlap(gold, words.is_training_sentence)
    is_error: Array = matched_tags != gold.tags[gold_indices]
    confusion_counts, confusions = find_confusions(gold, gold_indices[is_error], matched_tags[is_error])
    confidences = output.tokens.confidences
    confidence_bins = [] if confidences is None else metrics.compute_calibration_bins(confidences, alignment.is_correct)
    segmentation_error_counts, segmentation_errors = find_segmentation_errors(gold, output.tokens)
    return Report(
        name=output.name,
        model=output.model,
        corpus=gold.name,
        sentences=len(gold.sentences),
        tokens=len(gold.tags),
        oov_tokens=oov_tokens,
        **scores,
        intervals=dict.fromkeys(scores) | metrics.compute_intervals(ratios),
        calibration_error=metrics.compute_calibration_error(calibration),
        calibration=calibration,
        confidence_calibration_error=metrics.compute_calibration_error(confidence_bins),
        confidence_calibration=confidence_bins,
        per_tag=compute_tag_scores(gold, tags, matched_tags[~is_error]),
        confusion_counts=confusion_counts,
        confusions=confusions,
        segmentation_error_counts=segmentation_error_counts,
        segmentation_errors=segmentation_errors,
        warnings=warnings,
        training=output.training,
        folds=list(folds),
    )


def build_comparison(gold: GoldCorpus, first: SystemOutput, second: SystemOutput) -> Comparison:
    """Compute both reports, and the differences of `second` minus `first`."""
    first_ratios, second_ratios = (
        metrics.build_ratios(gold, gold.align(output.tokens), output.gold_words) for output in (first, second)
    )
    pairs = {
        name: (first_ratios[name], second_ratios[name])
        for name in _COMPARED_SCORES
        if name in first_ratios and name in second_ratios
    }
    reports = build_report(gold, first), build_report(gold, second)
    return Comparison(
        reports=reports,
        differences=metrics.compute_differences(pairs),
        words=find_word_differences(gold, first.tokens, second.tokens),
        warnings=[f"{report.name}: {warning}" for report in reports for warning in report.warnings],
    )
