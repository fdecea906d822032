"""The jobs of `tag` that write records: as JSON Lines, or as a table."""

import argparse
from collections.abc import Buffer, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from postagger.commands.inputs import InputFile
from postagger.commands.jobs import Task
from postagger.commands.output_file import get_format_suffix, open_output, write_output
from postagger.commands.text_job import read_documents
from postagger.io.record_batch import RecordBatch
from postagger.output.table_writer import TABLE_FORMATS, TableWriter
from postagger.output.token_source import TokenSource
lazy from postagger.io.records import read_records
lazy from postagger.output.json_records import render_json_records
lazy from postagger.output.record_table import RecordTable, read_schema
lazy from postagger.text.sentences import split_sentences

_TEXT_COLUMN = "text"  # of a table that is made from lines


class JsonRecordsJob(NamedTuple):
    """Writes the records of `files` as JSON Lines."""

    args: argparse.Namespace
    files: Sequence[InputFile]
    output: str | None
    source: TokenSource

    def create_tasks(self) -> Iterator[Task]:
        for batch in _read_batches(self.args, self.files):
            yield Task(_count_characters(batch), partial(render_json_records, self.source, batch))

    def consume_chunks(self, chunks: Iterator[Buffer]) -> None:
        write_output(self.output, chunks)


class TableJob(NamedTuple):
    """Writes the records or the lines of `files` as a table. Its first chunk is the `TableWriter`."""

    args: argparse.Namespace
    files: Sequence[InputFile]
    output: str
    source: TokenSource
    writer_type: type[TableWriter]

    def create_tasks(self) -> Iterator[Task]:
        args, with_types = self.args, self.writer_type.has_schema
        schema, batches = read_schema(
            _read_batches(args, self.files), is_uniform=self._is_uniform(), with_types=with_types
        )
        format_name = None if args.token_rows else args.format or "slash"
        table = RecordTable(self.source, format_name, schema, args.field or _TEXT_COLUMN, self.writer_type, self.output)
        yield Task(0, partial(list, [table.writer]))
        first_row = 0
        for batch in batches:
            yield Task(_count_characters(batch), partial(table.encode_batch, batch, first_row))
            first_row += len(batch.texts)

    def consume_chunks(self, chunks: Iterator[Any]) -> None:
        writer = next(chunks)
        with open_output(self.output) as file:
            writer.write(file, chunks)

    def _is_uniform(self) -> bool:
        """Return whether the first batch determines the columns and, if the output has a schema, their types."""
        if not self.args.field:
            return True
        extension = get_format_suffix(self.files[0].name)
        has_mixed_types = extension == ".xlsx" and self.writer_type.has_schema
        return len(self.files) == 1 and extension in TABLE_FORMATS and not has_mixed_types


def _count_characters(batch: RecordBatch) -> int:
    """Return the total length of the texts of `batch`."""
    return sum(map(len, filter(None, batch.texts)))


def _read_batches(args: argparse.Namespace, files: Sequence[InputFile]) -> Iterator[RecordBatch]:
    if args.field:
        yield from chain.from_iterable(read_records(file.path, args.field, args.encoding) for file in files)
        return
    for path, blocks in read_documents(args, files):
        for block in blocks:
            lines = split_sentences(block) if args.split_sentences else block.split("\n")[:-1]
            yield RecordBatch(path or "stdin", (), list(lines), [_TEXT_COLUMN], [[line] for line in lines])
