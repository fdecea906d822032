"""The content that the text and HTML reports share: tables, and the lines that describe a result."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from postagger.evaluation.examples import Example
from postagger.evaluation.metrics import SCORE_TITLES
from postagger.evaluation.rendering.formatting import format_count, format_interval, format_percent
from postagger.evaluation.result import ComparisonResult, EvaluationResult

COMPARISON_LABELS = "AB"


class Table(NamedTuple):
    """Cells as strings. Numeric columns are right-aligned."""

    header: list[str]
    rows: list[list[str]]
    text_columns: Container[int] = (0,)
    examples: Sequence[list[Example]] = ()  # for each row, shown as a last column


def describe_corpus(result: EvaluationResult) -> str:
    return f"{format_count(result.sentences, 'sentence')}, {format_count(result.tokens, 'token')}"


def describe_size(result: EvaluationResult) -> str:
    oov_count = result.oov_tokens
    unseen = "" if oov_count is None else f", {oov_count:,} unseen ({oov_count / result.tokens:.2%})"
    return describe_corpus(result) + unseen + (f", pooled over {len(result.folds)} folds" if result.folds else "")


def describe_system(result: EvaluationResult, label: str = "") -> str:
    """Name the model, with its training corpus and settings, or the predictions."""
    if (model := result.model) is None:
        return f"{label or 'Predictions'}: {result.name}{' (predictions)' if label else ''}"
    corpus = f"{'adapted' if model.adapted else 'trained'} on {model.corpus}; " if model.corpus else ""
    settings = f"segmenter {model.settings['segmenter']}, tag set {model.settings['tagset']}"
    return f"{label or 'Model'}: {result.name} ({corpus}{settings})"


def describe_verdict(comparison: ComparisonResult) -> str:
    difference, interval, is_significant = comparison.differences["joint_f1"]
    if interval is None:
        return "One sentence is too few to test the difference."
    if not is_significant:
        return "The difference in joint F1 is not significant: its 95% interval includes 0."
    return f"B has a significantly {'higher' if difference > 0 else 'lower'} joint F1 than A."


def build_score_table(result: EvaluationResult) -> Table:
    rows = [
        [title, format_percent(getattr(result, name)), format_interval(result.intervals[name])]
        for name, title in SCORE_TITLES.items()
        if result.model or getattr(result, name) is not None
    ]
    return Table(["Score", "%", "95% interval"], rows)


def build_fold_table(result: EvaluationResult) -> Table:
    rows = []
    for fold_number, fold in enumerate(result.folds, 1):
        scores = fold.accuracy, fold.oov_accuracy, fold.segmentation_f1, fold.joint_f1
        rows.append([str(fold_number), f"{fold.tokens:,}", *map(format_percent, scores)])
    return Table(["Fold", "Tokens", "Accuracy", "Unseen", "Seg. F1", "Joint F1"], rows)


def build_tag_table(result: EvaluationResult) -> Table:
    rows = [
        [tag, f"{gold_count:,}", f"{predicted_count:,}", *map(format_percent, scores)]
        for tag, (gold_count, predicted_count, *scores) in result.per_tag.items()
    ]
    return Table(["Tag", "Gold", "Predicted", "Precision", "Recall", "F1"], rows)


def build_confusion_table(result: EvaluationResult) -> Table:
    rows = [[f"{item.gold} -> {item.predicted}", f"{item.tokens:,}"] for item in result.confusions]
    return Table(["Gold -> predicted", "Tokens"], rows, examples=[item.examples for item in result.confusions])


def build_segmentation_table(result: EvaluationResult) -> Table:
    errors = result.segmentation_errors
    rows = [[" | ".join(item.gold), " | ".join(item.predicted), f"{item.occurrences:,}"] for item in errors]
    return Table(["Gold words", "Predicted words", "Count"], rows, (0, 1), [item.examples for item in errors])


def build_difference_table(comparison: ComparisonResult) -> Table:
    rows = [
        [
            SCORE_TITLES[name],
            *(format_percent(getattr(report, name)) for report in comparison.reports),
            format_percent(item.difference, signed=True),
            format_interval(item.interval, signed=True),
        ]
        for name, item in comparison.differences.items()
    ]
    return Table(["Score", *COMPARISON_LABELS, "B - A", "95% interval"], rows)


def build_word_tables(comparison: ComparisonResult) -> dict[str, Table]:
    """Return, by title, the non-empty tables of the words that are better in B and of those that are better in A."""
    tables = {}
    for better, worse, sign in (("B", "A", 1), ("A", "B", -1)):
        if words := [item for item in comparison.words if sign * (item.fixed - item.broken) > 0]:
            rows = [[f"{item.word}/{item.tag}", f"{item.broken:,}", f"{item.fixed:,}", item.error] for item in words]
            header = [f"Better in {better}", "Only A correct", "Only B correct", f"Output of {worse}"]
            tables[f"Words that are better in {better}"] = Table(
                header, rows, (0, 3), [[item.example] for item in words]
            )
    return tables
