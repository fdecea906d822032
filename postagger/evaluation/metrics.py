"""Scalar scores, their bootstrap intervals, and calibration."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from postagger.evaluation.gold import GoldCorpus
from postagger.evaluation.gold_words import GoldWordResults
from postagger.evaluation.tokenization import Alignment
from postagger.types import Array

SCORE_TITLES = {
    "accuracy": "Accuracy, gold words",
    "seen_accuracy": "Accuracy, seen words",
    "oov_accuracy": "Accuracy, unseen words",
    "baseline_accuracy": "Most-frequent-tag baseline",
    "segmentation_f1": "Segmentation F1, raw text",
    "joint_f1": "Joint F1, raw text",
}
_BIN_COUNT = 10
_RESAMPLE_COUNT = 1000
_MAX_RESAMPLING_GROUPS = 5000

type Interval = tuple[float, float]


class Ratio(NamedTuple):
    """A score as sum(numerators) / sum(denominators), with one term for each sentence, for resampling."""

    numerators: Array
    denominators: Array

    def compute_value(self) -> float | None:
        """Return the score, or None if the denominator is 0."""
        return safe_divide(int(self.numerators.sum()), int(self.denominators.sum()))


class Difference(NamedTuple):
    """A second tagger's score minus a first tagger's, on the same sentences."""

    difference: float
    interval: Interval | None  # 95%, from a paired bootstrap
    significant: bool  # whether the interval excludes 0


class Bin(NamedTuple):
    """The tokens whose predicted probability is in [low, high)."""

    low: float
    high: float
    tokens: int
    probability: float  # mean
    accuracy: float


def safe_divide(numerator: int, denominator: int) -> float | None:
    """Return the quotient, or None if `denominator` is 0."""
    return numerator / denominator if denominator else None


def build_f1_ratio(gold: GoldCorpus, alignment: Alignment, is_true_positive: Array) -> Ratio:
    """Return F1 = 2 TP / (predicted + gold). A predicted token belongs to the gold sentence in which it starts."""
    true_positives = gold.count_by_sentence(alignment.gold_indices[is_true_positive])
    return Ratio(2 * true_positives, gold.count_by_sentence(alignment.gold_indices) + np.diff(gold.sentence_offsets))


def build_ratios(gold: GoldCorpus, alignment: Alignment, words: GoldWordResults | None) -> dict[str, Ratio]:
    """Return the ratio of each score in `SCORE_TITLES` that the arguments define."""
    ratios = {
        "segmentation_f1": build_f1_ratio(gold, alignment, alignment.has_correct_span),
        "joint_f1": build_f1_ratio(gold, alignment, alignment.is_correct),
    }
    if words is None:  # on the gold segmentation, joint F1 is the accuracy
        return ratios | {"accuracy": ratios["joint_f1"]} if ratios["segmentation_f1"].compute_value() == 1 else ratios
    is_correct, lengths = words.tags == gold.tags, np.diff(gold.sentence_offsets)
    correct, seen, seen_correct, baseline_correct = (
        gold.count_by_sentence(np.flatnonzero(mask))
        for mask in (is_correct, words.is_seen, is_correct & words.is_seen, words.is_baseline_correct)
    )
    return ratios | {
        "accuracy": Ratio(correct, lengths),
        "seen_accuracy": Ratio(seen_correct, seen),
        "oov_accuracy": Ratio(correct - seen_correct, lengths - seen),
        "baseline_accuracy": Ratio(baseline_correct, lengths),
    }


def compute_intervals(ratios: Mapping[str, Ratio]) -> dict[str, Interval | None]:
    """Return the 95% percentile-bootstrap interval of each ratio."""
    resampled = _resample_ratios(list(ratios.values()))
    return {name: _get_interval(values, ratios[name]) for name, values in zip(ratios, resampled, strict=True)}


def compute_differences(pairs: Mapping[str, tuple[Ratio, Ratio]]) -> dict[str, Difference]:
    """Return second minus first for each pair, with the interval of that difference over shared resamples."""
    resampled = _resample_ratios([ratio for pair in pairs.values() for ratio in pair])
    differences = {}
    for (name, (first, second)), values in zip(pairs.items(), resampled[1::2] - resampled[::2], strict=True):
        interval = _get_interval(values, first)
        is_significant = interval is not None and not interval[0] <= 0 <= interval[1]
        difference = (second.compute_value() or 0.0) - (first.compute_value() or 0.0)
        differences[name] = Difference(difference, interval, is_significant)
    return differences


def _resample_ratios(ratios: Sequence[Ratio]) -> Array:
    """Return float64[ratios, resamples], NaN where undefined. Sentences are drawn whole, as their errors correlate."""
    columns = [column for ratio in ratios for column in ratio]
    rng = np.random.default_rng(0)
    # Resampling random groups of sentences gives the same variance as resampling sentences, in bounded time.
    group_count = min(len(columns[0]), _MAX_RESAMPLING_GROUPS)
    groups = rng.permutation(len(columns[0])) % group_count
    group_sums = np.array([np.bincount(groups, column) for column in columns])
    resamples = (
        np.bincount(rng.integers(group_count, size=group_count), minlength=group_count) for _ in range(_RESAMPLE_COUNT)
    )
    sums: Array = np.array([group_sums @ multiplicities for multiplicities in resamples]).T
    with np.errstate(invalid="ignore"):
        return sums[::2] / sums[1::2]


def _get_interval(resampled_values: Array, ratio: Ratio) -> Interval | None:
    if np.count_nonzero(ratio.denominators) < 2:  # one sentence gives no estimate of the variance
        return None
    low, high = np.nanquantile(resampled_values, [0.025, 0.975]).tolist()
    return low, high


def compute_calibration_bins(probs: Array, is_correct: Array) -> list[Bin]:
    """Group tokens into equal-width bins of `probs`, and return the non-empty bins."""
    bin_indices = np.minimum(probs * _BIN_COUNT, _BIN_COUNT - 1).astype(np.int8)
    return [
        Bin(
            index / _BIN_COUNT,
            (index + 1) / _BIN_COUNT,
            int(in_bin.sum()),
            float(probs[in_bin].mean(dtype=float)),
            float(is_correct[in_bin].mean()),
        )
        for index in range(_BIN_COUNT)
        if (in_bin := bin_indices == index).any()
    ]


def compute_calibration_error(bins: list[Bin]) -> float | None:
    """Return the expected calibration error: the mean of |probability - accuracy|, weighted by tokens."""
    total_error = sum(item.tokens * abs(item.probability - item.accuracy) for item in bins)
    return total_error / sum(item.tokens for item in bins) if bins else None
