"""Builds HTML and SVG elements, escaping every string that is not `Markup`."""

from html import escape

from postagger.evaluation.rendering.formatting import replace_unprintable


class Markup(str):
    """Text that is already HTML."""


def render_element(name: str, /, *children: str, **attributes: str | float) -> Markup:
    """In attribute names, `_` becomes `-` and a trailing `_` is dropped, as in `class_`."""
    start_tag_parts = [name]
    for key, value in attributes.items():
        text = _escape_text(value) if isinstance(value, str) else f"{round(value, 2):g}"
        start_tag_parts.append(f'{key.rstrip("_").replace("_", "-")}="{text}"')
    return Markup(f"<{' '.join(start_tag_parts)}>{''.join(map(_escape_text, children))}</{name}>")


def _escape_text(text: str) -> str:
    return text if isinstance(text, Markup) else escape(replace_unprintable(text))
