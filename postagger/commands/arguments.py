"""Command-line options that several commands share."""

import argparse
import os

from postagger.errors import PostaggerError
from postagger.tagging.tagger import SEGMENTERS, Tagger, load
from postagger.tagsets.mapping import TAGSETS


def parse_positive_int(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected an integer of at least 1, not {text!r}")
    return int(text)


def parse_tag_list(text: str) -> list[str]:
    if not (tags := text.replace("，", ",").replace(",", " ").split()):
        raise argparse.ArgumentTypeError(f"expected one or more tags, not {text!r}")
    return tags


def add_encoding_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoding", metavar="E", help="of the input (default: detected for files, UTF-8 for stdin)")


def add_model_option(parser: argparse.ArgumentParser, *, is_repeatable: bool = False) -> None:
    """Add -m. If `is_repeatable`, `args.model` is a list, or None if the option is absent."""
    action = "append" if is_repeatable else "store"
    summary = f"a model file (default: the shipped model){'; may be repeated' * is_repeatable}"
    parser.add_argument("-m", "--model", action=action, metavar="MODEL", help=summary)


def add_dictionary_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--user-dict", action="append", metavar="F", help="a dictionary in jieba's format; may be repeated")
    add("--segmenter", choices=SEGMENTERS, help="the word segmenter (default: the model's setting)")


def add_tagger_options(parser: argparse.ArgumentParser, *, is_model_repeatable: bool = False) -> None:
    add_model_option(parser, is_repeatable=is_model_repeatable)
    add_dictionary_options(parser)
    add = parser.add_argument
    add("--tagset", choices=TAGSETS, help="the output tag set (default: the model's setting)")
    add(
        "--join-names",
        action=argparse.BooleanOptionalAction,
        help="write 王小明/nr rather than 王/nr 小明/nr",
    )


def load_tagger(args: argparse.Namespace, model: str | None = None) -> Tagger:
    """Load `model` (default: `args.model`) with the settings and dictionaries of `add_tagger_options`."""
    tagger = load(model or args.model, None, args.segmenter, args.tagset, args.join_names)
    for path in args.user_dict or ():
        tagger.load_user_dict(path, args.encoding)
    return tagger


def decode_text_argument(argument: str) -> str:
    """Return a command-line argument as Unicode text with LF line endings and no final newline."""
    try:
        argument.encode()
    except UnicodeError:
        try:  # an ASCII locale, such as C, under a terminal that sends UTF-8
            argument = os.fsencode(argument).decode()
        except UnicodeError:
            raise PostaggerError("the text is not in the terminal's encoding; pass it in a file") from None
    return argument.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n")
