"""Runs the decoder for one thread at a time. Only this module reads and writes the decoder's buffers."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from postagger.decoding.output_mapping import OutputMapping
from postagger.decoding.pipeline import BOUNDARIES_GIVEN, WORDS_GIVEN, Buffers, DecoderState, Tokens
from postagger.decoding.segmenter import MIDDLE, SINGLE
from postagger.decoding.token_cache import OWNER_COUNT, TokenCache
from postagger.decoding.window import BUILD_LIST, HAS_IGNORABLE, SKIP_DECODING, process_window
from postagger.features.attributes import TAG, encode_label
from postagger.hashing.open_addressing import LinearProbingTable
from postagger.model.model import Model
from postagger.runtime.jit import should_compile, specialize_kernel, to_memoryviews
from postagger.text.ignorable import remove_ignorable
from postagger.text.pretokenizer import UNCONSTRAINED
from postagger.types import Array
lazy from postagger.decoding.marginals import BoundaryScores
lazy from postagger.tagging.jieba_segmenter import find_jieba_word_starts
lazy from postagger.tagging.tokens import Token, WindowScores, compute_confidences
lazy from postagger.text.windows import join_with_spaces

_TRANSPARENT_CELL = 0x7FFF << 16 * MIDDLE | 0x7FFF << 16 * SINGLE  # the boundaries on both sides are equal


class Spans(NamedTuple):
    """Tokens as arrays, with an item for each token."""

    starts: Array  # offsets in the whole text
    ends: Array
    tags: Array  # indices in `Tagger.output_tags`
    labels: Array  # indices in `Tagger.native_tags`: the tags before any mapping to another tag set
    probs: Array | None  # of `tags`
    confidences: Array | None = None  # the probability that both the span and the tag are correct

    @staticmethod
    def join(windows: Sequence[Spans]) -> Spans:
        if len(windows) == 1:
            return windows[0]
        return Spans._make(
            None if arrays[0] is None else np.concatenate(arrays) for arrays in zip(*windows, strict=True)
        )

    def select(self, selector: Array | slice) -> Spans:
        return Spans._make(None if array is None else array[selector] for array in self)


class WordFeatures(NamedTuple):
    """What the templates read for the words of a window."""

    columns: Array  # int64[attributes, positions], with the chosen tags
    positions: list[int]  # for each word
    reasons: list[int]  # for each word: BY_SCORES, BY_TAG_DICTIONARY, ...


class Runner:
    """The `get_` methods read the latest window. After an exception, a runner must not be used again."""

    def __init__(self, model: Model, mapping: OutputMapping, tag_names: list[str]) -> None:
        self._tables, self._mapping, self._tag_names = model.tables, mapping, tag_names
        self._buffers = Buffers.allocate(model.tables, len(model.tags))
        self._results: list[list[Any]] = []
        self._tuple_owner: list[object] = [None] * OWNER_COUNT
        self._token_cache = TokenCache.allocate(self._buffers, self._results, self._tuple_owner, tag_names)
        self._user_table = LinearProbingTable.empty()
        self._process: Callable[[int, int, int, int, int], int] = self._process_until_compiled
        self._length = self._token_count = 0
        self._mode = WORDS_GIVEN
        self._kept_offsets: Array | None = None  # if the window had ignorable characters

    def build_list(self, text: str, user_table: LinearProbingTable, mode: int, flags: int) -> list[Any]:
        """`decode` and `get_pairs`, in one call to the kernel where possible. The `get_` methods do not apply."""
        is_direct = user_table is self._user_table and mode != BOUNDARIES_GIVEN
        if is_direct and self._process(id(text), len(text), mode, 0, flags | BUILD_LIST) != HAS_IGNORABLE:
            return self._results.pop()
        self.decode(text, user_table, mode, flags)
        return self.get_pairs(text, flags)

    def decode(self, text: str, user_table: LinearProbingTable, mode: int, flags: int, word_count: int = 0) -> None:
        """Tag a window of text. `mode` and `flags` are those of `decode_window`."""
        if mode == BOUNDARIES_GIVEN:
            self._buffers.text.word_boundaries[: len(text)] = 0
            self._buffers.text.word_boundaries[find_jieba_word_starts(text)] = 1
        if user_table is not self._user_table:
            self._user_table, self._process = user_table, self._process_until_compiled
        self._length, self._mode, self._kept_offsets = len(text), mode, None
        self._token_count = self._process(id(text), len(text), mode, word_count, flags)
        if self._token_count == HAS_IGNORABLE:
            self._decode_without_ignorable(text, user_table, mode, flags, word_count)

    def decode_words(self, sentences: Sequence[Sequence[str]], user_table: LinearProbingTable, flags: int) -> None:
        """Tag segmented sentences that fit a window, with one token for each word."""
        text, starts, ends = join_with_spaces(sentences)
        self._buffers.words.starts[: len(starts)], self._buffers.words.ends[: len(starts)] = starts, ends
        self.decode(text, user_table, WORDS_GIVEN, flags, len(starts))

    def get_pairs(self, text: str, flags: int = 0) -> list[Any]:
        """The (word, tag) tuples for `text`, which was just decoded. `flags` are those of `build_result`."""
        self._process(id(text), len(text), self._mode, self._token_count, flags | BUILD_LIST | SKIP_DECODING)
        return self._results.pop()

    def get_tags(self) -> list[str]:
        return [self._tag_names[tag] for tag in self._buffers.tokens.tags[: self._token_count].tolist()]

    def count_tokens_before(self, offsets: Array) -> list[int]:
        counts: list[int] = self._buffers.tokens.starts[: self._token_count].searchsorted(offsets).tolist()
        return counts

    def get_boundary_scores(self) -> BoundaryScores | None:
        """After decoding with the SCORES flag. None if the model's segmenter did not score the window."""
        if self._mode > BOUNDARIES_GIVEN or not len(self._tables.character_templates.groups):
            return None
        segmenter, kept = self._buffers.segmenter, self._kept_offsets
        if kept is None:
            cells, constraints = (
                segmenter.recorded_cells[: self._length].copy(),
                segmenter.recorded_constraints[: self._length].copy(),
            )
        else:
            cells, constraints = (
                np.full(self._length, _TRANSPARENT_CELL),
                np.full(self._length, UNCONSTRAINED, np.uint8),
            )
            cells[kept], constraints[kept] = (
                segmenter.recorded_cells[: len(kept)],
                segmenter.recorded_constraints[: len(kept)],
            )
        return BoundaryScores(cells, constraints, self._tables.character_weights.scale)

    def get_spans(self, offset: int, with_probs: bool, with_confidences: bool = False) -> Spans:
        tokens, count = self._buffers.tokens, self._token_count
        return Spans(
            np.add(tokens.starts[:count], offset, dtype=np.int64),
            np.add(tokens.ends[:count], offset, dtype=np.int64),
            tokens.tags[:count].copy(),
            self._buffers.words.labels.take(tokens.last_words[:count]),
            tokens.probs[:count].copy() if with_probs else None,
            compute_confidences(self.get_boundary_scores(), Tokens._make(array[:count] for array in tokens))
            if with_confidences
            else None,
        )

    def get_tokens(self, text: str, offset: int) -> list[Token]:
        """The tokens for `text`, which was just decoded with the SCORES flag and starts at `offset` of the input."""
        tokens, words, search, count = (
            self._buffers.tokens,
            self._buffers.words,
            self._buffers.search,
            self._token_count,
        )
        starts, ends = tokens.starts[:count], tokens.ends[:count]
        if offset:
            starts, ends = self.get_spans(offset, False)[:2]
        last_word = int(tokens.last_words[count - 1]) if count else 0
        row_count = int(words.rows[last_word]) + 1 if count else 0
        scores = WindowScores(
            self._tables.softmax,
            self._mapping.tags,
            self._tag_names,
            search.matrix[: row_count * search.scorer.width].copy(),
            words.reasons[: last_word + 1].copy(),
            words.rows[: last_word + 1].copy(),
            words.labels[: last_word + 1].copy(),
            Tokens._make([array[:count].copy() for array in tokens]),
            self.get_boundary_scores(),
        )
        fields = self.get_pairs(text), starts.tolist(), ends.tolist(), tokens.probs[:count].tolist()
        return list(map(Token, *fields, repeat(scores), range(count)))

    def get_word_features(self) -> WordFeatures:
        """For a window whose tokens are single words."""
        words, cache, count = self._buffers.words, self._buffers.word_cache, self._token_count
        positions = words.positions[:count]
        position_count = positions.max(initial=-1) + 1 + self._tables.extractor.templates.max_offset
        columns = np.ascontiguousarray(cache.columns[:, cache.word_ids[:position_count]])
        columns[TAG, positions] = encode_label(words.labels[:count])  # type: ignore[arg-type]
        return WordFeatures(columns, positions.tolist(), words.reasons[:count].tolist())

    def _decode_without_ignorable(
        self, text: str, user_table: LinearProbingTable, mode: int, flags: int, word_count: int
    ) -> None:
        (visible_text, kept), words, tokens = remove_ignorable(text), self._buffers.words, self._buffers.tokens
        given_spans = words.starts[:word_count].copy(), words.ends[:word_count].copy()
        words.starts[:word_count], words.ends[:word_count] = np.searchsorted(kept, given_spans)
        self.decode(visible_text, user_table, mode, flags, word_count)
        starts, ends = tokens.starts[: self._token_count], tokens.ends[: self._token_count]
        starts[:], ends[:] = given_spans if mode == WORDS_GIVEN else (kept[starts], kept[ends - 1] + 1)
        self._length, self._kept_offsets = len(text), kept

    def _process_until_compiled(self, text_id: int, length: int, *options: int) -> int:
        state = DecoderState(self._tables, self._mapping, self._buffers, self._user_table)
        arguments = state, self._token_cache, text_id, length, *options
        if not should_compile(length, process_window, *arguments, holds_gil=True):
            return process_window(*map(to_memoryviews, arguments))
        self._process = partial(specialize_kernel(process_window, *arguments, holds_gil=True), state, self._token_cache)
        return self._process(text_id, length, *options)
