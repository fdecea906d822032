"""Tags a block of text, and finds the runs of adjacent tokens that the segmenter does not rule out as one word."""

from typing import NamedTuple

import numpy as np

from postagger.decoding.marginals import BoundaryChain, BoundaryScores, compute_span_prob
from postagger.decoding.pipeline import SCORES
from postagger.discovery.word_ids import CHARACTERS_PER_WORK_UNIT, FoldedText, is_word_character
from postagger.features.lexicon import CORPUS, COST_UNIT, Lexicon, find_entry, get_cost
from postagger.hashing.keys import hash_code_points
from postagger.runtime.jit import kernel, run_kernel
from postagger.tagging.runner import Spans
from postagger.tagging.tagger import Tagger
from postagger.text.normalization import HAN
from postagger.types import Array

MAX_CANDIDATE_LENGTH = 12  # characters
MAX_SHORT_LENGTH = 4  # characters; the segmenter underrates longer words
_MIN_SHORT_SPAN_PROB, _MIN_LONG_SPAN_PROB = 0.01, 0.0002
# A word that is common in the model's corpus, above about 3 in a million tokens, is split because of its context.
_MAX_COMMON_COST = 13 * COST_UNIT


class BlockTokens(NamedTuple):
    """The tokens of a block, with an item for each."""

    starts: Array  # int32
    ends: Array  # int32
    labels: Array  # int32
    probs: Array  # float32: of the labels
    word_ids: Array  # int32


class Runs(NamedTuple):
    """Runs of two or more tokens, with an item for each."""

    keys: Array  # int64: the hash of the folded text
    starts: Array  # int32
    ends: Array  # int32


class TaggedBlock(NamedTuple):
    text: str
    folded: FoldedText
    chain: BoundaryChain  # float32
    tokens: BlockTokens
    runs: Runs


def tag_block(tagger: Tagger, text: str) -> TaggedBlock:
    """`tagger` must have a segmenter, and `text` must end in a newline."""
    window_spans, window_scores = [], list[BoundaryScores]()
    for offset, _, runner in tagger.decode_windows(text, SCORES):
        window_spans.append(runner.get_spans(offset, True))
        window_scores += filter(None, [runner.get_boundary_scores()])
    chain = BoundaryChain._make(
        probs.astype(np.float32) for probs in BoundaryScores.join(window_scores).compute_chain()
    )
    folded, spans = FoldedText.build(tagger.model.vocabulary.character_table, text), Spans.join(window_spans)
    starts, ends = spans.starts.astype(np.int32), spans.ends.astype(np.int32)
    probs = np.asarray(spans.probs, np.float32)
    tokens = BlockTokens(starts, ends, spans.labels, probs, folded.compute_word_ids(starts, ends))
    capacity, lexicon = len(starts) * MAX_CANDIDATE_LENGTH, tagger.model.tables.extractor.lexicon
    runs = Runs(np.empty(capacity, np.int64), np.empty(capacity, np.int32), np.empty(capacity, np.int32))
    run_count = run_kernel(_find_runs, len(text) // CHARACTERS_PER_WORK_UNIT, lexicon, folded, chain, tokens, runs)
    return TaggedBlock(text, folded, chain, tokens, Runs._make(array[:run_count].copy() for array in runs))


@kernel
def _find_runs(lexicon: Lexicon, text: FoldedText, chain: BoundaryChain, tokens: BlockTokens, runs: Runs) -> int:
    """Fill `runs`, and return their count."""
    run_count = 0
    for first in range(len(tokens.starts)):
        start = tokens.starts[first] + 0
        for last in range(first + 1, len(tokens.starts)):
            end = tokens.ends[last] + 0
            if end - start > MAX_CANDIDATE_LENGTH or chain.split_probs[tokens.starts[last]] > 1 - _MIN_LONG_SPAN_PROB:
                break
            min_prob = _MIN_SHORT_SPAN_PROB if end - start <= MAX_SHORT_LENGTH else _MIN_LONG_SPAN_PROB
            if compute_span_prob(chain, start, end, False) < min_prob or not _has_word_spelling(text, start, end):
                continue
            key = hash_code_points(text.codes, start, end)
            if not 0 < get_cost(lexicon, CORPUS, find_entry(lexicon, key)) <= _MAX_COMMON_COST:
                runs.keys[run_count], runs.starts[run_count], runs.ends[run_count] = key, start, end
                run_count += 1
    return run_count


@kernel
def _has_word_spelling(text: FoldedText, start: int, end: int) -> bool:
    """Whether the span has only Chinese characters and letters, and is not just a number, a date or letters."""
    has_han = False
    for index in range(start, end):
        if not is_word_character(text.character_types[index] + 0):
            return False
        has_han |= text.character_types[index] == HAN
    return has_han
