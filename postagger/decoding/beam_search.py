"""Chooses the tags of a window's words by Viterbi search with beam pruning."""

import math
from typing import NamedTuple

import numpy as np

from postagger.decoding.scoring import Scorer, add_group, add_rows, clear_row
from postagger.features.attributes import EDGE_VALUE, TAG, encode_ids
from postagger.features.lexicon import TAG_BITS, TAG_MASK, to_tag_id
from postagger.features.schedule import Schedule
from postagger.features.words import BY_SCORES, UNLABELED, Words
from postagger.hashing.keys import SEED, hash_combine, reduce_range
from postagger.runtime.jit import kernel
from postagger.runtime.primitives import BLOCK_LANES, compare_block, count_trailing_zeros, find_block_max
from postagger.types import Array

BEAM_SIZE = 8
BEAM_THRESHOLD = 2.5  # nats; a label or a hypothesis that is further behind the best is pruned
_TRANSITION_SLOTS = 4096


class Search(NamedTuple):
    """The search's buffers. A hypothesis's state is the IDs of its last few tags, TAG_BITS each, the last lowest."""

    scorer: Scorer
    schedule: Schedule
    matrix: Array  # uint16[rows * width]: a row of scores for each word that needs them
    hypothesis_scores: Array  # uint16[width]: a row of `matrix` with the templates that read tags added
    transition_states: Array  # int64[_TRANSITION_SLOTS]: a direct-mapped cache; -1 for a free slot
    transition_scores: Array  # uint16[_TRANSITION_SLOTS * width]: the sum of the transition groups for each state
    candidate_labels: Array  # int32[labels]: those within BEAM_THRESHOLD of the best
    score_gaps: Array  # int32[labels]: the best score minus each candidate's
    states: Array  # int64[2, BEAM_SIZE]: of the hypotheses before an even and before an odd word
    log_probabilities: Array  # float64[2, BEAM_SIZE]
    backpointers: Array  # int32[words, BEAM_SIZE]: label * BEAM_SIZE + the hypothesis that it extends

    @staticmethod
    def allocate(scorer: Scorer, schedule: Schedule, word_count: int) -> Search:
        return Search(
            scorer,
            schedule,
            np.empty(word_count * scorer.width, np.uint16),
            np.empty(scorer.width, np.uint16),
            np.full(_TRANSITION_SLOTS, -1, np.int64),
            np.empty(_TRANSITION_SLOTS * scorer.width, np.uint16),
            np.empty(scorer.label_count, np.int32),
            np.empty(scorer.label_count, np.int32),
            np.empty((2, BEAM_SIZE), np.int64),
            np.empty((2, BEAM_SIZE)),
            np.empty((word_count, BEAM_SIZE), np.int32),
        )


@kernel
def decode_tags(search: Search, words: Words, count: int) -> None:
    """Give every UNLABELED word its label. `search.matrix` must hold the scores of the templates that read no tag."""
    first = 0
    for word in range(1, count + 1):
        if word == count or _starts_sentence(words, word):
            _decode_sentence(search, words, first, word)
            first = word


@kernel
def add_history_scores(search: Search, words: Words, count: int) -> None:
    """Complete each scored word's row, given the tags that were chosen before it."""
    state = 0
    for word in range(count):
        if word and _starts_sentence(words, word):
            state = 0
        if words.reasons[word] == BY_SCORES:
            score_hypothesis(search, words, word, state, search.matrix, words.rows[word] * search.scorer.width)
        state = get_next_state(search, state, words.labels[word] + 0)


@kernel
def _starts_sentence(words: Words, word: int) -> bool:
    result: bool = words.positions[word] != words.positions[word - 1] + 1
    return result


@kernel
def score_hypothesis(search: Search, words: Words, word: int, state: int, target: Array, start: int) -> None:
    """Write the word's complete scores after the tags in `state` to `target[start:]`."""
    scorer, schedule, position = search.scorer, search.schedule, words.positions[word] + 0
    slot = reduce_range(hash_combine(SEED, state), _TRANSITION_SLOTS)
    is_cached, transition_start = search.transition_states[slot] == state, slot * scorer.width
    if not is_cached or len(schedule.history_groups):
        for distance in range(scorer.templates.history):
            tag_id = (state >> (TAG_BITS * distance)) & TAG_MASK
            words.columns[TAG, position - 1 - distance] = encode_ids(tag_id) if tag_id else EDGE_VALUE
    if not is_cached:
        search.transition_states[slot] = state
        clear_row(scorer, search.transition_scores, transition_start)
        for group in schedule.transition_groups:
            add_group(scorer, group, words.columns, position, search.transition_scores, transition_start)
    row_start = words.rows[word] * scorer.width
    add_rows(scorer.width, target, start, search.matrix, row_start, search.transition_scores, transition_start)
    for group in schedule.history_groups:
        add_group(scorer, group, words.columns, position, target, start)


@kernel
def _decode_sentence(search: Search, words: Words, first: int, end: int) -> None:
    """While there is one hypothesis, labels are final and are written at once. Otherwise they wait for backtracking."""
    hypothesis_count, state, branch_start = 1, 0, first
    for word in range(first, end):
        label, next_count = words.labels[word] + 0, 0
        if hypothesis_count == 1:
            if label != UNLABELED:
                state = get_next_state(search, state, label)
                continue
            search.states[word & 1, 0], search.log_probabilities[word & 1, 0], branch_start = state, 0.0, word
        for hypothesis in range(hypothesis_count):
            candidate_count = 1
            search.candidate_labels[0], search.score_gaps[0] = label, 0
            if label == UNLABELED:
                score_hypothesis(search, words, word, search.states[word & 1, hypothesis], search.hypothesis_scores, 0)
                candidate_count = _find_candidates(search)
            if hypothesis_count == 1 and candidate_count == 1:
                break
            next_count = _extend_hypothesis(search, word, hypothesis, hypothesis_count, candidate_count, next_count)
        if next_count == 0:
            label = words.labels[word] = search.candidate_labels[0] + 0
            state = get_next_state(search, state, label)
            continue
        hypothesis_count, state = _prune_beam(search, word, next_count), search.states[1 - (word & 1), 0]
        if hypothesis_count == 1 or word == end - 1:
            _backtrack(search, words, branch_start, word)


@kernel
def _backtrack(search: Search, words: Words, first: int, last: int) -> None:
    hypothesis = 0
    for word in range(last, first - 1, -1):
        backpointer = search.backpointers[word, hypothesis]
        words.labels[word], hypothesis = backpointer // BEAM_SIZE, backpointer % BEAM_SIZE


@kernel
def _find_candidates(search: Search) -> int:
    """List the labels of `hypothesis_scores` that are within BEAM_THRESHOLD of the best, and return their count."""
    scores, width, best, count = search.hypothesis_scores, search.scorer.width, 1, 0
    for block in range(0, width, BLOCK_LANES):
        best = max(best, find_block_max(scores, block))
    lowest = max(best - int(BEAM_THRESHOLD * search.scorer.weights.scale), 1)
    # The bits of three blocks fit one integer, and one loop over it is more predictable than three.
    for first in range(0, width, 3 * BLOCK_LANES):
        bits = 0
        for block in range(first, min(first + 3 * BLOCK_LANES, width), BLOCK_LANES):
            bits |= compare_block(scores, block, lowest) << (block - first)
        while bits:
            label = first + count_trailing_zeros(bits)
            search.candidate_labels[count], search.score_gaps[count] = label, best - scores[label]
            count, bits = count + 1, bits & (bits - 1)
    return count


@kernel
def _extend_hypothesis(
    search: Search, word: int, hypothesis: int, hypothesis_count: int, candidate_count: int, next_count: int
) -> int:
    """Extend a hypothesis by each candidate label, and return the new size of the next beam."""
    log_normalizer, scale = 0.0, search.scorer.weights.scale
    if hypothesis_count > 1 and candidate_count > 1:  # with one hypothesis, it is the same for all extensions
        normalizer = 0.0
        for index in range(candidate_count):
            normalizer += math.exp(-search.score_gaps[index] / scale)
        log_normalizer = math.log(normalizer)
    for index in range(candidate_count):
        log_probability = -search.score_gaps[index] / scale - log_normalizer
        label = search.candidate_labels[index] + 0
        next_count = _insert_hypothesis(search, word, hypothesis, label, log_probability, next_count)
    return next_count


@kernel
def _insert_hypothesis(
    search: Search, word: int, hypothesis: int, label: int, log_probability: float, count: int
) -> int:
    """Insert an extension into the sorted next beam, unless a better one has the same state. Returns its size."""
    current, following, totals = word & 1, 1 - (word & 1), search.log_probabilities
    state = get_next_state(search, search.states[current, hypothesis], label)
    total = totals[current, hypothesis] + log_probability
    index = 0
    while index < count and search.states[following, index] != state:
        index += 1
    index = min(index, BEAM_SIZE - 1)
    if index < count and totals[following, index] >= total:
        return count
    count = max(count, index + 1)
    while index > 0 and totals[following, index - 1] < total:
        search.states[following, index] = search.states[following, index - 1]
        totals[following, index] = totals[following, index - 1]
        search.backpointers[word, index] = search.backpointers[word, index - 1]
        index -= 1
    search.states[following, index], totals[following, index] = state, total
    search.backpointers[word, index] = label * BEAM_SIZE + hypothesis
    return count


@kernel
def get_next_state(search: Search, state: int, label: int) -> int:
    kept_bits = (1 << (TAG_BITS * search.scorer.templates.history)) - 1
    return ((state << TAG_BITS) | to_tag_id(label)) & kept_bits


@kernel
def _prune_beam(search: Search, word: int, count: int) -> int:
    following, totals = 1 - (word & 1), search.log_probabilities
    while count > 1 and totals[following, count - 1] < totals[following, 0] - BEAM_THRESHOLD:
        count -= 1
    return count
