"""Finds every occurrence of the candidate words in a block, and adds up the evidence that each is a word.

An occurrence is *split* if it is a run of two or more whole tokens, which are then its *parts*.
"""

import math
from typing import NamedTuple

import numpy as np

from postagger.decoding.marginals import BoundaryChain, compute_span_prob
from postagger.discovery.runs import BlockTokens
from postagger.discovery.word_ids import FoldedText, is_word_character
from postagger.features.lexicon import CORPUS, COST_UNIT, JIEBA, UNKNOWN_COST, Lexicon, find_entry, get_cost
from postagger.hashing.keys import SEED, hash_code_points, hash_combine, reduce_range
from postagger.hashing.open_addressing import LinearProbingTable, probe_slot
from postagger.model.model import Model
from postagger.runtime.jit import kernel
from postagger.tagsets.mapping import build_tag_map, has_mapping
from postagger.types import Array

MAX_EXAMPLE_COUNT = 6
NEIGHBOR_BUCKET_COUNT = 16  # neighbouring characters are hashed to so many counters on each side

# The columns of a candidate's row. These are sums over all occurrences:
COUNT = 0
WHOLE_COUNT = 1  # occurrences as one token
SPAN_PROB = 2  # the segmenter's probability that the occurrence is one word
# These are sums over the split occurrences:
SPLIT_COUNT = 3
SPLIT_LOG_SPAN_PROB = 4
PART_TAG_PROB = 5  # the mean over the parts
MIN_PRODUCTIVITY = 6  # of the parts' tags
EXCLUSIVITY = 7  # the fraction of the rarest part's uses that are in this candidate
ENDS_IN_CHARACTER = 8  # the last part has one character
STARTS_WITH_PROPER_NOUN = 9
IS_FULL_NAME = 10
FOLLOWS_SURNAME = 11
MAX_PART_COST = 12  # of the part that is rarest in the model's corpus, in nats
# Histograms over all occurrences:
LEFT_NEIGHBORS = 13
RIGHT_NEIGHBORS = LEFT_NEIGHBORS + NEIGHBOR_BUCKET_COUNT
COLUMN_COUNT = RIGHT_NEIGHBORS + NEIGHBOR_BUCKET_COUNT

_MIN_PROB = 1e-6
_MAX_RARE_COUNT = 2


class ModelStatistics(NamedTuple):
    """What the evidence needs from a model, whatever its tag set."""

    lexicon: Lexicon
    productivities: Array  # float64[labels]: the log of the fraction of the tag's tokens that are rare words
    is_proper_noun: Array  # uint8[labels]: other than a personal name; all 0 for a tag set with no mapping to UPOS
    name_label: int

    @staticmethod
    def build(model: Model, label_count: int) -> ModelStatistics:
        """`label_count` includes the tags that a user dictionary adds."""
        counts = model.get_word_counts()
        rare_counts = np.bincount(counts.labels, counts.frequencies <= _MAX_RARE_COUNT, label_count)
        productivities = np.log((rare_counts + 0.5) / (np.bincount(counts.labels, counts.frequencies, label_count) + 1))
        is_proper_noun = np.zeros(label_count, np.uint8)
        if has_mapping("upos", model.tags):
            upos_tags = build_tag_map("upos", model.tags).tags
            for label, tag in enumerate(model.tags):
                is_proper_noun[label] = upos_tags[tag] == "PROPN" and label != model.tables.name_label
        return ModelStatistics(model.tables.extractor.lexicon, productivities, is_proper_noun, model.tables.name_label)


class BatchEvidence(NamedTuple):
    """The state of one batch of blocks."""

    prefixes: LinearProbingTable  # maps each candidate to its row + 1, and its other prefixes to 0
    word_counts: Array  # int64[word IDs]: of the batch's tokens
    sums: Array  # float32[candidates, COLUMN_COUNT]
    examples: Array  # int32[candidates, MAX_EXAMPLE_COUNT, 3]: the block, first part and last part of split occurrences


@kernel
def add_block_evidence(
    model: ModelStatistics,
    batch: BatchEvidence,
    block: int,
    text: FoldedText,
    chain: BoundaryChain,
    tokens: BlockTokens,
) -> None:
    """Add the occurrences in the block with the index `block` to `batch`."""
    sums, first = batch.sums, 0  # `first` is the first token that ends after `start`
    for start in range(tokens.ends[len(tokens.ends) - 1] if len(tokens.ends) else 0):
        first += tokens.ends[first] <= start
        key, last = hash_combine(SEED, text.codes[start] + 0), first
        for end in range(start + 2, len(text.codes)):
            key = hash_combine(key, text.codes[end - 1] + 0)
            slot = probe_slot(batch.prefixes, key)
            if batch.prefixes.keys[slot] != key:
                break
            last += tokens.ends[last] < end
            row = batch.prefixes.values[slot] - 1
            if row < 0:
                continue
            span_prob, count = compute_span_prob(chain, start, end, False), int(sums[row, COUNT])
            sums[row, COUNT] += 1
            sums[row, SPAN_PROB] += span_prob
            sums[row, LEFT_NEIGHBORS + _get_neighbor_bucket(text, start - 1, count)] += 1
            sums[row, RIGHT_NEIGHBORS + _get_neighbor_bucket(text, end, count)] += 1
            if tokens.starts[first] != start or tokens.ends[last] != end:
                continue
            if first == last:
                sums[row, WHOLE_COUNT] += 1
                continue
            example = int(sums[row, SPLIT_COUNT])
            if example < MAX_EXAMPLE_COUNT:
                batch.examples[row, example, 0] = block
                batch.examples[row, example, 1], batch.examples[row, example, 2] = first, last
            sums[row, SPLIT_COUNT] += 1
            sums[row, SPLIT_LOG_SPAN_PROB] += math.log(max(span_prob, _MIN_PROB))
            _add_part_evidence(model, batch, row, tokens, first, last)
            sums[row, MAX_PART_COST] += _find_max_cost(model.lexicon, text, tokens, first, last) / COST_UNIT


@kernel
def _get_neighbor_bucket(text: FoldedText, offset: int, count: int) -> int:
    """Punctuation certainly ends a word, so it counts as a different neighbour each time."""
    if offset < 0 or not is_word_character(text.character_types[offset] + 0):
        return count % NEIGHBOR_BUCKET_COUNT
    return reduce_range(hash_combine(SEED, text.codes[offset] + 0), NEIGHBOR_BUCKET_COUNT)


@kernel
def _add_part_evidence(
    model: ModelStatistics, batch: BatchEvidence, row: int, tokens: BlockTokens, first: int, last: int
) -> None:
    tag_prob_sum, min_productivity, min_count = 0.0, 0.0, 1 << 62
    for part in range(first, last + 1):
        tag_prob_sum += tokens.probs[part]
        min_productivity = min(min_productivity, model.productivities[tokens.labels[part]])
        min_count = min(min_count, batch.word_counts[tokens.word_ids[part]])
    sums, name_label = batch.sums, model.name_label
    sums[row, PART_TAG_PROB] += tag_prob_sum / (last - first + 1)
    sums[row, MIN_PRODUCTIVITY] += min_productivity
    sums[row, EXCLUSIVITY] += 1 / min_count  # the caller multiplies the sum by the batch's split count
    sums[row, ENDS_IN_CHARACTER] += tokens.ends[last] - tokens.starts[last] == 1
    sums[row, STARTS_WITH_PROPER_NOUN] += model.is_proper_noun[tokens.labels[first]]
    sums[row, IS_FULL_NAME] += _is_surname(name_label, tokens, first) and tokens.labels[first + 1] == name_label
    if first > 0 and tokens.ends[first - 1] == tokens.starts[first]:
        sums[row, FOLLOWS_SURNAME] += _is_surname(name_label, tokens, first - 1)


@kernel
def _find_max_cost(lexicon: Lexicon, text: FoldedText, tokens: BlockTokens, first: int, last: int) -> int:
    max_cost = 0
    for part in range(first, last + 1):
        entry = find_entry(lexicon, hash_code_points(text.codes, tokens.starts[part] + 0, tokens.ends[part] + 0))
        max_cost = max(max_cost, get_cost(lexicon, CORPUS, entry) or UNKNOWN_COST)
    return max_cost


@kernel
def _is_surname(name_label: int, tokens: BlockTokens, token: int) -> bool:
    return bool(tokens.labels[token] == name_label and tokens.ends[token] - tokens.starts[token] == 1)


@kernel
def fill_word_costs(lexicon: Lexicon, codes: Array, offsets: Array, costs: Array) -> None:
    """Set `costs[i, source]` to `get_cost` of the word `codes[offsets[i]:offsets[i + 1]]`."""
    for word in range(len(offsets) - 1):
        entry = find_entry(lexicon, hash_code_points(codes, offsets[word], offsets[word + 1]))
        costs[word, CORPUS], costs[word, JIEBA] = get_cost(lexicon, CORPUS, entry), get_cost(lexicon, JIEBA, entry)
