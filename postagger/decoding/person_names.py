"""Joins a surname and a given name into one token."""

from postagger.dictionary.matching import is_blocked, is_user_word
from postagger.features.lexicon import SAME_TAG_FOLLOWS, TAGS, Lexicon, find_entry
from postagger.features.words import Words
from postagger.hashing.keys import hash_code_points
from postagger.hashing.open_addressing import LinearProbingTable
from postagger.runtime.jit import kernel
from postagger.text.pretokenizer import TextBuffer

_MAX_RUN_LENGTH = 9


@kernel
def find_name_end(
    lexicon: Lexicon, text: TextBuffer, words: Words, user_table: LinearProbingTable, first: int, count: int
) -> int:
    """Return the last word of the personal name that starts at word `first`."""
    starts, ends, run_length = words.starts, words.ends, 1
    while run_length < _MAX_RUN_LENGTH and first + run_length < count:
        word = first + run_length
        if words.labels[word] != words.labels[first] or starts[word] != ends[word - 1]:
            break
        run_length += 1
    length = ends[first] - starts[first]
    if run_length == 1 or length > 2:
        return first
    if length == 2:  # a compound surname, such as 欧阳
        entry = find_entry(lexicon, hash_code_points(text.folded, starts[first], ends[first]))
        is_unseen = lexicon.entries[entry, TAGS] == 0
        if not (lexicon.entries[entry, SAME_TAG_FOLLOWS] or (is_unseen and run_length % 2 == 0)):
            return first
    # A married name has two surnames: 陈/方/安生.
    last = first + 2 if run_length == 3 and ends[first + 1] - starts[first] == 2 else first + 1
    if ends[last] - starts[last] > 3 or is_blocked(user_table, text, starts[first], ends[last]):
        return first
    for word in range(first, last + 1):
        if ends[word] - starts[word] > 1 and is_user_word(user_table, text, starts[word], ends[word]):
            return first
    return last
