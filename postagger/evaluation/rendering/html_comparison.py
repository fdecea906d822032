"""A comparison as one HTML page."""

from postagger.evaluation.metrics import SCORE_TITLES
from postagger.evaluation.rendering import tables
from postagger.evaluation.rendering.charts import render_difference_plot
from postagger.evaluation.rendering.formatting import format_percent
from postagger.evaluation.rendering.html_page import (
    render_columns,
    render_page,
    render_section,
    render_system,
    render_table,
    render_warnings,
)
from postagger.evaluation.rendering.html_report import render_segmentation_errors, render_tag_table
from postagger.evaluation.rendering.markup import Markup, render_element
from postagger.evaluation.result import ComparisonResult


def render_comparison(comparison: ComparisonResult) -> str:
    """Return the HTML document."""
    first = comparison.reports[0]
    word_note = "On raw text, where a token is correct if its span and its tag are."
    return render_page(
        "Comparison",
        first.corpus,
        render_element("p", tables.describe_corpus(first)),
        render_columns(*map(render_system, comparison.reports, tables.COMPARISON_LABELS, strict=True)),
        render_warnings(comparison.warnings),
        _render_scores(comparison),
        *(
            render_section(title, word_note, render_table(table))
            for title, table in tables.build_word_tables(comparison).items()
        ),
        _render_tags(comparison),
        *(
            render_segmentation_errors(report, f"Segmentation errors of {label}")
            for report, label in zip(comparison.reports, tables.COMPARISON_LABELS, strict=True)
        ),
    )


def _render_scores(comparison: ComparisonResult) -> Markup:
    note = f"{tables.describe_verdict(comparison)} Intervals come from a paired bootstrap over sentences."
    plot = render_difference_plot({SCORE_TITLES[name]: item for name, item in comparison.differences.items()})
    table = render_table(tables.build_difference_table(comparison))
    return render_section("Scores", note, render_element("div", table, plot, class_="row"))


def _render_tags(comparison: ComparisonResult) -> Markup:
    first, second = comparison.reports
    if (first.model is None) != (second.model is None):  # one is scored on gold words, the other on raw text
        return Markup()
    rows = []
    for tag, score in first.per_tag.items():
        if score.gold:
            first_f1, second_f1 = score.f1 or 0.0, second.per_tag[tag].f1 or 0.0
            scores = (
                format_percent(first_f1),
                format_percent(second_f1),
                format_percent(second_f1 - first_f1, signed=True),
            )
            rows.append([tag, f"{score.gold:,}", *scores])
    note = f"F1 of each gold tag on {'gold words' if first.model else 'raw text'}, in percent."
    table = tables.Table(["Tag", "Gold", *tables.COMPARISON_LABELS, "B - A"], rows)
    return render_section("Tags", note, render_tag_table(table))
