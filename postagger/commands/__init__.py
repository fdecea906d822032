"""The command-line interface. Each command is a module whose `configure_parser(parser)` sets the default `run`."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from postagger import __version__
from postagger.commands.messages import describe_system_error, rewrite_parameters
from postagger.commands.parser import ArgumentParser
from postagger.commands.signals import install_signal_handlers
from postagger.commands.streams import configure_progress_bars, configure_streams, print_stderr, redirect_to_null
from postagger.errors import PostaggerError
lazy from postagger.commands.compile_notice import start_compile_notice

_COMMANDS = {
    "tag": "tag raw or segmented text",
    "count": "count tagged words or tag patterns",
    "discover": "find the words of raw text that the model splits, as a user dictionary",
    "select": "select the sentences most worth correcting, as a pre-tagged corpus",
    "train": "train a model on an annotated corpus, or adapt one",
    "eval": "score a model on an annotated corpus",
    "explain": "show each word's tag distribution and the features behind it",
    "events": "write the (x, y) events that templates make of a corpus",
    "info": "show a model's card, tags and templates",
    "maxent": "use the maximum-entropy engine alone, on an events file",
    "compile": "compile every kernel into the cache ahead of time",
}
_QUICK_COMMANDS = ("tag", "count", "explain", "info")  # importing tqdm in advance would slow their start-up
_INTERRUPTED_STATUS = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command in `arguments` (default: `sys.argv[1:]`) and return its exit status.

    The status is 0 on success, 1 for invalid input and 130 after an interrupt. A usage error raises `SystemExit(2)`.
    """
    if arguments is None:  # process-wide settings are changed only when running as the program
        arguments = sys.argv[1:]
        install_signal_handlers()
        # Commands create few reference cycles, and scanning numba's objects slows start-up and exit.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
    # No command uses BLAS, and starting its threads dominates the time to tag one sentence.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    configure_streams()
    try:
        args = _parse_arguments(arguments)
        if sys.stderr.isatty():
            start_compile_notice()
        if arguments[0] not in _QUICK_COMMANDS:
            configure_progress_bars()
        args.run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED_STATUS
    except BrokenPipeError:
        redirect_to_null(sys.stdout)
    except PostaggerError as error:
        return _report_error(rewrite_parameters(str(error)))
    except (MemoryError, OSError, ImportError, RuntimeError) as error:
        if (message := describe_system_error(error)) is None:
            raise
        return _report_error(message)
    return 0


def _parse_arguments(arguments: Sequence[str]) -> argparse.Namespace:
    command_name = arguments[0] if arguments else ""
    if (summary := _COMMANDS.get(command_name)) is None:
        _exit_with_overview(arguments)
    command = ArgumentParser(prog=f"postagger {command_name}", description=f"{summary[0].upper()}{summary[1:]}.")
    import_module(f".{command_name}", __name__).configure_parser(command)  # only this command is imported
    args, unparsed = command.parse_known_args(arguments[1:])
    if unparsed:  # files on both sides of an option, which argparse cannot combine with subcommands
        args = (command.parse_args if command_name == "maxent" else command.parse_intermixed_args)(arguments[1:])
    for name, value in vars(args).items():
        if name != "text" and "" in (value if isinstance(value, list) else [value]):
            command.error(f"the value for {name.replace('_', '-')} is empty; is a shell variable unset?")
    return args


def _exit_with_overview(arguments: Sequence[str]) -> NoReturn:
    """Handle --help, --version, and a missing or unknown command."""
    parser = ArgumentParser(prog="postagger", description="Chinese part-of-speech tagging.")
    parser.add_argument("--version", action="version", version=f"postagger {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in _COMMANDS.items():
        commands.add_parser(name, help=summary)
    parser.parse_args(arguments)
    parser.error("the command must be the first argument")


def _report_error(message: str) -> int:
    try:
        sys.stdout.flush()
    except PostaggerError, OSError:
        redirect_to_null(sys.stdout)
    print_stderr(f"postagger: {message}")
    return 1
