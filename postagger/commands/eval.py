"""`eval`: score a model or predictions on an annotated corpus, compare two of them, or cross-validate."""

import argparse
import json
from collections import Counter
from functools import partial

from postagger.commands.arguments import add_tagger_options, load_tagger, parse_positive_int
from postagger.commands.corpus_arguments import add_corpus_options, load_corpus
from postagger.commands.fitting_arguments import add_fitting_options, get_fitting_options
from postagger.commands.messages import rewrite_parameters
from postagger.commands.output_file import OutputKind, add_force_option, check_output, match_lines
from postagger.commands.streams import print_stderr
from postagger.corpus import FORMATS, Corpus
from postagger.errors import CorpusError
from postagger.evaluation import Comparison, Report, compare_taggers, evaluate, evaluate_predictions
from postagger.evaluation.diagnostics import is_upos
from postagger.tagging.tagger import Tagger
lazy from postagger.training.cross_validation import cross_validate

_REPORT_OUTPUT = OutputKind("an HTML report", match_lines("<!DOCTYPE html>", first_only=True), is_compressible=False)


def configure_parser(parser: argparse.ArgumentParser) -> None:
    add_corpus_options(parser)
    add_tagger_options(parser, is_model_repeatable=True)
    add = parser.add_argument
    add("--predictions", action="append", metavar="FILE", help="score this tagger output; may be repeated")
    add("--predictions-format", choices=FORMATS, help="the format of the predictions (default: detected)")
    add("--json", action="store_true", help="print the report as JSON, with scores as fractions")
    add("--report", metavar="OUT.html", help="also write the report as one offline page, with charts")
    add("--folds", type=parse_positive_int, metavar="K", help="train and score K models, with the options below")
    add("--templates", action="append", metavar="NAME_OR_FILE", help="the tagger's feature templates; may be repeated")
    add("--no-segmenter", action="store_true", help="train no segmenter; jieba then segments the raw text")
    add_fitting_options(parser)
    add_force_option(parser)
    parser.epilog = "Two models, two predictions or one of each are compared. -m default names the shipped model."
    parser.set_defaults(run=partial(_run_command, parser))


def _run_command(parser: argparse.ArgumentParser, args: argparse.Namespace) -> None:
    _check_usage(parser, args)
    if args.report is not None:
        path_lists = args.corpus, args.model, args.predictions, args.templates, args.user_dict
        inputs = [path for paths in path_lists for path in paths or ()]
        check_output(args.report, inputs, _REPORT_OUTPUT, force=args.force)
    result = _compute_result(args)
    _rewrite_warnings(result)
    for warning in result.warnings:
        print_stderr(f"postagger: warning: {warning}")
    if args.report is not None:  # before printing, which fails if stdout is a closed pipe
        result.save_html(args.report)
    print(json.dumps(result.to_dict(), ensure_ascii=False, allow_nan=False, indent=2) if args.json else result)


def _check_usage(parser: argparse.ArgumentParser, args: argparse.Namespace) -> None:
    """Reject options that would have no effect on the scores."""
    has_tagger_options = args.user_dict or args.segmenter or args.tagset
    if args.predictions_format and not args.predictions:
        parser.error("--predictions-format requires --predictions")
    if args.folds is None:
        if args.templates or args.no_segmenter or get_fitting_options(args):
            parser.error("training options require --folds; to evaluate an existing model, pass -m")
        if (count := len(args.model or ()) + len(args.predictions or ())) > 2:
            parser.error(f"-m and --predictions name {count} taggers, but a comparison takes 2")
        if args.predictions and not args.model and has_tagger_options:
            parser.error("--user-dict, --segmenter and --tagset apply to a model, not to --predictions")
    elif args.folds < 2:
        parser.error("--folds must be at least 2")
    elif args.model or args.predictions or has_tagger_options:
        parser.error(
            "--folds trains its own models, so it takes no -m, --predictions, --user-dict, --segmenter or --tagset"
        )


def _compute_result(args: argparse.Namespace) -> Report | Comparison:
    if args.folds is not None:
        options = {"templates": args.templates, "no_segmenter": args.no_segmenter, **get_fitting_options(args)}
        return cross_validate(load_corpus(args, args.corpus), args.folds, show_progress=True, **options)
    prediction_paths = args.predictions or []
    model_paths = args.model or ([] if prediction_paths else ["default"])
    taggers = [load_tagger(args, path) for path in model_paths]
    gold = load_corpus(args, args.corpus)
    predictions = [_load_predictions(args, path, gold) for path in prediction_paths]
    names = [*model_paths, *prediction_paths]
    if len(names) == 2:
        systems: list[Tagger | Corpus] = [*taggers, *predictions]
        return compare_taggers(systems[0], systems[1], gold, names=names, show_progress=True)
    if predictions:
        return evaluate_predictions(predictions[0], gold, name=names[0])
    return evaluate(taggers[0], gold, name=names[0], show_progress=True)


def _load_predictions(args: argparse.Namespace, path: str, gold: Corpus) -> Corpus:
    """Read `path`. From CoNLL-U, the default tag column is the one that corresponds to the tags of `gold`."""
    column = args.column or (None if is_upos(Counter(tag for sentence in gold for _, tag in sentence)) else "xpos")
    try:
        return load_corpus(
            argparse.Namespace(**vars(args) | {"format": args.predictions_format, "column": column}), [path]
        )
    except CorpusError as error:
        raise CorpusError(str(error).replace("`format=", "`predictions_format=")) from None


def _rewrite_warnings(result: Report | Comparison) -> None:
    """Name options in place of Python parameters, for the JSON and HTML output too."""
    for warnings in (item.warnings for item in [result, *getattr(result, "reports", ())]):
        warnings[:] = map(rewrite_parameters, warnings)
