"""Measures postagger against its peers, and prints Markdown tables. docs/speed.md describes the method."""

import argparse
import compileall
import logging
import os
import platform
import sys
import tempfile
import time
import traceback
from importlib.metadata import version
from pathlib import Path

import command_line
import jieba
import large_input
import python_api
import training
from inputs import Inputs
from markdown_table import Table, replace_section
from measure import POSTAGGER, run_process

import postagger

DEFAULT_SECTIONS = {
    "api": python_api.measure_tagging,
    "lcut": python_api.measure_segmentation,
    "spark": python_api.measure_spark,
    "startup": command_line.measure_startup,
    "file": command_line.measure_file_tagging,
    "formats": command_line.measure_formats,
    "records": command_line.measure_records,
    "adaptation": large_input.measure_adaptation,
    "memory": large_input.measure_memory,
    "compile": command_line.measure_compilation,
    "training": training.measure_training,
}
OPTIONAL_SECTIONS = {
    "commands": command_line.measure_other_commands,
    "reading": python_api.measure_corpus_reading,
    "large-corpus": large_input.measure_large_corpus,
    "accuracy": training.measure_accuracy,
    "ltp": training.measure_ltp,
}
SECTIONS = DEFAULT_SECTIONS | OPTIONAL_SECTIONS


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("text", type=Path, metavar="TEXT", help="unrepeated paragraphs, one a line, that no model was trained on")
    add(
        "sections",
        nargs="*",
        choices=SECTIONS,
        metavar="SECTION",
        help=f"by default {', '.join(DEFAULT_SECTIONS)}; on request {', '.join(OPTIONAL_SECTIONS)}",
    )
    add("--large", type=Path, metavar="PATH", help="a file or directory of text for the large inputs (default: TEXT)")
    add("--scale", type=float, default=1.0, help="multiplies every input size; 0.01 is a smoke test (default: 1)")
    add("--rounds", type=int, default=3, help="paired runs for each median; in-process ones get 2 more (default: 3)")
    add("--update", type=Path, metavar="PAGE", help="also write each table between its markers in this Markdown file")
    args = parser.parse_intermixed_args()
    if not 0 < args.scale <= 1 or args.rounds < 1:
        parser.error(f"expected 0 < --scale <= 1 and --rounds >= 1, not {args.scale} and {args.rounds}")
    for path in (args.text, args.large, args.update):
        if path and not path.exists():
            parser.error(f"{path} does not exist")
    return args


def describe_environment(inputs: Inputs) -> Table:
    packages = ", ".join(f"{name} {version(name)}" for name in ("numba", "jieba", "rjieba", "python-crfsuite"))
    machine = f"{platform.system()} on {platform.machine()}, {os.process_cpu_count()} cores"
    rows = [
        ["Machine", machine],
        ["Software", f"Python {platform.python_version()}, {packages}"],
        ["Modern text", inputs.modern.describe()],
        ["Large text", inputs.large.describe()],
    ]
    return Table(["Setup", ""], rows)


def main() -> int:
    args = parse_arguments()
    jieba.setLogLevel(logging.ERROR)
    compileall.compile_dir(Path(postagger.__file__).parent, quiet=1)  # as pip does; a checkout may have no bytecode
    run_process(*POSTAGGER, "compile")
    failed_sections = []
    with tempfile.TemporaryDirectory() as directory:
        inputs = Inputs(args.text, args.large or args.text, Path(directory), args.scale, args.rounds)
        sections = {"setup": describe_environment} | {
            name: SECTIONS[name] for name in args.sections or DEFAULT_SECTIONS
        }
        for name, measure_section in sections.items():
            inputs.clear_directory()
            start = time.perf_counter()
            try:
                markdown = measure_section(inputs).format()
            except Exception:  # the other sections are still worth measuring
                traceback.print_exc()
                failed_sections.append(name)
                continue
            print(f"### {name} ({time.perf_counter() - start:.0f} s)\n\n{markdown}\n", flush=True)
            if args.update:
                replace_section(args.update, name, markdown)
    if failed_sections:
        print(f"failed sections: {', '.join(failed_sections)}", file=sys.stderr)
    return 1 if failed_sections else 0


if __name__ == "__main__":
    sys.exit(main())
