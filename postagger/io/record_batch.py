"""The batch of records that every record format is read into."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

lazy import pyarrow as pa

from postagger.errors import PostaggerError
from postagger.io.delimited import HEADER_SEARCH_ROWS, Row, trim_cells

_BATCH_SIZE = 100_000  # characters
_CELL_SIZE = 8  # characters that each cell counts for, so that a batch of empty texts is bounded too


@dataclass
class RecordBatch:
    """Consecutive records, with all their values. One of `cells`, `json_objects` and `arrow_batch` is set."""

    source: str  # the file name or "stdin"
    line_numbers: Sequence[int]  # of each record's first line, or its row number
    texts: list[str | None]  # the field to tag; None for a null
    columns: list[str]  # unique, in file order; for JSON Lines, the keys that occur in this batch
    cells: list[list[Any]] | None = None
    json_objects: list[dict[str, Any]] | None = None
    json_lines: list[str] | None = None  # the source of `json_objects`, so that no number or escape is rewritten
    arrow_batch: pa.RecordBatch | None = None

    @cached_property
    def rows(self) -> list[list[Any]]:
        """The values of each record, aligned with `columns`."""
        if self.cells is not None:
            return self.cells
        if self.arrow_batch is not None:
            return list(map(list, zip(*(column.to_pylist() for column in self.arrow_batch.columns), strict=True)))
        return [list(map(record.get, self.columns)) for record in self.json_objects or ()]


def has_field(field: str, names: list[str]) -> bool:
    """Return whether `names` contains `field`, in any case."""
    return field.strip().casefold() in map(str.casefold, names)


def resolve_columns(location: str, field: str, header: list[str]) -> tuple[list[str], int]:
    """Return a unique name for each column, and the index of `field`. An exact match has priority."""
    columns = [name or f"column {number}" for number, name in enumerate(header, 1)]
    if len(set(columns)) < len(columns):
        duplicate = next(name for name in columns if columns.count(name) > 1)
        raise PostaggerError(f"{location}: two columns have one name, {duplicate!r}, so one would be lost; rename it")
    index = header.index(field) if field in header else [has_field(field, [name]) for name in header].index(True)
    return columns, index


def build_missing_field_error(source: str, field: str, rows: Iterable[Row]) -> PostaggerError:
    """Return an error that lists the cells of the widest of the first `rows`, which is the likely header."""
    named_rows = [(number, list(filter(None, trim_cells(cells)))) for number, cells in islice(rows, HEADER_SEARCH_ROWS)]
    line_number, names = max(named_rows, key=lambda row: len(row[1]), default=(0, []))
    if not names:
        return PostaggerError(f"{source}: the file is empty; it needs a header row with a column {field!r}")
    choices = ", ".join(map(repr, names))[:300]
    return PostaggerError(f"{source}, line {line_number}: there is no field {field!r}; choose from {choices}")


def batch_table_rows(
    source: str, field: str, header: Row, rows: Iterable[tuple[int, list[Any]]], empty_cell: str | None
) -> Iterator[RecordBatch]:
    """Yield at least one batch. Short rows are padded with `empty_cell`, and blank rows are skipped."""
    columns, field_index = resolve_columns(f"{source}, line {header[0]}", field, header[1])
    width, size = len(columns), 0
    line_numbers, texts, batch_rows = list[int](), list[str | None](), list[list[Any]]()
    for line_number, cells in rows:
        if len(cells) != width:
            if not all(map(_is_blank, cells[width:])):
                raise PostaggerError(
                    f"{source}, line {line_number}: {len(cells)} cells under {width} column names; "
                    "quote any cell that contains the delimiter, or name the extra columns"
                )
            if not cells:
                continue
            cells = cells[:width] + [empty_cell] * (width - len(cells))
        text = cells[field_index]
        if width > 1 and _is_blank(text) and all(map(_is_blank, cells)):  # in one column, it is an empty value
            continue
        if size > _BATCH_SIZE:
            yield RecordBatch(source, line_numbers, texts, columns, batch_rows)
            line_numbers, texts, batch_rows, size = [], [], [], 0
        line_numbers.append(line_number)
        texts.append(text if text is None else str(text))
        batch_rows.append(cells)
        size += _CELL_SIZE * width + sum([len(cell) for cell in cells if type(cell) is str])
    yield RecordBatch(source, line_numbers, texts, columns, batch_rows)


def split_batches(lengths: Iterable[int]) -> Iterator[slice]:
    """Partition records with the given `lengths` into batches."""
    start = end = size = 0
    for end, length in enumerate(lengths, 1):
        size += length
        if size > _BATCH_SIZE:
            yield slice(start, end)
            start, size = end, 0
    if start < end:
        yield slice(start, end)


def _is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())
