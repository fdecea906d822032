"""`postagger train`."""

import argparse
from contextlib import closing
from functools import partial

from postagger.commands.corpus_arguments import add_corpus_options, load_corpus
from postagger.commands.fitting_arguments import add_fitting_options, get_fitting_options
from postagger.commands.output_file import MODEL_OUTPUT, add_force_option, check_output
from postagger.commands.streams import print_stderr
from postagger.commands.training_progress import TrainingProgress
from postagger.training.api import train


def configure_parser(parser: argparse.ArgumentParser) -> None:
    add_corpus_options(parser)
    add = parser.add_argument
    add("-o", "--output", required=True, metavar="MODEL", help="the model file to write")
    add(
        "--dev",
        metavar="CORPUS",
        help="held-out data to score after each iteration, and for the model's card",
    )
    add(
        "--base",
        metavar="MODEL",
        help="adapt this model instead of training from scratch; `default` is the shipped one",
    )
    add("--weights", type=_parse_weights, metavar="W,W", help="a weight for each CORPUS (default: 1 for each)")
    add("--max-size", type=float, metavar="MB", help="drop the least useful words and weights to fit this file size")
    add("--keep-best", action="store_true", help="save the iteration that scored best on --dev, not the last")
    add(
        "--templates",
        action="append",
        metavar="NAME_OR_FILE",
        help="the tagger's templates: default, accurate, minimal, or a file; repeat it to join several",
    )
    add(
        "--segmenter-templates",
        action="append",
        metavar="NAME_OR_FILE",
        help="the same for the segmenter: segmenter, accurate_segmenter, or a file",
    )
    add("--no-segmenter", action="store_true", help="train tags only; raw text is then segmented by jieba")
    add_fitting_options(parser)
    add_force_option(parser)
    parser.set_defaults(run=partial(_run_command, parser))


def _parse_weights(text: str) -> list[float]:
    try:
        return [float(value) for value in text.replace("，", ",").split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected numbers separated by commas, such as 2,1, not {text!r}") from None


def _run_command(parser: argparse.ArgumentParser, args: argparse.Namespace) -> None:
    if args.no_segmenter and args.segmenter_templates:
        parser.error("--no-segmenter and --segmenter-templates are mutually exclusive")
    if args.keep_best and not args.dev:
        parser.error("--keep-best needs --dev, the held-out data to score")
    if args.weights and len(args.weights) != len(args.corpus):
        parser.error(f"--weights has {len(args.weights)} values for {len(args.corpus)} corpora; give one for each")
    inputs = [*args.corpus, args.dev, *(args.templates or ()), *(args.segmenter_templates or ())]
    check_output(args.output, inputs, MODEL_OUTPUT, force=args.force)
    corpus = load_corpus(args, args.corpus)
    dev = load_corpus(args, [args.dev]) if args.dev else None
    print_stderr(f"{corpus.name}: {len(corpus):,} sentences, {sum(map(len, corpus)):,} tokens")
    with closing(TrainingProgress(last_stage="tagger" if args.no_segmenter else "segmenter")) as progress:
        tagger = train(
            corpus,
            args.templates,
            dev,
            args.base,
            weights=args.weights,
            max_size=args.max_size,
            keep_best=args.keep_best,
            encoding=args.encoding,
            no_segmenter=args.no_segmenter,
            segmenter_templates=args.segmenter_templates,
            progress=progress,
            **get_fitting_options(args),
        )
    if args.keep_best:
        for stage, history in tagger.card["training"].items():
            print_stderr(f"{stage}: kept iteration {history['kept_iteration']}")
    tagger.save(args.output)
    print_stderr(f"wrote {args.output}")
