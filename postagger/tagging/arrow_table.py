"""Tags a column of texts into an Arrow table, without a Python object for any token."""

from collections.abc import Iterable, Mapping
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from postagger.errors import PostaggerError
from postagger.runtime.jit import kernel, run_kernel
from postagger.runtime.parallel import map_ordered
from postagger.tagging.runner import Spans
from postagger.text.windows import WINDOW_SIZE
from postagger.types import Array
lazy from postagger.tagging.tagger import Tagger

try:
    import pyarrow as pa
    import pyarrow.compute as pc
except ModuleNotFoundError as error:
    raise PostaggerError(
        f'tag_table requires {error.name}; in a checkout of postagger, run: pip install ".[arrow]"'
    ) from None

MAX_TEXT_BYTES = 1 << 30  # of one row, in UTF-8; offsets are int32
_BATCH_BYTES = 1 << 17  # of input for one task, which gives one chunk of the table
_TEXT_TYPE = pa.large_string()
_NEWLINE, _EMPTY_TEXT = pa.scalar("\n", _TEXT_TYPE), pa.scalar("", _TEXT_TYPE)
_SCHEMA = pa.schema(
    {"row": pa.int64(), "word": pa.string(), "tag": pa.string(), "start": pa.int32(), "end": pa.int32()}
)


class _Batch(NamedTuple):
    """Consecutive rows, joined with newlines."""

    first_row: int
    utf8: Array  # uint8[bytes]
    row_offsets: Array  # int64[rows + 1]: the byte offset of each row, without the newlines
    byte_offsets: Array  # int32[characters + 1]: scratch for the offset of each character in `utf8`


class _Columns(NamedTuple):
    """The buffers of one chunk of the table."""

    rows: Array  # int64[tokens]
    starts: Array  # int32[tokens]: character offsets within the row
    ends: Array  # int32[tokens]
    word_offsets: Array  # int32[tokens + 1]: in `word_bytes`
    word_bytes: Array  # uint8


def build_token_table(
    tagger: Tagger, texts: Any, workers: int = 1, *, prob: bool = False, confidence: bool = False
) -> pa.Table:
    """Tag `texts` on `workers` threads, and return a table with one row for each token.

    `texts` is an iterable of str, a pandas or polars Series, or an Arrow array. A null or NaN has no tokens.
    The columns are `row` (the position in `texts`), `word`, `tag`, `start` and `end`, then `prob` and `confidence`
    if requested. Raises `PostaggerError` if a value is neither text nor null.
    """
    column = _to_text_column(texts)
    batches = [(start, column[start:end]) for start, end in pairwise(_find_batch_bounds(column))]
    chunks = list(map_ordered(partial(_tag_batch, tagger, prob, confidence), batches, workers))
    return pa.Table.from_batches(chunks)


def _to_text_column(texts: Any) -> pa.Array:
    """Return `texts` as one array of large strings, with an empty string for each null."""
    is_table = hasattr(texts, "columns")
    if is_table or isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable):
        fix = "select its text column" if is_table else "pass a list, a Series or an Arrow array"
        raise PostaggerError(f"tag_table takes a column of texts, not a {type(texts).__name__}; {fix}")
    if not hasattr(texts, "__arrow_c_stream__") and not isinstance(texts, pa.Array):
        texts = list(texts)
    try:
        column = pa.chunked_array(pa.array(texts, from_pandas=True) if isinstance(texts, list) else texts)
    except pa.ArrowException, UnicodeEncodeError, OverflowError:
        _check_values(texts)
        raise
    chunks = [_cast_chunk(chunk) for chunk in column.chunks]
    if None in chunks:
        _check_values(texts if isinstance(texts, list) else column.to_pylist())
    return pa.chunked_array(chunks, _TEXT_TYPE).combine_chunks().fill_null(_EMPTY_TEXT)


def _cast_chunk(chunk: pa.Array) -> pa.Array | None:
    """Return `chunk` as large strings, or None if it has a value that is not text."""
    if pa.types.is_dictionary(chunk.type):
        values = _cast_chunk(chunk.dictionary)
        return _cast_chunk(chunk.dictionary_decode()) if values is None else values.take(chunk.indices)
    if chunk.type in (pa.string(), pa.large_string(), pa.string_view()):
        return chunk.cast(_TEXT_TYPE)
    # pandas reads a column of empty cells as floats.
    return None if chunk.is_null(nan_is_null=True).false_count else pa.nulls(len(chunk), _TEXT_TYPE)


def _check_values(values: Iterable[object]) -> None:
    """Raise `PostaggerError` for the first of `values` that is neither valid Unicode text nor null."""
    for row, value in enumerate(values):
        if isinstance(value, str):
            try:
                value.encode()
            except UnicodeEncodeError as error:
                raise PostaggerError(
                    f"row {row} of `texts` has a lone surrogate at offset {error.start}, which Arrow cannot store; "
                    'replace it with text.encode(errors="replace").decode()'
                ) from None
        elif not _is_null(value):
            raise PostaggerError(
                f"row {row} of `texts` is {type(value).__name__} ({value!r:.40}), not text; "
                "convert the column to strings"
            )


def _is_null(value: object) -> bool:
    """Return whether `value` is None, NaN, or pandas' NA or NaT."""
    return (
        value is None or type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, float) and value != value)
    )


def _get_row_offsets(column: pa.Array) -> Array:
    return np.frombuffer(column.buffers()[1], np.int64, len(column) + 1, 8 * column.offset)


def _find_batch_bounds(column: pa.Array) -> list[int]:
    """Return the first row of each batch, then the row count. There is always at least one batch."""
    offsets = _get_row_offsets(column)
    sizes = np.diff(offsets)
    if sizes.max(initial=0) > MAX_TEXT_BYTES:
        raise PostaggerError(
            f"row {sizes.argmax()} of `texts` has {sizes.max():,} bytes and the limit is {MAX_TEXT_BYTES:,}; split it"
        )
    # A row that may exceed a window is a batch of its own, so that it is split into the same windows as by `analyze`.
    is_long = sizes >= WINDOW_SIZE
    batch_indices = (offsets[:-1] + np.arange(len(column))) // _BATCH_BYTES
    is_first = (batch_indices[1:] != batch_indices[:-1]) | is_long[1:] | is_long[:-1]
    return [0, *(np.flatnonzero(is_first) + 1).tolist(), len(column)]


def _tag_batch(tagger: Tagger, prob: bool, confidence: bool, item: tuple[int, pa.Array]) -> pa.RecordBatch:
    first_row, column = item
    rows = pa.LargeListArray.from_arrays(np.array([0, len(column)]), column)
    joined = pc.binary_join(rows, _NEWLINE)[0]
    text, utf8 = joined.as_py(), np.frombuffer(joined.as_buffer(), np.uint8)
    spans = Spans.join(list(tagger.iter_spans(text, with_probs=prob, with_confidences=confidence)))

    token_count = len(spans.starts)
    batch = _Batch(first_row, utf8, _get_row_offsets(column), np.empty(len(text) + 1, np.int32))
    starts, ends = np.empty((2, token_count), np.int32)
    columns = _Columns(
        np.empty(token_count, np.int64), starts, ends, np.empty(token_count + 1, np.int32), np.empty_like(utf8)
    )
    run_kernel(_fill_columns, len(text) // 100, batch, spans.starts, spans.ends, columns)

    words = pa.StringArray.from_buffers(token_count, *map(pa.py_buffer, (columns.word_offsets, columns.word_bytes)))
    tags = pc.take(pa.array(tagger.output_tags, pa.string()), spans.tags)
    chunk = pa.record_batch([columns.rows, words, tags, starts, ends], _SCHEMA)
    for name, values in (("prob", spans.probs), ("confidence", spans.confidences)):
        if values is not None:
            chunk = chunk.append_column(name, pa.array(values))
    return chunk


@kernel
def _fill_columns(batch: _Batch, starts: Array, ends: Array, columns: _Columns) -> None:
    """Fill `columns` from the tokens' character offsets in the joined text."""
    utf8, byte_offsets = batch.utf8, batch.byte_offsets
    character_count = 0
    for index in range(len(utf8)):
        byte_offsets[character_count] = index
        character_count += utf8[index] & 0xC0 != 0x80
    byte_offsets[character_count] = len(utf8)

    # Adjacent words are copied as one run of bytes, from `run_start` to `run_end`. `size` bytes precede the run.
    row = row_start = run_start = run_end = size = 0
    columns.word_offsets[0] = 0
    for token in range(len(starts)):
        first_byte = byte_offsets[starts[token]]
        if first_byte > run_end:
            size = _copy_bytes(utf8, run_start, run_end, columns.word_bytes, size)
            run_start = first_byte
            while _get_first_byte(batch, row + 1) <= first_byte:
                row += 1
            if byte_offsets[row_start] < _get_first_byte(batch, row):
                row_start = starts[token]
                while byte_offsets[row_start] > _get_first_byte(batch, row):
                    row_start -= 1
        run_end = byte_offsets[ends[token]]
        columns.rows[token] = batch.first_row + row
        columns.starts[token], columns.ends[token] = starts[token] - row_start, ends[token] - row_start
        columns.word_offsets[token + 1] = size + run_end - run_start
    _copy_bytes(utf8, run_start, run_end, columns.word_bytes, size)


@kernel
def _get_first_byte(batch: _Batch, row: int) -> int:
    """Return the offset of `row` in `batch.utf8`."""
    offset: int = batch.row_offsets[row] - batch.row_offsets[0] + row
    return offset


@kernel
def _copy_bytes(source: Array, start: int, end: int, target: Array, target_start: int) -> int:
    """Copy `source[start:end]` to `target_start`, and return the end of the copy."""
    for index in range(end - start):
        target[target_start + index] = source[start + index]
    return target_start + end - start
