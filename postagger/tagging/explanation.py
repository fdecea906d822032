"""Explains why the tagger chose each word and its tag."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from postagger.decoding.marginals import BoundaryChain
from postagger.decoding.pipeline import SCORES
from postagger.decoding.scoring import Scorer, add_group
from postagger.features.predicate_names import read_values
from postagger.features.templates import Template, TemplateTerm
from postagger.features.words import BY_SCORES, BY_TAG_DICTIONARY, BY_TOKEN_CLASS
from postagger.model.model import Model
from postagger.model.weights import SCORE_BIAS
from postagger.runtime.jit import to_memoryviews
from postagger.tagging.tagger import Tagger
from postagger.tagging.tokens import Token
from postagger.text.normalization import fold_text
from postagger.types import Array

_MIN_RUNNER_UP_ODDS = 0.1  # a segmentation is close if its probability is at least this multiple of the chosen one's
_MAX_NEIGHBOR_COUNT = 3  # tokens on each side that a runner-up segmentation may change


class Segmentation(NamedTuple):
    words: list[str]
    prob: float


class Explanation(NamedTuple):
    token: Token
    entropy: float  # of the distribution, in bits
    runner_up_tag: str | None  # the most probable other tag
    features: list[tuple[float, str]]  # each predicate's weight for the tag minus that for the runner-up; largest first
    rule: str | None  # what gave the tag, if the word was not scored
    # The chosen and the runner-up segmentation of the text in which they differ, if the runner-up is close.
    segmentations: tuple[Segmentation, Segmentation] | None


def explain(tagger: Tagger, text: str, *, pretokenized: bool = False) -> Iterator[Explanation]:
    """Explain each word of `text`, in the model's own tag set and without joining names, as the templates see it.

    If `pretokenized`, whitespace separates the words.
    """
    tagger = tagger.with_settings(tagset="native", join_names=False)
    model = tagger.model
    for offset, window, runner in tagger.decode_windows(text, SCORES, pretokenized=pretokenized):
        tokens, (columns, positions, reasons) = runner.get_tokens(window, offset), runner.get_word_features()
        folded_words = (fold_text(model.vocabulary.character_table, token.word) for token in tokens)
        words = dict(zip(positions, folded_words, strict=True))
        boundary_scores = runner.get_boundary_scores()
        chain = boundary_scores and boundary_scores.compute_chain()
        spans = [(token.start - offset, token.end - offset) for token in tokens]
        for index, (token, position, reason) in enumerate(zip(tokens, positions, reasons, strict=True)):
            distribution = token.distribution
            entropy = sum(-p * math.log2(p) for p in distribution.values())
            runner_up_tag = next((tag for tag in distribution if tag != token.tag), None)
            features, rule = list[tuple[float, str]](), None
            if reason == BY_SCORES and runner_up_tag:
                features += _compute_contributions(model, columns, words, position, token.tag, runner_up_tag)
                features.sort(key=lambda item: -abs(item[0]))
            else:
                rule = _describe_reason(reason, token.tag)
            segmentations = chain and _compare_segmentations(chain, window, spans, index)
            yield Explanation(token, entropy, runner_up_tag, features, rule, segmentations)


def _compare_segmentations(
    chain: BoundaryChain, window: str, spans: Sequence[tuple[int, int]], index: int
) -> tuple[Segmentation, Segmentation] | None:
    """The runner-up is the best segmentation that reverses the least certain boundary decision of `spans[index]`."""
    start, end = spans[index]
    chosen = [start, end]
    for left, right in reversed(spans[max(index - _MAX_NEIGHBOR_COUNT, 0) : index]):
        if right == chosen[0]:
            chosen.insert(0, left)
    for left, right in spans[index + 1 : index + 1 + _MAX_NEIGHBOR_COUNT]:
        if left == chosen[-1]:
            chosen.append(right)
    error_probs = {
        offset: abs((offset in (start, end)) - chain.split_probs[offset])
        for offset in range(max(start, chosen[0] + 1), min(end + 1, chosen[-1]))
    }
    if not error_probs:
        return None
    reversed_offset = max(error_probs, key=error_probs.__getitem__)
    runner_up = chain.find_best_path(chosen[0], chosen[-1], {reversed_offset: reversed_offset not in chosen})
    shared = set(chosen) & set(runner_up)
    first = max(offset for offset in shared if offset < reversed_offset)
    last = min(offset for offset in shared if offset > reversed_offset)
    paths = ([offset for offset in path if first <= offset <= last] for path in (chosen, runner_up))
    best, second = (
        Segmentation([window[left:right] for left, right in pairwise(path)], chain.compute_path_prob(path))
        for path in paths
    )
    return (best, second) if second.prob > best.prob * _MIN_RUNNER_UP_ODDS else None


def _describe_reason(reason: int, tag: str) -> str:
    if reason == BY_TAG_DICTIONARY:
        return (
            f"{TemplateTerm('tags', 0, (tag,))}: it had hardly any other tag in training, so context is not consulted"
        )
    if reason == BY_TOKEN_CLASS:
        return "an unseen number, date, foreign word or symbol takes its class's tag"
    return "the model has only this tag" if reason == BY_SCORES else "the user dictionary gives this tag"


def _compute_contributions(
    model: Model, columns: Array, words: Mapping[int, str], position: int, tag: str, runner_up_tag: str
) -> Iterator[tuple[float, str]]:
    compiled, weights = model.tagger.compiled, model.tagger.weights
    scorer = to_memoryviews(Scorer.allocate(compiled.tables, weights, len(model.tags), 1))
    for template, (group, _) in zip(compiled.templates, compiled.group_assignments, strict=True):
        scores = to_memoryviews(np.full(scorer.width, SCORE_BIAS, np.uint16))
        add_group(scorer, group, to_memoryviews(columns), position, scores, 0)
        if weight_difference := scores[model.tags.index(tag)] - scores[model.tags.index(runner_up_tag)]:
            values = read_values(template, model.vocabulary, columns, words, position)
            terms = tuple(term if value is None else term._replace(literals=(value,)) for term, value in values)
            yield weight_difference / weights.scale, str(Template(terms, ""))
