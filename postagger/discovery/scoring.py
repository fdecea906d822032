"""Converts a candidate's evidence to the probability that it is a word, by logistic regression."""

import numpy as np

from postagger.discovery import evidence
from postagger.discovery.evidence import NEIGHBOR_BUCKET_COUNT
from postagger.discovery.runs import MAX_SHORT_LENGTH
from postagger.features.lexicon import CORPUS, COST_UNIT, JIEBA, UNKNOWN_COST
from postagger.types import Array

# Printed by scripts/fit_discovery.py for the development data that docs/domain.md lists.
WEIGHTS = {
    "bias": 1.95,
    "span_log_odds": 0.32,
    "split_log_span_prob": 0.41,
    "is_split_once": -0.72,
    "crossed_fraction": 0.61,
    "part_tag_prob": -2.49,
    "min_productivity": 0.19,
    "ends_in_character": 0.84,
    "is_word_with_suffix": 0.24,
    "starts_with_proper_noun": -1.05,
    "is_full_name": -2.37,
    "follows_surname": 3.3,
    "entropy": -0.04,
    "squared_cohesion": -0.56,
    "long_cohesion": 2.23,
    "long_part_tag_prob": -1.75,
    "is_new": 1.26,
    "new_rare_cohesion": 0.16,
    "new_part_tag_prob": -1.67,
    "new_whole_fraction": 0.16,
    "is_new_fragment": -0.59,
    "is_in_corpus": 0.37,
    "is_rare_in_jieba": -0.32,
    "jieba_log_frequency": 0.27,
    "jieba_span_log_odds": 0.21,
    "jieba_cohesion": 1.32,
}
_MIN_PROB = 1e-4
_FIXED_NEIGHBOR_ENTROPY, _MAX_ENTROPY = 0.4, 1.5  # nats


def compute_scores(sums: Array, lengths: Array, costs: Array) -> Array:
    """Return the probability that each candidate's split occurrences are one word. See `compute_features`."""
    features = compute_features(sums, lengths, costs)
    log_odds = np.sum([WEIGHTS.get(name, 0) * values for name, values in features.items()], axis=0)
    scores: Array = 1 / (1 + np.exp(-log_odds))
    return scores


def compute_features(sums: Array, lengths: Array, costs: Array) -> dict[str, Array]:
    """Return each feature's value for each candidate.

    Args:
        sums: Rows with the columns of evidence.py, each with at least one split occurrence.
        lengths: The number of characters of each candidate.
        costs: int64[candidates, sources]: each candidate's costs in the lexicon.
    """
    counts = sums[:, evidence.COUNT]
    split_means = (sums[:, : evidence.LEFT_NEIGHBORS] / sums[:, [evidence.SPLIT_COUNT]]).T
    left_entropy, right_entropy = (
        _compute_entropy(sums[:, column : column + NEIGHBOR_BUCKET_COUNT] / counts[:, None])
        for column in (evidence.LEFT_NEIGHBORS, evidence.RIGHT_NEIGHBORS)
    )
    entropy = np.minimum(np.minimum(left_entropy, right_entropy), _MAX_ENTROPY)
    # High if a part occurs only in this candidate, and the candidate in many contexts.
    cohesion, is_long = split_means[evidence.EXCLUSIVITY] * entropy, lengths > MAX_SHORT_LENGTH
    span_log_odds = _compute_log_odds(sums[:, evidence.SPAN_PROB] / counts)
    whole_fraction, split_counts = sums[:, evidence.WHOLE_COUNT] / counts, sums[:, evidence.SPLIT_COUNT]
    is_in_jieba, is_new = costs[:, JIEBA] > 0, ~costs.any(axis=1)
    jieba_log_frequency = is_in_jieba * np.maximum(UNKNOWN_COST - costs[:, JIEBA], 0) / COST_UNIT
    return {
        "bias": np.ones(len(sums)),
        # The segmenter's opinion.
        "span_log_odds": span_log_odds,
        "split_log_span_prob": split_means[evidence.SPLIT_LOG_SPAN_PROB],
        "is_split_once": split_counts == 1,
        "crossed_fraction": 1 - whole_fraction - split_counts / counts,
        # The tag pattern. The parts of a phrase have confident tags, and often include a function word.
        "part_tag_prob": split_means[evidence.PART_TAG_PROB],
        "min_productivity": split_means[evidence.MIN_PRODUCTIVITY],
        "ends_in_character": split_means[evidence.ENDS_IN_CHARACTER],
        "is_word_with_suffix": split_means[evidence.ENDS_IN_CHARACTER] * (lengths == 3),
        "starts_with_proper_noun": split_means[evidence.STARTS_WITH_PROPER_NOUN],
        "is_full_name": split_means[evidence.IS_FULL_NAME] * (lengths <= 3),
        "follows_surname": split_means[evidence.FOLLOWS_SURNAME] * (lengths == 2),
        # The distribution in the text.
        "entropy": entropy,
        "squared_cohesion": cohesion**2,
        # The segmenter underrates long words.
        "long_cohesion": is_long * cohesion,
        "long_part_tag_prob": is_long * split_means[evidence.PART_TAG_PROB],
        # A candidate that the lexicon lacks needs a rare part that occurs nowhere else, or uncertain tags.
        "is_new": is_new,
        "new_rare_cohesion": is_new * cohesion * split_means[evidence.MAX_PART_COST],
        "new_part_tag_prob": is_new * split_means[evidence.PART_TAG_PROB],
        "new_whole_fraction": is_new * whole_fraction,
        "is_new_fragment": is_new * (entropy < _FIXED_NEIGHBOR_ENTROPY) * (1 - split_means[evidence.FOLLOWS_SURNAME]),
        # The rarest entries of jieba's dictionary are often phrases.
        "is_in_corpus": costs[:, CORPUS] > 0,
        "is_rare_in_jieba": is_in_jieba & (jieba_log_frequency < 1),
        "jieba_log_frequency": jieba_log_frequency,
        "jieba_span_log_odds": is_in_jieba * span_log_odds,
        "jieba_cohesion": is_in_jieba * cohesion,
    }


def _compute_log_odds(probs: Array) -> Array:
    probs = np.clip(probs, _MIN_PROB, 1 - _MIN_PROB)
    log_odds: Array = np.log(probs / (1 - probs))
    return log_odds


def _compute_entropy(distributions: Array) -> Array:
    """In nats, for each row."""
    entropies: Array = -(distributions * np.log(np.maximum(distributions, _MIN_PROB))).sum(axis=1)
    return entropies
