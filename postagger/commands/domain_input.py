"""The options and the input that `discover` and `select` share."""

import argparse
from collections.abc import Iterator

from tqdm import tqdm

from postagger.commands.arguments import add_dictionary_options, add_encoding_option, add_model_option
from postagger.commands.editable_output import check_editable_output
from postagger.commands.inputs import find_input_files
from postagger.commands.jobs import add_workers_option, select_worker_count
from postagger.errors import PostaggerError


def add_domain_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="raw text files or directories (default: stdin, which - also names)")
    add("--force", action="store_true", help="overwrite an output file that may have been edited")
    add_input = parser.add_mutually_exclusive_group().add_argument
    add_input("--field", metavar="NAME", help="read this field of JSON Lines, or this column of a table")
    add_input("--unwrap", action="store_true", help="join the hard-wrapped lines of each paragraph")
    add_encoding_option(parser)
    add_workers_option(parser)
    add_model_option(parser)
    add_dictionary_options(parser)
    add("--tagset", type=_parse_tagset, default="native", help=argparse.SUPPRESS)
    parser.set_defaults(join_names=False)


def _parse_tagset(text: str) -> str:
    if text != "native":
        raise argparse.ArgumentTypeError(
            f"a model learns and loads only its own tag set, not {text!r}; drop --tagset here, and pass it to `tag`"
        )
    return text


class DomainInput:
    """The texts that the options of `add_domain_options` name. Creating it validates the inputs and `args.output`."""

    def __init__(self, args: argparse.Namespace, command: str) -> None:
        self._args, self._files = args, find_input_files(args.files, excluded=args.output)
        inputs = [*(file.name for file in self._files), args.model, *(args.user_dict or ())]
        check_editable_output(args.output, inputs, command, force=args.force)
        self.worker_count = select_worker_count(args.workers, self._files)
        self.character_count = 0

    def __iter__(self) -> Iterator[str]:
        """Yield blocks of text, with a progress bar on a terminal. Raises `PostaggerError` if all are blank."""
        args, is_blank = self._args, True
        with tqdm(desc="read", unit=" characters", unit_scale=True, delay=1, leave=False, disable=None) as bar:
            for file in self._files:
                for block in file.read_text_blocks(args.encoding, args.field, unwrap=args.unwrap):
                    is_blank = is_blank and not block.strip()
                    self.character_count += len(block)
                    bar.update(len(block))
                    yield block
        if is_blank:
            names = self._args.files if any(file.path for file in self._files) else ["stdin"]
            raise PostaggerError(f"{', '.join(names):.200}: the input is empty; give raw text from your domain")
