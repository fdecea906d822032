"""The tagger behind the jieba-style interfaces: loaded on first use, and pickled without the shipped model."""

import threading
from collections.abc import Mapping
from functools import lru_cache
from typing import Any
lazy import pickle

lazy from postagger.model.model import load_default_model
lazy from postagger.tagging.tagger import Tagger, load

_lock = threading.RLock()


class LazyTagger:
    """Holds a copy of `tagger`, or of the shipped model's tagger, that outputs jieba's tags.

    A process pool pickles its function for every task, so both pickling and unpickling are cached. Copies that
    were unpickled from the same state share one tagger until their dictionary changes.
    """

    def __init__(self, tagger: Tagger | None = None) -> None:
        self._tagger = None if tagger is None else tagger.with_settings(tagset="jieba")
        self._is_shared = False
        self._pickled_state: bytes | None = None

    def get_tagger(self) -> Tagger:
        """Return the tagger. Change its dictionary only through `add_entries`."""
        if self._tagger is None:
            with _lock:
                self._tagger = self._tagger or load(tagset="jieba")
        return self._tagger

    def add_entries(self, entries: Mapping[str, str | None]) -> None:
        """Add dictionary entries. As in jieba, an entry without a tag keeps the tag that the word was given before."""
        with _lock:
            tagger = self.get_tagger()
            if self._is_shared:
                tagger = self._tagger = tagger.with_settings()
            self._is_shared, self._pickled_state = False, None
            previous = tagger.dictionary.entries
            tagger.add_entries(
                {word: previous.get(word) or None if tag is None else tag for word, tag in entries.items()}
            )

    def __reduce__(self) -> tuple[Any, ...]:
        with _lock:
            if self._tagger is None:
                return LazyTagger, ()
            if self._pickled_state is None:
                tagger = self._tagger
                is_shipped = tagger.model is load_default_model()
                self._pickled_state = pickle.dumps(
                    (tagger.settings, tagger.dictionary.entries) if is_shipped else tagger
                )
            return _restore_lazy_tagger, (self._pickled_state,)


def _restore_lazy_tagger(state: bytes) -> LazyTagger:
    restored = LazyTagger()
    restored._tagger, restored._is_shared, restored._pickled_state = _restore_tagger(state), True, state
    return restored


@lru_cache(maxsize=4)
def _restore_tagger(state: bytes) -> Tagger:
    value = pickle.loads(state)
    if isinstance(value, Tagger):
        return value
    settings, entries = value
    tagger = load(segmenter=settings["segmenter"], tagset="jieba", join_names=settings["join_names"])
    tagger.add_entries(entries)
    return tagger
