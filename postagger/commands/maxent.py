"""`maxent fit` and `maxent predict`: the engine on events files."""

import argparse
import re
import sys
from pathlib import Path

from postagger.commands.arguments import add_encoding_option
from postagger.commands.fitting_arguments import add_fitting_options, get_fitting_options
from postagger.commands.output_file import MODEL_OUTPUT, add_force_option, check_not_input, check_output
from postagger.commands.streams import print_stderr, redirect_to_null
from postagger.errors import CorpusError
from postagger.io.text_reader import read_blocks
from postagger.maxent import Iteration, MaxEnt
from postagger.maxent.events import Events, split_lines

_BATCH_LINE_COUNT = 1000  # bounds memory: each line has a probability for every label
_SAMPLE_TOKEN_COUNT = 200
_MIN_TAGGED_FRACTION = 0.8  # the last token of a sample may be truncated
_TAGGED_TOKEN_PATTERN = re.compile(r"[^=]+(?:[/_#][A-Za-z][A-Za-z0-9]{0,5}(?:\]\w*)?|\([A-Za-z]+\))")


def configure_parser(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(title="commands", metavar="{fit,predict}", required=True)

    fit = commands.add_parser(
        "fit",
        help="train on an events file",
        description="Train on an events file. The defaults are the textbook's: "
        "--algorithm gis --iterations 1000 --tol 0.01 --l2 0 --cutoff 1.",
    )
    fit.add_argument("events", metavar="EVENTS", help="a label and its predicates on each line; - for stdin")
    fit.add_argument("-o", "--output", metavar="MODEL", help="save the model")
    fit.add_argument("--dev", metavar="EVENTS", help="report accuracy on this file at each iteration")
    fit.add_argument("--trace", action="store_true", help="print the weights at each iteration")
    fit.add_argument("--expectations", action="store_true", help="print feature expectations and entropy")
    add_fitting_options(fit)
    add_encoding_option(fit)
    add_force_option(fit)
    fit.set_defaults(run=_run_fit)

    summary = "give each label's probability for each line of predicates"
    predict = commands.add_parser("predict", help=summary, description=f"{summary.capitalize()}.")
    predict.add_argument("-m", "--model", required=True, help="a model from `maxent fit`")
    source = predict.add_mutually_exclusive_group()
    source.add_argument("files", nargs="*", default=["-"], metavar="FILE", help="default: stdin")
    source.add_argument("-t", "--text", metavar="PREDICATES", help="predict for these predicates")
    predict.add_argument("--labelled", action="store_true", help="lines start with a label; print accuracy")
    add_encoding_option(predict)
    predict.set_defaults(run=_run_predict)


def _run_fit(args: argparse.Namespace) -> None:
    if args.output is not None:
        check_output(args.output, [args.events, args.dev], MODEL_OUTPUT, force=args.force)
    for name in filter(None, (args.events, args.dev)):
        _check_not_corpus(name, args.encoding)
    maxent = MaxEnt()
    maxent.load_data(_get_input_path(args.events), encoding=args.encoding)

    def report_iteration(iteration: Iteration) -> None:
        print_stderr(iteration)
        if args.trace:
            try:
                _print_weights(iteration, maxent)
            except BrokenPipeError:
                if args.output is None:
                    raise
                redirect_to_null(sys.stdout)  # training continues, to write the model

    history = maxent.train(
        **get_fitting_options(args), dev=args.dev, encoding=args.encoding, on_iteration=report_iteration
    )
    print_stderr(history[-1].verdict())
    if args.output is not None:
        maxent.save(args.output)
    if args.expectations:
        _print_expectations(maxent)


def _check_not_corpus(name: str, encoding: str | None) -> None:
    """Reject word/tag text, whose first token on each line would be learned as a label. Consumes no input."""
    if name == "-" and sys.stdin is not None and hasattr(sys.stdin.buffer, "peek"):
        sample = sys.stdin.buffer.peek().decode(errors="replace")
    else:
        sample = next(read_blocks(name, encoding), "") if Path(name).is_file() else ""
    tokens = sample.split(maxsplit=_SAMPLE_TOKEN_COUNT)[:_SAMPLE_TOKEN_COUNT]
    is_tagged = [bool(_TAGGED_TOKEN_PATTERN.fullmatch(token)) for token in tokens]
    if not sample.isascii() and sum(is_tagged) > _MIN_TAGGED_FRACTION * len(tokens) and is_tagged[0]:
        line_number = sample.count("\n", 0, sample.index(tokens[0])) + 1
        raise CorpusError(
            f"{'stdin' if name == '-' else name}, line {line_number}: this is a tagged corpus, so {tokens[0]!r} "
            "would become a label; convert it with `postagger events`, or use `postagger train`"
        )


def _print_weights(iteration: Iteration, maxent: MaxEnt) -> None:
    weights = maxent.weights()
    if iteration.number == 1:
        print("\t".join(["iteration", *map(" ".join, weights)]))
    print("\t".join([str(iteration.number), *(f"{weight:.6f}" for weight in weights.values())]), flush=True)


def _print_expectations(maxent: MaxEnt) -> None:
    print("label\tpredicate\tweight\tempirical\tmodel")
    for row, weight in zip(maxent.expectations(), maxent.weights().values(), strict=True):
        print(f"{row.label}\t{row.predicate}\t{weight:.6f}\t{row.empirical:.6g}\t{row.model:.6g}")
    print(f"conditional entropy: {maxent.entropy():.6f} bits")


def _run_predict(args: argparse.Namespace) -> None:
    maxent = MaxEnt.load(args.model)
    if args.labelled:
        print(f"accuracy {maxent.accuracy(_read_labelled_events(args)):.2%}")
    elif args.text is not None:
        if args.text.split() and set(args.text.split()).isdisjoint(predicate for _, predicate in maxent.weights()):
            print_stderr("warning: the model knows none of these predicates; write them as in its events file")
        _print_predictions(maxent, [args.text])
    else:
        check_not_input(None, args.files)
        for name in args.files:
            for lines in map(split_lines, read_blocks(_get_input_path(name), args.encoding)):
                for start in range(0, len(lines), _BATCH_LINE_COUNT):
                    _print_predictions(maxent, lines[start : start + _BATCH_LINE_COUNT])


def _read_labelled_events(args: argparse.Namespace) -> Events:
    events = Events()
    if args.text is None:
        for name in args.files:
            events.read(_get_input_path(name), args.encoding)
    elif fields := args.text.split():
        events.add([(fields[0], fields[1:])])
    return events


def _print_predictions(maxent: MaxEnt, contexts: list[str]) -> None:
    for ranking in maxent.predict_many(contexts):
        print("\t".join(f"{label} {probability:.6f}" for probability, label in ranking))
    sys.stdout.flush()  # the writer of stdin may be waiting for this result


def _get_input_path(name: str) -> str | None:
    return None if name == "-" else name
