"""CSV and TSV tables that spreadsheets open as UTF-8 text, with no formula."""

import codecs
import csv
from collections.abc import Buffer, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import repeat
from pathlib import Path
from typing import BinaryIO

from postagger.errors import PostaggerError
from postagger.io.text_reader import read_blocks
from postagger.output.cell_values import format_cell
from postagger.output.render import Segments, render_tokens
from postagger.output.table_writer import ColumnValues, TableWriter
from postagger.output.template import (
    ESCAPE_CSV,
    ESCAPE_TSV,
    ByteStrings,
    encode_tags,
    encode_text,
    escape_cell,
    parse_template,
)
from postagger.tagging.runner import Spans


class CsvWriter(TableWriter):
    delimiter, line_terminator, escape = ",", "\r\n", ESCAPE_CSV

    @classmethod
    def read_header(cls, path: Path) -> list[str]:
        with suppress(PostaggerError, csv.Error):
            lines = (line for block in read_blocks(path, "utf-8") for line in block.split("\n"))
            return next(csv.reader(lines, delimiter=cls.delimiter), [])
        return []

    def encode_rows(self, values: Sequence[ColumnValues]) -> Iterator[Buffer]:
        yield encode_text(self.line_terminator.join([*self._format_rows(values), ""]))

    def encode_tokens(
        self, values: Sequence[ColumnValues], segments: Segments, batches: Iterable[Spans], tags: Sequence[str]
    ) -> Iterator[Buffer]:
        row = self.delimiter.join(["$label", "$text", "$tag", "$start", "$end"]) + self.line_terminator
        labels = ByteStrings.from_texts(self._format_rows(values))
        template = parse_template("", row, "", "", self.escape)
        return render_tokens(template, encode_tags(tags, self.escape), segments._replace(labels=labels), batches)

    def write(self, file: BinaryIO, chunks: Iterable[Buffer]) -> None:
        file.write(codecs.BOM_UTF8)  # without it, Excel decodes the file in the system's code page
        file.writelines(self.encode_rows([[column.name] for column in self.columns]))
        file.writelines(chunks)

    def _format_rows(self, values: Sequence[ColumnValues]) -> Iterator[str]:
        return map(self.delimiter.join, zip(*map(self._format_column, values), strict=True))

    def _format_column(self, values: ColumnValues) -> Iterable[str]:
        value_types = set(map(type, values))
        if value_types == {int}:
            return map(str, values)
        if value_types == {str}:
            return map(escape_cell, values, repeat(self.delimiter))
        # The sign of a number such as -1e-07 does not start a formula.
        return (
            str(value) if type(value) is float else escape_cell(format_cell(value), self.delimiter) for value in values
        )


class TsvWriter(CsvWriter):
    delimiter, line_terminator, escape = "\t", "\n", ESCAPE_TSV
