"""The training sentences, indexed, counted and divided into folds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count, pairwise
from typing import NamedTuple

import numpy as np

from postagger.errors import CorpusError
from postagger.features.lexicon import WordCounts
from postagger.limits import MAX_TAG_COUNT
from postagger.text.normalization import CharacterTable, fold_text
from postagger.types import Array, Pair, Sentence

FOLD_COUNT = 10
_MAX_COUNT = 1 << 28  # of a (word, tag) pair, so that sums fit an int32


class WeightedCorpus(NamedTuple):
    name: str
    sentences: list[Sentence]
    weight: float = 1.0  # each token counts as this many


class CorpusPart(NamedTuple):
    """Consecutive sentences of one corpus."""

    sentences: Sequence[Sequence[str]]
    labels: Array  # int32[tokens]
    weight: float


class TrainingSet:
    def __init__(
        self,
        corpora: Sequence[WeightedCorpus],
        character_table: CharacterTable,
        base_tags: Sequence[str],
        base_counts: WordCounts | None,
    ) -> None:
        """The base model's tags and words keep their IDs, and its counts are added to those of every fold."""
        sentences = [sentence for corpus in corpora for sentence in corpus.sentences]
        pair_ids: defaultdict[Pair, int] = defaultdict(count().__next__)
        token_pair_ids = np.fromiter(map(pair_ids.__getitem__, chain.from_iterable(sentences)), np.int32)
        self.tags = [*base_tags, *sorted({tag for _, tag in pair_ids}.difference(base_tags))]
        if len(self.tags) > MAX_TAG_COUNT:
            raise CorpusError(f"there are {len(self.tags):,} tags and the limit is {MAX_TAG_COUNT:,}; merge rare ones")
        labels_by_tag = {tag: label for label, tag in enumerate(self.tags)}
        pair_labels = np.array([labels_by_tag[tag] for _, tag in pair_ids], np.int32)
        self.sentences = [[word for word, _ in sentence] for sentence in sentences]
        self.labels: Array = pair_labels[token_pair_ids]
        self._token_offsets = np.cumsum([0, *map(len, sentences)])
        self._corpus_offsets = np.cumsum([0, *(len(corpus.sentences) for corpus in corpora)]).tolist()
        self._weights = [corpus.weight for corpus in corpora]

        base_words = base_counts.words if base_counts else []
        word_ids = defaultdict(count(len(base_words)).__next__, {word: index for index, word in enumerate(base_words)})
        folded_words = fold_text(character_table, "\n".join(word for word, _ in pair_ids)).split("\n")
        keys = np.array([word_ids[word] for word in folded_words], np.int64) * len(self.tags) + pair_labels
        self.words = list(word_ids)
        self._has_same_tag_successor = np.append(self.labels[1:] == self.labels[:-1], False)
        self._has_same_tag_successor[self._token_offsets[1:] - 1] = False

        base_keys = base_counts.word_ids * np.int64(len(self.tags)) + base_counts.labels if base_counts else keys[:0]
        distinct_keys = np.unique(np.concatenate([base_keys, keys]))
        self._pair_words, self._pair_labels = (ids.astype(np.int32) for ids in np.divmod(distinct_keys, len(self.tags)))
        self._token_pairs = np.searchsorted(distinct_keys, keys).astype(np.int32)[token_pair_ids]
        self._pair_counts, self._successor_counts = self._count_tokens(self._get_ranges(None))
        if base_counts:
            np.add.at(self._pair_counts, np.searchsorted(distinct_keys, base_keys), base_counts.frequencies)
            self._successor_counts[: len(base_words)] += base_counts.same_tag_successor_counts

    def get_parts(self, fold: int | None = None) -> Iterator[CorpusPart]:
        """Each corpus, or its share of one fold. Neighbouring sentences share rare words, so they share a fold."""
        for start, end, weight in self._get_ranges(fold):
            labels = self.labels[self._token_offsets[start] : self._token_offsets[end]]
            yield CorpusPart(self.sentences[start:end], labels, weight)

    def count_words(self, without_fold: int | None = None, min_count: int = 1) -> WordCounts:
        """Weighted counts, rounded up. A word with fewer than `min_count` keeps its ID but has no counts."""
        pair_counts, successor_counts = self._pair_counts, self._successor_counts
        if without_fold is not None:
            fold_pair_counts, fold_successor_counts = self._count_tokens(self._get_ranges(without_fold))
            pair_counts, successor_counts = pair_counts - fold_pair_counts, successor_counts - fold_successor_counts
        pair_counts, successor_counts = (
            np.ceil(counts - 1e-4).clip(0, _MAX_COUNT).astype(np.int32) for counts in (pair_counts, successor_counts)
        )
        is_kept = (pair_counts > 0) & (np.bincount(self._pair_words, pair_counts)[self._pair_words] >= min_count)
        return WordCounts(
            self.words, self._pair_words[is_kept], self._pair_labels[is_kept], pair_counts[is_kept], successor_counts
        )

    def _get_ranges(self, fold: int | None) -> Iterator[tuple[int, int, float]]:
        """The first sentence, the end and the weight of each non-empty part."""
        for (start, end), weight in zip(pairwise(self._corpus_offsets), self._weights, strict=True):
            if fold is not None:
                start, end = (start + (end - start) * index // FOLD_COUNT for index in (fold, fold + 1))
            if start < end:
                yield start, end, weight

    def _count_tokens(self, ranges: Iterator[tuple[int, int, float]]) -> tuple[Array, Array]:
        pair_counts, successor_counts = np.zeros(len(self._pair_words)), np.zeros(len(self.words))
        for start, end, weight in ranges:
            tokens = slice(self._token_offsets[start], self._token_offsets[end])
            pairs = self._token_pairs[tokens]
            np.add.at(pair_counts, pairs, weight)
            np.add.at(successor_counts, self._pair_words[pairs[self._has_same_tag_successor[tokens]]], weight)
        return pair_counts, successor_counts
