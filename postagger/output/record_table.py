"""Turns records into an output table: with a column of tagged text, or with a row for each token."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from typing import Any

from postagger.io.record_batch import RecordBatch, resolve_columns
from postagger.output.formats import FORMATS
from postagger.output.render import render_tokens
from postagger.output.spool import spool_items
from postagger.output.table_writer import Column, ColumnValues, TableWriter
from postagger.output.template import encode_tags, parse_template
from postagger.output.token_source import TokenSource

TAGGED_COLUMNS = {"tagged": str}
TOKEN_COLUMNS = {"row": int, "word": str, "tag": str, "start": int, "end": int}


class TableSchema:
    """The columns of all the batches that it was updated with, in order of first occurrence."""

    def __init__(self, *, with_types: bool) -> None:
        self._with_types = with_types
        self._value_types: dict[str, set[type]] = {}
        self._arrow_schemas: list[Any] = []  # the distinct ones; None for a batch that is not from Parquet

    def update(self, batch: RecordBatch) -> RecordBatch:
        """Add the columns of `batch`, and return it."""
        for name in batch.columns:
            self._value_types.setdefault(name, set())
        if not self._with_types:
            return batch
        arrow_schema = None if batch.arrow_batch is None else batch.arrow_batch.schema
        if arrow_schema not in self._arrow_schemas:
            self._arrow_schemas.append(arrow_schema)
        # The types of Arrow columns are those of their first valid value.
        columns = zip(*batch.rows, strict=True) if batch.arrow_batch is None else map(_sample_array, batch.arrow_batch)
        for name, values in zip(batch.columns, columns, strict=False):
            self._value_types[name].update(map(type, values))
        return batch

    def get_arrow_schema(self) -> Any:
        """Return the Arrow schema that every batch has, or None."""
        return self._arrow_schemas[0] if len(self._arrow_schemas) == 1 else None

    def get_columns(self) -> list[Column]:
        """Return the columns."""
        arrow_schema = self.get_arrow_schema()
        return [
            Column(name, frozenset(types - {type(None)}), None if arrow_schema is None else arrow_schema.field(index))
            for index, (name, types) in enumerate(self._value_types.items())
        ]


def _sample_array(array: Any) -> list[Any]:
    return list(array.drop_null()[:1].to_pylist())


def read_schema(
    batches: Iterator[RecordBatch], *, is_uniform: bool, with_types: bool
) -> tuple[TableSchema, Iterator[RecordBatch]]:
    """Return the schema of `batches`, and the batches again.

    Unless they are known to be uniform, all of them are read first, through a temporary file.
    """
    schema = TableSchema(with_types=with_types)
    if is_uniform and (first_batch := next(batches, None)) is not None:
        return schema, chain([schema.update(first_batch)], batches)
    return schema, spool_items(map(schema.update, batches))


class RecordTable:
    """Encodes batches of records for `writer`. `format_name` is that of the tagged column; None for token rows."""

    def __init__(
        self,
        source: TokenSource,
        format_name: str | None,
        schema: TableSchema,
        field: str,
        writer_type: type[TableWriter],
        name: str,
    ) -> None:
        self._source = source
        self._kept_columns = columns = schema.get_columns() or [Column(field)]
        self._template, metadata = None, None
        if format_name is None:  # repeating the text in each of its tokens' rows would take quadratic space
            del columns[resolve_columns(name, field, [column.name for column in columns])[1]]
        else:
            format = FORMATS[format_name]
            self._template = parse_template("", format.token, format.separator, "\n", format.escape)
            self._tags = encode_tags(source.tagger.output_tags, format.escape)
            metadata = getattr(schema.get_arrow_schema(), "metadata", None)
        names = {column.name for column in columns}
        added_columns = [
            Column(_make_unique_name(name, names), frozenset({value_type}))
            for name, value_type in (TAGGED_COLUMNS if format_name else TOKEN_COLUMNS).items()
        ]
        self.writer = writer_type(name, [*columns, *added_columns], metadata)

    def encode_batch(self, batch: RecordBatch, first_row: int) -> Iterator[Any]:
        """Yield the writer's chunks for `batch`, whose first record has the index `first_row`. Thread-safe."""
        values = _get_column_values(batch, self._kept_columns)
        block, segments = self._source.join_texts(batch.texts)
        batches = self._source.tag_block(block)
        if self._template is None:
            values.append(range(first_row, first_row + len(batch.texts)))
            yield from self.writer.encode_tokens(values, segments, batches, self._source.tagger.output_tags)
        else:
            lines = b"".join(render_tokens(self._template, self._tags, segments, batches)).decode().split("\n")
            values.append([None if text is None else line for text, line in zip(batch.texts, lines, strict=False)])
            yield from self.writer.encode_rows(values)


def _make_unique_name(name: str, names: set[str]) -> str:
    candidates = chain([name], (f"{name}_{number}" for number in count(2)))
    return next(candidate for candidate in candidates if candidate not in names)


def _get_column_values(batch: RecordBatch, columns: Sequence[Column]) -> list[ColumnValues]:
    by_name: Iterable[tuple[str, ColumnValues]]
    if batch.arrow_batch is not None and all(column.arrow_field is not None for column in columns):
        by_name = zip(batch.columns, batch.arrow_batch.columns, strict=True)
    else:
        by_name = zip(batch.columns, zip(*batch.rows, strict=True), strict=False)
    values = dict(by_name)
    return [values.get(column.name, [None] * len(batch.texts)) for column in columns]
