"""The public classifier: labels and predicates by name, for any classification task."""

from collections.abc import Callable, Iterable
from itertools import compress
from typing import NamedTuple

import numpy as np

from postagger.errors import CorpusError, PostaggerError
from postagger.maxent.events import Context, Events, EventSource, assign_ids, encode_contexts, load_events
from postagger.maxent.model import MaxEntModel, read_model, write_model
from postagger.maxent.options import Iteration, Options
from postagger.types import Array, StrPath
lazy from postagger.maxent.fitting import fit
lazy from postagger.maxent.problem import Problem, build_problem, group_events


class Expectation(NamedTuple):
    """The fraction of events in which a feature is active: `empirical` in the data, `model` under the model."""

    label: str
    predicate: str
    empirical: float
    model: float


class MaxEnt:
    """A conditional maximum-entropy classifier, with one weight for each observed (label, predicate) pair.

    A context is a list of predicates, or one string with whitespace between them. Methods that use the weights
    raise `PostaggerError` until the model is trained or loaded. Malformed events or contexts raise `CorpusError`.

    >>> maxent = MaxEnt()
    >>> maxent.add_events([("Outdoor", "Sunny Happy"), ("Indoor", "Rainy Happy")])
    >>> history = maxent.train()
    >>> maxent.predict("Rainy")[0][1]
    'Indoor'
    """

    def __init__(self) -> None:
        self._events = Events()
        self._model: MaxEntModel | None = None

    def load_data(self, path: StrPath | None, *, encoding: str | None = None) -> None:
        """Add the events in the file `path`, or on stdin if it is None. Each line is a label and its predicates.

        `encoding` is detected by default. A file that is unreadable, malformed or empty raises `PostaggerError`
        and adds nothing.
        """
        self._events.read(path, encoding)

    def add_event(self, label: str, predicates: Context = ()) -> None:
        """Add one event: `label`, observed in the context `predicates`."""
        self._events.add([(label, predicates)])

    def add_events(self, events: Iterable[tuple[str, Context]]) -> None:
        """Add (label, context) pairs. If one is malformed, raise `CorpusError` and add none."""
        self._events.add(events)

    def train(
        self,
        max_iter: int = 1000,
        *,
        tol: float = 0.01,
        cutoff: int = 1,
        l2: float = 0,
        algorithm: str = "gis",
        dev: EventSource | None = None,
        encoding: str | None = None,
        on_iteration: Callable[[Iteration], object] | None = None,
    ) -> list[Iteration]:
        """Fit the weights, starting from zero, to all added events, and return an `Iteration` for each iteration.

        Args:
            max_iter: The iteration limit.
            tol: Training has converged when no weight changes by this much.
            cutoff: Predicates that occur in fewer events are dropped.
            l2: The strength of the Gaussian prior; 0 for none.
            algorithm: "gis", or "scgis" for sequential conditional GIS.
            dev: An events file, or (label, context) pairs, whose accuracy is measured at each iteration.
            encoding: The encoding of the `dev` file; detected by default.
            on_iteration: Called with each `Iteration` while the model has that iteration's weights.

        Raises:
            PostaggerError: An option is invalid, there are no events, or `cutoff` drops every predicate.
        """
        options = Options(algorithm, max_iter, tol, cutoff, l2).validate()
        dev_events = None if dev is None else load_events(dev, encoding)
        problem, predicate_ids = _index_events(self._get_events(), options.cutoff)
        label_ids = dict(self._events.label_ids)
        dev_set = None
        if dev_events is not None:
            dev_set = dev_events.get_contexts(predicate_ids), dev_events.get_gold_labels(label_ids)

        history = []
        for iteration, weights in fit(problem, options):
            self._model = MaxEntModel(
                label_ids, predicate_ids, problem.feature_offsets, problem.feature_labels, weights
            )
            if dev_set is not None:
                iteration = iteration._replace(dev_accuracy=self._model.compute_accuracy(*dev_set))
            history.append(iteration)
            if on_iteration is not None:
                on_iteration(iteration)
        return history

    @property
    def labels(self) -> list[str]:
        """The model's labels in order of first appearance, which also breaks ties."""
        return list(self._get_model().label_ids)

    def predict(self, predicates: Context) -> list[tuple[float, str]]:
        """Return (probability, label) for every label, most probable first. Unknown `predicates` are ignored."""
        return self.predict_many([predicates])[0]

    def predict_many(self, contexts: Iterable[Context]) -> list[list[tuple[float, str]]]:
        """Return, for each of `contexts`, (probability, label) for every label, most probable first."""
        probs = self.probabilities(contexts)
        order = np.argsort(-probs, kind="stable")
        sorted_probs, labels = np.take_along_axis(probs, order, 1), np.array(self.labels, object)[order]
        return [list(zip(*row, strict=True)) for row in zip(sorted_probs.tolist(), labels.tolist(), strict=True)]

    def probabilities(self, contexts: Iterable[Context]) -> Array:
        """Return p(label | context) as an array with a row for each of `contexts` and a column for each of `labels`."""
        model = self._get_model()
        batches = model.score_contexts(encode_contexts(contexts, model.predicate_ids))
        return np.concatenate([np.empty((0, len(model.label_ids))), *(batch.probs for batch in batches)])

    def accuracy(self, events: EventSource, *, encoding: str | None = None) -> float:
        """Return the fraction of `events` whose label is the most probable one.

        `events` is a file in `encoding` (detected by default), or (label, context) pairs.
        """
        model, test_events = self._get_model(), load_events(events, encoding)
        contexts = test_events.get_contexts(model.predicate_ids)
        return model.compute_accuracy(contexts, test_events.get_gold_labels(model.label_ids))

    def weights(self) -> dict[tuple[str, str], float]:
        """Return the weight of each feature, keyed by (label, predicate)."""
        model = self._get_model()
        return dict(zip(model.iterate_feature_names(), model.weights.tolist(), strict=True))

    def expectations(self) -> list[Expectation]:
        """Return each feature's expectations over the added events. Without a prior they are equal at convergence."""
        model, events = self._get_model(), self._get_events()
        gold_labels = events.get_gold_labels(model.label_ids)
        totals = np.zeros((2, len(model.weights)))
        for batch in model.score_contexts(events.get_contexts(model.predicate_ids)):
            is_gold = gold_labels[batch.rows, None] == np.arange(len(model.label_ids))
            for total, probs in zip(totals, (is_gold.astype(float), batch.probs), strict=True):
                np.add.at(total, batch.features, probs.ravel()[batch.flat_indices])
        means = (totals.T / len(events)).tolist()
        return [Expectation(*names, *mean) for names, mean in zip(model.iterate_feature_names(), means, strict=True)]

    def entropy(self) -> float:
        """Return the conditional entropy H(label | context) in bits, over the contexts of the added events."""
        model, events = self._get_model(), self._get_events()
        batches = model.score_contexts(events.get_contexts(model.predicate_ids))
        positive_probs = (batch.probs[batch.probs > 0] for batch in batches)
        return sum(-float(np.sum(probs * np.log2(probs))) for probs in positive_probs) / len(events)

    def save(self, path: StrPath) -> None:
        """Write the model, without its events, to the file `path`. Raises `PostaggerError` if that fails."""
        write_model(path, self._get_model())

    @classmethod
    def load(cls, path: StrPath) -> MaxEnt:
        """Return the model that `save` wrote to `path`. Raises `ModelError` if the file is unreadable or invalid."""
        maxent = cls()
        maxent._model = read_model(path)
        return maxent

    def _get_events(self) -> Events:
        if not self._events:
            raise PostaggerError("there are no events; call `load_data` or `add_event` first")
        return self._events

    def _get_model(self) -> MaxEntModel:
        if self._model is None:
            raise PostaggerError("the model is not trained; call `train` first, or use `MaxEnt.load`")
        return self._model


def _index_events(events: Events, cutoff: int) -> tuple[Problem, dict[str, int]]:
    """The optimisers' problem, and the IDs that it assigns to the predicates that reach `cutoff`."""
    if not events.predicate_ids:
        raise CorpusError("no event has a predicate; write them after the label, with spaces between")
    contexts = events.get_contexts()
    counts = np.bincount(contexts.predicates)
    if cutoff > (max_count := int(counts.max())):
        raise CorpusError(f"cutoff {cutoff} drops every predicate; lower it to {max_count} or less")
    is_kept = counts >= cutoff
    grouped = group_events(contexts.predicates, contexts.get_row_indices(), counts, is_kept)
    is_complete = np.zeros(is_kept.sum(), bool)
    problem = build_problem(len(events.label_ids), events.get_gold_labels(), counts[is_kept], grouped, is_complete)
    return problem, assign_ids(compress(events.predicate_ids, is_kept))
