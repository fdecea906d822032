"""Stores user dictionary entries in the hash table that the matching kernels read."""

import os
import threading
from collections.abc import Mapping

import numpy as np

from postagger.dictionary.entries import BLOCKED_TAG, Entries, check_entry
from postagger.dictionary.matching import (
    BLOCKED,
    FIRST_LABEL,
    PREFIX_ONLY,
    UNTAGGED,
    canonicalize_codes,
    insert_entries,
)
from postagger.errors import PostaggerError
from postagger.hashing.open_addressing import LinearProbingTable, reserve_capacity
from postagger.io.text_reader import read_text
from postagger.limits import MAX_TAG_COUNT
from postagger.runtime.jit import run_kernel
from postagger.text.code_points import compute_word_offsets, to_code_points
from postagger.text.normalization import CharacterTable, fold_code_points
from postagger.types import Array, StrPath
lazy from postagger.dictionary.parser import parse_entries

__all__ = ["BLOCKED_TAG", "UserDictionary", "check_entry", "parse_entries", "read_entries"]


class UserDictionary:
    """Kernels may read `table` while another thread adds to it: a slot's value is written before its key."""

    def __init__(self, model_tags: list[str], output_tags: list[str], character_table: CharacterTable) -> None:
        """Tags that the model lacks are appended to both `model_tags` and `output_tags`."""
        self.entries: Entries = {}
        self._variants: dict[str, list[str]] = {}  # canonical form -> the entries that are other spellings of it
        self.table = LinearProbingTable.empty()
        self.tags, self._output_tags = model_tags, output_tags
        self._model_tag_count = len(model_tags)
        self._values = {None: UNTAGGED, BLOCKED_TAG: BLOCKED} | {
            tag: FIRST_LABEL + index for index, tag in enumerate(model_tags)
        }
        self._character_table = character_table
        self._key_count = 0
        self._lock = threading.Lock()

    def update(self, entries: Mapping[str, str | None]) -> None:
        """Add or replace `entries`. Raises `PostaggerError`, and adds none, if they have too many new tags."""
        with self._lock:
            new_tags = [tag for tag in dict.fromkeys(entries.values()) if tag and tag not in self._values]
            if len(self.tags) + len(new_tags) - self._model_tag_count > MAX_TAG_COUNT:
                raise PostaggerError(
                    f"a user dictionary may add {MAX_TAG_COUNT:,} tags, and this one has {len(new_tags):,} new ones, "
                    f"such as {new_tags[-1]!r}; check that each line is a word, then a frequency, then a tag"
                )
            for tag in new_tags:
                self._values[tag] = FIRST_LABEL + len(self.tags)
                self.tags.append(tag)
                self._output_tags.append(tag)
            self.entries.update(entries)
            self._store_words(list(entries))

    def replace(self, entries: Mapping[str, str | None]) -> None:
        """Replace all entries."""
        self.entries, self._variants, self.table, self._key_count = {}, {}, LinearProbingTable.empty(), 0
        if entries:
            self.update(entries)

    def remove(self, word: str) -> None:
        """Remove the entry for `word`, if there is one."""
        with self._lock:
            self.entries.pop(word, None)
            self._store_words([word])

    def _store_words(self, words: list[str]) -> None:
        """Bring the table's values for `words`, and for their canonical forms, up to date with `entries`."""
        codes, offsets = to_code_points("".join(words)), compute_word_offsets(words)
        if canonical_forms := self._find_canonical_forms(words, codes, offsets):
            for word, canonical_form in canonical_forms.items():
                variants = [variant for variant in self._variants.get(canonical_form, ()) if variant != word]
                self._variants[canonical_form] = sorted(variants + [word] * (word in self.entries))
            words = words + list(canonical_forms.values())
            codes, offsets = to_code_points("".join(words)), compute_word_offsets(words)
        values = np.fromiter(map(self._get_value, words), np.int32, len(words))
        table = reserve_capacity(self.table, self._key_count + len(codes))
        self._key_count += run_kernel(insert_entries, len(codes) // 100, table, codes, offsets, values)
        self.table = table

    def _find_canonical_forms(self, words: list[str], codes: Array, offsets: Array) -> dict[str, str]:
        """Return the canonical form of each word that differs from it."""
        canonical_codes = fold_code_points(self._character_table, codes)
        run_kernel(canonicalize_codes, len(codes) // 100, codes, canonical_codes)
        indices = np.searchsorted(offsets, np.flatnonzero(canonical_codes != codes), side="right") - 1
        text = canonical_codes.tobytes().decode("utf-32-le", "surrogatepass")
        return {words[index]: text[offsets[index] : offsets[index + 1]] for index in set(indices.tolist())}

    def _get_value(self, word: str) -> int:
        if word not in self.entries:
            if not (variants := self._variants.get(word)):
                return PREFIX_ONLY
            word = variants[0]
        return self._values[self.entries[word]]


def read_entries(path: StrPath, encoding: str | None = None) -> Entries:
    """Read a dictionary file. Raises `PostaggerError` if it is unreadable or a line does not fit its layout."""
    if not isinstance(path, str | os.PathLike):
        raise PostaggerError(f"a user dictionary is given by its path, not {path!r:.40}; add words with `add_word`")
    return parse_entries(read_text(path, encoding), str(path))
