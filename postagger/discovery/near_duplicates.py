"""Detects sentences that share most of their character bigrams with an earlier one, by an inverted index."""

from typing import NamedTuple

import numpy as np

from postagger.discovery.word_ids import FoldedText, is_word_character
from postagger.hashing.keys import SEED, hash_combine, reduce_range
from postagger.runtime.jit import kernel
from postagger.types import Array

_BIGRAM_ID_COUNT = 1 << 20
_MAX_SHARED_FRACTION = 0.55
_MAX_POSTING_COUNT = 64  # read for one bigram, the newest first; a more frequent bigram identifies no sentence


class BigramIndex(NamedTuple):
    """Postings are linked lists, and are numbered from 1 so that 0 ends a list."""

    heads: Array  # int32[bigram IDs]: the newest posting
    successors: Array  # int32[postings]: the next older posting of the same bigram
    owners: Array  # int32[postings]: the sentence
    posting_count: Array  # int64[1]
    sizes: Array  # int32[sentences]: the number of distinct bigrams
    shared_counts: Array  # int32[sentences]: with the sentence in `compared_with`
    compared_with: Array  # int32[sentences]
    last_sentences: Array  # int32[bigram IDs]: 1 + the last sentence in which the bigram was seen
    bigrams: Array  # int32[characters]: the distinct bigram IDs of the current sentence

    @staticmethod
    def allocate(sentence_count: int, character_count: int) -> BigramIndex:
        heads, last_sentences = np.zeros((2, _BIGRAM_ID_COUNT), np.int32)
        successors, owners, bigrams = np.empty((3, character_count + 1), np.int32)
        sizes, shared_counts, compared_with = np.full((3, sentence_count), -1, np.int32)
        posting_count = np.zeros(1, np.int64)
        return BigramIndex(
            heads, successors, owners, posting_count, sizes, shared_counts, compared_with, last_sentences, bigrams
        )


@kernel
def add_if_distinct(index: BigramIndex, sentence: int, text: FoldedText, start: int, end: int) -> bool:
    """Add `text[start:end]` to `index` and return True, unless it is a near-duplicate. Call once for a `sentence`."""
    size = index.sizes[sentence] = _collect_bigrams(index, sentence, text, start, end)
    for bigram in range(size):
        posting = index.heads[index.bigrams[bigram]] + 0
        for _ in range(_MAX_POSTING_COUNT):
            if posting == 0:
                break
            other = index.owners[posting]
            if index.compared_with[other] != sentence:
                index.compared_with[other], index.shared_counts[other] = sentence, 0
            index.shared_counts[other] += 1
            if index.shared_counts[other] > _MAX_SHARED_FRACTION * min(size + 0.0, (size + index.sizes[other]) / 2):
                return False
            posting = index.successors[posting] + 0
    for bigram in range(size):
        posting = index.posting_count[0] = index.posting_count[0] + 1
        index.successors[posting], index.owners[posting] = index.heads[index.bigrams[bigram]], sentence
        index.heads[index.bigrams[bigram]] = posting
    return True


@kernel
def _collect_bigrams(index: BigramIndex, sentence: int, text: FoldedText, start: int, end: int) -> int:
    """Fill `index.bigrams`, ignoring digits and punctuation, and return their count."""
    size = previous_code = 0
    for offset in range(start, end):
        if is_word_character(text.character_types[offset] + 0):
            code = text.codes[offset] + 0
            bigram = reduce_range(hash_combine(hash_combine(SEED, previous_code), code), _BIGRAM_ID_COUNT)
            if index.last_sentences[bigram] != sentence + 1:
                index.last_sentences[bigram], index.bigrams[size] = sentence + 1, bigram
                size += 1
            previous_code = code
    return size
