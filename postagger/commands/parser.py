"""An argument parser that rejects a repeated single-value option."""

import argparse
import os
from typing import Any


class ArgumentParser(argparse.ArgumentParser):
    """Declare an option with `action="append"` to allow its repetition."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"formatter_class": _create_formatter, **kwargs})
        for action_name in (None, "store"):
            self.register("action", action_name, _StoreOnceAction)


def _create_formatter(prog: str) -> argparse.HelpFormatter:
    """argparse would import shutil, and with it every compression module, to get the width on each start-up."""
    columns = os.get_terminal_size().columns if os.isatty(1) else 0
    return argparse.HelpFormatter(prog, width=(columns or 80) - 2)


class _StoreOnceAction(argparse.Action):
    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, values: Any, option: str | None = None
    ) -> None:
        if option is not None:
            stored_options = vars(namespace).setdefault("_stored_options", set())
            if self.dest in stored_options:
                raise argparse.ArgumentError(self, "takes one value, but was given more than once")
            stored_options.add(self.dest)
        setattr(namespace, self.dest, values)
