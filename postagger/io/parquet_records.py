"""Reads records from a Parquet file, with pyarrow."""

from collections.abc import Iterator
from importlib.util import find_spec

lazy import pyarrow as pa
lazy import pyarrow.parquet as pq

from postagger.errors import PostaggerError
from postagger.io.record_batch import RecordBatch, has_field, resolve_columns, split_batches
from postagger.io.text_reader import open_binary

_READ_ROW_COUNT = 8192


def read_parquet_records(path: str, field: str) -> Iterator[RecordBatch]:
    """Yield at least one batch. Each keeps its Arrow data, so that types and metadata can be written unchanged."""
    if find_spec("pyarrow") is None:
        raise PostaggerError(f'{path}: reading .parquet needs pyarrow; install it: pip install ".[arrow]"')
    with open_binary(path) as file:
        try:
            yield from _read_batches(path, field, pq.ParquetFile(file, pre_buffer=False))
        except (pa.ArrowException, UnicodeDecodeError) as error:
            raise PostaggerError(f"{path}: cannot read it as Parquet ({error}); write the file again") from None


def _read_batches(path: str, field: str, file: pq.ParquetFile) -> Iterator[RecordBatch]:
    schema = file.schema_arrow
    if not has_field(field, schema.names):
        raise PostaggerError(f"{path}: there is no field {field!r}; choose from {', '.join(map(repr, schema.names))}")
    columns, field_index = resolve_columns(path, field, schema.names)
    field_type = schema.types[field_index]
    value_type = field_type.value_type if pa.types.is_dictionary(field_type) else field_type
    if value_type not in (pa.string(), pa.large_string(), pa.string_view(), pa.null()):
        raise PostaggerError(f"{path}: field {field!r} has the type {field_type}; name a field that holds text")
    if not file.metadata.num_rows:
        yield RecordBatch(path, [], [], columns, arrow_batch=pa.RecordBatch.from_pylist([], schema))
    row_numbers = range(1, file.metadata.num_rows + 1)
    for arrow_batch in file.iter_batches(_READ_ROW_COUNT):
        texts = arrow_batch.column(field_index).to_pylist()
        for part in split_batches(len(text or "") for text in texts):
            yield RecordBatch(path, row_numbers[part], texts[part], columns, arrow_batch=arrow_batch[part])
        row_numbers = row_numbers[len(texts) :]
