"""Quotes gold tokens in their context."""

from typing import NamedTuple

from postagger.evaluation.gold import GoldCorpus

MAX_EXAMPLES = 3  # for each row of a report
_CONTEXT_WORDS = 8  # on each side


class Example(NamedTuple):
    """One or more gold words, with their left and right context."""

    sentence: int  # 1-based
    before: str
    word: str
    after: str


def build_example(gold: GoldCorpus, token_index: int, token_count: int = 1) -> Example:
    """Quote `token_count` tokens from `token_index` on, or as many as the sentence has."""
    sentence_index = gold.find_sentence(token_index)
    sentence = gold.sentences[sentence_index]
    start = token_index - int(gold.sentence_offsets[sentence_index])
    end = start + token_count
    context_start, context_end = max(start - _CONTEXT_WORDS, 0), end + _CONTEXT_WORDS
    left_context, words, right_context = (
        [word for word, _ in sentence[first:last]]
        for first, last in ((context_start, start), (start, end), (end, context_end))
    )
    return Example(
        sentence_index + 1,
        " ".join(["…"] * (context_start > 0) + left_context),
        " ".join(words),
        " ".join(right_context + ["…"] * (context_end < len(sentence))),
    )
