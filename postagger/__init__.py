"""Chinese part-of-speech tagging with maximum entropy.

>>> import postagger
>>> postagger.tag("我买了一把锁")
[('我', 'r'), ('买', 'v'), ('了', 'u'), ('一', 'm'), ('把', 'q'), ('锁', 'n')]
"""

from functools import cache

from postagger.errors import CorpusError, ModelError, PostaggerError, TemplateError
lazy from postagger.corpus import read_corpus
lazy from postagger.discovery.sentences import select_sentences
lazy from postagger.discovery.words import discover_words
lazy from postagger.evaluation import Comparison, Report, compare_taggers, evaluate, evaluate_predictions
lazy from postagger.maxent import MaxEnt, maximum_entropy
lazy from postagger.tagging.tagger import Tagger, load
lazy from postagger.tagging.tokens import Token
lazy from postagger.text.sentences import split_sentences
lazy from postagger.training.api import train
lazy from postagger.training.cross_validation import cross_validate
lazy from postagger.types import Pair

__version__ = "0.2.0"
__all__ = [
    "Comparison",
    "CorpusError",
    "MaxEnt",
    "ModelError",
    "PostaggerError",
    "Report",
    "Tagger",
    "TemplateError",
    "Token",
    "compare_taggers",
    "cross_validate",
    "discover_words",
    "evaluate",
    "evaluate_predictions",
    "load",
    "maximum_entropy",
    "read_corpus",
    "select_sentences",
    "split_sentences",
    "tag",
    "train",
]


def tag(text: str) -> list[Pair]:
    """Segment and tag raw `text` with the shipped model, and return a list of (word, tag).

    Whitespace between words is not returned. Raises `PostaggerError` if `text` is not a str.
    """
    return _load_default_tagger().tag(text)


@cache
def _load_default_tagger() -> Tagger:
    return load()


def __dir__() -> list[str]:
    return __all__
