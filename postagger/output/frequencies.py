"""Counts tagged words, or sequences of them, without creating a Python object for a token."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from postagger.hashing.keys import SEED, hash_combine
from postagger.hashing.open_addressing import KeyIndexer
from postagger.output.token_source import TokenSource, expand_ranges
from postagger.runtime.jit import kernel, run_kernel
from postagger.tagging.runner import Spans
from postagger.types import Array

_FIRST_TAG_CODE = 0x110000  # tags are hashed as values above every code point, so they also delimit the words
_BATCH_ROW_COUNT = 10_000


class Matches(NamedTuple):
    """The occurrences of a pattern in a batch of tokens."""

    codes: Array  # uint32: the whole block
    spans: Spans
    first_tokens: Array  # int64: of each occurrence, an index into `spans`
    keys: Array  # int64: of each occurrence, the hash of its words and tags


class FrequencyCounter:
    """Counts the runs of adjacent tokens in a line whose tags match `pattern`, a tag mask for each position.

    Memory is proportional to the number of distinct runs.
    """

    def __init__(self, source: TokenSource, pattern: Sequence[Array]) -> None:
        self._source, self._pattern = source, pattern
        self._indexer = KeyIndexer()
        self._counts = np.zeros(0, np.int64)  # by ID, with spare capacity
        self._entry_count = 0
        # For each batch, its new entries: their words, each followed by a space; their lengths; their tags.
        self._texts: list[str] = []
        self._lengths: list[Array] = []
        self._tags: list[Array] = []

    def find_matches(self, block: str) -> Iterator[Matches]:
        """Tag `block`, whose lines end in a newline, and yield the arguments for `add_matches`. Thread-safe."""
        lines, length = self._source.split_lines(block), len(self._pattern)
        previous: Spans | None = None
        for spans in self._source.tag_block(block):
            if previous is not None and length > 1:  # an occurrence may span two batches
                spans = Spans.join([previous.select(slice(1 - length, None)), spans])
            previous, candidate_count = spans, max(len(spans.starts) - length + 1, 0)
            is_match = np.ones(candidate_count, bool)
            for offset, tag_mask in enumerate(self._pattern):
                is_match &= tag_mask[spans.tags[offset : offset + candidate_count]]
            first_tokens = np.flatnonzero(is_match)
            if length > 1:
                line_ends = lines.ends[np.searchsorted(lines.ends, spans.starts[first_tokens])]
                first_tokens = first_tokens[spans.starts[first_tokens + length - 1] < line_ends]
            keys = np.empty(len(first_tokens), np.int64)
            tokens = spans.starts, spans.ends, spans.tags
            run_kernel(_hash_matches, len(keys) // 20, lines.codes, *tokens, first_tokens, length, keys)
            yield Matches(lines.codes, spans, first_tokens, keys)

    def add_matches(self, matches: Matches) -> None:
        """Count `matches`. The order of the calls decides the order of entries with equal counts."""
        ids = self._indexer.assign_ids(matches.keys)
        # IDs are assigned in order of first occurrence, so a first occurrence exceeds every earlier ID.
        is_first = ids > np.maximum.accumulate(np.append(self._entry_count - 1, ids))[:-1]
        self._entry_count += int(is_first.sum())
        if self._entry_count > len(self._counts):
            self._counts = np.append(self._counts, np.zeros(self._entry_count, np.int64))
        np.add.at(self._counts, ids, 1)

        tokens = matches.first_tokens[is_first, None] + np.arange(len(self._pattern))
        starts, ends = matches.spans.starts[tokens], matches.spans.ends[tokens] + 1
        codes = matches.codes[expand_ranges(starts.ravel(), ends.ravel())]
        codes[np.cumsum(ends - starts) - 1] = ord(" ")
        self._texts.append(codes.tobytes().decode("utf-32-le", "surrogatepass"))
        self._lengths.append((ends - starts).sum(axis=1))
        self._tags.append(matches.spans.tags[tokens])

    def get_totals(self) -> tuple[int, int]:
        """Return the number of occurrences and the number of distinct entries."""
        return int(self._counts.sum()), self._entry_count

    def iterate_columns(self, max_count: int | None) -> Iterator[tuple[list[str], list[str], list[int]]]:
        """Yield the words, tags and counts of the `max_count` most frequent entries, in batches, highest first."""
        if not self._entry_count:
            return
        order = np.argsort(-self._counts[: self._entry_count], kind="stable")[:max_count]
        text, tags = "".join(self._texts), np.concatenate(self._tags)
        offsets = np.append(0, np.cumsum(np.concatenate(self._lengths)))
        tag_names = np.array(self._source.tagger.output_tags, object)
        for first in range(0, len(order), _BATCH_ROW_COUNT):
            ids = order[first : first + _BATCH_ROW_COUNT]
            words = [
                text[start : end - 1]
                for start, end in zip(offsets[ids].tolist(), offsets[ids + 1].tolist(), strict=True)
            ]
            yield words, list(map(" ".join, tag_names[tags[ids]].tolist())), self._counts[ids].tolist()


@kernel
def _hash_matches(
    codes: Array, starts: Array, ends: Array, tags: Array, first_tokens: Array, length: int, keys: Array
) -> None:
    for index in range(len(keys)):
        key = SEED
        for token in range(first_tokens[index], first_tokens[index] + length):
            for offset in range(starts[token], ends[token]):
                key = hash_combine(key, codes[offset])
            key = hash_combine(key, _FIRST_TAG_CODE + tags[token])
        keys[index] = key
