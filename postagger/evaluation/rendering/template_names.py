"""Describes a model's templates briefly, relative to the closest built-in set."""

from importlib.resources.abc import Traversable

from postagger.evaluation.model_info import ModelInfo
from postagger.features.templates import get_template_directory


def describe_templates(model: ModelInfo) -> dict[str, str]:
    """Return a description for each stage that has templates: "default", "default plus word[2]" or a list."""
    files = (file for file in get_template_directory().iterdir() if file.name.endswith(".txt"))
    built_in = {file.name.removesuffix(".txt"): _read_lines(file) for file in files}
    descriptions = {}
    for stage, templates in model.templates.items():
        if templates:
            candidates = [_describe_changes(name, lines, templates) for name, lines in sorted(built_in.items())]
            descriptions[stage] = min([*candidates, "; ".join(templates)], key=len)
    return descriptions


def _read_lines(path: Traversable) -> list[str]:
    """The built-in files spell each template as `str` does, so they need not be parsed."""
    return [text for line in path.read_text("utf-8").splitlines() if (text := line.partition("#")[0].strip())]


def _describe_changes(name: str, built_in: list[str], templates: list[str]) -> str:
    added = "; ".join(template for template in templates if template not in built_in)
    removed = "; ".join(template for template in built_in if template not in templates)
    return name + (f" plus {added}" if added else "") + (f" minus {removed}" if removed else "")
