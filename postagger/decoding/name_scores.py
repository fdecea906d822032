"""Adjustments to the tagging stage that concern the label of personal names."""

from postagger.decoding.beam_search import Search
from postagger.decoding.word_cache import CAPACITY, WordCache
from postagger.dictionary.matching import is_user_word
from postagger.features.attributes import MAIN_TAGS, NONE_VALUE
from postagger.features.lexicon import TAG_BITS, TAG_MASK, to_tag_id
from postagger.features.words import BY_SCORES, UNLABELED, Words
from postagger.hashing.open_addressing import LinearProbingTable
from postagger.runtime.jit import kernel
from postagger.text.pretokenizer import TextBuffer

# The nats by which the context must favour a name, for a user word that the corpus does not have as one.
_MIN_CONTEXT_EVIDENCE = 1.5


@kernel
def _get_main_tags(words: Words, cache: WordCache, word: int) -> int:
    tags: int = cache.columns[MAIN_TAGS, cache.word_ids[words.positions[word]]] - NONE_VALUE
    return tags


@kernel
def _contains_label(tags: int, label: int) -> bool:
    tag_id = to_tag_id(label)
    return (tags & TAG_MASK == tag_id) | (tags >> TAG_BITS & TAG_MASK == tag_id) | (tags >> 2 * TAG_BITS == tag_id)


@kernel
def discount_name_spelling(
    user_table: LinearProbingTable,
    text: TextBuffer,
    words: Words,
    count: int,
    cache: WordCache,
    search: Search,
    label: int,
) -> None:
    """For untagged user words, cancel any lead that the spelling alone gives to the name `label`.

    Most unseen words in a corpus are names, but most words in a dictionary are not.
    """
    scorer, offsets = search.scorer, search.schedule.word_offsets
    for word in range(count):
        if words.labels[word] != UNLABELED or _contains_label(_get_main_tags(words, cache, word), label):
            continue
        for index in range(len(offsets)):
            if offsets[index] == 0 and is_user_word(user_table, text, words.starts[word], words.ends[word]):
                own_row = (index * CAPACITY + cache.word_ids[words.positions[word]]) * scorer.width
                best_other = -(1 << 16)
                for other in range(scorer.label_count):
                    if other != label:
                        best_other = max(best_other, _to_signed(cache.sums[own_row + other]))
                excess = _to_signed(cache.sums[own_row + label]) - best_other
                lane = words.rows[word] * scorer.width + label
                if _is_whole_sentence(words, count, word):
                    excess = 1 << 16  # there is no context to favour a name
                if excess > 0 and scorer.label_count > 1:
                    excess += int(_MIN_CONTEXT_EVIDENCE * scorer.weights.scale)
                    search.matrix[lane] = max(search.matrix[lane] - excess, min(search.matrix[lane], 1 << 14))


@kernel
def _is_whole_sentence(words: Words, count: int, word: int) -> bool:
    is_first = word == 0 or words.positions[word] - words.positions[word - 1] > 1
    result: bool = is_first and (word + 1 == count or words.positions[word + 1] - words.positions[word] > 1)
    return result


@kernel
def _to_signed(score: int) -> int:
    return (score ^ 0x8000) - 0x8000


@kernel
def skip_words_outside_names(words: Words, count: int, cache: WordCache, history: int, name_label: int) -> None:
    """Give an arbitrary label to each word whose tag cannot affect the joining of names, so that it is not scored.

    `history` consecutive fixed tags separate independent searches. One is skipped unless it may hold a name.
    """
    first = fixed_count = 0
    has_candidate = continues_name = False
    may_be_name = count > 0 and _may_be_name(words, cache, 0, name_label)
    for word in range(count):
        starts_name = next_may_be_name = False
        if word + 1 < count:
            next_may_be_name, length = (
                _may_be_name(words, cache, word + 1, name_label),
                words.ends[word] - words.starts[word],
            )
            next_is_unlabeled, is_unlabeled = words.labels[word + 1] == UNLABELED, words.labels[word] == UNLABELED
            starts_name = may_be_name & (length <= 2) & (next_may_be_name | next_is_unlabeled)
            starts_name |= is_unlabeled & (length == 1) & next_may_be_name
        has_candidate |= (starts_name | continues_name) & (name_label >= 0)
        may_be_name, continues_name = next_may_be_name, starts_name
        fixed_count = (fixed_count + 1) * (words.labels[word] != UNLABELED)
        if fixed_count >= history or word + 1 == count:
            for skipped in range(first, word + 1):
                if not has_candidate and words.labels[skipped] == UNLABELED:
                    words.labels[skipped] = int(name_label == 0)
            first, has_candidate = word + 1, False


@kernel
def may_start_name(words: Words, cache: WordCache, word: int, count: int, name_label: int) -> bool:
    """Whether a name that starts at `word` may be joined. If not, `skip_words_outside_names` may not score it."""
    if word + 1 == count or _may_be_name(words, cache, word, name_label):
        return word + 1 < count
    result: bool = words.ends[word] - words.starts[word] == 1 and _may_be_name(words, cache, word + 1, name_label)
    return result


@kernel
def _may_be_name(words: Words, cache: WordCache, word: int, name_label: int) -> bool:
    """Whether the word is a name by a rule or the lexicon, or is unseen. The result is the same after decoding."""
    tags, is_scored = _get_main_tags(words, cache, word), words.reasons[word] == BY_SCORES
    is_fixed_name = (not is_scored) & (words.labels[word] == name_label)
    result: bool = is_fixed_name | (is_scored & ((tags == 0) | _contains_label(tags, name_label)))
    return result
