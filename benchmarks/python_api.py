"""The Python interfaces, in a process whose kernels are already loaded."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from importlib.util import find_spec
from typing import Any

import jieba.posseg
import rjieba
from inputs import SENTENCE, Inputs
from markdown_table import Table, format_size
from measure import POSTAGGER, Run, Timing, run_paired, run_process, time_iteration
lazy import spacy
lazy from pyspark.sql import SparkSession

import postagger
import postagger.jieba
from postagger import posseg
from postagger.types import Sentence
lazy from postagger.spark import tag_column

# Sets up a new tagger, which is not timed, and returns a lazy iterable that processes the texts with it.
type Interface = Callable[[list[str]], Iterable[Any]]

_WARM_UP_TEXTS = [SENTENCE] * 500
# These are too slow to run on all of the text. Each gets every nth line, and its time is extrapolated.
_SAMPLING_STRIDES = {"`jieba.posseg.lcut`": 20, "`jieba.lcut`": 5}


def measure_tagging(inputs: Inputs) -> Table:
    with_dictionary = postagger.load(user_dict=inputs.write_dictionary(100_000))
    interfaces: dict[str, Interface] = {
        "`rjieba.tag`": partial(map, rjieba.tag),
        "`tag`": lambda texts: map(postagger.load().tag, texts),
        f"`tag`, {inputs.scale(100_000):,} user words": lambda texts: map(with_dictionary.with_settings().tag, texts),
        "`tag_many`": lambda texts: postagger.load().tag_many(texts),
        "`tag_many`, 2 workers": lambda texts: postagger.load().tag_many(texts, 2),
        "`tag_table`": lambda texts: map(postagger.load().tag_table, [texts]),
        "`tag_table`, 2 workers": lambda texts: map(partial(postagger.load().tag_table, workers=2), [texts]),
        "`analyze`": lambda texts: map(postagger.load().analyze, texts),
        "`posseg.lcut`": lambda texts: map(posseg.POSTokenizer(postagger.load()).lcut, texts),
    }
    if find_spec("spacy"):
        config = {"nlp": {"tokenizer": {"@tokenizers": "postagger.Tokenizer"}}}
        interfaces["spaCy's `pipe`"] = lambda texts: spacy.blank("xx", config=config).pipe(texts)
    interfaces["`jieba.posseg.lcut`"] = partial(map, jieba.posseg.lcut)
    return _compare_interfaces(inputs, interfaces)


def measure_segmentation(inputs: Inputs) -> Table:
    def create_tokenizer() -> postagger.jieba.Tokenizer:
        tokenizer = postagger.jieba.Tokenizer()
        tokenizer.initialize()
        return tokenizer

    interfaces: dict[str, Interface] = {
        "`rjieba.cut`": partial(map, rjieba.cut),
        "`postagger.jieba.lcut`": lambda texts: map(create_tokenizer().lcut, texts),
        "`jieba.lcut`": partial(map, jieba.lcut),
    }
    return _compare_interfaces(inputs, interfaces)


def _compare_interfaces(inputs: Inputs, interfaces: Mapping[str, Interface]) -> Table:
    """The first of `interfaces` is rjieba's and the last is jieba's."""
    text, (rjieba_name, *_, jieba_name) = inputs.modern, interfaces
    _time_interfaces(interfaces, _WARM_UP_TEXTS, 1)
    paragraphs = _time_interfaces(interfaces, text.lines, inputs.round_count + 2)
    sentences = _time_interfaces(interfaces, text.sentences, inputs.round_count + 2)
    rows = [
        [
            name,
            f"{text.size / paragraphs[name].seconds / 1e6:.2f}",
            *(paragraphs[name].format_speed_ratio(paragraphs[peer]) for peer in (rjieba_name, jieba_name)),
            f"{sentences[name].seconds / len(text.sentences) * 1e6:.1f}",
            *(sentences[name].format_speed_ratio(sentences[peer]) for peer in (rjieba_name, jieba_name)),
        ]
        for name in interfaces
    ]
    ratios = ["Speed / rjieba", "Speed / jieba"]
    note = (
        f"The modern text, as paragraphs and as {len(text.sentences):,} distinct sentences of "
        f"{sum(map(len, text.sentences)) / len(text.sentences):.0f} characters on average. "
        f"jieba is timed on 1 in {_SAMPLING_STRIDES[jieba_name]} of them."
    )
    return Table(["Call", "Paragraphs, M characters/s", *ratios, "Sentence, µs", *ratios], rows, note)


def _time_interfaces(interfaces: Mapping[str, Interface], texts: list[str], round_count: int) -> dict[str, Timing]:
    def time_interface(name: str) -> Run:
        sample = texts[:: _SAMPLING_STRIDES.get(name, 1)]
        seconds = time_iteration(interfaces[name](sample)).seconds
        return Run(seconds * sum(map(len, texts)) / sum(map(len, sample)))

    return run_paired({name: partial(time_interface, name) for name in interfaces}, round_count)


def measure_spark(inputs: Inputs) -> Table:
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {"spark.ui.enabled": False, "spark.ui.showConsoleProgress": False, "spark.driver.host": "127.0.0.1"}
    # Spark keeps its workers' taggers between jobs, so each round gets different lines.
    parts = [inputs.large.lines[index :: inputs.round_count] for index in range(inputs.round_count)]
    with SparkSession.builder.master("local[2]").config(map=settings).getOrCreate() as spark:

        def write_tokens(frame: Any) -> None:
            tag_column(frame, "text", "tokens").write.format("noop").mode("overwrite").save()

        def time_spark(texts: list[str]) -> Run:
            frame = spark.createDataFrame([(text,) for text in texts], "text string").cache()
            frame.count()
            return time_iteration(map(write_tokens, [frame]))

        def bind_parts(job: Callable[[list[str]], Run]) -> Callable[[], Run]:
            return map(job, parts).__next__

        time_spark(_WARM_UP_TEXTS)
        postagger.load().tag_table(_WARM_UP_TEXTS)
        jobs = {
            "`rjieba.tag`": bind_parts(lambda texts: time_iteration(map(rjieba.tag, texts))),
            "`tag_table`, 2 workers": bind_parts(
                lambda texts: time_iteration(map(partial(postagger.load().tag_table, workers=2), [texts]))
            ),
            "Spark's `tag_column`, 2 workers": bind_parts(time_spark),
        }
        timings = run_paired(jobs, inputs.round_count)
        job_seconds = min(time_spark([SENTENCE]).seconds for _ in range(inputs.round_count))
    rjieba_timing = timings["`rjieba.tag`"]
    rows = [[name, item.format_seconds(), item.format_speed_ratio(rjieba_timing)] for name, item in timings.items()]
    note = (
        f"Each run has a different {format_size(inputs.large.size / len(parts))} characters of the large text. "
        f"Spark is in local mode, where a job of one sentence takes at least {job_seconds:.2f} s."
    )
    return Table(["Call", "Seconds", "Speed / rjieba"], rows, note)


def measure_corpus_reading(inputs: Inputs) -> Table:
    text = inputs.write_lines("text.txt", inputs.modern.lines)
    paths = {name: inputs.directory / name for name in ("slash", "underscore", "vertical", "tsv", "conllu", "jsonl")}
    for name, path in paths.items():
        run_process(*POSTAGGER, "tag", text, "--format", name, "-o", path)
    sentences = postagger.read_corpus(paths["slash"])
    paths["characters"] = inputs.write_lines("characters", _format_character_rows(sentences))
    token_count = sum(map(len, sentences))
    del sentences

    def time_reading(name: str) -> Run:
        return time_iteration(map(postagger.read_corpus, [paths[name]]))

    timings = run_paired({name: partial(time_reading, name) for name in paths}, inputs.round_count + 2)
    speeds = [f"{token_count / timing.seconds / 1e6:.1f}" for timing in timings.values()]
    return Table(["`read_corpus`", *paths], [["M tokens/s", *speeds]])


def _format_character_rows(sentences: Iterable[Sentence]) -> Iterator[str]:
    for sentence in sentences:
        for word, tag in sentence:
            characters = "".join(word.split())
            labels = "S" if len(characters) == 1 else "B" + "M" * (len(characters) - 2) + "E"
            yield from (f"{character}\t{label}-{tag}" for character, label in zip(characters, labels, strict=True))
        yield ""
