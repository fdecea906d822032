"""The parts that all HTML reports share. A page has no script and no external resource."""

from collections.abc import Iterable
from importlib import resources

from postagger.evaluation.examples import Example
from postagger.evaluation.rendering.markup import Markup, render_element
from postagger.evaluation.rendering.tables import Table, describe_system
from postagger.evaluation.rendering.template_names import describe_templates
from postagger.evaluation.result import EvaluationResult

_META = Markup("""<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
""")


def render_page(kind: str, corpus_name: str, *content: Markup) -> str:
    """Return a complete document with the heading "`kind` on `corpus_name`"."""
    title = f"{kind} on {corpus_name}" if corpus_name else kind
    style = Markup(f"<style>\n{resources.read_text(__package__, 'report.css', encoding='utf-8')}</style>\n")
    head = render_element("head", _META, style, render_element("title", title))
    body = render_element("body", render_element("h1", title), *content)
    return f"<!DOCTYPE html>\n{render_element('html', head, body, lang='en')}\n"


def render_system(result: EvaluationResult, label: str = "") -> Markup:
    """Name the model or the predictions. Each stage's line expands to the list of its templates."""
    stages = []
    if model := result.model:
        for stage, description in describe_templates(model).items():
            templates = render_element("ul", *(render_element("li", template) for template in model.templates[stage]))
            summary = render_element("summary", f"{stage.capitalize()} templates: {description}")
            stages.append(render_element("details", summary, templates))
    return render_element("div", render_element("div", describe_system(result, label)), *stages, class_="system")


def render_warnings(warnings: Iterable[str]) -> Markup:
    return render_element("div", *(render_element("p", f"Warning: {text}.", class_="warning") for text in warnings))


def render_section(title: str, note: str, *content: Markup) -> Markup:
    return render_element("section", render_element("h2", title), render_element("p", note), *content)


def render_columns(*content: Markup) -> Markup:
    return render_element("div", *content, class_="columns")


def render_table(table: Table) -> Markup:
    """Render `table`, with all of its examples. It scrolls horizontally if it is wider than the page."""
    header, rows = table.header, table.rows
    if table.examples:
        header = [*header, "Examples"]
        cells = (render_element("div", *map(_render_example, examples), lang="zh") for examples in table.examples)
        rows = [[*row, cell] for row, cell in zip(rows, cells, strict=True)]

    def render_row(name: str, row: list[str]) -> Markup:
        cells = (
            render_element(name, cell, class_="text")
            if column in table.text_columns or column == len(table.header)
            else render_element(name, cell)
            for column, cell in enumerate(row)
        )
        return render_element("tr", *cells)

    element = render_element("table", render_row("th", header), *(render_row("td", row) for row in rows))
    return render_element("div", element, class_="wide wrap" if table.examples else "wide")


def _render_example(example: Example) -> Markup:
    location = render_element("small", f"sentence {example.sentence:,}", lang="en")
    word = render_element("mark", example.word)
    return render_element("div", f"{example.before} ", word, f" {example.after}", location)
