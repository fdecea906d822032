"""The public result types, which add text and HTML output to the evaluation data."""

from postagger.evaluation.result import ComparisonResult, EvaluationResult
from postagger.types import StrPath
lazy from postagger.evaluation.rendering import html_comparison, html_report, text_report
lazy from postagger.io.atomic_write import atomic_write


class Report(EvaluationResult):
    """The result of an evaluation. `str(report)` is the text that `postagger eval` prints."""

    def save_html(self, path: StrPath) -> None:
        """Write the report to `path` as one self-contained HTML file. Raises `PostaggerError` if that fails."""
        _write_page(path, html_report.render_report(self))

    def __str__(self) -> str:
        return text_report.format_report(self)

    def __repr__(self) -> str:
        accuracy = "" if self.accuracy is None else f", accuracy {self.accuracy:.2%}"
        return f"<Report: {self.tokens:,} tokens{accuracy}, joint F1 {self.joint_f1:.2%}>"


class Comparison(ComparisonResult):
    """The result of `compare_taggers`. `str(comparison)` is the text that `postagger eval` prints."""

    reports: tuple[Report, Report]

    def save_html(self, path: StrPath) -> None:
        """Write the comparison to `path` as one self-contained HTML file. Raises `PostaggerError` if that fails."""
        _write_page(path, html_comparison.render_comparison(self))

    def __str__(self) -> str:
        return text_report.format_comparison(self)

    def __repr__(self) -> str:
        first, second = self.reports
        return f"<Comparison: {first.tokens:,} tokens, joint F1 {first.joint_f1:.2%} to {second.joint_f1:.2%}>"


def _write_page(path: StrPath, page: str) -> None:
    with atomic_write(path) as file:
        file.write(page.encode())
