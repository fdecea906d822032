"""What CoNLL-U adds to the other formats: sentence IDs, UPOS and XPOS, and the spacing between tokens."""

from collections.abc import Iterator

import numpy as np

from postagger.output.render import Segments, render_tokens
from postagger.output.sentence_segments import find_sentence_segments
from postagger.output.template import ByteStrings, OutputTemplate
from postagger.output.token_source import TokenSource, expand_ranges
from postagger.tagging.runner import Spans
from postagger.tagsets.mapping import UPOS, has_mapping
from postagger.types import Array


class ConlluRenderer:
    """Renders blocks of lines as CoNLL-U. Thread-safe."""

    def __init__(self, source: TokenSource, template: OutputTemplate) -> None:
        tagger = source.tagger
        self._template, self._source = template, source
        self._upos_tags = ["_"] * len(tagger.output_tags)
        if has_mapping("upos", tagger.model.tags):
            self._source = source._replace(tagger=tagger.with_settings(tagset="upos"))
            self._upos_tags = [tag if tag in UPOS else "X" for tag in self._source.tagger.output_tags]
        self._jieba_source = source if tagger.settings["tagset"] == "jieba" else None
        self._xpos_tags = tagger.output_tags if self._jieba_source else self._source.tagger.native_tags

    def render_block(self, block: str, document_number: int, line_number: int) -> Iterator[memoryview]:
        """Yield the output for `block`, whose first line is `line_number` of input `document_number`."""
        spans = Spans.join(list(self._source.tag_block(block)))
        if self._jieba_source:  # its tags depend on the word too, so they cannot be derived from the labels
            spans = spans._replace(labels=Spans.join(list(self._jieba_source.tag_block(block))).tags)
        lines = self._source.split_lines(block)
        sentences = find_sentence_segments(block, lines.codes, spans)
        ids = _format_sentence_ids(document_number, np.searchsorted(lines.ends, sentences.starts) + line_number)

        codes, removed_indices = _normalize_gaps(lines.codes, spans)
        starts, ends, sentence_starts, sentence_ends = (
            offsets - np.searchsorted(removed_indices, offsets) if len(removed_indices) else offsets
            for offsets in (spans.starts, spans.ends, sentences.starts, sentences.ends)
        )
        sentences = Segments(codes, sentence_starts, sentence_ends, ids)
        spans, columns = self._merge_columns(spans._replace(starts=starts, ends=ends))
        yield from render_tokens(self._template, columns, sentences, [spans])

    def _merge_columns(self, spans: Spans) -> tuple[Spans, ByteStrings]:
        """Make the columns from UPOS to MISC one tag, with a string for each combination that occurs."""
        shape = len(self._upos_tags), len(self._xpos_tags), 2
        is_joined = spans.ends == np.append(spans.starts, -1)[1:]
        combinations = (spans.tags * shape[1] + spans.labels) * 2 + is_joined
        occurs = np.bincount(combinations) > 0
        indices = np.transpose(np.unravel_index(np.flatnonzero(occurs), shape)).tolist()
        columns = (
            f"{self._upos_tags[upos]}\t{self._xpos_tags[xpos]}\t_\t_\t_\t_\t{'SpaceAfter=No' if joined else '_'}"
            for upos, xpos, joined in indices
        )
        combination_ids = np.cumsum(occurs, dtype=np.int32) - 1
        return spans._replace(tags=combination_ids[combinations]), ByteStrings.from_texts(columns)


def _format_sentence_ids(document_number: int, line_numbers: Array) -> ByteStrings:
    """Return "input-line-sentence" for each sentence. Unlike a running count, it does not depend on other blocks."""
    ordinals = np.arange(1, len(line_numbers) + 1) - np.searchsorted(line_numbers, line_numbers)
    pairs = zip(line_numbers.tolist(), ordinals.tolist(), strict=True)
    return ByteStrings.from_bytes(list(map(f"{document_number}-%d-%d".encode().__mod__, pairs)))


def _normalize_gaps(codes: Array, spans: Spans) -> tuple[Array, Array]:
    """Reduce each gap between tokens to one space, or to nothing if it has only invisible characters.

    Then `# text` is exactly the tokens joined as SpaceAfter specifies. Returns the codes and the removed indices.
    """
    has_gap = spans.ends[:-1] != spans.starts[1:]
    gap_starts, gap_ends = spans.ends[:-1][has_gap], spans.starts[1:][has_gap]
    indices = expand_ranges(gap_starts, gap_ends)
    space_indices = np.append(indices[np.strings.isspace(codes[indices].view("U1"))], len(codes))
    has_space = space_indices[np.searchsorted(space_indices, gap_starts)] < gap_ends
    codes = codes.copy()
    codes[gap_starts] = ord(" ")
    removed_indices = expand_ranges(gap_starts + has_space, gap_ends)
    return np.delete(codes, removed_indices), removed_indices
