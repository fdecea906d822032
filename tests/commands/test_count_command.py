import argparse
import csv
import json
import random
from collections import Counter
from functools import partial
from itertools import pairwise
from pathlib import Path

import pytest
from cli_support import SAMPLE_TEXT, run_cli, run_expecting_error, write_file

from postagger.commands import count
from postagger.output import token_source

FRAGMENTS = ["我们", "喜欢", "北京", "美丽", "城市", "锁", "一把", "好", "的", "，", "。", "😀", " ", "iPhone", '"']


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_file("in", f"{SAMPLE_TEXT}\n北京\n")


@pytest.fixture
def tagged_lines(default_tagger, monkeypatch):
    monkeypatch.setattr("postagger.io.text_reader._CHUNK", 2000)
    monkeypatch.setattr(token_source, "_BATCH_TOKEN_COUNT", 1)
    rng = random.Random(0)
    lines = ["".join(rng.choices(FRAGMENTS, k=length)) for length in [*rng.choices(range(12), k=500), 12_000]]
    write_file("in", "\n".join(lines))
    return list(map(default_tagger.tag, lines))


def run_count(line):
    rows = csv.reader(run_cli(f"count {line}").out.splitlines(), delimiter="\t")
    return [((word, tag), int(frequency)) for word, tag, frequency in rows]


@pytest.mark.parametrize("workers", [1, 3])
def test_counts_equal_those_of_tag(tagged_lines, workers):
    expected = Counter(pair for pairs in tagged_lines for pair in pairs).most_common()
    assert run_count(f"in --workers {workers}") == expected
    assert run_count("in --top 3") == expected[:3]
    assert run_count("in --keep v,n*") == [row for row in expected if row[0][1] == "v" or row[0][1].startswith("n")]


def test_a_pattern_counts_adjacent_tokens_within_a_line(tagged_lines):
    bigrams = Counter(
        (f"{left[0]} {right[0]}", f"{left[1]} {right[1]}") for pairs in tagged_lines for left, right in pairwise(pairs)
    ).most_common()
    assert run_count("in --pattern '* *' --workers 2") == bigrams
    expected = [row for row in bigrams if row[0][1].startswith(("a n", "r n"))]
    assert expected and run_count("in --pattern 'a|r n*'") == expected


def test_a_field_is_counted_without_joining_records():
    write_file("in.csv", "id,text\n1,北京\n2,\n3,北京\n")
    assert run_count("in.csv --field text") == [(("北京", "ns"), 2)]
    assert run_cli("count in.csv --field text --pattern 'ns ns'") == (
        "",
        "postagger: no words match --pattern in the input\n",
    )


def test_empty_input_gives_an_empty_table():
    assert run_cli("count -o out.csv").err == "postagger: no words in the input\n"
    assert Path("out.csv").read_text("utf-8-sig") == "word,tag,count\n"


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.txt", "out.xlsx", "out.parquet", "out.jsonl"])
def test_the_extension_selects_the_table_format(name):
    pandas = pytest.importorskip("pandas")
    for _ in range(2):
        assert run_cli(f"count in --top 2 -o {name}") == ("", "")
    readers = {
        ".csv": pandas.read_csv,
        ".xlsx": partial(pandas.read_excel, engine="openpyxl"),
        ".parquet": pandas.read_parquet,
        ".jsonl": lambda name: pandas.DataFrame(map(json.loads, Path(name).read_text("utf-8").splitlines())),
    }
    assert readers.get(Path(name).suffix, pandas.read_table)(name).to_dict("records") == [
        {"word": "北京", "tag": "ns", "count": 2},
        {"word": "我们", "tag": "r", "count": 1},
    ]


def test_an_unknown_tag_gets_the_choices():
    assert run_expecting_error("count in --pattern 'a zz*'").startswith(
        "--pattern: there is no tag 'zz*'; choose from "
    )
    assert "add --tagset upos" in run_expecting_error("count in --keep NOUN")
    assert run_count("in --keep PROPN --tagset upos") == [(("北京", "PROPN"), 2)]


def test_a_terminal_gets_aligned_bars(monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", "30")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    write_file("in", "北京\n北京\n北京\n北京\niPhone\n")
    parser = argparse.ArgumentParser()
    count.configure_parser(parser)
    arguments = parser.parse_args(["in"])
    arguments.run(arguments)
    assert capsys.readouterr().out.splitlines() == [
        "北京    ns  4  ██████████████",
        "iPhone  nx  1  ███▌",
        "",
        "5 in total, 2 distinct",
    ]
