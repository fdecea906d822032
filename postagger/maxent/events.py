"""Reads events, each a label and a set of predicates, and maps their names to integer IDs."""

import os
import re
import reprlib
from array import array
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice, repeat
from typing import NamedTuple

import numpy as np

from postagger.errors import CorpusError
from postagger.io.text_reader import read_blocks
from postagger.types import Array, StrPath

MAX_LABEL_COUNT = 1000
NAME_PATTERN = re.compile(r"[^\s\ud800-\udfff]+")  # a lone surrogate cannot be encoded for output

_UNKNOWN_ID = -1
_FORMAT_HINT = "an event is a label and then its predicates, such as `Outdoor Sunny Happy`"

type Context = str | Iterable[str]
type EventSource = StrPath | Iterable[tuple[str, Context]] | Events


class Contexts(NamedTuple):
    """CSR rows: context `i` has `predicates[offsets[i] : offsets[i + 1]]`. Unknown predicates have a negative ID."""

    offsets: Array  # int64[contexts + 1]
    predicates: Array  # int32[occurrences]

    def get_row_indices(self) -> Array:
        """The context index of each occurrence."""
        return np.repeat(np.arange(len(self.offsets) - 1, dtype=np.int32), np.diff(self.offsets))

    def select_range(self, start: int, end: int) -> Contexts:
        offsets = self.offsets[start : end + 1]
        return Contexts(offsets - offsets[0], self.predicates[offsets[0] : offsets[-1]])


class _NameIndexer(dict[str, int]):
    """Assigns the next ID to a name when it is first looked up."""

    def __missing__(self, name: str) -> int:
        new_id = self[name] = len(self)
        return new_id


class Events:
    """Stores events in four bytes for each predicate occurrence. A `read` or an `add` that fails adds nothing."""

    def __init__(self) -> None:
        self.label_ids = _NameIndexer()
        self.predicate_ids = _NameIndexer()
        self._gold_labels = array("i")
        self._offsets = array("q", [0])
        self._occurrences = array("i")

    def __len__(self) -> int:
        return len(self._gold_labels)

    def read(self, path: StrPath | None, encoding: str | None = None) -> None:
        """Add the events of a file, or of stdin if `path` is None."""
        source_name = "stdin" if path is None else os.fspath(path)
        lines = (line for block in read_blocks(path, encoding, wait=True) for line in split_lines(block))
        previous_count = len(self)
        with self._roll_back_on_error():
            for line_number, line in enumerate(lines, 1):
                if fields := line.split():
                    try:
                        self._append_event(fields[0], fields[1:])
                    except CorpusError as error:
                        raise CorpusError(f"{source_name}, line {line_number}: {error}") from None
        if len(self) == previous_count:
            raise CorpusError(f"{source_name}: there are no events in it; {_FORMAT_HINT}")

    def add(self, events: Iterable[tuple[str, Context]]) -> None:
        """Add (label, context) pairs."""
        if not isinstance(events, Iterable):
            raise CorpusError(f"expected (label, predicates) pairs, not {reprlib.repr(events)}")
        previous_count = len(self.predicate_ids)
        with self._roll_back_on_error():
            for event in events:
                if not isinstance(event, tuple | list) or len(event) != 2:
                    raise CorpusError(f"an event is a pair (label, predicates), not {reprlib.repr(event)}")
                _validate_name(event[0], "label")
                self._append_event(event[0], _parse_context(event[1]))
            for predicate in islice(reversed(self.predicate_ids), len(self.predicate_ids) - previous_count):
                _validate_name(predicate, "predicate")

    def get_gold_labels(self, label_ids: Mapping[str, int] | None = None) -> Array:
        """Each event's label ID in `label_ids` (negative if absent), by default in `self.label_ids`."""
        return _remap_ids(self._gold_labels, self.label_ids, label_ids)

    def get_contexts(self, predicate_ids: Mapping[str, int] | None = None) -> Contexts:
        """Each event's predicate IDs in `predicate_ids`, by default in `self.predicate_ids`."""
        return Contexts(np.array(self._offsets), _remap_ids(self._occurrences, self.predicate_ids, predicate_ids))

    def _append_event(self, label: str, predicates: list[str]) -> None:
        self._gold_labels.append(self.label_ids[label])
        if len(self.label_ids) > MAX_LABEL_COUNT:
            raise CorpusError(f"there are more than {MAX_LABEL_COUNT:,} labels; check that the label comes first")
        self._occurrences.extend(map(self.predicate_ids.__getitem__, dict.fromkeys(predicates)))
        self._offsets.append(len(self._occurrences))

    @contextmanager
    def _roll_back_on_error(self) -> Iterator[None]:
        event_count = len(self)
        indexer_sizes = [(indexer, len(indexer)) for indexer in (self.label_ids, self.predicate_ids)]
        try:
            yield
        except BaseException:
            del self._gold_labels[event_count:], self._offsets[event_count + 1 :]
            del self._occurrences[self._offsets[event_count] :]
            for indexer, size in indexer_sizes:
                while len(indexer) > size:
                    indexer.popitem()
            raise


def load_events(source: EventSource, encoding: str | None = None) -> Events:
    """The events of a file or of (label, context) pairs. Raises `CorpusError` if there are none."""
    events = Events()
    if isinstance(source, Events):
        events = source
    elif isinstance(source, str | os.PathLike):
        events.read(source, encoding)
    else:
        events.add(source)
    if not events:
        raise CorpusError(f"no events were given; {_FORMAT_HINT}")
    return events


def encode_contexts(contexts: Iterable[Context], predicate_ids: Mapping[str, int]) -> Contexts:
    """Map the predicates of unlabelled `contexts` to their IDs."""
    if isinstance(contexts, str) or not isinstance(contexts, Iterable):
        raise CorpusError(f"expected a list of contexts, not {reprlib.repr(contexts)}; `predict` takes one")
    offsets, occurrences = array("q", [0]), array("i")
    for context in contexts:
        # Sorted, so that the order of the predicates cannot change the rounding.
        occurrences.extend(sorted(set(map(predicate_ids.get, _parse_context(context), repeat(_UNKNOWN_ID)))))
        offsets.append(len(occurrences))
    return Contexts(np.array(offsets), np.array(occurrences))


def assign_ids(names: Iterable[str]) -> dict[str, int]:
    """Map each name to its index."""
    return {name: index for index, name in enumerate(names)}


def split_lines(block: str) -> list[str]:
    """The lines of a block from `read_blocks`. `str.splitlines` would also split at form feeds."""
    return block[:-1].split("\n")


def _parse_context(context: Context) -> list[str]:
    if isinstance(context, str):
        return context.split()
    if isinstance(context, Iterable):
        context = list(context)
        if all(map(isinstance, context, repeat(str))):
            return context
    raise CorpusError(f"predicates are one string or a list of strings, not {reprlib.repr(context)}")


def _validate_name(name: str, role: str) -> None:
    if not isinstance(name, str) or not NAME_PATTERN.fullmatch(name):
        raise CorpusError(f"a {role} is text without whitespace, not {reprlib.repr(name)}")


def _remap_ids(ids: array[int], old_ids: _NameIndexer, new_ids: Mapping[str, int] | None) -> Array:
    if new_ids is None:
        return np.array(ids)
    mapping = np.fromiter(map(new_ids.get, old_ids, repeat(_UNKNOWN_ID)), np.int32, len(old_ids))
    remapped: Array = mapping[np.asarray(ids)]
    return remapped
