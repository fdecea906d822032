import math

import numpy as np
import pytest

from postagger import PostaggerError
from postagger.maxent import maximum_entropy

TAGS = ["数词", "名词", "介词", "量词", "动词"]


@pytest.mark.parametrize(
    ("constraints", "expected"),
    [
        ({}, [1 / 5] * 5),
        ({("介词", "量词"): 3 / 10}, [7 / 30, 7 / 30, 3 / 20, 3 / 20, 7 / 30]),
        (
            {("介词", "量词"): 3 / 10, ("名词", "量词"): 1 / 2},
            [0.192929, 0.314143, 0.114143, 0.185857, 0.192929],
        ),
    ],
)
def test_the_five_tags_of_ba(constraints, expected):
    result = maximum_entropy(TAGS, constraints)
    assert list(result) == TAGS
    assert list(result.values()) == pytest.approx(expected, abs=5e-7)
    assert maximum_entropy(iter(TAGS), [(list(group), p) for group, p in constraints.items()]) == result


@pytest.mark.parametrize(
    ("constraints", "expected"),
    [
        ({"a": 0}, [0, 1 / 3, 1 / 3, 1 / 3]),
        ({"a": 1}, [1, 0, 0, 0]),
        ({("a", "b", "c", "d"): 1}, [1 / 4] * 4),
        ({"a": 0.1, "b": 0.2, "c": 0.7}, [0.1, 0.2, 0.7, 0]),
        ({"a": 0.1 + 0.2, ("b", "c", "d"): 0.7}, [0.3, 0.7 / 3, 0.7 / 3, 0.7 / 3]),
        ({("a", "b"): 0.5, ("a", "b", "c"): 0.5}, [0.25, 0.25, 0, 0.5]),
        ({("a", "b"): 0.5, ("a", "b", "c"): 0.5000001}, [0.25, 0.25, 1e-7, 0.4999999]),
        ({("a", "b"): 2 / 3, ("b", "c"): 2 / 3, ("a", "c"): 2 / 3}, [1 / 3, 1 / 3, 1 / 3, 0]),
    ],
)
def test_boundaries_are_reached_and_zeros_are_exact(constraints, expected):
    assert list(maximum_entropy(list("abcd"), constraints).values()) == pytest.approx(expected, 1e-6, 0)


@pytest.mark.parametrize(
    ("constraints", "constraint_number"),
    [
        ([(["a", "b", "c"], 0.9)], 1),
        ([("a", 0.3), ("a", 0.4), ("b", 0.1)], 2),
        ([("a", 0), ("a", 0.4)], 2),
        ([("a", 1), ("b", 1)], 2),
        ([("a", 0.5), (["a", "b"], 0.499999)], 2),
        ([("a", 0), ("b", 0), ("c", 0)], 3),
        ([(["a", "b"], 0.9), (["b", "c"], 0.9), (["a", "c"], 0.9)], 3),
    ],
)
def test_the_first_contradicting_constraint_is_named(constraints, constraint_number):
    with pytest.raises(PostaggerError, match=f"constraint {constraint_number}, .* contradicts"):
        maximum_entropy(list("abc"), constraints)


@pytest.mark.parametrize("labels", [[], "ab", ["a", "a"], [["a"]], None])
def test_malformed_labels_are_refused(labels):
    with pytest.raises(PostaggerError, match="label"):
        maximum_entropy(labels)


@pytest.mark.parametrize(
    "constraints",
    [
        *({"a": p} for p in (-0.1, 1.1, math.nan, math.inf, 10**400, "0.5", None)),
        *({group: 0.5} for group in ("z", ("a", "z"), ("a", "a"), (), 7)),
        *(None, "a", ("a", 0.5), [("a", "b", 0.5)]),
    ],
)
def test_malformed_constraints_are_refused(constraints):
    with pytest.raises(PostaggerError):
        maximum_entropy(["a", "b"], constraints)


@pytest.mark.parametrize("seed", range(30))
def test_constraints_taken_from_a_distribution_are_met_in_exponential_form(seed):
    random = np.random.default_rng(seed)
    labels = np.array(list("abcdefgh"))
    source = random.dirichlet(np.ones(8)) * (random.random(8) < 0.6) + np.eye(8)[0] / 10
    source /= source.sum()
    members = np.array([row for row in random.random((seed % 9 + 2, 8)) < 0.5 if row.any()])

    result = maximum_entropy(labels, [(labels[row], source[row].sum()) for row in members])

    p = np.array(list(result.values()))
    assert members @ p == pytest.approx(members @ source, abs=1e-9)
    assert p[source > 0].all()
    basis, logs = np.vstack([members, np.ones(8)]).T[p > 0], np.log(p[p > 0])
    assert basis @ np.linalg.lstsq(basis, logs, rcond=None)[0] == pytest.approx(logs, abs=1e-6)
