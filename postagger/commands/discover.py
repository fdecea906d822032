"""`postagger discover`."""

import argparse
import shutil
import sys

from postagger.commands.arguments import load_tagger, parse_positive_int
from postagger.commands.domain_input import DomainInput, add_domain_options
from postagger.commands.editable_output import write_editable_output
from postagger.commands.streams import print_stderr
from postagger.commands.terminal_width import measure_width, pad_text
from postagger.discovery.candidates import Example
from postagger.discovery.words import DEFAULT_MIN_COUNT, DEFAULT_MIN_SCORE, DiscoveredWord, discover_with_examples

_PREVIEW_ROW_COUNT = 20  # shown when the words are also written to a file
_COLUMN_GAP = "  "


def configure_parser(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", metavar="DICT", help="write `word count tag` lines there (default: stdout, or a table)")
    add("--top", type=parse_positive_int, metavar="N", help="list at most N words")
    summary = f"skip words that occur fewer than N times (default: {DEFAULT_MIN_COUNT})"
    add("--min-count", type=parse_positive_int, default=DEFAULT_MIN_COUNT, metavar="N", help=summary)
    summary = f"skip candidates whose probability of being a word is below P (default: {DEFAULT_MIN_SCORE})"
    add("--min-score", type=float, default=DEFAULT_MIN_SCORE, metavar="P", help=summary)
    add_domain_options(parser)
    parser.set_defaults(run=_run_command)


def _run_command(args: argparse.Namespace) -> None:
    texts = DomainInput(args, "discover")
    tagger = load_tagger(args)
    examples = discover_with_examples(texts, tagger, args.top, args.min_count, args.min_score, texts.worker_count)
    if args.output or not sys.stdout.isatty():
        lines = (f"{record.word} {record.count} {record.tag}" for record in examples)
        write_editable_output(args.output, lines, "discover", force=args.force)
    if not examples:
        print_stderr(
            f"postagger: no new words found in {texts.character_count:,} characters; a word must occur "
            f"{args.min_count} times and score {args.min_score}, so give more text, or lower --min-count or --min-score"
        )
        return
    if sys.stdout.isatty():
        _print_table(list(examples.items())[: _PREVIEW_ROW_COUNT if args.output else None])
    if args.output:
        print_stderr(f"wrote {args.output}: {len(examples):,} words; review them, then load them with --user-dict")


def _print_table(items: list[tuple[DiscoveredWord, Example]]) -> None:
    rows = [("word", "count", "tag", "score")]
    rows += ((record.word, f"{record.count:,}", record.tag, f"{record.score:.2f}") for record, _ in items)
    word_width, count_width, tag_width, score_width = (
        max(map(measure_width, cells)) for cells in zip(*rows, strict=True)
    )
    prefixes = [
        _COLUMN_GAP.join(
            [
                pad_text(word, word_width),
                count.rjust(count_width),
                pad_text(tag, tag_width),
                score.rjust(score_width),
                "",
            ]
        )
        for word, count, tag, score in rows
    ]
    example_width = shutil.get_terminal_size().columns - len(prefixes[0])
    print(f"{prefixes[0]}example, as split now")
    for prefix, (_, example) in zip(prefixes[1:], items, strict=True):
        print(prefix + _format_example(example, example_width))
    sys.stdout.flush()


def _format_example(example: Example, max_width: int) -> str:
    """Drop context tokens from the wider side until the text fits `max_width` terminal columns."""
    left, right, center = example.left_context[:], example.right_context[:], f"[{' '.join(example.parts)}]"
    while measure_width(text := "".join([*left, center, *right])) > max_width and (left or right):
        if measure_width("".join(left)) > measure_width("".join(right)) or not right:
            left.pop(0)
        else:
            right.pop()
    return text
