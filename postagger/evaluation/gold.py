"""The gold corpus, with its tags as integer IDs, and its division into batches."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count, pairwise
from typing import Any, NamedTuple

import numpy as np
lazy from tqdm import tqdm

from postagger.corpus.validation import validate_sentences
from postagger.evaluation.tokenization import Alignment, Tokenization, extract_visible_text, match_spans
from postagger.types import Array, Pair, Sentence

BATCH_TOKENS = 50_000


class TagIndexer:
    """Dense IDs for the union of the gold tags and any tagger's tags, in order of first occurrence."""

    def __init__(self) -> None:
        self._ids: defaultdict[str, int] = defaultdict(count().__next__)

    def assign_ids(self, tags: Iterable[str]) -> Array:
        """Return the int32 ID of each of `tags`."""
        return np.fromiter(map(self._ids.__getitem__, tags), np.int32)

    @property
    def names(self) -> list[str]:
        """The tags, indexed by ID."""
        return list(self._ids)


class Batch(NamedTuple):
    """Consecutive gold sentences."""

    sentences: list[list[str]]  # words only
    tags: Array  # int32[tokens]


class GoldCorpus:
    """Validated sentences, with flat arrays over their tokens."""

    def __init__(
        self, sentences: Iterable[Sentence], tag_indexer: TagIndexer | None = None, *, show_progress: bool = False
    ) -> None:
        self.source = sentences
        self.name = get_corpus_name(sentences)
        self.sentences = validate_sentences(sentences)
        self.sentence_offsets = np.cumsum([0, *map(len, self.sentences)])  # int64[sentences + 1], in tokens
        self.tag_indexer = tag_indexer or TagIndexer()
        self.tags = self.tag_indexer.assign_ids(tag for sentence in self.sentences for _, tag in sentence)
        self.text, lengths = extract_visible_text(self.sentences)
        self.tokens = Tokenization(lengths, self.tags)
        self.token_offsets = self.tokens.compute_offsets()  # int64[tokens + 1], in characters of `text`
        self._show_progress = show_progress

    def iter_batches(self, description: str) -> Iterator[Batch]:
        """Yield whole sentences, about `BATCH_TOKENS` tokens at a time. `description` labels the progress bar."""
        offsets = self.sentence_offsets
        batch_offsets = np.unique(np.searchsorted(offsets, [*range(0, len(self.tags), BATCH_TOKENS), len(self.tags)]))
        for start, end in track_progress(list(pairwise(batch_offsets)), description, self._show_progress):
            words = [[word for word, _ in sentence] for sentence in self.sentences[start:end]]
            yield Batch(words, self.tags[offsets[start] : offsets[end]])

    def align(self, predicted: Tokenization) -> Alignment:
        """Match the tokens of `predicted`, which cover `text`, against the gold tokens."""
        offsets = predicted.compute_offsets()
        gold_indices, has_correct_span = match_spans(offsets[:-1], offsets[1:], self.token_offsets)
        return Alignment(gold_indices, has_correct_span, has_correct_span & (predicted.tags == self.tags[gold_indices]))

    def count_by_sentence(self, token_indices: Array) -> Array:
        """Return how many of the ascending `token_indices` are in each sentence."""
        return np.diff(np.searchsorted(token_indices, self.sentence_offsets))

    def get_pairs(self, token_indices: Array) -> list[Pair]:
        """Return the (word, tag) of each of `token_indices`."""
        sentence_indices = np.searchsorted(self.sentence_offsets, token_indices, "right") - 1
        word_indices = token_indices - self.sentence_offsets[sentence_indices]
        positions = zip(sentence_indices.tolist(), word_indices.tolist(), strict=True)
        return [self.sentences[sentence_index][word_index] for sentence_index, word_index in positions]

    def find_sentence(self, token_index: int) -> int:
        """Return the index of the sentence that contains a token."""
        return int(np.searchsorted(self.sentence_offsets, token_index, "right")) - 1

    def find_token(self, offset: int) -> int:
        """Return the index of the token that contains the character `text[offset]`."""
        return int(np.searchsorted(self.token_offsets[:-1], offset, "right")) - 1


def get_corpus_name(sentences: Iterable[Sentence]) -> str:
    """Return the name that `read_corpus` gave `sentences`, or "" if they have another origin."""
    return str(getattr(sentences, "name", "") or "")


def concatenate_records[Record: tuple[Any, ...]](records: list[Record]) -> Record:
    """Concatenate named tuples of arrays, field by field. A field that is None stays None."""
    fields = zip(*records, strict=True)
    values: list[Any] = [None if arrays[0] is None else np.concatenate(arrays) for arrays in fields]
    return type(records[0])(*values)


def track_progress[Item](items: list[Item], description: str, show_progress: bool) -> Iterable[Item]:
    """Iterate over `items`, with a progress bar if `show_progress` is set and stderr is a terminal."""
    if not show_progress:
        return items
    return tqdm(items, description, leave=False, disable=None, bar_format="{l_bar}{bar}| {elapsed}<{remaining}")
