"""Renders tokens through an output template in a kernel, so that worker threads do it in parallel."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from postagger.output.byte_writer import write_integer, write_probability, write_string, write_text
from postagger.output.template import (
    CONFIDENCE,
    FIRST_TOKEN,
    LABEL,
    NEXT_TOKEN,
    NO_FIELD,
    NUMBER,
    PREFIX,
    PROB,
    START,
    SUFFIX,
    TAG,
    TEXT,
    ByteStrings,
    OutputTemplate,
)
from postagger.runtime.jit import kernel, run_kernel
from postagger.tagging.runner import Spans
from postagger.types import Array

_CHUNK_BYTES = 1 << 19
_NO_LABELS = ByteStrings.from_bytes([])
_NO_SCORES = np.empty(0)


class Segments(NamedTuple):
    """The ranges of a block that each get a template's prefix and suffix: its lines, sentences or records."""

    codes: Array  # uint32: the whole block
    starts: Array  # int64
    ends: Array  # int64
    labels: ByteStrings = _NO_LABELS  # one for each segment, if the template has $label


class _Tokens(NamedTuple):
    starts: Array  # int64
    ends: Array  # int64
    tags: Array  # int32
    probs: Array  # float64; empty if the template does not write them, like `confidences`
    confidences: Array


_NO_TOKENS = _Tokens(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.int32), _NO_SCORES, _NO_SCORES)


def render_tokens(
    template: OutputTemplate, tags: ByteStrings, segments: Segments, batches: Iterable[Spans]
) -> Iterator[memoryview]:
    """Yield the output for `segments` in chunks of bounded size. `batches` has their tokens, and is read lazily."""
    max_tag_bytes = int(np.diff(tags.offsets).max(initial=0))
    segment_index, part, token_number = 0, PREFIX, 0
    buffer, size = np.empty(_CHUNK_BYTES, np.uint8), 0
    for tokens in chain(map(_get_tokens, batches), [_NO_TOKENS]):
        token_index, is_final = 0, tokens is _NO_TOKENS
        while True:
            work = len(tokens.starts) // 10 + (len(segments.codes) // 200 if is_final else 0)
            cursor = (size, segment_index, part, token_index, token_number)
            size, segment_index, part, token_index, token_number, required_bytes = run_kernel(
                _write_parts, work, template, tags, max_tag_bytes, segments, tokens, is_final, cursor, buffer
            )
            if not required_bytes:
                break
            if size:
                yield buffer.data[:size]
            buffer, size = np.empty(max(required_bytes, _CHUNK_BYTES), np.uint8), 0
    if size:
        yield buffer.data[:size]


def _get_tokens(spans: Spans) -> _Tokens:
    probs, confidences = (_NO_SCORES if scores is None else scores for scores in (spans.probs, spans.confidences))
    return _Tokens(spans.starts, spans.ends, spans.tags, probs, confidences)


@kernel
def _write_parts(
    template: OutputTemplate,
    tags: ByteStrings,
    max_tag_bytes: int,
    segments: Segments,
    tokens: _Tokens,
    is_final: bool,
    cursor: tuple[int, int, int, int, int],
    buffer: Array,
) -> tuple[int, int, int, int, int, int]:
    """Continue from `cursor` until the tokens are written and, if `is_final`, every segment is closed.

    Returns the new cursor, then the capacity that the next part requires if `buffer` is full, and otherwise 0.
    """
    size, segment, part, token, token_number = cursor
    while segment < len(segments.ends) and (is_final or token < len(tokens.starts)):
        start, end = segments.starts[segment], segments.ends[segment]
        if part != PREFIX:
            if token < len(tokens.starts) and tokens.starts[token] < end:
                part, start, end = NEXT_TOKEN if token_number else FIRST_TOKEN, tokens.starts[token], tokens.ends[token]
            else:
                part = SUFFIX
        required_bytes = template.fixed_bytes + max_tag_bytes + template.character_bytes[part] * (end - start)
        if template.has_label[part]:
            required_bytes += segments.labels.offsets[segment + 1] - segments.labels.offsets[segment]
        if size + required_bytes > len(buffer):
            return size, segment, part, token, token_number, required_bytes

        for instruction in range(template.part_offsets[part], template.part_offsets[part + 1]):
            size = write_string(template.literals, instruction, buffer, size)
            field = template.fields[instruction]
            if field == TEXT:
                size = write_text(segments.codes, start, end, template.escape, buffer, size)
            elif field == TAG:
                size = write_string(tags, tokens.tags[token], buffer, size)
            elif field == LABEL:
                size = write_string(segments.labels, segment, buffer, size)
            elif field in (PROB, CONFIDENCE):
                score = tokens.probs[token] if field == PROB else tokens.confidences[token]
                size = write_probability(score, buffer, size)
            elif field != NO_FIELD:
                offset = (start if field == START else end) - segments.starts[segment]
                size = write_integer(token_number + 1 if field == NUMBER else offset, buffer, size)

        if part == PREFIX:
            part, token_number = FIRST_TOKEN, 0
        elif part == SUFFIX:
            part, segment = PREFIX, segment + 1
        else:
            token, token_number = token + 1, token_number + 1
    return size, segment, part, token, token_number, 0
