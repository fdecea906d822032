"""`postagger.discover_words`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from numbers import Real
from typing import NamedTuple

import numpy as np

from postagger.discovery import evidence
from postagger.discovery.batching import get_native_tagger, validate_count
from postagger.discovery.candidates import CandidateTable, Example
from postagger.errors import PostaggerError
from postagger.tagging.runner import Spans
from postagger.tagging.tagger import Tagger

DEFAULT_MIN_COUNT = 5
DEFAULT_MIN_SCORE = 0.55
_MAX_NESTED_FRACTION = 0.8  # a candidate that occurs more often than this inside longer ones is only their fragment


class DiscoveredWord(NamedTuple):
    """A word that the model splits.

    Attributes:
        word: Its first spelling in the texts.
        count: Its number of occurrences, in any script, case or width.
        tag: The suggested tag, in the model's own tag set.
        score: The estimated probability that it is one word where the model splits it.
    """

    word: str
    count: int  # type: ignore[assignment]
    tag: str
    score: float


def discover_words(
    texts: str | Iterable[str],
    tagger: Tagger | None = None,
    top: int | None = None,
    min_count: int = DEFAULT_MIN_COUNT,
    *,
    min_score: float = DEFAULT_MIN_SCORE,
    workers: int = 1,
) -> list[DiscoveredWord]:
    """Find the words of raw text that the model splits into several tokens.

    Args:
        texts: One text, or an iterable of them, which is read once and in bounded memory.
        tagger: None means the shipped model. The words of its user dictionary are never returned.
        top: The maximum number of words; None for no limit.
        min_count: The minimum number of occurrences of a word.
        min_score: The minimum `score`, from 0 to 1. A lower one finds more words, and more phrases.
        workers: The number of threads.

    Returns:
        Records with `word`, `count`, `tag` and `score`, the highest score first. Empty if no word qualifies.

    Raises:
        PostaggerError: If an argument is invalid, or the model was trained without a segmenter.
    """
    return list(discover_with_examples(texts, tagger, top, min_count, min_score, workers))


def discover_with_examples(
    texts: str | Iterable[str], tagger: Tagger | None, top: int | None, min_count: int, min_score: float, workers: int
) -> dict[DiscoveredWord, Example]:
    """Return the result of `discover_words`, with an occurrence of each word."""
    validate_count(min_count, "min_count")
    if top is not None:
        validate_count(top, "top")
    if not isinstance(min_score, Real) or not 0 <= min_score <= 1:
        raise PostaggerError(f"`min_score=` must be a number from 0 to 1, not {min_score!r:.40}")
    tagger = get_native_tagger(tagger)
    if not tagger.model.has_segmenter:
        raise PostaggerError(
            "this model was trained without a segmenter, whose probabilities word discovery needs; use another model"
        )
    table = CandidateTable(tagger, min_count, min_score)
    table.add_texts(texts, workers)
    rows = [row for row in table.find_accepted_rows().tolist() if table.words[row] not in tagger.dictionary.entries]
    counts = {table.words[row]: int(table.sums[row, evidence.COUNT]) for row in rows}
    scores = {table.words[row]: float(table.scores[row]) for row in rows}
    words = sorted(_remove_fragments(counts), key=lambda word: (-scores[word], -counts[word], word))[:top]
    return {
        DiscoveredWord(word, counts[word], tag, scores[word]): table.examples[word][0]
        for word, tag in zip(words, _suggest_tags(tagger, [table.examples[word] for word in words]), strict=True)
    }


def _remove_fragments(counts: dict[str, int]) -> list[str]:
    """Return the words of `counts` that also occur outside the longer ones."""
    nested_counts = Counter[str]()
    for word, count in counts.items():
        for substring in {word[start:end] for start, end in combinations(range(len(word) + 1), 2)} - {word}:
            nested_counts[substring] = max(nested_counts[substring], count)
    return [word for word, count in counts.items() if nested_counts[word] <= count * _MAX_NESTED_FRACTION]


def _suggest_tags(tagger: Tagger, word_examples: Sequence[Sequence[Example]]) -> list[str]:
    """Tag the examples of each word with their parts joined, and choose the tag with the highest total probability."""
    if not word_examples:
        return []
    examples = [example for examples in word_examples for example in examples]
    sentences = [[*left, "".join(parts), *right] for left, parts, right in examples]
    spans = Spans.join([runner.get_spans(0, True) for runner in tagger.decode_sentences(sentences, with_scores=True)])
    tokens = np.cumsum([0, *map(len, sentences[:-1])]) + [len(example.left_context) for example in examples]
    word_indices = np.repeat(np.arange(len(word_examples)), list(map(len, word_examples)))
    votes = np.zeros((len(word_examples), len(tagger.native_tags)))
    np.add.at(votes, (word_indices, spans.labels[tokens]), np.asarray(spans.probs)[tokens])
    return [tagger.native_tags[label] for label in votes.argmax(axis=1).tolist()]
