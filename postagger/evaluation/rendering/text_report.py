"""Reports and comparisons as plain text."""

from unicodedata import east_asian_width

from postagger.evaluation.rendering import tables
from postagger.evaluation.rendering.formatting import format_count, replace_unprintable
from postagger.evaluation.rendering.tables import Table
from postagger.evaluation.rendering.template_names import describe_templates
from postagger.evaluation.result import ComparisonResult, EvaluationResult

_MAX_TAGS = 50
_MAX_EXAMPLE_ROWS = 10


def format_report(result: EvaluationResult) -> str:
    """Return the scores, the table of tags and the most frequent errors."""
    scores = _format_table(tables.build_score_table(result))
    if result.calibration_error is not None:
        scores += (
            f"\nExpected calibration error: {result.calibration_error:.4f} for prob on gold words, "
            f"{result.confidence_calibration_error or 0:.4f} for confidence on raw text"
        )
    tags = _format_table(tables.build_tag_table(result), _MAX_TAGS)
    if len(result.per_tag) > _MAX_TAGS:
        tags += (
            f"\nand {format_count(len(result.per_tag) - _MAX_TAGS, 'rarer tag')}, listed in the JSON and HTML reports"
        )
    sections = [
        f"{tables.describe_size(result)}\n{_format_system(result)}",
        scores,
        _format_table(tables.build_fold_table(result)),
        tags,
        _format_table(tables.build_segmentation_table(result), _MAX_EXAMPLE_ROWS),
        _format_table(tables.build_confusion_table(result), _MAX_EXAMPLE_ROWS),
    ]
    return "\n\n".join(filter(None, sections))


def format_comparison(comparison: ComparisonResult) -> str:
    """Return both taggers' scores, their differences and the words on which they differ most."""
    systems = map(_format_system, comparison.reports, tables.COMPARISON_LABELS, strict=True)
    sections = [
        "\n".join([tables.describe_corpus(comparison.reports[0]), *systems]),
        f"{_format_table(tables.build_difference_table(comparison))}\n{tables.describe_verdict(comparison)}",
        *(_format_table(table, _MAX_EXAMPLE_ROWS) for table in tables.build_word_tables(comparison).values()),
    ]
    return "\n\n".join(sections)


def _format_system(result: EvaluationResult, label: str = "") -> str:
    lines = [tables.describe_system(result, label)]
    if result.model:
        lines += (f"  {stage} templates: {text}" for stage, text in describe_templates(result.model).items())
    return "\n".join(map(replace_unprintable, lines))


def _format_table(table: Table, max_rows: int | None = None) -> str:
    """Return aligned columns, with each row's first example after them, or "" if there are no rows."""
    if not table.rows:
        return ""
    rows = [list(map(replace_unprintable, row)) for row in [table.header, *table.rows[:max_rows]]]
    widths = [max(map(_get_display_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        for column, cell in enumerate(row):
            padding = " " * (widths[column] - _get_display_width(cell))
            row[column] = cell + padding if column in table.text_columns else padding + cell
    if table.examples:
        rows[0].append("Example")
        for row, (example, *_) in zip(rows[1:], table.examples, strict=False):
            row.append(replace_unprintable(f"{example.before} [{example.word}] {example.after}".strip()))
    return "\n".join(map("  ".join, rows))


def _get_display_width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
