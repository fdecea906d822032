"""`postagger explain`."""

import argparse
import sys

from postagger.commands.arguments import (
    add_dictionary_options,
    add_model_option,
    decode_text_argument,
    load_tagger,
    parse_positive_int,
)
from postagger.io.text_reader import read_blocks
from postagger.tagging.explanation import Explanation, explain

_BAR_WIDTH = 30
_MAX_BAR_COUNT = 5
_MIN_DISPLAYED_PROBABILITY = 0.005


def configure_parser(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="raw text; - reads stdin")
    parser.add_argument(
        "--top", type=parse_positive_int, default=5, metavar="N", help="features to show for a word (default: 5)"
    )
    parser.add_argument("--pretokenized", action="store_true", help="the text is words with spaces between them")
    add_model_option(parser)
    add_dictionary_options(parser)
    parser.add_argument("--encoding", metavar="E", help="of stdin, and of a dictionary that is not UTF-8")
    parser.set_defaults(run=_run_command, tagset="native", join_names=False)


def _run_command(args: argparse.Namespace) -> None:
    tagger = load_tagger(args)
    for text in read_blocks(None, args.encoding) if args.text == "-" else [decode_text_argument(args.text)]:
        for explanation in explain(tagger, text, pretokenized=args.pretokenized):
            _print_explanation(explanation, args.top)
        sys.stdout.flush()


def _print_explanation(explanation: Explanation, feature_count: int) -> None:
    token = explanation.token
    measures = f"entropy {explanation.entropy:.3f} bits  confidence {token.confidence:.3f}"
    print(f"{_format_words([token.word])}/{token.tag}  {measures}")
    top_tags = list(token.distribution.items())[:_MAX_BAR_COUNT]
    displayed_tags = [
        (tag, probability)
        for tag, probability in top_tags
        if probability >= _MIN_DISPLAYED_PROBABILITY
        or tag == token.tag
        or (tag == explanation.runner_up_tag and not explanation.rule)
    ]
    width = max(4, *(len(tag) for tag, _ in displayed_tags))
    for tag, probability in displayed_tags:
        print(f"  {tag:<{width}} {probability:.3f} {'█' * round(probability * _BAR_WIDTH) or '▏'}")
    print(f"  {explanation.rule or f'weights for {token.tag} against {explanation.runner_up_tag}:'}")
    for weight, feature in explanation.features[:feature_count]:
        print(f"  {weight:+6.2f}  {feature}")
    if explanation.segmentations:
        chosen, runner_up = (f"{_format_words(words)} ({prob:.3f})" for words, prob in explanation.segmentations)
        print(f"  segmented as {chosen} rather than {runner_up}")
    print()


def _format_words(words: list[str]) -> str:
    return " ".join(word.replace(" ", "␣") for word in words)
