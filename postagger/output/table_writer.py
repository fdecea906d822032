"""The interface of the table formats, which the extension of the output's name selects."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from postagger.errors import PostaggerError
from postagger.output.render import Segments
from postagger.tagging.runner import Spans

# Extension -> module and class of its writer, the library that it needs, and the extra that installs that.
TABLE_FORMATS = {
    ".csv": ("delimited_table", "CsvWriter", "csv", ""),
    ".tsv": ("delimited_table", "TsvWriter", "csv", ""),
    ".xlsx": ("excel_table", "ExcelWriter", "openpyxl", "excel"),
    ".parquet": ("parquet_table", "ParquetWriter", "pyarrow", "arrow"),
}
BINARY_TABLE_EXTENSIONS = (".xlsx", ".parquet")

type ColumnValues = Sequence[Any]  # a list, or an Arrow array if the column has an `arrow_field`


class Column(NamedTuple):
    """A column of an output table. Only formats with a schema use more than its name."""

    name: str
    value_types: frozenset[type] = frozenset()  # of its values other than None
    arrow_field: Any = None  # its exact type, if it is copied from Parquet to Parquet


class TableWriter(ABC):
    """Encodes batches of rows as chunks, on any thread, and writes the chunks in order."""

    has_schema = False  # whether the columns' types must be known before the first row

    def __init__(self, name: str, columns: Sequence[Column], metadata: dict[bytes, bytes] | None = None) -> None:
        self.name, self.columns, self.metadata = name, columns, metadata

    @staticmethod
    @abstractmethod
    def read_header(path: Path) -> list[str]:
        """Return the column names of an existing file, or none if it is not in this format."""

    @abstractmethod
    def encode_rows(self, values: Sequence[ColumnValues]) -> Iterator[Any]:
        """Yield the chunks for the rows whose `values` are given by column."""

    @abstractmethod
    def encode_tokens(
        self, values: Sequence[ColumnValues], segments: Segments, batches: Iterable[Spans], tags: Sequence[str]
    ) -> Iterator[Any]:
        """Yield the chunks for one row per token: its segment's `values`, then its word, tag, start and end."""

    @abstractmethod
    def write(self, file: BinaryIO, chunks: Iterable[Any]) -> None:
        """Write the header and `chunks`."""


def get_table_writer(extension: str) -> type[TableWriter]:
    """Return the writer for `extension`. Raises `PostaggerError` if its library is not installed."""
    module_name, class_name, library, extra = TABLE_FORMATS[extension]
    if find_spec(library) is None:
        raise PostaggerError(f'writing {extension} needs {library}; install it: pip install ".[{extra}]"')
    writer: type[TableWriter] = getattr(import_module(f".{module_name}", __package__), class_name)
    return writer
