"""A report as one HTML page."""

from collections import Counter
from typing import Any

from postagger.evaluation.rendering import tables
from postagger.evaluation.rendering.charts import Point, render_calibration_plot, render_heat_map, render_training_curve
from postagger.evaluation.rendering.formatting import format_count
from postagger.evaluation.rendering.html_page import (
    render_columns,
    render_page,
    render_section,
    render_system,
    render_table,
    render_warnings,
)
from postagger.evaluation.rendering.markup import Markup, render_element
from postagger.evaluation.rendering.tag_meanings import get_tag_meanings
from postagger.evaluation.result import EvaluationResult
from postagger.evaluation.segmentation_errors import ERROR_KINDS

_MAX_HEAT_MAP_TAGS = 48
_MAX_CURVE_POINTS = 500
# (stage, key in the card, title)
_CURVES = (
    ("tagger", "log_likelihood", "log-likelihood"),
    ("tagger", "dev_accuracy", "dev accuracy"),
    ("segmenter", "log_likelihood", "log-likelihood"),
    ("segmenter", "dev_accuracy", "dev segmentation F1"),
)


def render_report(result: EvaluationResult) -> str:
    """Return the HTML document."""
    return render_page(
        "Evaluation",
        result.corpus,
        render_element("p", tables.describe_size(result)),
        render_system(result),
        render_warnings(result.warnings),
        render_columns(_render_scores(result), _render_folds(result)),
        _render_tags(result),
        _render_confusions(result),
        render_segmentation_errors(result, "Segmentation errors"),
        _render_heat_map(result),
        _render_calibration(result),
        _render_training(result),
    )


def render_tag_table(table: tables.Table) -> Markup:
    """Render a table whose first column is a tag, with a column of meanings if the tag set is known."""
    if meanings := get_tag_meanings([row[0] for row in table.rows]):
        rows = [[tag, meanings.get(tag, ""), *cells] for tag, *cells in table.rows]
        table = tables.Table([table.header[0], "Meaning", *table.header[1:]], rows, (0, 1))
    return render_table(table)


def render_segmentation_errors(result: EvaluationResult, title: str) -> Markup:
    """Render the counts of the kinds of error, and the most frequent errors with examples."""
    if not result.segmentation_errors:
        return render_section(title, "Every word has the gold span.")
    counts = result.segmentation_error_counts
    kinds = ", ".join(f"{counts[kind]:,} where {description}" for kind, description in ERROR_KINDS.items())
    note = f"The most frequent of {format_count(sum(counts.values()), 'error')} on raw text: {kinds}."
    return render_section(title, note, render_table(tables.build_segmentation_table(result)))


def _render_scores(result: EvaluationResult) -> Markup:
    note = "Joint F1 needs both the span and the tag. Intervals come from resampling sentences."
    if result.model:
        note = f"On gold words the tagger is given the segmentation, and on raw text it predicts it. {note}"
    return render_section("Scores", note, render_table(tables.build_score_table(result)))


def _render_folds(result: EvaluationResult) -> Markup:
    note = "Each is scored by a model trained on the others."
    return render_section("Folds", note, render_table(tables.build_fold_table(result))) if result.folds else Markup()


def _render_tags(result: EvaluationResult) -> Markup:
    basis = "On gold words" if result.model else "A token is correct if its span and its tag are"
    note = f"{basis}. Scores are percentages."
    return render_section("Tags", note, render_tag_table(tables.build_tag_table(result)))


def _render_confusions(result: EvaluationResult) -> Markup:
    words = "gold word" if result.model else "correctly segmented word"
    if not result.confusions:
        return render_section("Confusions", f"Every {words} has the gold tag.")
    errors = format_count(sum(result.confusion_counts.values()), "error")
    note = f"The most frequent of {errors} on {words}s, with an example for each of the most frequent words."
    return render_section("Confusions", note, render_table(tables.build_confusion_table(result)))


def _render_calibration(result: EvaluationResult) -> Markup:
    figures = [
        render_element(
            "figure",
            render_element("figcaption", f"{name.capitalize()}, on {basis}: calibration error {error:.4f}"),
            render_calibration_plot(f"Calibration of {name}", f"probability that {event}", bins),
        )
        for name, basis, event, error, bins in (
            ("prob", "gold words", "the tag is correct", result.calibration_error, result.calibration),
            (
                "confidence",
                "raw text",
                "the span and the tag are correct",
                result.confidence_calibration_error,
                result.confidence_calibration,
            ),
        )
        if bins
    ]
    note = "Below the dashed line the model is overconfident. Larger markers represent more tokens."
    return render_section("Calibration", note, render_columns(*figures)) if figures else Markup()


def _render_heat_map(result: EvaluationResult) -> Markup:
    if not result.confusion_counts:
        return Markup()
    errors = Counter(dict.fromkeys(result.per_tag, 0))
    for (gold_tag, predicted_tag), tokens in result.confusion_counts.items():
        errors[gold_tag] += tokens
        errors[predicted_tag] += tokens
    shown_tags = dict(errors.most_common(_MAX_HEAT_MAP_TAGS))
    note = "Tagging errors, shaded on a logarithmic scale. Correct tags, on the diagonal, are omitted."
    if len(shown_tags) < len(errors):
        note += f" These are the {len(shown_tags)} of {len(errors):,} tags that have the most errors."
    chart = render_heat_map([tag for tag in result.per_tag if tag in shown_tags], result.confusion_counts)
    return render_section("Confusion heat map", note, render_element("div", chart, class_="wide"))


def _render_training(result: EvaluationResult) -> Markup:
    if result.model is None:
        return Markup()
    figures = [
        render_element(
            "figure",
            render_element("figcaption", f"{stage.capitalize()}: {title}"),
            render_training_curve(title, points, is_percentage=key == "dev_accuracy"),
        )
        for stage, key, title in _CURVES
        if (points := _extract_curve_points(result.training.get(stage), key))
    ]
    if not figures:
        return render_section("Training", "The model's card has no record of its training.")
    note = "Of the first fold's model." if result.folds else "From the model's card."
    return render_section("Training", note, render_columns(*figures))


def _extract_curve_points(record: Any, key: str) -> list[Point]:
    """Return (iteration, value) for the finite numbers in `record[key]`. The model card is not validated."""
    values = record.get(key) if isinstance(record, dict) else None
    points: list[Point] = [
        (iteration, value)
        for iteration, value in enumerate(values if isinstance(values, list) else [], 1)
        if type(value) in (int, float) and abs(value) < 1e15
    ]
    return points[: -1 : len(points) // _MAX_CURVE_POINTS + 1] + points[-1:]
