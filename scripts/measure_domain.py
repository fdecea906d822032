"""Measures `discover`, `select` and `confidence` on an annotated corpus, for docs/domain.md."""

import argparse
from collections.abc import Sequence
from random import Random
from statistics import mean

import numpy as np

import postagger
from postagger import Tagger
from postagger.tagging.runner import Spans
from postagger.text.windows import join_as_raw_text
from postagger.types import Sentence

_TEST_SIZE, _SEED_COUNT, _BIN_COUNT = 1000, 5, 10


def measure_discovery(tagger: Tagger, corpus: Sequence[Sentence]) -> str:
    records, extended = postagger.discover_words(_get_lines(corpus), tagger), tagger.with_settings()
    extended.add_entries({record.word: record.tag for record in records})
    gold_words = {word for sentence in corpus for word, _ in sentence}
    before, after = (postagger.evaluate(model, corpus).segmentation_f1 for model in (tagger, extended))
    gold_count = sum(record.word in gold_words for record in records)
    return f"{gold_count} of {len(records)} words are gold words; segmentation F1 {before:.2%} -> {after:.2%}"


def measure_selection(tagger: Tagger, corpus: Sequence[Sentence]) -> str:
    """The gold lines that contain the selected sentences are the corrections, and the last lines are the test."""
    pool, test = corpus[:-_TEST_SIZE], corpus[-_TEST_SIZE:]
    texts, base_f1 = list(map(_join_words, pool)), postagger.evaluate(tagger, test).joint_f1

    def compute_gain(indices: Sequence[int]) -> float:
        adapted = postagger.train([pool[index] for index in indices], base=tagger)
        return 100 * (postagger.evaluate(adapted, test).joint_f1 - base_f1)

    def find_line(text: str) -> int:
        return min((index for index, line in enumerate(texts) if text in line), key=lambda index: len(texts[index]))

    sentences = postagger.select_sentences(_get_lines(pool), tagger)
    selected = list(dict.fromkeys(find_line(_join_words(sentence)) for sentence in sentences))
    token_count, random_gains = sum(len(pool[index]) for index in selected), []
    for seed in range(_SEED_COUNT):
        indices = Random(seed).sample(range(len(pool)), len(pool))
        line_count = np.searchsorted(np.cumsum([len(pool[index]) for index in indices]), token_count) + 1
        random_gains.append(compute_gain(indices[:line_count]))
    return (
        f"joint F1 {base_f1:.2%}; {token_count:,} selected tokens gain {compute_gain(selected):.2f} points, "
        f"random ones {mean(random_gains):.2f} ({min(random_gains):.2f} to {max(random_gains):.2f})"
    )


def measure_confidence(tagger: Tagger, corpus: Sequence[Sentence]) -> str:
    text, starts, ends = join_as_raw_text([[word for word, _ in sentence] for sentence in corpus])
    gold = set(zip(starts, ends, (tag for sentence in corpus for _, tag in sentence), strict=True))
    spans = Spans.join(list(tagger.iter_spans(text, with_confidences=True)))
    predicted = zip(spans.starts, spans.ends, (tagger.output_tags[tag] for tag in spans.tags), strict=True)
    is_correct, confidences = np.array([token in gold for token in predicted]), np.asarray(spans.confidences)
    bins = np.minimum((confidences * _BIN_COUNT).astype(int), _BIN_COUNT - 1)
    calibration_error = np.abs(np.bincount(bins, confidences - is_correct)).sum() / len(bins)
    is_wrong = ~is_correct[np.argsort(confidences)]
    error_fraction = is_wrong[: len(bins) // 5].sum() / is_wrong.sum()
    return (
        f"calibration error {calibration_error:.3f}; the least confident fifth has {error_fraction:.0%} of the errors"
    )


def _get_lines(corpus: Sequence[Sentence]) -> list[str]:
    return join_as_raw_text([[word for word, _ in sentence] for sentence in corpus])[0].split("\n")


def _join_words(sentence: Sentence) -> str:
    return "".join(word for word, _ in sentence)


def main() -> None:
    measures = {"discover": measure_discovery, "select": measure_selection, "confidence": measure_confidence}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("corpus", nargs="+")
    parser.add_argument("-m", "--model")
    args = parser.parse_args()
    print(measures[args.measure](postagger.load(args.model, join_names=False), postagger.read_corpus(args.corpus)))


if __name__ == "__main__":
    main()
