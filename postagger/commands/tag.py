"""`postagger tag`."""

import argparse
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from postagger.commands.arguments import add_encoding_option, add_tagger_options, load_tagger, parse_tag_list
from postagger.commands.inputs import InputFile, find_input_files
from postagger.commands.jobs import Job, add_workers_option, run_jobs
from postagger.commands.messages import rewrite_parameters
from postagger.commands.output_file import add_force_option, check_not_input, check_output, get_format_suffix
from postagger.commands.streams import print_stderr
from postagger.commands.text_job import TextJob
from postagger.errors import PostaggerError
from postagger.output.formats import FORMATS
from postagger.output.text_renderer import TextRenderer
from postagger.output.token_source import TokenSource, build_tag_mask
lazy from postagger.commands.output_directory import (
    check_output_directory,
    create_parent_directories,
    name_output_files,
)
lazy from postagger.commands.record_jobs import JsonRecordsJob, TableJob
lazy from postagger.commands.tagged_output import build_table_output_kind, build_tagged_output_kind
lazy from postagger.output.table_writer import BINARY_TABLE_EXTENSIONS, TABLE_FORMATS, get_table_writer

_CELL_FORMATS = (None, "slash", "underscore")  # the values of --format that fit in a table's cell
_FORMATS_BY_EXTENSION = {format.extension: name for name, format in FORMATS.items() if format.extension != ".txt"} | {
    ".json": "jsonl",
    ".ndjson": "jsonl",
    ".vert": "vertical",
}


def configure_parser(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="text files or directories (default: stdin, which - also names)")
    add("-t", "--text", help="tag this text instead of files")
    add("--field", metavar="NAME", help="tag this field of JSON Lines, or this column of .csv, .tsv, .xlsx or .parquet")
    add("--pretokenized", action="store_true", help="the input is words with spaces between them")
    add("--unwrap", action="store_true", help="join the hard-wrapped lines of each paragraph")
    add_encoding_option(parser)
    add_output = parser.add_mutually_exclusive_group().add_argument
    add_output("-o", "--output", metavar="OUT", help="write this file; its extension selects format and compression")
    add_output("--output-dir", metavar="DIR", help="write one file for each input in this directory")
    add_force_option(parser)
    add("--format", choices=FORMATS, help="of the output (default: by the extension of OUT, else slash)")
    add("--split-sentences", action="store_true", help="write each sentence on its own line")
    add("--token-rows", action="store_true", help="write a table with one row for each token")
    add("--keep", type=parse_tag_list, metavar="TAGS", help="write only the words with these tags, such as v,n*")
    add_workers_option(parser)
    add_tagger_options(parser)
    parser.set_defaults(run=partial(_run_command, parser))


def _run_command(parser: argparse.ArgumentParser, args: argparse.Namespace) -> None:
    _check_usage(parser, args)
    if args.output is None and args.output_dir is None:
        for name in filter(lambda name: name != "-" and Path(name).is_dir(), args.files):
            raise PostaggerError(
                f"{name}: this is a directory; add --output-dir for a file per input, or -o for one file"
            )
    files = [] if args.text is not None else find_input_files(args.files, excluded=args.output or args.output_dir)
    plan = _plan_outputs(args, files)
    for output, _ in plan:
        _check_format(parser, args, output)

    tagger = load_tagger(args)
    source = TokenSource(tagger, args.pretokenized, args.keep and build_tag_mask(tagger, args.keep, "keep"))
    if args.output_dir:
        create_parent_directories([output for output, _ in plan if output])
    renderer = TextRenderer(source, _get_text_format(args), split_sentences=args.split_sentences)
    jobs = [_create_job(args, job_files, output, source, renderer) for output, job_files in plan]
    errors = run_jobs(jobs, files, args.workers, writes_stdout=not (args.output or args.output_dir))
    if errors and len(jobs) == 1:
        raise errors[0]
    for error in errors:
        print_stderr(f"postagger: {rewrite_parameters(str(error))}")
    if errors:
        raise PostaggerError(f"{len(errors):,} of {len(jobs):,} files failed; the others are in {args.output_dir}")


def _check_usage(parser: argparse.ArgumentParser, args: argparse.Namespace) -> None:
    if args.text is not None and (args.files or args.field):
        parser.error("-t gives the text itself, so it cannot be combined with FILE or --field")
    if args.output_dir and (not args.files or "-" in args.files):
        parser.error("--output-dir names each output after its input, so it needs files or directories; use -o")
    if args.field and (args.split_sentences or args.unwrap):
        parser.error("--split-sentences and --unwrap apply to text files, not to --field")
    if args.keep is not None and _get_text_format(args) == "conllu":
        parser.error("CoNLL-U holds whole sentences; use --keep with another format")
    if args.token_rows and args.format:
        parser.error("--token-rows writes a table in the format of its extension; remove --format")


def _check_format(parser: argparse.ArgumentParser, args: argparse.Namespace, output: str | None) -> None:
    if _is_table(args, output):
        if args.format not in _CELL_FORMATS:
            parser.error(f"{output} is a table, whose tagged column is in the format slash or underscore")
    elif args.token_rows:
        parser.error(f"--token-rows writes a table; add -o with a name that ends in {', '.join(TABLE_FORMATS)}")
    elif args.field and (format_name := _get_text_format(args)) != "jsonl":
        parser.error(f"--field writes JSON Lines, or a table with -o, but not {format_name}")


def _get_text_format(args: argparse.Namespace) -> str:
    default = "jsonl" if args.field else "slash"
    return args.format or _FORMATS_BY_EXTENSION.get(get_format_suffix(args.output or ""), default)


def _is_table(args: argparse.Namespace, output: str | None) -> bool:
    if output is None or (extension := get_format_suffix(output)) not in TABLE_FORMATS:
        return False
    is_text_format = extension == ".tsv" or (extension == ".csv" and args.format not in _CELL_FORMATS)
    return bool(args.field or args.token_rows or not is_text_format)


def _plan_outputs(args: argparse.Namespace, files: list[InputFile]) -> list[tuple[str | None, list[InputFile]]]:
    """Return each output, None for stdout, with its inputs."""
    if args.output_dir is None:
        return [(args.output, files)]
    check_output_directory(args.output_dir, args.files)
    outputs = name_output_files(args.output_dir, files, [_select_extension(args, file) for file in files])
    return [(output, [file]) for output, file in zip(outputs, files, strict=True)]


def _select_extension(args: argparse.Namespace, file: InputFile) -> str:
    extension = get_format_suffix(file.name)
    if args.field and extension in TABLE_FORMATS and args.format != "jsonl":
        return extension
    return ".csv" if args.token_rows else FORMATS[_get_text_format(args)].extension


def _create_job(
    args: argparse.Namespace,
    files: Sequence[InputFile],
    output: str | None,
    source: TokenSource,
    renderer: TextRenderer,
) -> Job:
    """Return the job that writes `output`. Raises `PostaggerError` if it must not be written."""
    inputs = [*(file.name for file in files), *filter(None, [args.model]), *(args.user_dict or ())]
    if output is None:
        check_not_input(None, inputs)
    elif _is_table(args, output):
        writer_type = get_table_writer(get_format_suffix(output))
        check_output(output, inputs, build_table_output_kind(writer_type), force=args.force)
        return TableJob(args, files, output, source, writer_type)
    else:
        kind = build_tagged_output_kind(source.tagger)._replace(suffixes=BINARY_TABLE_EXTENSIONS)
        check_output(output, inputs, kind, force=args.force)
    return JsonRecordsJob(args, files, output, source) if args.field else TextJob(args, files, output, renderer)
