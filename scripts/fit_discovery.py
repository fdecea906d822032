"""Fits the weights of postagger/discovery/scoring.py: `python scripts/fit_discovery.py JOBS.tsv`.

Each line of JOBS.tsv has a model, an annotated corpus that the model was not trained on, and the weight of that
corpus's candidates, separated by tabs. Needs scikit-learn.
"""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

import postagger
from postagger.discovery import evidence
from postagger.discovery.batching import get_native_tagger
from postagger.discovery.candidates import CandidateTable
from postagger.discovery.scoring import compute_features
from postagger.discovery.words import DEFAULT_MIN_COUNT, DEFAULT_MIN_SCORE
from postagger.text.windows import join_as_raw_text
from postagger.types import Array, Sentence


def build_events(tagger: postagger.Tagger, corpus: Sequence[Sentence]) -> tuple[dict[str, Array], Array]:
    """Return the features of each candidate, and whether most of its split occurrences are a word of `corpus`."""
    sentences = [[word for word, _ in sentence] for sentence in corpus]
    table = CandidateTable(get_native_tagger(tagger), DEFAULT_MIN_COUNT, 0)
    table.add_texts(join_as_raw_text(sentences)[0], 1)
    rows = table.find_accepted_rows()
    words, sums = [table.words[row] for row in rows], table.sums[rows]
    gold_counts = Counter(word for sentence in sentences for word in sentence)
    missed_counts = np.array([gold_counts[word] for word in words]) - sums[:, evidence.WHOLE_COUNT]
    features = compute_features(sums, np.array(list(map(len, words))), table.costs[rows])
    return features, 2 * missed_counts > sums[:, evidence.SPLIT_COUNT]


def main() -> None:
    jobs = [line.split("\t") for line in Path(sys.argv[1]).read_text("utf-8").splitlines()]
    events = [build_events(postagger.load(model), postagger.read_corpus(corpus)) for model, corpus, _ in jobs]
    matrix = np.vstack([np.column_stack(list(features.values())) for features, _ in events])
    is_word = np.concatenate([labels for _, labels in events])
    event_weights = np.repeat([float(weight) for *_, weight in jobs], [len(labels) for _, labels in events])
    regression = LogisticRegression(fit_intercept=False, solver="newton-cholesky").fit(matrix, is_word, event_weights)
    print("WEIGHTS =", dict(zip(events[0][0], regression.coef_[0].round(2).tolist(), strict=True)))
    is_accepted = regression.predict_proba(matrix)[:, 1] >= DEFAULT_MIN_SCORE
    precision, recall = is_word[is_accepted].mean(), is_accepted[is_word].mean()
    print(f"{len(is_word):,} candidates: precision {precision:.2f}, recall {recall:.2f}")


if __name__ == "__main__":
    main()
