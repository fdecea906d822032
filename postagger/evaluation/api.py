"""The public evaluation functions."""

from collections.abc import Iterable, Sequence

from postagger.errors import PostaggerError
from postagger.evaluation import metrics
from postagger.evaluation.gold import GoldCorpus, get_corpus_name
from postagger.evaluation.gold_words import tag_batch
from postagger.evaluation.outputs import SystemOutput, read_predictions, run_tagger
from postagger.evaluation.raw_text import tag_raw_text
from postagger.evaluation.report import Comparison, Report
from postagger.evaluation.report_builder import build_comparison, build_report
from postagger.tagging.tagger import Tagger
from postagger.types import Sentence


def evaluate(
    tagger: Tagger, sentences: Iterable[Sentence], *, name: str = "model", show_progress: bool = False
) -> Report:
    """Score a tagger, with its tag set, segmenter and user dictionary, against gold sentences.

    Args:
        tagger: The result of `postagger.load` or `postagger.train`.
        sentences: Lists of (word, tag), such as the result of `postagger.read_corpus`.
        name: The name of the model in the report.
        show_progress: Whether to draw a progress bar when stderr is a terminal.

    Returns:
        The scores on gold words and on raw text, with their intervals and an analysis of the errors.

    Raises:
        PostaggerError: If `tagger` is not a `Tagger`.
        CorpusError: If `sentences` is empty or malformed.
    """
    if not isinstance(tagger, Tagger):
        raise PostaggerError(f"expected a tagger from postagger.load or postagger.train, not {tagger!r:.40}")
    gold = GoldCorpus(sentences, show_progress=show_progress)
    return build_report(gold, run_tagger(tagger, gold, name))


def evaluate_predictions(
    predictions: Iterable[Sentence], sentences: Iterable[Sentence], *, name: str | None = None
) -> Report:
    """Score the output of any tagger against gold sentences.

    The two are aligned by their characters, so whitespace and sentence boundaries may differ.

    Args:
        predictions: The tagger's output on the text of `sentences`, as lists of (word, tag).
        sentences: The gold lists of (word, tag).
        name: The name of the predictions in the report. By default, the name that `read_corpus` gave them.

    Returns:
        A report in which the scores that need a model are None. `accuracy` is None unless the predictions have the
        gold segmentation.

    Raises:
        CorpusError: If either argument is empty or malformed, or their texts differ. The message locates the first
            difference in both.
    """
    gold = GoldCorpus(sentences)
    return build_report(gold, read_predictions(predictions, gold, name or get_corpus_name(predictions) or "output"))


def compare_taggers(
    first: Tagger | Iterable[Sentence],
    second: Tagger | Iterable[Sentence],
    sentences: Iterable[Sentence],
    *,
    names: Sequence[str] = ("first", "second"),
    show_progress: bool = False,
) -> Comparison:
    """Score two taggers against the same gold sentences, and test their difference with a paired bootstrap.

    Args:
        first: A `Tagger`, or predictions as for `evaluate_predictions`.
        second: The same. Differences are `second` minus `first`.
        sentences: The gold lists of (word, tag).
        names: The names of `first` and `second` in the report.
        show_progress: Whether to draw a progress bar when stderr is a terminal.

    Returns:
        Both reports, the differences of their scores with 95% intervals, and the words on which they differ most.

    Raises:
        PostaggerError: If `names` is not two strings.
        CorpusError: If the sentences or predictions are empty or malformed, or their texts differ.
    """
    if isinstance(names, str) or len(names) != 2:
        raise PostaggerError(f"`names=` must be two strings, not {names!r:.60}")
    gold = GoldCorpus(sentences, show_progress=show_progress)

    def get_output(system: Tagger | Iterable[Sentence], name: str) -> SystemOutput:
        return run_tagger(system, gold, name) if isinstance(system, Tagger) else read_predictions(system, gold, name)

    return build_comparison(gold, get_output(first, names[0]), get_output(second, names[1]))


def accuracy(tagger: Tagger, sentences: Iterable[Sentence]) -> float:
    """Return the fraction of the gold words in `sentences` to which `tagger` gives the gold tag.

    Equals `evaluate(tagger, sentences).accuracy`, and is faster. Raises `CorpusError` if `sentences` is empty or
    is not lists of (word, tag).
    """
    gold = GoldCorpus(sentences)
    correct_count = sum(
        int((tag_batch(tagger, batch, gold.tag_indexer, with_probs=False)[0] == batch.tags).sum())
        for batch in gold.iter_batches("gold words")
    )
    return correct_count / len(gold.tags)


def segmentation_f1(tagger: Tagger, sentences: Iterable[Sentence]) -> float:
    """Return the F1 of the word spans that `tagger` finds in the raw text of `sentences`.

    Equals `evaluate(tagger, sentences).segmentation_f1`, and is faster. Raises `CorpusError` if `sentences` is empty
    or is not lists of (word, tag).
    """
    gold = GoldCorpus(sentences)
    alignment = gold.align(tag_raw_text(tagger, gold, with_confidences=False))
    return metrics.build_f1_ratio(gold, alignment, alignment.has_correct_span).compute_value() or 0.0
