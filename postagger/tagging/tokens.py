"""A tagged word with its offsets and its probabilities."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from postagger.decoding.marginals import BoundaryScores
from postagger.decoding.pipeline import Tokens
from postagger.model.softmax import Softmax, compute_softmax_terms, has_distribution
from postagger.runtime.jit import to_memoryviews
from postagger.types import Array, Pair


def compute_confidences(boundary_scores: BoundaryScores | None, tokens: Tokens) -> Array:
    """p(span) * p(tag | span) for each token. Without `boundary_scores`, the spans are taken as certain."""
    if boundary_scores is None:
        return tokens.probs.copy()
    is_joined_name = np.diff(tokens.last_words, prepend=-1) > 1
    span_probs = boundary_scores.compute_chain().compute_span_probs(tokens.starts, tokens.ends, is_joined_name)
    confidences: Array = span_probs * tokens.probs
    return confidences


@dataclass
class WindowScores:
    """A copy of the decoder's results for one window, from which its tokens compute probabilities on demand."""

    softmax: Softmax
    mapped_tags: Array  # `OutputMapping.tags`
    tag_names: list[str]
    matrix: Array  # `Search.matrix`
    reasons: Array  # for each word, as in `Words`
    rows: Array
    labels: Array
    tokens: Tokens
    boundary_scores: BoundaryScores | None

    @cached_property
    def confidences(self) -> list[float]:
        values: list[float] = compute_confidences(self.boundary_scores, self.tokens).tolist()
        return values

    def compute_distribution(self, token: int) -> dict[str, float]:
        """Empty if a rule or the user gave the tag."""
        word, result = self.tokens.last_words[token], dict[str, float]()
        decision = int(self.reasons[word]), int(self.rows[word]), int(self.labels[word])
        if has_distribution(decision[0]):
            terms = to_memoryviews(np.empty(self.mapped_tags.shape[1]))
            total = compute_softmax_terms(to_memoryviews(self.softmax), to_memoryviews(self.matrix), decision, terms)
            for tag, term in zip(self.mapped_tags[self.tokens.mapping_rows[token]].tolist(), terms, strict=True):
                result[self.tag_names[tag]] = result.get(self.tag_names[tag], 0) + term / total
        return result


class Token:
    """A word of a text, as `Tagger.analyze` returns it.

    Attributes:
        word: Equal to `text[start:end]`.
        tag: The word's tag, in the tagger's tag set.
        start: The offset of the word in the text, in code points.
        end: The offset after the word.
        prob: The probability of `tag`, given that the word is segmented correctly.
    """

    __slots__ = ("_index", "_scores", "end", "prob", "start", "tag", "word")

    def __init__(self, pair: Pair, start: int, end: int, prob: float, scores: WindowScores, index: int) -> None:
        self.word, self.tag = pair
        self.start, self.end, self.prob = start, end, prob
        self._scores, self._index = scores, index

    @property
    def confidence(self) -> float:
        """The calibrated probability that both the token's span and its tag are correct."""
        return self._scores.confidences[self._index]

    @property
    def distribution(self) -> dict[str, float]:
        """The probability of each tag, the most probable first. It is computed on each access."""
        probabilities = self._scores.compute_distribution(self._index) | {self.tag: self.prob}
        return dict(sorted(probabilities.items(), key=lambda item: -item[1]))

    def _get_fields(self) -> tuple[str, str, int, int, float]:
        return self.word, self.tag, self.start, self.end, self.prob

    def __eq__(self, other: object) -> bool:
        return self._get_fields() == other._get_fields() if isinstance(other, Token) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._get_fields())

    def __repr__(self) -> str:
        return "Token(word={!r}, tag={!r}, start={}, end={}, prob={:.4f})".format(*self._get_fields())
