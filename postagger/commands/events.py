"""`postagger events`."""

import argparse

from postagger.commands.corpus_arguments import add_corpus_options, load_corpus
from postagger.commands.output_file import OutputKind, add_force_option, check_output, match_lines, write_output
from postagger.features.attributes import WORD_ATTRIBUTES
from postagger.features.templates import read_templates
from postagger.training.events import format_events

# A label, alone or followed by predicates such as word[-1]="一".
_EVENTS_OUTPUT = OutputKind("an events file", match_lines(r"[!-~]+|[^\W_]+|\S+ \w+\[-?[0-9]+\][=!].*"))


def configure_parser(parser: argparse.ArgumentParser) -> None:
    add_corpus_options(parser)
    parser.add_argument(
        "--templates", action="append", metavar="NAME_OR_FILE", help="default, accurate, minimal, or a file; repeatable"
    )
    parser.add_argument("-o", "--output", metavar="OUT", help="write here instead of to stdout")
    add_force_option(parser)
    parser.set_defaults(run=_run_command)


def _run_command(args: argparse.Namespace) -> None:
    check_output(args.output, [*args.corpus, *(args.templates or ())], _EVENTS_OUTPUT, force=args.force)
    templates = read_templates(args.templates or "default", WORD_ATTRIBUTES, args.encoding)
    blocks = format_events(list(load_corpus(args, args.corpus)), templates)
    write_output(args.output, (block.encode(errors="backslashreplace") for block in blocks))
