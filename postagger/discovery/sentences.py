"""`postagger.select_sentences`."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from postagger.discovery.batching import get_native_tagger, map_batches, validate_count
from postagger.discovery.greedy_selection import SentenceArrays, select_greedily
from postagger.discovery.word_ids import WORD_ID_COUNT, FoldedText
from postagger.model.fingerprints import compute_fingerprints
from postagger.output.token_source import expand_ranges
from postagger.tagging.runner import Spans
from postagger.tagging.tagger import Tagger
from postagger.text.code_points import compute_word_offsets
from postagger.text.normalization import HAN
from postagger.text.sentences import find_sentence_ends
from postagger.types import Array, Pair

DEFAULT_SENTENCE_COUNT = 200
MAX_SENTENCE_LENGTH = 500  # characters
BATCH_SIZE = 2_000_000  # characters
_POOL_FACTOR = 5  # so many times `top` sentences are kept between batches, because later text changes their values
# Tuned by simulated adaptation on development data. In a new domain a tag that is not certain is wrong more often than
# its confidence says, and the least confident tags are mostly noise.
_MIN_ERROR_PROB, _DOMAIN_ERROR_PROB, _MAX_ERROR_PROB = 0.001, 0.02, 0.7
_RECURRENCE_EXPONENT = 1.3


class _Pool(NamedTuple):
    """Tagged sentences."""

    texts: list[str]
    fingerprints: Array  # int32[sentences]
    token_counts: Array  # int64[sentences]
    word_ids: Array  # int32[tokens]
    error_probs: Array  # float32[tokens]

    @staticmethod
    def join(pools: Sequence[_Pool]) -> _Pool:
        texts, *arrays = zip(*pools, strict=True)
        return _Pool(list(chain.from_iterable(texts)), *map(np.concatenate, arrays))

    def take_sentences(self, indices: Array) -> _Pool:
        ends = np.cumsum(self.token_counts)[indices]
        token_counts = self.token_counts[indices]
        tokens = expand_ranges(ends - token_counts, ends)
        texts = list(map(self.texts.__getitem__, indices.tolist()))
        return _Pool(texts, self.fingerprints[indices], token_counts, self.word_ids[tokens], self.error_probs[tokens])


def select_sentences(
    texts: str | Iterable[str], tagger: Tagger | None = None, top: int = DEFAULT_SENTENCE_COUNT, *, workers: int = 1
) -> list[list[Pair]]:
    """Select the sentences of raw text whose correction should improve the model most, and tag them.

    These have words that the model is unsure of and that recur in `texts`. Sentences that the model was trained on
    come last. Near-duplicates are omitted, as are sentences without Chinese or with more than 500 characters.

    Args:
        texts: One text, or an iterable of them, which is read once and in bounded memory.
        tagger: None means the shipped model.
        top: The number of sentences. Fewer are returned if `texts` has no more.
        workers: The number of threads.

    Returns:
        Lists of (word, tag), the best first. They follow the model's training corpus, as `train(base=tagger)` needs,
        so the settings `tagset` and `join_names` do not apply.

    Raises:
        PostaggerError: If an argument is invalid.
    """
    validate_count(top, "top")
    tagger, kept, expected_errors = get_native_tagger(tagger), list[_Pool](), np.zeros(WORD_ID_COUNT)
    for pools in map_batches(partial(_tag_sentences, tagger), texts, BATCH_SIZE, workers):
        for pool in pools:
            np.add.at(expected_errors, pool.word_ids, pool.error_probs.astype(np.float64))
        kept = [_keep_best(tagger, _Pool.join([*kept, *pools]), expected_errors, top * _POOL_FACTOR)]
    return list(tagger.tag_many(kept[0].texts[:top])) if kept else []


def _tag_sentences(tagger: Tagger, text: str) -> _Pool:
    """Return the sentences of `text` that may be selected."""
    spans = Spans.join(list(tagger.iter_spans(text, with_confidences=True)))
    folded = FoldedText.build(tagger.model.vocabulary.character_table, text)
    word_ids = folded.compute_word_ids(spans.starts.astype(np.int32), spans.ends.astype(np.int32))
    word_ids ^= spans.labels  # a word with another tag is another kind of error
    error_probs = np.minimum(1 - np.asarray(spans.confidences, np.float32), _MAX_ERROR_PROB)
    error_probs[error_probs > _MIN_ERROR_PROB] += _DOMAIN_ERROR_PROB
    token_offsets = np.unique(np.searchsorted(spans.starts, [0, *find_sentence_ends(text), len(text)]))
    starts, ends = spans.starts[token_offsets[:-1]], spans.ends[token_offsets[1:] - 1]
    texts = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    pool = _Pool(texts, compute_fingerprints(map(str.split, texts)), np.diff(token_offsets), word_ids, error_probs)
    has_chinese = np.logical_or.reduceat(folded.character_types == HAN, starts)
    return pool.take_sentences(np.flatnonzero(has_chinese & (ends - starts <= MAX_SENTENCE_LENGTH)))


def _keep_best(tagger: Tagger, pool: _Pool, expected_errors: Array, count: int) -> _Pool:
    pool = pool.take_sentences(np.sort(np.unique(pool.fingerprints, return_index=True)[1]))
    is_new = ~np.isin(pool.fingerprints, tagger.model.fingerprints, assume_unique=True)
    sentences = SentenceArrays(
        np.append(0, np.cumsum(pool.token_counts)),
        pool.word_ids,
        np.sqrt(pool.error_probs) * np.repeat(is_new, pool.token_counts),
        compute_word_offsets(pool.texts),
        FoldedText.build(tagger.model.vocabulary.character_table, "".join(pool.texts)),
    )
    word_values, word_ids = np.zeros(WORD_ID_COUNT), np.flatnonzero(expected_errors)
    word_values[word_ids] = expected_errors[word_ids] ** _RECURRENCE_EXPONENT
    return pool.take_sentences(select_greedily(sentences, word_values, count))
