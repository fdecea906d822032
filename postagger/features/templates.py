"""Parses the template language."""

import json
import os
import re
from pathlib import Path
from typing import NamedTuple
lazy from importlib.resources import files
lazy from importlib.resources.abc import Traversable

from postagger.errors import TemplateError
from postagger.features.attributes import EDGE_NAME, AttributeSet
from postagger.io.text_reader import read_text
from postagger.types import StrPath

MAX_TEMPLATES = 500
MAX_OFFSET = 8
MAX_HISTORY = 5

type TemplateSources = StrPath | list[StrPath] | tuple[StrPath, ...]

_LITERAL = r'"(?:[^"\\]|\\.)*"|\'[^\']*\'|“[^”]*”|\d+'
_TERM = re.compile(
    rf"""\s*(?P<attribute>\w+)\s*\[\s*(?P<offset>[-+]?\d{{1,9}})\s*\]
    (?:\s*(?P<equality>[=!]=)\s*(?P<literal>{_LITERAL})
      |\s*(?P<membership>(?:not\s+)?in)\s*[\[({{](?P<list>\s*(?:{_LITERAL})(?:\s*[,，]\s*(?:{_LITERAL}))*)\s*,?\s*[\])}}]
    )?\s*(?P<next>&|\#.*|$)""",
    re.VERBOSE,
)
_FORMS = 'word[0], word[-1]=="一", word[-1]!="一", word[1] in ["了", "着"] and word[1] not in ["了", "着"]'


class TemplateTerm(NamedTuple):
    """Reads an attribute's value or, with literals, is a condition on it."""

    attribute: str
    offset: int
    literals: tuple[str, ...] = ()
    negated: bool = False

    def __str__(self) -> str:
        name = f"{self.attribute}[{self.offset}]"
        quoted = [quote_literal(literal) for literal in self.literals]
        if len(quoted) > 1:
            return f"{name} {'not in' if self.negated else 'in'} [{', '.join(quoted)}]"
        return f"{name}{'!=' if self.negated else '=='}{quoted[0]}" if quoted else name


class Template(NamedTuple):
    terms: tuple[TemplateTerm, ...]
    source_location: str  # file and line, for errors

    def __str__(self) -> str:
        return " & ".join(map(str, self.terms))

    @property
    def conditions(self) -> list[TemplateTerm]:
        return [term for term in self.terms if term.literals]

    @property
    def history(self) -> int:
        """The number of preceding tags that the template depends on."""
        return max((-term.offset for term in self.terms if term.attribute == "tag"), default=0)


def quote_literal(literal: str) -> str:
    return json.dumps(literal, ensure_ascii=False)


def get_template_directory() -> Traversable:
    """The directory is inside the package when installed from a wheel, and beside it in a checkout."""
    installed = files("postagger") / "feature_templates"
    return installed if installed.is_dir() else Path(__file__).parents[2] / "feature_templates"


def read_templates(sources: TemplateSources, attributes: AttributeSet, encoding: str | None = None) -> list[Template]:
    """Read and join one or more built-in sets or files. A template that several of them have is kept once."""
    joined: dict[frozenset[TemplateTerm], Template] = {}
    for source in list_sources(sources):
        for template in _read_source(source, attributes, encoding):
            joined.setdefault(frozenset(template.terms), template)
            if len(joined) > MAX_TEMPLATES:
                raise TemplateError(
                    f"{template.source_location}: a model may have {MAX_TEMPLATES} templates; remove some"
                )
    return list(joined.values())


def list_sources(sources: TemplateSources) -> list[StrPath]:
    return list(sources) if isinstance(sources, list | tuple) else [sources]


def _read_source(name_or_path: StrPath, attributes: AttributeSet, encoding: str | None = None) -> list[Template]:
    paths = sorted(get_template_directory().iterdir(), key=lambda path: path.name)
    built_in = {path.name.removesuffix(".txt"): path for path in paths if path.name.endswith(".txt")}
    if isinstance(name_or_path, str) and name_or_path in built_in:
        path = built_in[name_or_path]
        return parse_templates(path.read_text("utf-8"), path.name, attributes)
    # Unlike Path.exists, this does not raise when the templates themselves are given as an overlong name.
    if not isinstance(name_or_path, str | os.PathLike) or not os.path.exists(name_or_path):  # noqa: PTH110
        raise TemplateError(
            f"{name_or_path!s:.300}: no such template file; give a file or one of {', '.join(built_in)}"
        )
    return parse_templates(read_text(name_or_path, encoding), str(name_or_path), attributes)


def parse_templates(text: str, name: str, attributes: AttributeSet) -> list[Template]:
    templates: dict[frozenset[TemplateTerm], Template] = {}
    for line_number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            source_location = f"{name}, line {line_number}"
            template = Template(_parse_line(line, source_location, attributes), source_location)
            first = templates.setdefault(frozenset(template.terms), template)
            if first is not template:
                raise TemplateError(
                    f"{source_location}: this repeats the template at {first.source_location}; remove one"
                )
            if len(templates) > MAX_TEMPLATES:
                raise TemplateError(f"{source_location}: a file may hold {MAX_TEMPLATES} templates; remove some")
    if not templates:
        example = "word" if "word" in attributes else "char"
        raise TemplateError(f"{name}: there is no template in it; write one a line, such as {example}[0]")
    return list(templates.values())


def _parse_line(line: str, source_location: str, attributes: AttributeSet) -> tuple[TemplateTerm, ...]:
    terms, start = [], 0
    while match := _TERM.match(line, start):
        terms.append(_validate_term(_read_term(match, source_location), source_location, attributes))
        if match["next"] != "&":
            return tuple(terms)
        start = match.end()
    rest = line[start:].strip()
    problem = f"cannot read {rest[:60]!r}" if rest else "nothing follows the &"
    raise TemplateError(f"{source_location}: {problem}; a template is terms joined by &, in the forms {_FORMS}")


def _read_term(match: re.Match[str], source_location: str) -> TemplateTerm:
    literals = []
    for token in re.findall(_LITERAL, match["literal"] or match["list"] or ""):
        try:
            literals.append(json.loads(token) if token[0] == '"' else token if token.isdigit() else token[1:-1])
        except ValueError:
            raise TemplateError(f'{source_location}: cannot read {token}; inside quotes, write \\" and \\\\') from None
    negated = match["equality"] == "!=" or (match["membership"] or "").startswith("not")
    return TemplateTerm(match["attribute"], int(match["offset"]), tuple(dict.fromkeys(literals)), negated)


def _validate_term(term: TemplateTerm, source_location: str, attributes: AttributeSet) -> TemplateTerm:
    if term.attribute not in attributes:
        raise TemplateError(
            f"{source_location}: unknown attribute {term.attribute!r}; choose from {', '.join(attributes)}"
        )
    if term.attribute == "tag" and not -MAX_HISTORY <= term.offset < 0:
        raise TemplateError(
            f"{source_location}: tag[{term.offset}] is not a tag already chosen; "
            f"choose from tag[-1] to tag[-{MAX_HISTORY}], or use top_tag[{term.offset}], the word's most frequent tag"
        )
    if abs(term.offset) > MAX_OFFSET:
        raise TemplateError(
            f"{source_location}: offset {term.offset} is too far; choose from -{MAX_OFFSET} to {MAX_OFFSET}"
        )
    max_length = attributes[term.attribute].max_length
    for literal in term.literals:
        if not literal or (max_length and len(literal) > max_length and literal != EDGE_NAME):
            size = f"at most {max_length} character{'s' * (max_length > 1)}" if max_length else "some text"
            raise TemplateError(
                f"{source_location}: {term.attribute} is never {literal!r}; write {size}, or {quote_literal(EDGE_NAME)}"
            )
    return term
