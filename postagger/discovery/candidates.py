"""Collects candidate words and their evidence from any amount of text, in bounded memory."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from postagger.dictionary.matching import insert_entries
from postagger.discovery import evidence
from postagger.discovery.batching import map_batches
from postagger.discovery.evidence import BatchEvidence, ModelStatistics, add_block_evidence, fill_word_costs
from postagger.discovery.runs import Runs, TaggedBlock, tag_block
from postagger.discovery.scoring import compute_scores
from postagger.discovery.word_ids import CHARACTERS_PER_WORK_UNIT, WORD_ID_COUNT, FoldedText
from postagger.features.lexicon import SOURCE_COUNT
from postagger.hashing.keys import reduce_range
from postagger.hashing.open_addressing import LinearProbingTable, reserve_capacity
from postagger.runtime.jit import run_kernel
from postagger.tagging.tagger import Tagger
from postagger.text.code_points import compute_word_offsets
from postagger.types import Array

BATCH_SIZE = 4_000_000  # characters. A candidate is counted from the first batch that has it twice.
MAX_CANDIDATE_COUNT = 60_000  # kept between batches, and added by one batch
_CONTEXT_TOKEN_COUNT = 5


class Example(NamedTuple):
    """A split occurrence of a candidate. Each field is a list of tokens."""

    left_context: list[str]
    parts: list[str]
    right_context: list[str]


class CandidateTable:
    """Has a row for each candidate: a recurring string that the model splits at least once.

    Attributes:
        words: The spelling of each candidate's first occurrence.
        sums: float64[candidates, COLUMN_COUNT]: the columns of evidence.py.
        costs: int64[candidates, sources]: the costs in the model's lexicon.
        scores: The probability that each is a word.
        examples: For at least the candidates that reach `min_count` and `min_score`.
    """

    def __init__(self, tagger: Tagger, min_count: int, min_score: float) -> None:
        self._tagger, self._min_count, self._min_score = tagger, min_count, min_score
        self._statistics = ModelStatistics.build(tagger.model, len(tagger.native_tags))
        self._keys = np.empty(0, np.int64)
        self.words: list[str] = []
        self.sums, self.scores = np.empty((0, evidence.COLUMN_COUNT)), np.empty(0)
        self.costs = np.empty((0, SOURCE_COUNT), np.int64)
        self.examples: dict[str, list[Example]] = {}

    def add_texts(self, texts: str | Iterable[str], workers: int) -> None:
        for blocks in map_batches(partial(tag_block, self._tagger), texts, BATCH_SIZE, workers):
            self._evict_candidates()
            word_ids = np.concatenate([block.tokens.word_ids for block in blocks])
            word_counts = np.bincount(word_ids, minlength=WORD_ID_COUNT)
            self._add_candidates(blocks, word_counts)
            self._add_evidence(blocks, word_counts)

    def find_accepted_rows(self) -> Array:
        """Return the rows that reach `min_count` and `min_score`."""
        is_frequent = self.sums[:, evidence.WHOLE_COUNT] + self.sums[:, evidence.SPLIT_COUNT] >= self._min_count
        return np.flatnonzero(is_frequent & (self.scores >= self._min_score))

    def _evict_candidates(self) -> None:
        """Keep the candidates with the highest expected number of wrongly split occurrences."""
        if len(self.words) > MAX_CANDIDATE_COUNT:
            rows = np.argsort(-self.scores * self.sums[:, evidence.SPLIT_COUNT], kind="stable")[:MAX_CANDIDATE_COUNT]
            self._keys, self.sums, self.scores = self._keys[rows], self.sums[rows], self.scores[rows]
            self.words = [self.words[row] for row in rows.tolist()]
            self.examples = {word: self.examples[word] for word in self.words if word in self.examples}

    def _add_candidates(self, blocks: Sequence[TaggedBlock], word_counts: Array) -> None:
        runs = Runs._make(map(np.concatenate, zip(*(block.runs for block in blocks), strict=True)))
        keys, first_runs, counts = np.unique(runs.keys, return_index=True, return_counts=True)
        counts += word_counts[reduce_range(keys, WORD_ID_COUNT)]  # type: ignore[arg-type]
        new = np.flatnonzero((counts >= min(self._min_count, 2)) & ~np.isin(keys, self._keys, assume_unique=True))
        new = new[np.argsort(-counts[new], kind="stable")[:MAX_CANDIDATE_COUNT]]
        first_runs = first_runs[new]
        block_indices = np.searchsorted(np.cumsum([len(block.runs.keys) for block in blocks]), first_runs, "right")
        locations = block_indices.tolist(), runs.starts[first_runs].tolist(), runs.ends[first_runs].tolist()
        self.words += (blocks[index].text[start:end] for index, start, end in zip(*locations, strict=True))
        self._keys, self.scores = np.append(self._keys, keys[new]), np.append(self.scores, np.zeros(len(new)))
        self.sums = np.pad(self.sums, ((0, len(new)), (0, 0)))

    def _add_evidence(self, blocks: Sequence[TaggedBlock], word_counts: Array) -> None:
        row_count, offsets = len(self.words), compute_word_offsets(self.words)
        codes = FoldedText.build(self._tagger.model.vocabulary.character_table, "".join(self.words)).codes
        batch = BatchEvidence(
            reserve_capacity(LinearProbingTable.empty(), 2 * len(codes)),  # sparse, because most lookups fail
            word_counts,
            np.zeros(self.sums.shape, np.float32),
            np.empty((row_count, evidence.MAX_EXAMPLE_COUNT, 3), np.int32),
        )
        self.costs, work = np.empty((row_count, SOURCE_COUNT), np.int64), len(codes) // CHARACTERS_PER_WORK_UNIT
        run_kernel(fill_word_costs, work, self._statistics.lexicon, codes, offsets, self.costs)
        run_kernel(insert_entries, work, batch.prefixes, codes, offsets, np.arange(1, row_count + 1, dtype=np.int32))
        for index, block in enumerate(blocks):
            work = len(block.text) // CHARACTERS_PER_WORK_UNIT
            run_kernel(
                add_block_evidence, work, self._statistics, batch, index, block.folded, block.chain, block.tokens
            )
        split_counts = batch.sums[:, evidence.SPLIT_COUNT]
        batch.sums[:, evidence.EXCLUSIVITY] *= split_counts
        self.sums += batch.sums
        # A score changes only with a split occurrence, so an accepted candidate always has examples.
        rows = np.flatnonzero(split_counts)
        self.scores[rows] = compute_scores(self.sums[rows], np.diff(offsets)[rows], self.costs[rows])
        for row in rows[self.scores[rows] >= self._min_score].tolist():
            examples = self.examples.setdefault(self.words[row], [])
            locations = batch.examples[row, : min(int(split_counts[row]), evidence.MAX_EXAMPLE_COUNT - len(examples))]
            examples += (_read_example(blocks[index], first, last) for index, first, last in locations.tolist())


def _read_example(block: TaggedBlock, first: int, last: int) -> Example:
    """The parts are the tokens `first` to `last`. The context is limited to their line."""
    text, tokens = block.text, block.tokens
    indices = slice(max(first - _CONTEXT_TOKEN_COUNT, 0), last + 1 + _CONTEXT_TOKEN_COUNT)
    spans = list(zip(tokens.starts[indices].tolist(), tokens.ends[indices].tolist(), strict=True))
    parts_start, parts_end = spans[first - indices.start][0], spans[last - indices.start][1]
    return Example(
        [text[start:end] for start, end in spans if start < parts_start and _is_one_line(text[start:parts_end])],
        [text[start:end] for start, end in spans if parts_start <= start < parts_end],
        [text[start:end] for start, end in spans if start >= parts_end and _is_one_line(text[parts_start:end])],
    )


def _is_one_line(text: str) -> bool:
    return "\n" not in text and "\r" not in text
