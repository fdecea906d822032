"""Reads the records whose field is to be tagged: JSON Lines, CSV, TSV, .xlsx or Parquet."""

import io
import json
from collections.abc import Iterator
from functools import partial
from typing import Any

from postagger.errors import PostaggerError
from postagger.io.compression import strip_compression_suffix
from postagger.io.delimited import read_table
from postagger.io.formula_escape import unescape_formula
from postagger.io.record_batch import (
    RecordBatch,
    batch_table_rows,
    build_missing_field_error,
    has_field,
    split_batches,
)
from postagger.io.text_reader import read_blocks
lazy from postagger.io.parquet_records import read_parquet_records
lazy from postagger.io.xlsx_records import read_xlsx_records


def read_records(path: str | None, field: str, encoding: str | None = None) -> Iterator[RecordBatch]:
    """Yield the records of `path`, or of stdin for None, with `field` as their text.

    The suffix selects the format, and JSON Lines is the default. A table yields at least one batch, so that its
    columns are known. Raises `PostaggerError`, with the line number, for a malformed record or a missing `field`.
    """
    suffix = strip_compression_suffix(path or "").suffix.lower()
    if path is None or suffix not in (".csv", ".tsv", ".xlsx", ".parquet"):
        return _read_json_records(path, field, encoding)
    if suffix == ".xlsx":
        return read_xlsx_records(path, field)
    if suffix == ".parquet":
        return read_parquet_records(path, field)
    return _read_delimited_records(path, field, encoding, "\t" if suffix == ".tsv" else ",")


def _read_delimited_records(path: str, field: str, encoding: str | None, delimiter: str) -> Iterator[RecordBatch]:
    blocks = read_blocks(path, encoding, wait=True, keep_newlines=True)
    lines = (line for block in blocks for line in io.StringIO(block, newline=""))
    table = read_table(lines, path, partial(has_field, field), delimiter)
    if not table.header:
        raise build_missing_field_error(path, field, table.rows)
    rows = (  # without the escapes that writing the table added
        (line_number, list(map(unescape_formula, cells)) if "'" in "".join(cells) else cells)
        for line_number, cells in table.rows
    )
    yield from batch_table_rows(path, field, (table.header_line_number, table.header), rows, "")


def _read_json_records(path: str | None, field: str, encoding: str | None) -> Iterator[RecordBatch]:
    source, first_line_number = path or "stdin", 1
    for block in read_blocks(path, encoding):  # one block at a time, so that a pipe gets its results at once
        stripped_lines = [line.strip().removeprefix("\ufeff") for line in block.split("\n")[:-1]]
        line_numbers = [number for number, line in enumerate(stripped_lines, first_line_number) if line]
        first_line_number += len(stripped_lines)
        lines = list(filter(None, stripped_lines))
        for part in split_batches(map(len, lines)):
            objects = list(
                map(partial(_parse_json_record, source, field), line_numbers[part], lines[part], strict=True)
            )
            columns = list({key: None for record in objects for key in record})
            texts = [record[field] for record in objects]
            yield RecordBatch(source, line_numbers[part], texts, columns, json_lines=lines[part], json_objects=objects)


def _parse_json_record(source: str, field: str, line_number: int, line: str) -> dict[str, Any]:
    try:
        record, reason = json.loads(line), ""
    except (ValueError, RecursionError) as error:
        record, reason = None, f" ({getattr(error, 'msg', 'it is too large')})"
    if not isinstance(record, dict):
        raise PostaggerError(
            f"{source}, line {line_number}: not a JSON object{reason}; "
            "`field=` reads one object per line, or a .csv, .tsv, .xlsx or .parquet file"
        )
    if not record:
        raise PostaggerError(f"{source}, line {line_number}: there is no field {field!r}; remove the empty record")
    if field not in record:
        raise build_missing_field_error(source, field, [(line_number, list(record))])
    if not isinstance(record[field], str | None):
        raise PostaggerError(
            f"{source}, line {line_number}: field {field!r} is not text or null; name a field that holds text"
        )
    return record
