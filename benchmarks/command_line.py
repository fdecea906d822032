"""The command line, as whole processes."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from inputs import SENTENCE, Inputs
from markdown_table import Table, format_size
from measure import PEER, POSTAGGER, run_commands, run_process
lazy import openpyxl
lazy import pyarrow as pa
lazy from pyarrow import parquet

type Commands = Mapping[str, Sequence[object]]

_SAMPLE_CORPUS = Path(__file__).parents[1] / "corpora" / "sample_train.txt"
_FILE_SIZE = 20_000_000
_FORMAT_INPUT_SIZE = 10_000_000


def measure_startup(inputs: Inputs) -> Table:
    tag_sentence = (*POSTAGGER, "tag", "-t", SENTENCE)
    commands: Commands = {
        "`jieba.posseg`": (*PEER, "tag_with_jieba", SENTENCE),
        "`rjieba`": (*PEER, "tag_with_rjieba", SENTENCE),
        "`postagger tag -t`": tag_sentence,
        "the same, empty kernel cache": ("env", f"NUMBA_CACHE_DIR={inputs.directory / 'empty_cache'}", *tag_sentence),
    }
    run_process(*commands["`jieba.posseg`"])  # writes jieba's dictionary cache
    timings = run_commands(commands, inputs.round_count + 2)
    rows = [
        [name, item.format_seconds(), item.format_time_ratio(timings["`jieba.posseg`"]), item.format_megabytes()]
        for name, item in timings.items()
    ]
    return Table(["One sentence", "Seconds", "Time / jieba", "MB"], rows)


def measure_file_tagging(inputs: Inputs) -> Table:
    output, size = inputs.directory / "output.txt", inputs.scale(_FILE_SIZE)
    rows: dict[str, list[str]] = {}
    for lines in (inputs.modern.lines, inputs.large.iter_lines(size)):
        text = inputs.write_lines("text.txt", lines)
        commands: Commands = {
            "a Python loop over `rjieba.tag`": (*PEER, "tag_file_with_rjieba", text, output.with_stem("rjieba")),
            "`postagger tag`": (*POSTAGGER, "tag", text, "-o", output),
            "`postagger tag --workers 1`": (*POSTAGGER, "tag", text, "-o", output, "--workers", 1),
        }
        timings = run_commands(commands, inputs.round_count)
        peer, *_ = timings.values()
        for name, item in timings.items():
            cells = item.format_seconds(), item.format_speed_ratio(peer), item.format_megabytes()
            rows.setdefault(name, [name]).extend(cells)
    header = ["File to file", "Modern text, s", "Speed / rjieba", "MB", "Large text, s", "Speed / rjieba", "MB"]
    return Table(header, list(rows.values()), f"The large input is {inputs.large.describe_repetition(size)}.")


def measure_formats(inputs: Inputs) -> Table:
    output = ("-o", inputs.directory / "formats.out", "--force")
    options = {
        "tag": output,
        **{f"tag --format {name}": output for name in ("underscore", "vertical", "tsv", "conllu", "jsonl")},
        "tag --split-sentences": output,
        "tag --unwrap": output,
        "count": ("-o", inputs.directory / "counts.csv", "--force"),
    }

    def build_commands(lines: list[str]) -> Commands:
        text = inputs.write_lines("text.txt", lines)
        commands = {f"`{name}`": (*POSTAGGER, *name.split(), text, *more) for name, more in options.items()}
        return commands | {'`count --pattern "a n"`': (*commands["`count`"], "--pattern", "a n")}

    return _compare_with_tag(inputs, map(build_commands, _get_line_sets(inputs)), inputs.round_count)


def measure_records(inputs: Inputs) -> Table:
    def build_commands(lines: list[str]) -> Commands:
        text = inputs.write_lines("text.txt", lines)
        commands: dict[str, Sequence[object]] = {"`tag`": (*POSTAGGER, "tag", text, "-o", text.with_stem("output"))}
        for suffix in (".jsonl", ".csv", ".parquet", ".xlsx"):
            records = _write_records(text.with_suffix(suffix), lines)
            command = (*POSTAGGER, "tag", records, "--field", "text", "-o", records.with_stem("output"), "--force")
            commands[f"`tag --field`, {suffix} to {suffix}"] = command
        return commands

    return _compare_with_tag(inputs, map(build_commands, _get_line_sets(inputs)), 1)


def _get_line_sets(inputs: Inputs) -> list[list[str]]:
    return [[SENTENCE], inputs.modern.lines, list(inputs.large.iter_lines(inputs.scale(_FORMAT_INPUT_SIZE)))]


def _compare_with_tag(inputs: Inputs, command_sets: Iterable[Commands], large_round_count: int) -> Table:
    """`command_sets` are for the inputs of `_get_line_sets`. The modern text is run only for its memory."""
    round_counts = inputs.round_count, 1, large_round_count
    small, medium, large = map(run_commands, command_sets, round_counts, strict=True)
    rows = [
        [
            name,
            *(small[name].format_seconds(), small[name].format_time_ratio(small["`tag`"])),
            *(large[name].format_seconds(), large[name].format_time_ratio(large["`tag`"])),
            *(medium[name].format_megabytes(), large[name].format_megabytes()),
        ]
        for name in large
    ]
    size = inputs.scale(_FORMAT_INPUT_SIZE)
    memory_columns = (f"MB at {format_size(count)}" for count in (inputs.modern.size, size))
    header = ["Command", "One sentence, s", "Time / `tag`", "Large text, s", "Time / `tag`", *memory_columns]
    repetition = ", timed once" if large_round_count == 1 else ""
    return Table(header, rows, f"The large input is {inputs.large.describe_repetition(size)}{repetition}.")


def _write_records(path: Path, lines: list[str]) -> Path:
    header, rows = ("id", "text"), list(enumerate(lines))
    match path.suffix:
        case ".jsonl":
            records = (json.dumps(dict(zip(header, row, strict=True)), ensure_ascii=False) for row in rows)
            path.write_text("\n".join(records) + "\n", "utf-8")
        case ".csv":
            with path.open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([header, *rows])
        case ".parquet":
            parquet.write_table(pa.table([range(len(lines)), lines], names=header), path)
        case ".xlsx":
            workbook = openpyxl.Workbook(write_only=True)
            sheet = workbook.create_sheet()
            sheet.append(header)
            for index, line in rows:  # a leading = would make the cell a formula
                sheet.append([index, openpyxl.cell.cell.ILLEGAL_CHARACTERS_RE.sub("", line).lstrip("=")])
            workbook.save(path)
    return path


def measure_compilation(inputs: Inputs) -> Table:
    text = inputs.write_lines("text.txt", inputs.modern.lines)
    command = (*POSTAGGER, "tag", text, "-o", inputs.directory / "output.txt")
    runs = {
        name: run_process(*command, NUMBA_CACHE_DIR=str(inputs.directory / "new_cache"))
        for name in ("first run, empty kernel cache", "second run")
    }
    rows = [[name, f"{run.seconds:.1f}", f"{run.megabytes:,.0f}"] for name, run in runs.items()]
    return Table(["`tag` on the modern text, timed once", "Seconds", "MB"], rows)


def measure_other_commands(inputs: Inputs) -> Table:
    model, events, engine, report = (inputs.directory / name for name in ("model", "events", "engine", "report.html"))
    rows: dict[str, list[str]] = {}
    for corpus in (_SAMPLE_CORPUS, inputs.write_pfr("test")):
        # In this order, each command's input exists.
        arguments = {
            "train --base default": (corpus, "-o", model),
            "eval": (corpus, "--report", report),
            "eval -m default -m": (model, corpus),
            "eval --folds 5": (corpus,),
            "events": (corpus, "-o", events),
            "maxent fit --algorithm scgis --iterations 10": (events, "--l2", 1, "-o", engine),
            "maxent predict": (events, "-m", engine, "--labelled"),
        }
        commands = {f"`{name}`": (*POSTAGGER, *name.split(), *more) for name, more in arguments.items()}
        for name, timing in run_commands(commands, inputs.round_count).items():
            rows.setdefault(name, [name]).extend([timing.format_seconds(), timing.format_megabytes()])
    return Table(["Command", "`sample_train.txt`, s", "MB", "`pfr:test`, s", "MB"], list(rows.values()))
