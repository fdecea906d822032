""".xlsx tables, streamed through openpyxl's write-only mode."""

import datetime
import math
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile

import numpy as np
import openpyxl
from openpyxl.cell import WriteOnlyCell

from postagger.errors import PostaggerError
from postagger.io.atomic_write import create_temporary_directory
from postagger.output.cell_values import format_cell
from postagger.output.render import Segments
from postagger.output.spool import spool_items, translate_temporary_file_errors
from postagger.output.table_writer import ColumnValues, TableWriter
from postagger.tagging.runner import Spans

MAX_ROW_COUNT, MAX_COLUMN_COUNT, MAX_CELL_LENGTH = 1_048_576, 16_384, 32_767  # Excel's; the length is in UTF-16
_MAX_DIGITS = 15  # Excel rounds longer numbers
_MAX_INTEGER: int = 10**_MAX_DIGITS
_MIN_YEAR = 1900
# The characters that XML cannot store, and an underscore that would be read as the start of their escape.
_ESCAPED_PATTERN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")

type Rows = Iterable[Sequence[Any]]


class ExcelWriter(TableWriter):
    @staticmethod
    def read_header(path: Path) -> list[str]:
        with suppress(BadZipFile, KeyError, ValueError, OSError), closing(openpyxl.load_workbook(path, True)) as book:
            if len(book.worksheets) == 1:  # a sheet that was added later must not be lost
                return list(map(str, next(book.worksheets[0].values, ())))
        return []

    def encode_rows(self, values: Sequence[ColumnValues]) -> Iterator[Rows]:
        yield zip(*values, strict=True)

    def encode_tokens(
        self, values: Sequence[ColumnValues], segments: Segments, batches: Iterable[Spans], tags: Sequence[str]
    ) -> Iterator[Rows]:
        text = segments.codes.tobytes().decode("utf-32-le", "surrogatepass")
        records = list(zip(*values, strict=True))
        for spans in batches:
            indices = np.searchsorted(segments.ends, spans.starts, "right")
            tokens = np.column_stack([indices, segments.starts[indices], spans.starts, spans.ends, spans.tags])
            yield (
                (*records[index], text[start:end], tags[tag], start - offset, end - offset)
                for index, offset, start, end, tag in map(np.ndarray.tolist, tokens)
            )

    def write(self, file: BinaryIO, chunks: Iterable[Rows]) -> None:
        if len(self.columns) > MAX_COLUMN_COUNT:
            raise self._build_limit_error(f"the table has {len(self.columns):,} columns", MAX_COLUMN_COUNT)
        # openpyxl is much slower than tagging, so the whole table is checked against the limits first.
        batches = spool_items(self._convert_rows(chain([[[column.name for column in self.columns]]], chunks)))
        workbook = openpyxl.Workbook(write_only=True)
        sheet = workbook.create_sheet()
        sheet.freeze_panes = "A2"
        with translate_temporary_file_errors(), _redirect_temporary_files():
            with closing(sheet):
                for row in chain.from_iterable(batches):
                    sheet.append([_protect_text(sheet, value) for value in row])
            workbook.save(file)

    def _convert_rows(self, chunks: Iterable[Rows]) -> Iterator[Rows]:
        row_count = 0
        for chunk in chunks:
            rows = [
                [self._convert_value(value, number) for value in row] for number, row in enumerate(chunk, row_count + 1)
            ]
            row_count += len(rows)
            if row_count > MAX_ROW_COUNT:
                raise self._build_limit_error("the table has too many rows", MAX_ROW_COUNT)
            yield rows

    def _convert_value(self, value: Any, row_number: int) -> Any:
        if type(value) is not str:
            if _is_native_value(value):
                return value
            value = format_cell(value)
        value = _ESCAPED_PATTERN.sub(lambda match: f"_x{ord(match[0]):04X}_", value)
        if len(value) > MAX_CELL_LENGTH // 2 and (length := len(value.encode("utf-16-le")) // 2) > MAX_CELL_LENGTH:
            raise self._build_limit_error(f"a cell in row {row_number:,} has {length:,} characters", MAX_CELL_LENGTH)
        return value or None

    def _build_limit_error(self, cause: str, limit: int) -> PostaggerError:
        return PostaggerError(f"{self.name}: {cause}, and Excel's limit is {limit:,}; write .parquet, .csv or .jsonl")


def _protect_text(sheet: Any, value: Any) -> Any:
    """Return `value`, or a text cell if openpyxl would store it as a formula or an error code."""
    if type(value) is not str or not value.startswith(("=", "#")):
        return value
    cell = WriteOnlyCell(sheet, value)
    cell.data_type, cell.quotePrefix = "s", True
    return cell


def _is_native_value(value: object) -> bool:
    """Return whether Excel stores `value` in its own type without loss."""
    match value:
        case int():
            return -_MAX_INTEGER < value < _MAX_INTEGER
        case float():
            return math.isfinite(value)
        case Decimal():
            return value.is_finite() and len(value.as_tuple().digits) <= _MAX_DIGITS
        case datetime.date() | datetime.time():
            return getattr(value, "tzinfo", None) is None and getattr(value, "year", _MIN_YEAR) >= _MIN_YEAR
        case _:
            return value is None or isinstance(value, datetime.timedelta)


@contextmanager
def _redirect_temporary_files() -> Iterator[None]:
    """openpyxl spools the sheet to a named temporary file, which an error or a signal would leave behind."""
    with create_temporary_directory() as directory:
        previous_directory, tempfile.tempdir = tempfile.tempdir, directory
        try:
            yield
        finally:
            tempfile.tempdir = previous_directory
