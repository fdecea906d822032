"""Aligns the output of any tagger with the text of a gold corpus."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from postagger.corpus import Corpus
from postagger.corpus.validation import validate_sentences
from postagger.errors import CorpusError
from postagger.evaluation.gold import GoldCorpus
from postagger.evaluation.person_names import follow_name_convention
from postagger.evaluation.tokenization import Tokenization
from postagger.text.code_points import to_code_points
from postagger.types import Sentence

_EXCERPT_LENGTH = 12  # characters


def tokenize_predictions(predictions: Iterable[Sentence], gold: GoldCorpus) -> Tokenization:
    """Return `predictions` as tokens of `gold.text`. Raises `CorpusError` if they are malformed or the texts differ."""
    if not isinstance(predictions, Corpus):
        if isinstance(predictions, Iterable) and not isinstance(predictions, str):
            predictions = map(_drop_whitespace_tokens, predictions)
        try:
            predictions = validate_sentences(predictions)
        except CorpusError as error:
            raise CorpusError(f"predictions: {error}") from None
    predicted = GoldCorpus(predictions, gold.tag_indexer)
    if predicted.text != gold.text:
        raise CorpusError(_describe_mismatch(predicted, gold))
    return follow_name_convention(predicted.tokens.select(predicted.tokens.lengths > 0), gold)


def _drop_whitespace_tokens(sentence: Any) -> Any:
    """Other taggers tag spaces, and may return pairs that are not tuples. Malformed input is left to validation."""
    if isinstance(sentence, str) or not isinstance(sentence, Iterable):
        return sentence
    pairs = (tuple(pair) if isinstance(pair, Iterable) and not isinstance(pair, str) else pair for pair in sentence)
    return [pair for pair in pairs if not (isinstance(pair, tuple) and pair and str(pair[0]).isspace())]


def _describe_mismatch(predicted: GoldCorpus, gold: GoldCorpus) -> str:
    length = min(len(predicted.text), len(gold.text))
    differences = np.flatnonzero(to_code_points(predicted.text[:length]) != to_code_points(gold.text[:length]))
    offset = int(differences[0]) if len(differences) else length
    return (
        f"the text of the predictions differs from the gold text: {_describe_position(predicted, offset, 'predicted')}"
        f", but {_describe_position(gold, offset, 'gold')}; tag exactly the text of the gold corpus, in the same order"
    )


def _describe_position(corpus: GoldCorpus, offset: int, role: str) -> str:
    index = corpus.find_sentence(corpus.find_token(offset))
    locations = corpus.source.locations if isinstance(corpus.source, Corpus) else []
    # The locations no longer apply if sentences were added or removed after reading.
    location = locations[index] if len(locations) == len(corpus.sentences) else f"{role} sentence {index + 1}"
    if offset == len(corpus.text):
        return f"the text ends at {location}"
    end = corpus.token_offsets[corpus.sentence_offsets[index + 1]]
    return f"{location} has {corpus.text[offset : min(offset + _EXCERPT_LENGTH, end)]!r}"
