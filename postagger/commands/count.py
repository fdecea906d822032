"""`postagger count`."""

import argparse
import shutil
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from postagger.commands.arguments import (
    add_encoding_option,
    add_tagger_options,
    load_tagger,
    parse_positive_int,
    parse_tag_list,
)
from postagger.commands.inputs import InputFile, find_input_files
from postagger.commands.jobs import Task, add_workers_option, run_jobs
from postagger.commands.output_file import (
    OutputKind,
    add_force_option,
    check_not_input,
    check_output,
    get_format_suffix,
    match_lines,
    open_output,
    write_output,
)
from postagger.commands.streams import print_stderr
from postagger.commands.terminal_width import measure_width, pad_text
from postagger.output.cell_values import format_json
from postagger.output.delimited_table import TsvWriter
from postagger.output.frequencies import FrequencyCounter, Matches
from postagger.output.table_writer import BINARY_TABLE_EXTENSIONS, TABLE_FORMATS, Column, TableWriter, get_table_writer
from postagger.output.template import encode_text
from postagger.output.token_source import TokenSource, build_tag_mask
from postagger.tagging.tagger import Tagger
from postagger.types import Array

_COLUMNS = [Column("word"), Column("tag"), Column("count", frozenset({int}))]
_COLUMN_NAMES = [column.name for column in _COLUMNS]
_JSON_OUTPUT = OutputKind("a frequency list", match_lines(r'\{"word": .*, "tag": .*, "count": [0-9]+\}'))
_DEFAULT_BAR_COUNT = 20
_MAX_BAR_WIDTH, _MIN_BAR_WIDTH, _MAX_WORD_WIDTH = 50, 5, 32  # terminal columns
_PARTIAL_BLOCKS = " ▏▎▍▌▋▊▉"


def configure_parser(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="text files or directories (default: stdin, which - also names)")
    add_input = parser.add_mutually_exclusive_group().add_argument
    add_input("--field", metavar="NAME", help="read this field of JSON Lines, or this column of a table")
    add_input("--unwrap", action="store_true", help="join the hard-wrapped lines of each paragraph")
    add("--pretokenized", action="store_true", help="the input is words with spaces between them")
    add_encoding_option(parser)
    add_filter = parser.add_mutually_exclusive_group().add_argument
    add_filter("--keep", type=parse_tag_list, metavar="TAGS", help="count only the words with these tags, such as v,n*")
    add_filter("--pattern", type=parse_tag_list, help='count runs of words with these tags, such as "a n*" or "a|b n"')
    summary = f"list the N most frequent (default: {_DEFAULT_BAR_COUNT} on a terminal, else all)"
    add("--top", type=parse_positive_int, metavar="N", help=summary)
    add("-o", "--output", metavar="OUT", help="write a table: .csv, .xlsx, .parquet or .jsonl, else TSV")
    add_force_option(parser)
    add_workers_option(parser)
    add_tagger_options(parser)
    parser.set_defaults(run=_run_command)


class _CountJob(NamedTuple):
    args: argparse.Namespace
    files: Sequence[InputFile]
    counter: FrequencyCounter

    def create_tasks(self) -> Iterator[Task]:
        args = self.args
        for file in self.files:
            for block in file.read_text_blocks(
                args.encoding, args.field, unwrap=args.unwrap, pretokenized=args.pretokenized
            ):
                yield Task(len(block), partial(self.counter.find_matches, block))

    def consume_chunks(self, chunks: Iterator[Matches]) -> None:
        for matches in chunks:
            self.counter.add_matches(matches)


def _run_command(args: argparse.Namespace) -> None:
    files = find_input_files(args.files, excluded=args.output)
    inputs = [*(file.name for file in files), *filter(None, [args.model]), *(args.user_dict or ())]
    extension = get_format_suffix(args.output or "")
    writer_type = get_table_writer(extension) if extension in TABLE_FORMATS else TsvWriter
    is_json = extension in (".jsonl", ".json")
    if args.output is None:
        check_not_input(None, inputs)
    else:
        check_output(
            args.output, inputs, _JSON_OUTPUT if is_json else _build_output_kind(writer_type), force=args.force
        )

    tagger = load_tagger(args)
    counter = FrequencyCounter(TokenSource(tagger, args.pretokenized), _build_pattern(args, tagger))
    for error in run_jobs([_CountJob(args, files, counter)], files, args.workers, writes_stdout=False):
        raise error
    if not counter.get_totals()[0]:
        cause = "no words match --pattern" if args.pattern else "no words match --keep" if args.keep else "no words"
        print_stderr(f"postagger: {cause} in the input")

    if args.output is None and sys.stdout.isatty():
        _print_bars(counter, args.top or _DEFAULT_BAR_COUNT)
    elif is_json:
        rows = chain.from_iterable(zip(*columns, strict=True) for columns in counter.iterate_columns(args.top))
        lines = (format_json(dict(zip(_COLUMN_NAMES, row, strict=True))) for row in rows)
        write_output(args.output, (encode_text(f"{line}\n") for line in lines))
    else:
        writer = writer_type(args.output or "stdout", _COLUMNS)
        chunks = chain.from_iterable(map(writer.encode_rows, counter.iterate_columns(args.top)))
        if args.output is None:
            write_output(None, chunks)  # without a header, for sort and awk
        else:
            with open_output(args.output) as file:
                writer.write(file, chunks)


def _build_output_kind(writer_type: type[TableWriter]) -> OutputKind:
    return OutputKind(
        "a frequency list",
        lambda path: writer_type.read_header(path) == _COLUMN_NAMES,
        suffixes=BINARY_TABLE_EXTENSIONS,
    )


def _build_pattern(args: argparse.Namespace, tagger: Tagger) -> list[Array]:
    if args.pattern:
        return [build_tag_mask(tagger, element.split("|"), "pattern") for element in args.pattern]
    return [build_tag_mask(tagger, args.keep, "keep") if args.keep else np.ones(len(tagger.output_tags), bool)]


def _print_bars(counter: FrequencyCounter, max_count: int) -> None:
    rows = [
        (_truncate_word(word), tag, count)
        for columns in counter.iterate_columns(max_count)
        for word, tag, count in zip(*columns, strict=True)
    ]
    if not rows:
        return
    word_width, tag_width = (max(measure_width(str(row[index])) for row in rows) for index in (0, 1))
    highest_count = rows[0][2]
    count_width = len(f"{highest_count:,}")
    free_width = shutil.get_terminal_size().columns - word_width - tag_width - count_width - 7
    bar_width = max(min(free_width, _MAX_BAR_WIDTH), _MIN_BAR_WIDTH)
    for word, tag, count in rows:
        full_blocks, eighths = divmod(max(round(8 * bar_width * count / highest_count), 1), 8)
        bar = "█" * full_blocks + _PARTIAL_BLOCKS[eighths].strip()
        print(f"{pad_text(word, word_width)}  {pad_text(tag, tag_width)}  {count:>{count_width},}  {bar}")
    total, distinct_count = counter.get_totals()
    hint = "; --top N shows more, and -o writes all" if len(rows) < distinct_count else ""
    print(f"\n{total:,} in total, {distinct_count:,} distinct{hint}")


def _truncate_word(word: str) -> str:
    if measure_width(word) <= _MAX_WORD_WIDTH:
        return word
    word = word[:_MAX_WORD_WIDTH]
    while measure_width(word) >= _MAX_WORD_WIDTH:
        word = word[:-1]
    return f"{word}…"
