"""Validates sentences that are passed in from Python."""

from collections.abc import Iterable
from typing import Any

from postagger.errors import CorpusError
from postagger.limits import MAX_WORD_LENGTH
from postagger.types import Pair, Sentence


def validate_sentences(sentences: Iterable[Any]) -> list[Sentence]:
    """Return the non-empty `sentences` as lists of (word, tag) tuples.

    Raises `CorpusError`, with the sentence's number, for anything else, and if no sentence remains.
    """
    if isinstance(sentences, str) or not isinstance(sentences, Iterable):
        raise CorpusError(f"expected sentences, not {sentences!r}; use postagger.read_corpus to read a corpus")
    result: list[Sentence] = []
    valid_pairs: set[Pair] = set()
    for sentence_number, sentence in enumerate(sentences, 1):
        if not (isinstance(sentence, list) and _contains_all(valid_pairs, sentence)):
            if isinstance(sentence, str) or not isinstance(sentence, Iterable):
                raise CorpusError(f"sentence {sentence_number}: expected a list of (word, tag), not {sentence!r:.60}")
            sentence = [
                pair if _contains_all(valid_pairs, [pair]) else _validate_pair(pair, sentence_number)
                for pair in sentence
            ]
            valid_pairs.update(sentence)
        if sentence:
            result.append(sentence)
    if not result:
        raise CorpusError("the corpus is empty; pass sentences that are lists of (word, tag)")
    return result


def _contains_all(valid_pairs: set[Pair], items: list[Any]) -> bool:
    try:
        return valid_pairs.issuperset(items)
    except TypeError:  # an unhashable item, such as [word, tag]
        return False


def _validate_pair(pair: Any, sentence_number: int) -> Pair:
    if isinstance(pair, tuple | list) and len(pair) == 2:
        word, tag = pair
        if isinstance(word, str) and isinstance(tag, str) and word.strip() and tag.split() == [tag]:
            if len(word) <= MAX_WORD_LENGTH and "\n" not in word:
                return word, tag
            raise CorpusError(
                f"sentence {sentence_number}: a word must be on one line and have {MAX_WORD_LENGTH:,} characters "
                f"at most; got {word!r:.60}"
            )
    raise CorpusError(f"sentence {sentence_number}: expected a word and a tag without spaces, not {pair!r:.60}")
