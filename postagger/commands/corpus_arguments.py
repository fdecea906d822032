"""The options of the commands that read annotated corpora."""

import argparse

from postagger.commands.arguments import add_encoding_option
from postagger.commands.streams import print_stderr
from postagger.corpus import FORMATS, Corpus, read_corpus


def add_corpus_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", nargs="+", metavar="CORPUS", help="a file, a directory, or pfr:train, pfr:dev or pfr:test")
    add("--format", choices=FORMATS, help="the corpus format (default: detected)")
    add("--column", choices=("upos", "xpos"), help="the tags to read from CoNLL-U (default: UPOS, if filled)")
    add("--skip-bad-lines", action="store_true", help="skip and count malformed lines instead of stopping")
    add_encoding_option(parser)


def load_corpus(args: argparse.Namespace, names: list[str]) -> Corpus:
    corpus = read_corpus(
        names,
        format=args.format,
        column=args.column,
        encoding=args.encoding,
        skip_bad_lines=args.skip_bad_lines,
    )
    if args.skip_bad_lines:
        print_stderr(f"{corpus.name}: bad lines skipped: {corpus.skipped:,}")
    return corpus
