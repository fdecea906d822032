"""Reads records from an Excel workbook, with python-calamine."""

from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from itertools import chain, islice
from typing import Any

lazy import python_calamine as calamine

from postagger.errors import PostaggerError
from postagger.io.delimited import HEADER_SEARCH_ROWS, Row, find_header
from postagger.io.record_batch import RecordBatch, batch_table_rows, build_missing_field_error, has_field
from postagger.io.text_reader import open_binary

_MAX_EXACT_INTEGER = 2**53


def read_xlsx_records(path: str, field: str) -> Iterator[RecordBatch]:
    """Yield the rows of the one visible sheet that has a column `field`. The sheet is held in memory."""
    if find_spec("python_calamine") is None:
        raise PostaggerError(f'{path}: reading .xlsx needs python-calamine; install it: pip install ".[excel]"')
    tables, samples = {}, []
    for name, rows in _read_visible_sheets(path):
        first_rows = list(islice(rows, HEADER_SEARCH_ROWS))
        sample: list[Row] = [(number, list(map(_format_cell, cells))) for number, cells in first_rows]
        samples += sample
        if header_row := find_header(sample, partial(has_field, field)):
            row_number = header_row[0]
            header = [cell.strip() for cell in dict(sample)[row_number]]
            tables[name] = (row_number, header), chain(first_rows[row_number:], rows)
    if not tables:
        raise build_missing_field_error(path, field, samples)
    if len(tables) > 1:
        raise PostaggerError(
            f"{path}: the sheets {', '.join(map(repr, tables))} all have a column {field!r}; "
            "hide the others, or save the one to read as its own file"
        )
    [(header_row, data_rows)] = tables.values()
    yield from batch_table_rows(path, field, header_row, data_rows, None)


def _read_visible_sheets(path: str) -> Iterator[tuple[str, Iterator[tuple[int, list[Any]]]]]:
    try:
        with open_binary(path) as file:
            workbook = calamine.CalamineWorkbook.from_filelike(file)
        for sheet in workbook.sheets_metadata:
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet and sheet.visible == calamine.SheetVisibleEnum.Visible:
                worksheet = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
                rows = worksheet.iter_rows(preserve_errors=True, empty_as_none=True)
                yield sheet.name, enumerate((list(map(_convert_cell, cells)) for cells in rows), 1)
    except calamine.CalamineError as error:
        raise PostaggerError(
            f"{path}: cannot read it as a workbook ({error}); save it again as .xlsx, without a password"
        ) from None


def _convert_cell(value: object) -> object:
    if isinstance(value, float) and value.is_integer() and abs(value) <= _MAX_EXACT_INTEGER:
        return int(value)  # a workbook stores every number as a float
    return value.value if isinstance(value, calamine.CellError) else value


def _format_cell(value: object) -> str:
    return "" if value is None else str(value)
