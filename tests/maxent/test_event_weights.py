import numpy as np
import pytest

from postagger.maxent import scaling
from postagger.maxent.fitting import fit
from postagger.maxent.options import Options
from postagger.maxent.problem import build_problem, group_events

LABEL_COUNT, PREDICATE_COUNT = 6, 12


def create_problem(gold_labels, is_active, event_weights=None):
    events, predicates = (np.ascontiguousarray(indices, np.int32) for indices in is_active.nonzero())
    counts = is_active.sum(axis=0)
    grouped = group_events(predicates, events, counts, counts > 0)
    return build_problem(LABEL_COUNT, gold_labels, counts, grouped, np.arange(PREDICATE_COUNT) < 3, event_weights)


@pytest.mark.parametrize("algorithm", ["gis", "scgis"])
@pytest.mark.parametrize(("max_float64_size", "tolerance"), [(10**9, 1e-9), (0, 1e-4)], ids=["float64", "float32"])
def test_an_event_of_weight_n_equals_n_copies(algorithm, max_float64_size, tolerance, monkeypatch):
    monkeypatch.setattr(scaling, "MAX_FLOAT64_SIZE", max_float64_size)
    rng = np.random.default_rng(0)
    gold_labels = rng.integers(LABEL_COUNT, size=1000, dtype=np.int32)
    is_active = rng.random((1000, PREDICATE_COUNT)) < 0.2 + 0.4 * np.eye(PREDICATE_COUNT)[gold_labels]
    event_weights = rng.integers(1, 5, 1000)
    weighted = create_problem(gold_labels, is_active, event_weights)
    repeated = create_problem(gold_labels.repeat(event_weights), is_active.repeat(event_weights, axis=0))
    assert np.array_equal(weighted.observed, repeated.observed)

    options = Options(algorithm, max_iter=6, tol=0, cutoff=1, l2=1.0)
    for (actual, actual_weights), (expected, expected_weights) in zip(
        fit(weighted, options), fit(repeated, options), strict=True
    ):
        assert actual.log_likelihood == pytest.approx(expected.log_likelihood, rel=tolerance)
        assert actual_weights == pytest.approx(expected_weights, abs=tolerance)
