"""`postagger select`."""

import argparse
import re

from postagger.commands.arguments import load_tagger, parse_positive_int
from postagger.commands.domain_input import DomainInput, add_domain_options
from postagger.commands.editable_output import write_editable_output
from postagger.commands.streams import print_stderr
from postagger.discovery.sentences import DEFAULT_SENTENCE_COUNT, MAX_SENTENCE_LENGTH, select_sentences
from postagger.errors import PostaggerError
from postagger.types import Sentence


def configure_parser(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    summary = f"the number of sentences (default: {DEFAULT_SENTENCE_COUNT})"
    add("--top", type=parse_positive_int, default=DEFAULT_SENTENCE_COUNT, metavar="N", help=summary)
    add("-o", "--output", metavar="CORPUS", help="write the sentences there, as word/tag (default: stdout)")
    add_domain_options(parser)
    parser.set_defaults(run=_run_command)


def _run_command(args: argparse.Namespace) -> None:
    texts = DomainInput(args, "select")
    sentences = select_sentences(texts, load_tagger(args), args.top, workers=texts.worker_count)
    if not sentences:
        raise PostaggerError(f"the input has no sentence in Chinese of at most {MAX_SENTENCE_LENGTH} characters")
    write_editable_output(args.output, map(_format_sentence, sentences), "select", force=args.force)
    if len(sentences) < args.top:
        print_stderr(
            f"postagger: the input has only {len(sentences):,} of the {args.top:,} distinct sentences asked for"
        )
    if args.output:
        token_count = sum(map(len, sentences))
        print_stderr(f"wrote {args.output}: {len(sentences):,} sentences, {token_count:,} tokens to check")


def _format_sentence(sentence: Sentence) -> str:
    return " ".join(f"{re.sub(r'\s', '␣', word)}/{tag}" for word, tag in sentence)
