"""Parquet tables. Columns that come from Parquet keep their exact types."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from postagger.errors import PostaggerError
from postagger.output.cell_values import format_cell
from postagger.output.render import Segments, render_tokens
from postagger.output.table_writer import Column, ColumnValues, TableWriter
from postagger.output.template import ESCAPE_CONTROLS, ByteStrings, encode_text, parse_template
from postagger.tagging.runner import Spans

_ROW_GROUP_BYTES = 1 << 24
_WORD_TEMPLATE = parse_template("", "$text\n", "", "", ESCAPE_CONTROLS)
_TIMESTAMP_TYPE = pa.timestamp("us")
# A column with any other combination of types is stored as text.
_ARROW_TYPES = {
    frozenset({bool}): pa.bool_(),
    frozenset({int}): pa.int64(),
    frozenset({float}): pa.float64(),
    frozenset({int, float}): pa.float64(),
    frozenset({bytes}): pa.binary(),
    frozenset({datetime.date}): pa.date32(),
    frozenset({datetime.datetime}): _TIMESTAMP_TYPE,
    frozenset({datetime.date, datetime.datetime}): _TIMESTAMP_TYPE,
    frozenset({datetime.time}): pa.time64("us"),
    frozenset({datetime.timedelta}): pa.duration("us"),
}


class ParquetWriter(TableWriter):
    has_schema = True

    def __init__(self, name: str, columns: Sequence[Column], metadata: dict[bytes, bytes] | None = None) -> None:
        super().__init__(name, columns)
        fields = [
            column.arrow_field or pa.field(column.name, _ARROW_TYPES.get(column.value_types, pa.string()))
            for column in columns
        ]
        self._schema = pa.schema(fields, metadata)

    @staticmethod
    def read_header(path: Path) -> list[str]:
        with suppress(pa.ArrowException), path.open("rb") as file:
            return list(pq.read_schema(file).names)
        return []

    def encode_rows(self, values: Sequence[ColumnValues]) -> Iterator[Any]:
        yield pa.record_batch(list(map(self._build_array, values, self._schema, strict=False)), schema=self._schema)

    def encode_tokens(
        self, values: Sequence[ColumnValues], segments: Segments, batches: Iterable[Spans], tags: Sequence[str]
    ) -> Iterator[Any]:
        arrays, tag_names = (
            list(map(self._build_array, values, self._schema, strict=False)),
            pa.array(tags, pa.string()),
        )
        for spans in batches:
            indices = np.searchsorted(segments.ends, spans.starts, "right")
            token_arrays = [
                _extract_words(segments, spans),
                tag_names.take(spans.tags),
                spans.starts - segments.starts[indices],
                spans.ends - segments.starts[indices],
            ]
            yield pa.record_batch([*(array.take(indices) for array in arrays), *token_arrays], schema=self._schema)

    def write(self, file: BinaryIO, chunks: Iterable[Any]) -> None:
        with pq.ParquetWriter(file, self._schema) as writer:
            row_group, size = [], 0
            for chunk in chunks:
                row_group.append(chunk)
                size += chunk.nbytes
                if size >= _ROW_GROUP_BYTES:
                    writer.write_table(pa.Table.from_batches(row_group))
                    row_group, size = [], 0
            if row_group:
                writer.write_table(pa.Table.from_batches(row_group))

    def _build_array(self, values: ColumnValues, field: Any) -> Any:
        if isinstance(values, pa.Array):
            return values
        if field.type == pa.string():
            if set(map(type, values)) <= {str, type(None)}:
                with suppress(UnicodeEncodeError):  # a lone surrogate, from a JSON escape
                    return pa.array(values, field.type)
            values = [value if value is None else encode_text(format_cell(value)) for value in values]
        elif field.type == _TIMESTAMP_TYPE:  # a workbook has a date for midnight
            values = [
                datetime.datetime.combine(value, datetime.time()) if type(value) is datetime.date else value
                for value in values
            ]
        try:
            return pa.array(values, field.type)
        except (pa.ArrowInvalid, OverflowError) as error:
            raise PostaggerError(
                f"{self.name}: column {field.name!r} has a number that {field.type} cannot store exactly ({error}); "
                "write .csv or .jsonl"
            ) from None


def _extract_words(segments: Segments, spans: Spans) -> Any:
    """Return the words as an Arrow array, without creating a Python object for each."""
    lines = np.frombuffer(
        b"".join(render_tokens(_WORD_TEMPLATE, ByteStrings.from_bytes([]), segments, [spans])), np.uint8
    )
    is_newline = lines == ord("\n")
    offsets = np.append(0, np.flatnonzero(is_newline) - np.arange(len(spans.starts))).astype(np.int32)
    return pa.StringArray.from_buffers(len(spans.starts), pa.py_buffer(offsets), pa.py_buffer(lines[~is_newline]))
