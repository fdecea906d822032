import math
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from postagger import PostaggerError
from postagger.maxent import MaxEnt

ROOT = Path(__file__).parents[2]
DATA = ROOT.parent / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the reference events are not part of the repository")


def generate_noisy_events(count=300, labels="ABCDE"):
    """Events of 0 to 4 predicates, in which each label favours one predicate."""
    rng = random.Random(0)
    events = []
    for _ in range(count):
        label = rng.choice(labels)
        pool = [f"p{labels.index(label)}"] * 3 + [f"p{n}" for n in range(6)]
        events.append((label, sorted(set(rng.choices(pool, k=rng.randrange(5))))))
    return events


EVENTS = generate_noisy_events()
CONTEXTS = [context for _, context in EVENTS]


def create_classifier(events):
    maxent = MaxEnt()
    maxent.add_events(events)
    return maxent


def train_classifier(events=EVENTS, **options):
    maxent = create_classifier(events)
    maxent.train(**options)
    return maxent


def compute_distribution(weights, context, labels="ABCDE"):
    scores = {y: math.exp(sum(weights.get((y, x), 0) for x in context)) for y in labels}
    return {y: score / sum(scores.values()) for y, score in scores.items()}


def count_features(weights):
    """Observed and expected feature counts, straight from their definitions."""
    observed, expected = Counter(), Counter()
    for label, context in EVENTS:
        observed.update((label, x) for x in context)
        expected.update({(y, x): p for y, p in compute_distribution(weights, context).items() for x in context})
    return observed, expected


@needs_data
def test_weather_reference():
    maxent = MaxEnt()
    maxent.load_data(DATA / "weather.events")
    history = maxent.train(max_iter=1000)
    assert (len(history), history[-1].converged) == (144, True)
    ranking = [(round(p, 6), label) for p, label in maxent.predict("Rainy Happy Dry")]
    assert ranking == [(0.946465, "Indoor"), (0.053535, "Outdoor")]


@needs_data
@pytest.mark.parametrize(("cutoff", "accuracy"), [(1, 0.7997), (5, 0.8086)])
def test_prepositional_attachment_reference(cutoff, accuracy):
    maxent = MaxEnt()
    maxent.load_data(DATA / "ppa_training.events")
    maxent.train(max_iter=100, cutoff=cutoff)
    assert maxent.accuracy(DATA / "ppa_devset.events") == pytest.approx(accuracy, abs=0.001)


def test_defaults_follow_the_textbook_step_by_step():
    maxent, steps = create_classifier(EVENTS), []
    history = maxent.train(on_iteration=lambda iteration: steps.append((iteration, maxent.weights())))
    assert [iteration for iteration, _ in steps] == history

    weights, correction_constant = {}, max(map(len, CONTEXTS))
    for iteration, actual in steps:
        observed, expected = count_features(weights)
        changes = {feature: math.log(n / expected[feature]) / correction_constant for feature, n in observed.items()}
        weights = {feature: weights.get(feature, 0) + change for feature, change in changes.items()}
        assert actual == pytest.approx(weights)
        likelihood = sum(math.log(compute_distribution(weights, x)[y]) for y, x in EVENTS)
        assert iteration.log_likelihood == pytest.approx(likelihood)
        assert iteration.converged == (max(map(abs, changes.values())) < 0.01) == (iteration is history[-1])


def test_reaching_the_iteration_limit_is_reported():
    history = create_classifier(EVENTS).train(max_iter=2)
    assert [(iteration.number, iteration.converged) for iteration in history] == [(1, False), (2, False)]


@pytest.mark.parametrize("l2", [0.1, 1, 20])
def test_both_algorithms_reach_the_point_where_the_gradient_is_zero(l2):
    gis, scgis = (train_classifier(algorithm=a, l2=l2, tol=1e-10, max_iter=50_000).weights() for a in ("gis", "scgis"))
    assert scgis == pytest.approx(gis, abs=1e-5)
    for weights in gis, scgis:
        observed, expected = count_features(weights)
        assert max(abs(observed[f] - expected[f] - l2 * weight) for f, weight in weights.items()) < 1e-6


def test_expectations_and_entropy_follow_their_definitions():
    maxent = train_classifier(max_iter=2)
    observed, expected = count_features(weights := maxent.weights())
    table = maxent.expectations()
    assert {row[:2]: row.empirical * len(EVENTS) for row in table} == pytest.approx(dict(observed))
    assert {row[:2]: row.model * len(EVENTS) for row in table} == pytest.approx({f: expected[f] for f in weights})
    bits = -sum(p * math.log2(p) for x in CONTEXTS for p in compute_distribution(weights, x).values())
    assert maxent.entropy() == pytest.approx(bits / len(EVENTS))


@pytest.mark.parametrize("algorithm", ["gis", "scgis"])
def test_with_no_prior_expectations_are_equal_and_entropy_equals_log_loss(algorithm):
    maxent = create_classifier(EVENTS)
    last = maxent.train(algorithm=algorithm, tol=1e-9, max_iter=10_000)[-1]
    assert last.converged
    assert max(abs(row.model - row.empirical) for row in maxent.expectations()) < 1e-8
    assert maxent.entropy() == pytest.approx(-last.log_likelihood / len(EVENTS) / math.log(2))


@pytest.mark.parametrize("algorithm", ["gis", "scgis"])
def test_training_again_gives_the_same_file(algorithm, tmp_path):
    maxent = train_classifier(algorithm=algorithm)
    maxent.save(tmp_path / "first")
    maxent.train(algorithm=algorithm)
    maxent.save(tmp_path / "again")
    train_classifier(algorithm=algorithm).save(tmp_path / "fresh")
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) == 1


def test_cutoff_counts_the_events_of_a_predicate_not_its_pairs_or_repeats():
    maxent = train_classifier([("A", "shared twice twice"), ("B", "shared once")], cutoff=2)
    assert set(maxent.weights()) == {("A", "shared"), ("B", "shared")}


def test_a_context_is_a_set_in_any_form_and_unknown_predicates_are_ignored():
    maxent = train_classifier()
    expected = sorted(((p, y) for y, p in compute_distribution(maxent.weights(), ["p0", "p3"]).items()), reverse=True)
    assert maxent.predict("p0 p3") == [(pytest.approx(p), y) for p, y in expected]
    for context in " p3\tp0 p3\n", ["p0", "new", "p3"], {"p0", "p3"}, iter(["p3", "p0"]):
        assert maxent.predict(context) == maxent.predict("p0 p3")
    assert maxent.predict("") == maxent.predict("new") == [(0.2, label) for label in maxent.labels]


def test_batches_agree_with_single_calls():
    # So many labels that the contexts take several batches.
    events = generate_noisy_events(2000, [str(n) for n in range(600)])
    maxent, contexts = train_classifier(events, max_iter=2), [context for _, context in events]
    assert maxent.predict_many(contexts[:50]) == [maxent.predict(context) for context in contexts[:50]]
    table = maxent.probabilities(iter(contexts))
    assert np.array_equal(table, np.concatenate([maxent.probabilities([context]) for context in contexts]))
    is_correct = [maxent.labels[best] == label for best, (label, _) in zip(table.argmax(1), events, strict=True)]
    assert maxent.accuracy(events) == np.mean(is_correct)
    assert maxent.predict_many([]) == []


def test_dev_accuracy_counts_an_unknown_label_as_wrong():
    history = create_classifier([("A", "a"), ("B", "b")]).train(2, dev=[("B", "new b"), ("C", "a")])
    assert [iteration.dev_accuracy for iteration in history] == [0.5, 0.5]


def test_new_events_do_not_change_the_model_until_it_is_trained_again():
    maxent = train_classifier([("A", "a"), ("B", "b")])
    before = maxent.predict("a c")
    maxent.add_event("C", ["c"])
    assert maxent.predict("a c") == before
    maxent.train()
    assert [maxent.predict(x)[0][1] for x in "abc"] == ["A", "B", "C"]


def test_a_saved_model_predicts_the_same_without_numba(tmp_path):
    maxent = train_classifier()
    maxent.save(tmp_path / "model")
    assert MaxEnt.load(tmp_path / "model").weights() == maxent.weights()
    code = (
        "import sys; sys.modules['numba'] = None; from postagger.maxent import MaxEnt;"
        f"print(MaxEnt.load(sys.argv[1]).predict_many({CONTEXTS[:20]}))"
    )
    output = subprocess.check_output([sys.executable, "-c", code, tmp_path / "model"], cwd=ROOT, text=True)
    assert output.strip() == str(maxent.predict_many(CONTEXTS[:20]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: MaxEnt().train(), "no events; call `load_data`"),
        (lambda: create_classifier(EVENTS).predict("p0"), "not trained"),
        (lambda: create_classifier(EVENTS).save("unused"), "not trained"),
        (lambda: train_classifier([("A", "a"), ("B", "a")], cutoff=3), "drops every predicate; lower it to 2"),
        (lambda: train_classifier([("A", ""), ("B", "")]), "no event has a predicate"),
        (lambda: train_classifier(algorithm="lbfgs"), "choose from gis, scgis"),
        (lambda: train_classifier(l2=-1), "l2 must be"),
        (lambda: train_classifier(dev=[]), "no events"),
        (lambda: train_classifier().predict(None), "list of strings"),
        (lambda: train_classifier().predict([1]), "list of strings"),
        (lambda: train_classifier().predict_many("p0 p1"), "list of contexts"),
    ],
)
def test_misuse_gets_a_clear_error(call, message):
    with pytest.raises(PostaggerError, match=message):
        call()
