"""Time and memory on inputs that are 10 to 100 times the usual size. Each row is timed once."""

import os
from collections.abc import Iterator

from inputs import Inputs, build_replacements, format_sentence
from markdown_table import Table, format_size
from measure import POSTAGGER, Run, run_commands, run_process


def measure_adaptation(inputs: Inputs) -> Table:
    sizes = [inputs.scale(10_000_000), inputs.scale(100_000_000)]
    header, rows = ["Command"], dict[str, list[str]]()
    for size in sizes:
        text = inputs.write_lines("text.txt", inputs.large.iter_lines(size, mutate=True))
        names = "tag", "discover", "select --top 200"
        commands = {
            f"`{name}`": (*POSTAGGER, *name.split(), text, "-o", text.with_stem(f"{name} {size}")) for name in names
        }
        timings = run_commands(commands, 1)
        header += [f"{format_size(size)} characters, s", "Time / `tag`", "MB"]
        for name, item in timings.items():
            cells = item.format_seconds(), item.format_time_ratio(timings["`tag`"]), item.format_megabytes()
            rows.setdefault(name, [name]).extend(cells)
    note = (
        f"Timed once, on {' and on '.join(map(inputs.large.describe_repetition, sizes))}. "
        "Each further copy has 2% of its Han characters replaced, so that the vocabulary grows."
    )
    return Table(header, list(rows.values()), note)


def measure_memory(inputs: Inputs) -> Table:
    rows, sizes = [], [inputs.scale(size) for size in (36_000_000, 360_000_000, 10_000_000)]
    for size, separator in zip(sizes, ("\n", "\n", ""), strict=True):
        text = inputs.write_lines("text.txt", inputs.large.iter_lines(size), separator)
        name = f"{text.stat().st_size / 1e6:,.0f} MB{'' if separator else ' in one line'}"
        rows.append(_format_row(name, run_process(*POSTAGGER, "tag", text, "-o", os.devnull)))
    note = f"Timed once. The largest file has {inputs.large.describe_repetition(max(sizes))}."
    return Table(["`tag` on a file of", "Seconds", "MB"], rows, note)


def measure_large_corpus(inputs: Inputs) -> Table:
    sentences, rows = inputs.read_pfr("train"), []

    def iter_copies(copy_count: int) -> Iterator[str]:
        for copy in range(copy_count):
            replacements = build_replacements(copy, 11)
            yield from (format_sentence(sentence).translate(replacements) for sentence in sentences)

    for copy_count in (1, 11):
        corpus = inputs.write_lines("corpus.txt", iter_copies(copy_count))
        size = format_size(copy_count * sum(map(len, sentences)))
        for command, options in (("train", ("-o", inputs.directory / "model")), ("eval", ())):
            rows.append(_format_row(f"`{command}`, {size} tokens", run_process(*POSTAGGER, command, corpus, *options)))
    note = "Timed once, on `pfr:train` and on 11 copies of it, each with 9% of its Han characters replaced."
    return Table(["Command", "Seconds", "MB"], rows, note)


def _format_row(name: str, run: Run) -> list[str]:
    return [name, f"{run.seconds:.1f}", f"{run.megabytes:,.0f}"]
