"""Forward-backward probabilities, against the enumeration of all segmentations."""

import itertools
import math

import numpy as np
import pytest

import postagger
from postagger.decoding.marginals import TEMPERATURE, BoundaryScores
from postagger.decoding.segmenter import BEGIN, END, MIDDLE, SINGLE
from postagger.text.pretokenizer import JOIN, SPLIT, UNCONSTRAINED

LABELS = {(1, 1): SINGLE, (1, 0): BEGIN, (0, 0): MIDDLE, (0, 1): END}


def test_span_and_path_probabilities_equal_those_of_enumeration(execution_mode):
    random, length = np.random.default_rng(3), 6
    for _ in range(20):
        scores = random.integers(0, 600, (length, 4)).astype(np.uint16)
        constraints = random.choice([UNCONSTRAINED] * 4 + [SPLIT, JOIN], length).astype(np.uint8)
        constraints[0] = SPLIT
        weights = {}
        for inner in itertools.product((0, 1), repeat=length - 1):
            splits = (1, *inner, 1)
            if all(constraints[index] != (JOIN if splits[index] else SPLIT) for index in range(length)):
                total = sum(int(scores[index, LABELS[splits[index : index + 2]]]) for index in range(length))
                weights[splits] = math.exp(total / 100 / TEMPERATURE)
        chain = BoundaryScores(scores.view(np.int64).ravel(), constraints, 100.0).compute_chain()
        spans = list(itertools.combinations(range(length + 1), 2))
        starts, ends = map(np.array, zip(*spans, strict=True))
        for is_compound in (False, True):
            expected = [
                sum(
                    weight
                    for splits, weight in weights.items()
                    if splits[start] and splits[end] and (is_compound or not any(splits[start + 1 : end]))
                )
                / sum(weights.values())
                for start, end in spans
            ]
            assert chain.compute_span_probs(starts, ends, np.full(len(spans), is_compound)) == pytest.approx(expected)
        best = max(weights, key=weights.get)
        assert chain.find_best_path(0, length, {}) == np.flatnonzero(best).tolist()
        assert chain.compute_path_prob(np.flatnonzero(best)) == pytest.approx(weights[best] / sum(weights.values()))
        if constraints[3] == UNCONSTRAINED:
            runner_up = max((splits for splits in weights if splits[3] != best[3]), key=weights.get)
            assert chain.find_best_path(0, length, {3: not best[3]}) == np.flatnonzero(runner_up).tolist()


def test_confidence_is_at_most_prob_and_equal_in_spans(default_tagger):
    text = "王小明说咕噜兽在研究生命起源。\n再见"
    tokens = default_tagger.analyze(text)
    assert all(0 < token.confidence <= token.prob for token in tokens)
    assert min(token.confidence / token.prob for token in tokens) < 0.9
    [spans] = default_tagger.iter_spans(text, with_confidences=True)
    assert spans.confidences.tolist() == [token.confidence for token in tokens]


def test_given_words_and_user_words_have_certain_spans():
    tagger = postagger.load()
    [spans] = tagger.iter_spans("咕噜 兽在", pretokenized=True, with_probs=True, with_confidences=True)
    assert spans.confidences.tolist() == spans.probs.tolist()
    tagger.add_word("咕噜兽", "PET")
    assert tagger.analyze("咕噜兽来了")[0].confidence == pytest.approx(1)
