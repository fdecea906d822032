"""`postagger compile`: fills the kernel cache by running a tiny job of every kind."""

import argparse
import io
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

import postagger
from postagger.commands import main
from postagger.errors import PostaggerError
from postagger.jieba import Tokenizer
from postagger.maxent.events import MAX_LABEL_COUNT
from postagger.maxent.options import ALGORITHMS
from postagger.maxent.scaling import MAX_FLOAT64_SIZE
from postagger.runtime import jit

_TEXT = "王小明把书放好，又买了一把伞。\n我们明天去北京学习。\n他在2024年锁了3次门。\n"
# Kernels are specialized on argument types only, so other inputs and models need no other machine code.
_COMMAND_LINES = (
    "tag text.txt -o corpus.txt",
    "tag text.txt --user-dict words.txt --format conllu",
    "count text.txt",
    "explain 买了一把伞",
    "discover text.txt",
    "select text.txt",
    "eval corpus.txt",
    "events corpus.txt",
    "train corpus.txt --iterations 2 -o base.model",
    "train corpus.txt --iterations 2 --base base.model -o adapted.model",
)


def configure_parser(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Set NUMBA_CACHE_DIR to choose the cache directory, both now and when running other commands."
    parser.set_defaults(run=_run_command)


def _run_command(_args: argparse.Namespace) -> None:
    with TemporaryDirectory(prefix="postagger-") as directory, jit.force_compilation():
        jobs: list[Callable[[], None]] = [partial(_run_command_line, line, Path(directory)) for line in _COMMAND_LINES]
        Path(directory, "text.txt").write_text(_TEXT * 10, "utf-8")
        Path(directory, "words.txt").write_text("".join(f"词语{index}\n" for index in range(100)), "utf-8")
        jobs += _run_tagger_api, partial(_run_jieba_api, Path(directory, "words.txt")), _run_maxent_api
        for job in tqdm(jobs, "compiling", leave=False, disable=None):
            job()
            try:
                paths = jit.save_kernels()
            except OSError as error:
                raise PostaggerError(str(error)) from None
    print(f"{len(paths)} kernels are cached in {', '.join(sorted({str(path.parent) for path in paths}))}")


def _run_command_line(line: str, directory: Path) -> None:
    """Run a command with its output discarded. Each argument with a dot is the name of a file in `directory`."""
    arguments = [str(directory / argument) if "." in argument else argument for argument in line.split()]
    messages = io.StringIO()
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")), redirect_stderr(messages):
        status = main(arguments)
    if status:
        raise PostaggerError(f"the sample job `{line}` failed: {messages.getvalue().strip()}")


def _run_tagger_api() -> None:
    tagger = postagger.load()
    tagger.add_word("明天去")
    tagger.del_word("北京")
    tagger.tag(_TEXT)
    tagger.segment(_TEXT)
    list(tagger.iter_spans(_TEXT, with_confidences=True))
    if find_spec("pyarrow"):
        tagger.tag_table([_TEXT])


def _run_jieba_api(dictionary_path: Path) -> None:
    tokenizer = Tokenizer()
    tokenizer.set_dictionary(dictionary_path)
    tokenizer.lcut(_TEXT, cut_all=True)
    tokenizer.lcut_for_search(_TEXT)


def _run_maxent_api() -> None:
    for event_count in 2, MAX_FLOAT64_SIZE // MAX_LABEL_COUNT + 1:  # in float64, then in float32
        maxent = postagger.MaxEnt()
        maxent.add_events((str(index % MAX_LABEL_COUNT), f"p{index % 2}") for index in range(event_count))
        for algorithm in ALGORITHMS:
            maxent.train(2, tol=0, algorithm=algorithm)
