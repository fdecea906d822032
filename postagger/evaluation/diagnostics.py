"""Warnings about conditions that make the scores misleading."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from postagger.evaluation.gold import GoldCorpus
from postagger.evaluation.rendering.formatting import replace_unprintable
from postagger.evaluation.tokenization import Tokenization
from postagger.tagging.output_mapping import build_output_mapping
from postagger.tagging.tagger import Tagger
from postagger.tagsets.mapping import TAGSETS, UPOS, has_mapping
from postagger.types import Array

# Any corpus has a few mistyped or rare tags, and a few sentences in common with any other.
_MIN_TOKEN_FRACTION = 0.02
_MIN_MISSING_TAG_COUNT = 10  # gold tokens; predictions can lack a rarer tag by chance
_MIN_DISTINCTIVE_LENGTH = 10  # words; shorter sentences, such as bylines and greetings, recur by chance


def check_training_overlap(gold: GoldCorpus, is_training_sentence: Array) -> list[str]:
    """Return a warning if `gold` overlaps the training data by more than chance, or else an empty list."""
    lengths = np.diff(gold.sentence_offsets)[is_training_sentence]
    overlap = lengths.sum() / len(gold.tags)
    distinctive_overlap = lengths[lengths >= _MIN_DISTINCTIVE_LENGTH].sum() / len(gold.tags)
    if distinctive_overlap < _MIN_TOKEN_FRACTION and overlap <= 0.5:
        return []
    return [
        f"{overlap:.0%} of the tokens are in sentences of the model's training data, so the scores are too "
        "high; score on sentences that were kept out of training"
    ]


def check_model_tagset(tagger: Tagger, gold: GoldCorpus) -> list[str]:
    """Return a warning if `gold` has many tags that `tagger` cannot output, or else an empty list."""
    tag_counts = _count_tags(gold.tags, gold)
    unknown = _count_unknown_tags(tag_counts, tagger.tags)
    if unknown.total() < _MIN_TOKEN_FRACTION * tag_counts.total():
        return []
    return [
        f"the corpus's tags do not match the model's: {unknown.total() / tag_counts.total():.0%} of the tokens have "
        f"a tag that the model never gives, such as {_list_tags(unknown)}; "
        + _suggest_fix(tagger, tag_counts, unknown.total())
    ]


def check_predicted_tagset(predicted: Tokenization, gold: GoldCorpus) -> list[str]:
    """Return a warning if `gold` has many tags that `predicted` never has, or else an empty list."""
    tag_counts = _count_tags(gold.tags, gold)
    unknown = _count_unknown_tags(tag_counts, _count_tags(predicted.tags, gold))
    fraction = unknown.total() / tag_counts.total()
    frequent_count = sum(count for count in unknown.values() if count >= _MIN_MISSING_TAG_COUNT)
    if frequent_count < _MIN_TOKEN_FRACTION * tag_counts.total() and fraction <= 0.5:
        return []
    return [
        f"the corpus's tags do not match the predictions': {fraction:.0%} of the tokens have a tag that is never "
        f"predicted, such as {_list_tags(unknown)}; map the predictions to the corpus's tag set, or use only the "
        "segmentation F1"
    ]


def _count_tags(tag_ids: Array, gold: GoldCorpus) -> Counter[str]:
    return +Counter(dict(zip(gold.tag_indexer.names, np.bincount(tag_ids).tolist(), strict=False)))


def _list_tags(tag_counts: Counter[str]) -> str:
    return ", ".join(replace_unprintable(tag) for tag, _ in tag_counts.most_common(5))


def _count_unknown_tags(tag_counts: Counter[str], known_tags: Collection[str]) -> Counter[str]:
    known = set(known_tags)
    return Counter({tag: count for tag, count in tag_counts.items() if tag not in known})


def is_upos(tag_counts: Counter[str]) -> bool:
    """Return whether most of the counted tokens have a Universal Dependencies tag."""
    return _count_unknown_tags(tag_counts, UPOS).total() * 2 < tag_counts.total()


def _suggest_fix(tagger: Tagger, tag_counts: Counter[str], unknown_count: int) -> str:
    unknown_counts = {}
    for tagset in TAGSETS:
        if has_mapping(tagset, tagger.model.tags):
            _, tags = build_output_mapping(tagger.model, tagger.settings | {"tagset": tagset})
            unknown_counts[tagset] = _count_unknown_tags(tag_counts, tags).total()
    best_tagset = min(unknown_counts, key=unknown_counts.__getitem__)
    if unknown_counts[best_tagset] * 2 < unknown_count:
        return f'try `tagset="{best_tagset}"`'
    if is_upos(tag_counts) != is_upos(Counter(tagger.model.tags)):
        column = "xpos" if is_upos(tag_counts) else "upos"
        return f'if the corpus is CoNLL-U, try `column="{column}"`, or else train a model on its tags'
    return "train or adapt a model on the corpus's tags"
