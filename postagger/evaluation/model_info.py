"""Identifies the model that a report is about."""

from typing import Any, NamedTuple

from postagger.tagging.tagger import Tagger


class ModelInfo(NamedTuple):
    """A model's name, origin and configuration."""

    name: str
    corpus: str  # the name of its training corpus
    adapted: bool  # whether it was trained from a base model
    settings: dict[str, Any]  # `segmenter` and `tagset`
    templates: dict[str, list[str]]  # of the `tagger` and the `segmenter`


def get_model_info(tagger: Tagger, name: str) -> ModelInfo:
    """Describe `tagger` under the given `name`."""
    model = tagger.model
    return ModelInfo(
        name,
        str(model.card["corpus"].get("name", "")),
        "adapted_from" in model.card,
        {key: tagger.settings[key] for key in ("segmenter", "tagset")},
        {"tagger": list(map(str, model.tagger.templates)), "segmenter": list(map(str, model.segmenter.templates))},
    )
