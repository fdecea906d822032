"""`postagger info`."""

import argparse
import json
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from postagger.commands.arguments import add_model_option
from postagger.model.model import Model, open_model
from postagger.tagsets.pku import MEANINGS
from postagger.text.pretokenizer import TOKEN_CLASS_NAMES

_EXAMPLE_COUNT = 3
_CORPUS_LINE = "  {name}: {sentences:,} sentences, {tokens:,} tokens, weight {weight:g}"


def configure_parser(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="MODEL", help="the same as -m")
    add_model_option(parser)
    parser.add_argument("--json", action="store_true", help="print it as JSON")
    parser.set_defaults(run=partial(_run_command, parser))


def _run_command(parser: argparse.ArgumentParser, args: argparse.Namespace) -> None:
    if args.model and args.file:
        parser.error("specify the model once, either as MODEL or with -m")
    model = open_model(args.model or args.file)
    token_classes = zip(TOKEN_CLASS_NAMES, model.tables.extractor.token_class_labels, strict=True)
    metadata = {
        "format": model.stored_format,
        **model.card,
        "settings": model.settings,
        "user_words": len(model.user_words),
        "tags_of_unseen_units": {name: model.tags[label] for name, label in token_classes if label >= 0},
    }
    tags = _describe_tags(model)
    templates = {stage.spec.name: list(map(str, stage.templates)) for stage in (model.tagger, model.segmenter)}
    if args.json:
        print(json.dumps({**metadata, "tags": tags, "templates": templates}, ensure_ascii=False, indent=2))
        return
    print(*_format_outline(metadata, "", ""), sep="\n")
    print(f"\ntags ({len(tags)}), with their uses in training:")
    width = max(map(len, tags))
    for tag, description in tags.items():
        meaning = f"{description['chinese']}, {description['english']}: " if "english" in description else ""
        print(f"  {tag:<{width}} {description['uses']:>9,}  {meaning}{' '.join(description['examples'])}")
    for stage, lines in templates.items():
        if lines:
            print(f"\ntemplates of the {stage}:", *lines, sep="\n  ")


def _describe_tags(model: Model) -> dict[str, dict[str, Any]]:
    counts = model.get_word_counts()
    # Other tag sets reuse PKU's letters with other meanings, so a majority of the tags must be PKU tags.
    is_pku = 2 * sum(tag in MEANINGS for tag in model.tags) > len(model.tags)
    descriptions = {}
    for label, tag in enumerate(model.tags):
        pairs = np.flatnonzero(counts.labels == label)
        most_frequent = pairs[np.argsort(-counts.frequencies[pairs], kind="stable")[:_EXAMPLE_COUNT]]
        description = {
            "uses": int(counts.frequencies[pairs].sum()),
            "examples": [counts.words[n] for n in counts.word_ids[most_frequent]],
        }
        descriptions[tag] = description | (MEANINGS[tag]._asdict() if is_pku and tag in MEANINGS else {})
    return descriptions


def _format_outline(metadata: dict[str, Any], parent_key: str, indent: str) -> Iterator[str]:
    for key, value in metadata.items():
        name = f"{indent}{_format_key(key, parent_key)}:"
        if isinstance(value, dict) and value:
            yield name
            yield from _format_outline(value, key, indent + "  ")
        elif key == "corpora":
            yield name
            for part in value:
                yield indent + _CORPUS_LINE.format_map(part)
        elif isinstance(value, list) and value:
            first, last = _format_value(value[0]), _format_value(value[-1])
            yield f"{name} {first} to {last} in {len(value)} iteration{'s' * (len(value) > 1)}"
        elif value not in ({}, [], "", None):
            yield f"{name} {_format_value(value)}"


def _format_key(key: str, parent_key: str) -> str:
    if parent_key == "scores":  # the name of a corpus
        return key
    return "dev f1" if (parent_key, key) == ("segmenter", "dev_accuracy") else key.replace("_", " ")


def _format_value(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{round(value, 4):,}" if isinstance(value, int | float) else str(value)
