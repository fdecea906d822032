"""Kernels that match user dictionary entries and decide when one overrides the segmenter."""

from postagger.features.lexicon import CORPUS, COST_UNIT, JIEBA, UNKNOWN_COST, Lexicon, find_entry, get_cost
from postagger.features.words import UNLABELED
from postagger.hashing.keys import SEED, hash_code_points, hash_combine
from postagger.hashing.open_addressing import LinearProbingTable, probe_slot
from postagger.runtime.jit import kernel
from postagger.text.pretokenizer import JOIN, TextBuffer
from postagger.types import Array

# The table holds each word as written and in canonical form, with all prefixes so that a scan can stop early.
NO_PREFIX, PREFIX_ONLY, BLOCKED, UNTAGGED, FIRST_LABEL = range(-1, 4)  # the results of a lookup
_FIRST_FULL_WIDTH, _LAST_FULL_WIDTH, _FULL_WIDTH_OFFSET = ord("！"), ord("～"), ord("！") - ord("!")
_FIRST_CJK, _SPACE = 0x2E80, ord(" ")
# The cost of an entry: a unigram probability of about 1/60,000. Tuned on development data.
_ENTRY_COST = 11 * COST_UNIT


@kernel
def insert_entries(table: LinearProbingTable, codes: Array, offsets: Array, values: Array) -> int:
    """Store `values[i]` for the word `codes[offsets[i]:offsets[i + 1]]`. Return the number of keys added."""
    added_count = 0
    for word_index in range(len(values)):
        key = SEED
        for index in range(offsets[word_index], offsets[word_index + 1]):
            key = hash_combine(key, codes[index])
            slot = probe_slot(table, key)
            if index + 1 == offsets[word_index + 1]:
                table.values[slot] = values[word_index]
            added_count += table.keys[slot] == 0
            table.keys[slot] = key
    return added_count


@kernel
def canonicalize_codes(codes: Array, folded: Array) -> None:
    """Replace each element of `folded` with the canonical form of the character."""
    for index in range(len(codes)):
        folded[index] = get_canonical_code(codes[index], folded[index])


@kernel
def get_canonical_code(code: int, folded: int) -> int:
    """Fold width and script only. `folded` also merges cases and digits, which would match iPhone16 to iPhone15."""
    if _FIRST_FULL_WIDTH <= code <= _LAST_FULL_WIDTH:
        return code - _FULL_WIDTH_OFFSET
    return folded if folded >= _FIRST_CJK or folded == _SPACE else code


@kernel
def extend_key(key: int, text: TextBuffer, index: int) -> int:
    """Append the canonical form of the character at `index` to `key`. The empty string's key is SEED."""
    return hash_combine(key, get_canonical_code(text.codes[index], text.folded[index]))


@kernel
def get_match_value(table: LinearProbingTable, text: TextBuffer, start: int, end: int, key: int) -> int:
    """Return the value for text[start:end], whose canonical key is `key`. An exact entry has priority."""
    value = _get_value(table, key)
    if value > PREFIX_ONLY:
        exact_value = _get_value(table, hash_code_points(text.codes, start, end))
        if exact_value > PREFIX_ONLY:
            return exact_value
    return value


@kernel
def _get_value(table: LinearProbingTable, key: int) -> int:
    slot = probe_slot(table, key)
    return int(table.values[slot]) if table.keys[slot] == key else NO_PREFIX


@kernel
def _look_up_word(table: LinearProbingTable, text: TextBuffer, start: int, end: int) -> int:
    key = SEED
    for index in range(start, end):
        key = extend_key(key, text, index)
    return get_match_value(table, text, start, end, key)


@kernel
def get_user_label(table: LinearProbingTable, text: TextBuffer, start: int, end: int) -> int:
    """Return the label of the entry for text[start:end], or UNLABELED."""
    return max(_look_up_word(table, text, start, end) - FIRST_LABEL, UNLABELED)


@kernel
def is_user_word(table: LinearProbingTable, text: TextBuffer, start: int, end: int) -> bool:
    return _look_up_word(table, text, start, end) >= UNTAGGED


@kernel
def is_blocked(table: LinearProbingTable, text: TextBuffer, start: int, end: int) -> bool:
    return _look_up_word(table, text, start, end) == BLOCKED


@kernel
def apply_dictionary(
    table: LinearProbingTable, lexicon: Lexicon, boundary_constraints: Array, text: TextBuffer, length: int
) -> None:
    """Edit `text.word_boundaries` left to right: at each index, the longest overriding entry becomes a word."""
    start = 0
    while start < length:
        key, match_end, was_split = SEED, start, False
        for end in range(start + 1, length + 1):
            key = extend_key(key, text, end - 1)
            value = get_match_value(table, text, start, end, key)
            if value == NO_PREFIX:
                break
            if value >= UNTAGGED and _should_override(lexicon, boundary_constraints, text, start, end):
                match_end = end
            elif value == BLOCKED and text.word_boundaries[start] and _find_next_boundary(text, start + 1) == end:
                was_split = _split_blocked_word(lexicon, boundary_constraints, text, start, end)
        if match_end > start:
            for index in range(start + 1, match_end):
                text.word_boundaries[index] = 0
            text.word_boundaries[start] = text.word_boundaries[match_end] = 1
        start = max(match_end, start + (not was_split))  # the first part may be blocked too


@kernel
def _should_override(lexicon: Lexicon, boundary_constraints: Array, text: TextBuffer, start: int, end: int) -> bool:
    """Whether the entry and the remaining fragments are at least as probable as the words that it overlaps."""
    if text.word_boundaries[start] and text.word_boundaries[end]:
        return True
    if (
        end - start == 1
        or boundary_constraints[text.boundary_types[start]] == JOIN
        or boundary_constraints[text.boundary_types[end]] == JOIN
    ):
        return False
    left, right = start, _find_next_boundary(text, end)
    while not text.word_boundaries[left]:
        left -= 1
    cost_with_entry = (
        _get_word_cost(lexicon, text, left, start) + _ENTRY_COST + _get_word_cost(lexicon, text, end, right)
    )
    cost_without_entry = 0
    while left < right:
        word_end = _find_next_boundary(text, left + 1)
        cost_without_entry += _get_word_cost(lexicon, text, left, word_end)
        left = word_end
    return cost_with_entry <= cost_without_entry


@kernel
def _split_blocked_word(lexicon: Lexicon, boundary_constraints: Array, text: TextBuffer, start: int, end: int) -> bool:
    """Split a word into its two most probable parts. Return False for one character or one atomic token."""
    best_index, min_cost = start, 1 << 30
    for index in range(start + 1, end):
        cost = _get_word_cost(lexicon, text, start, index) + _get_word_cost(lexicon, text, index, end)
        if cost < min_cost and boundary_constraints[text.boundary_types[index]] != JOIN:
            best_index, min_cost = index, cost
    text.word_boundaries[best_index] = 1
    return best_index > start


@kernel
def _find_next_boundary(text: TextBuffer, index: int) -> int:
    while not text.word_boundaries[index]:
        index += 1
    return index


@kernel
def _get_word_cost(lexicon: Lexicon, text: TextBuffer, start: int, end: int) -> int:
    entry = find_entry(lexicon, hash_code_points(text.folded, start, end))
    return get_cost(lexicon, CORPUS, entry) or get_cost(lexicon, JIEBA, entry) or UNKNOWN_COST * (end - start)
