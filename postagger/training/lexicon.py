"""Builds the lexicon from a corpus's counts and jieba's dictionary."""

from collections.abc import Sequence
from importlib.util import find_spec
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from postagger.features import lexicon as fields
from postagger.features.lexicon import CORPUS, COST_UNIT, JIEBA, SOURCE_COUNT, TAG_BITS, Lexicon, WordCounts, to_tag_id
from postagger.hashing.keys import SEED, hash_combine
from postagger.hashing.open_addressing import KeyIndexer
from postagger.hashing.perfect_hash import KEY_MASK, build_perfect_hash
from postagger.runtime.jit import compile_kernel, kernel
from postagger.text.code_points import compute_word_offsets, to_code_points
from postagger.text.normalization import CharacterTable, fold_code_points
from postagger.types import Array

_FREQUENCY_THRESHOLDS = (1, 3, 15)  # the minimum counts of a rare, an uncommon and a common word
_MAIN_TAG_ODDS = 30  # a tag is among a word's `tags` if it has one occurrence in this many
# The tag dictionary has a word if one tag has this count, and this many times the count of all the others together.
_MIN_FIXED_TAG_COUNT, _FIXED_TAG_ODDS = 8, 100


class Dictionary(NamedTuple):
    """Words from outside the corpus, as evidence."""

    words: list[str]
    frequencies: Array  # int64[words]
    tags: Array  # int32[words]: IDs in `tag_names`, from 1
    tag_names: list[str]

    def select_frequent(self, min_frequency: int) -> Dictionary:
        is_kept = self.frequencies >= min_frequency
        words = list(compress(self.words, is_kept.tolist()))
        return Dictionary(words, self.frequencies[is_kept], self.tags[is_kept], self.tag_names)


def read_jieba_dictionary(known_tags: Sequence[str] = ()) -> Dictionary:
    """Read jieba's dictionary without importing jieba. `known_tags` keep their IDs."""
    spec = find_spec("jieba")
    assert spec and spec.origin, "jieba is a required dependency"
    items = Path(spec.origin).with_name("dict.txt").read_text("utf-8").split()
    names = [*known_tags, *sorted(set(items[2::3]).difference(known_tags))]
    tag_ids = {name: to_tag_id(label) for label, name in enumerate(names)}
    tags = np.fromiter(map(tag_ids.__getitem__, items[2::3]), np.int32)
    return Dictionary(items[::3], np.fromiter(map(int, items[1::3]), np.int64), tags, names)


class LexiconBuilder:
    """Builds lexicons for one list of words from different counts, as jackknifing needs.

    Each word and each word prefix is a node, with an ID from 1 and an entry of its own.
    """

    def __init__(
        self, character_table: CharacterTable, words: list[str], dictionary: Dictionary, original_tag_count: int
    ) -> None:
        self._original_tag_count = original_tag_count
        all_words = [*words, *dictionary.words]
        codes = fold_code_points(character_table, to_code_points("".join(all_words)))
        offsets = compute_word_offsets(all_words)
        last_indices = offsets[1:] - 1
        indexer = KeyIndexer()
        self._nodes = _index_prefixes(indexer, codes, offsets)  # for each character
        last_character_nodes = _index_prefixes(indexer, codes[last_indices], np.arange(len(offsets)))
        self._keys, self._lengths = indexer.get_keys(), np.diff(offsets)
        values = np.arange(len(self._keys) + 1) * 2
        values[np.delete(self._nodes, last_indices)] |= 1
        entries = np.zeros((len(values), fields.FIELD_COUNT), np.int32)
        self._costs = np.zeros((len(values), SOURCE_COUNT), np.uint8)
        self._lexicon = Lexicon(build_perfect_hash(self._keys, values[1:]), entries, self._costs.ravel())
        self._corpus_nodes, jieba_nodes = np.split(self._nodes[last_indices], [len(words)])

        # Where two of jieba's words fold to one, the more frequent is written last.
        order = np.argsort(dictionary.frequencies, kind="stable")
        entries[jieba_nodes[order], fields.JIEBA_TAG] = dictionary.tags[order]
        self._costs[jieba_nodes[order], JIEBA] = _compute_costs(dictionary.frequencies)[order]
        is_long, id_count = self._lengths[len(words) :] > 1, len(dictionary.tag_names) + 1
        for field, nodes in (
            (fields.PREFIX_JIEBA_TAG, self._nodes[offsets[:-1]]),
            (fields.SUFFIX_JIEBA_TAG, last_character_nodes),
        ):
            characters, indices = np.unique(nodes[len(words) :][is_long], return_inverse=True)
            votes = np.bincount(indices * id_count + dictionary.tags[is_long], minlength=len(characters) * id_count)
            entries[characters, field] = votes.reshape(-1, id_count).argmax(axis=1)

    def build(self, counts: WordCounts) -> Lexicon:
        """Return a lexicon that is valid until the next call."""
        totals = np.bincount(counts.word_ids, counts.frequencies, len(counts.words)).astype(np.int64)
        for field, values in _compute_corpus_fields(counts, totals, self._original_tag_count).items():
            self._lexicon.entries[self._corpus_nodes, field] = values
        self._costs[self._corpus_nodes, CORPUS] = _compute_costs(totals)
        return self._lexicon

    def build_compact(self, counts: WordCounts) -> Lexicon:
        """Return a lexicon without the words that have no count, in which equal nodes share an entry."""
        entries = self.build(counts).entries
        is_word = self._costs.any(axis=1)
        last_indices = np.cumsum(self._lengths) - 1
        is_in_kept_word = np.repeat(is_word[self._nodes[last_indices]], self._lengths)
        is_in_kept_word[last_indices] = False
        is_prefix = np.zeros(len(entries), bool)
        is_prefix[self._nodes[is_in_kept_word]] = True

        entry_keys = np.full(len(entries), SEED)
        for column in (*entries.T, *self._costs.T):
            entry_keys = hash_combine(entry_keys, column)  # type: ignore[arg-type, assignment]
        entry_ids = KeyIndexer().assign_ids(entry_keys | 1 << 62).astype(np.int64)
        representatives = np.empty(entry_ids.max() + 1, np.int64)
        representatives[entry_ids] = np.arange(len(entry_ids))
        values = (entry_ids * 2 + is_prefix)[1:]
        table = build_perfect_hash(self._keys[values > 0], values[values > 0])
        return Lexicon(table, entries[representatives], self._costs[representatives].ravel())


def _index_prefixes(indexer: KeyIndexer, codes: Array, offsets: Array) -> Array:
    """For each character, the node of its word up to and including it."""
    keys = np.empty(len(codes), np.int64)
    compile_kernel(_hash_prefixes)(codes, offsets, keys)
    return indexer.assign_ids(keys & KEY_MASK) + 1


def _compute_costs(frequencies: Array) -> Array:
    """At least 1, and 0 for frequency 0."""
    costs: Array = np.log(max(frequencies.sum(), 1) / np.maximum(frequencies, 1)) * COST_UNIT + 1
    return costs.astype(np.int32) * (frequencies > 0)


def _compute_corpus_fields(counts: WordCounts, totals: Array, original_tag_count: int) -> dict[int, Array]:
    order = np.lexsort((-counts.frequencies, counts.word_ids))
    words, pair_counts = counts.word_ids[order], counts.frequencies[order]
    tag_ids: Array = to_tag_id(counts.labels[order])  # type: ignore[arg-type, assignment]
    ranks = np.arange(len(words)) - np.searchsorted(words, words)
    is_main = (ranks == 0) | ((ranks < 3) & (pair_counts >= totals[words] / _MAIN_TAG_ODDS))
    # The weights learn little about a tag that adaptation added, so one occurrence is enough for it.
    is_frequent = (pair_counts >= _MIN_FIXED_TAG_COUNT) | (tag_ids > original_tag_count)
    is_fixed = (ranks == 0) & is_frequent & (totals[words] - pair_counts <= pair_counts / _FIXED_TAG_ODDS)
    return {
        fields.TAGS: np.bincount(words[is_main], tag_ids[is_main] << TAG_BITS * ranks[is_main], len(totals)),
        fields.FIXED_TAG: np.bincount(words[is_fixed], tag_ids[is_fixed], len(totals)),
        fields.FREQUENCY: np.searchsorted(_FREQUENCY_THRESHOLDS, totals, side="right"),
        fields.SAME_TAG_FOLLOWS: (counts.same_tag_successor_counts > totals / 2) & (totals > 0),
    }


@kernel
def _hash_prefixes(codes: Array, offsets: Array, keys: Array) -> None:
    for word in range(len(offsets) - 1):
        key = SEED
        for index in range(offsets[word], offsets[word + 1]):
            key = keys[index] = hash_combine(key, codes[index])
