"""`tag`, and what all commands share."""

import io
import os
from pathlib import Path

import pytest
from cli_support import SAMPLE_TAGGED, SAMPLE_TEXT, run_cli, run_expecting_error, write_file

import postagger
from postagger.commands import jobs
from postagger.commands.inputs import find_input_files
from postagger.output.formats import FORMATS

LINE = f"{SAMPLE_TAGGED}\n"


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_file("in", f"{SAMPLE_TEXT}\n")


def format_slash(pairs):
    return " ".join(map("/".join, pairs)) + "\n"


def test_text_a_file_and_stdin_give_the_same():
    assert run_cli(f"tag -t {SAMPLE_TEXT}") == run_cli("tag in") == run_cli("tag", stdin=SAMPLE_TEXT) == (LINE, "")


def test_each_input_line_gives_one_output_line():
    text = f"\n{SAMPLE_TEXT}\r\n \u3000\r{SAMPLE_TEXT}"
    assert run_cli("tag", stdin=text).out == run_cli("tag -t", text).out == f"\n{LINE}\n{LINE}"


def test_files_are_read_in_order_and_options_may_be_interleaved():
    write_file("unterminated", "北京")
    assert run_cli("tag unterminated --workers 2 - in", stdin="我们").out == f"北京/ns\n我们/r\n{LINE}"


def test_pretokenized_words_are_kept():
    words = ["王", "小明", "喜", "欢北京", "3", ".5"]
    assert run_cli("tag --pretokenized", stdin=" \t".join(words)).out == format_slash(postagger.load().tag_words(words))


def test_explain_reads_stdin():
    assert run_cli("explain -", stdin=f"{SAMPLE_TEXT}\n") == run_cli(f"explain {SAMPLE_TEXT}")


def test_keep():
    assert run_cli("tag --keep r，ns", stdin=f"{SAMPLE_TEXT}\n。\n").out == "我们/r 北京/ns\n\n"
    assert run_cli("tag in --keep PROPN --tagset upos --format tsv").out.startswith("北京\tPROPN\t4\t6\t")
    assert run_expecting_error("tag in --keep n,noun").startswith("--keep: there is no tag 'noun'; choose from ")
    assert "add --tagset upos, or choose from " in run_expecting_error("tag in --keep NOUN")
    assert run_cli("tag in --keep n*,r").out == "我们/r 北京/ns\n"


@pytest.mark.parametrize(
    ("name", "format"),
    [("a.JSONL", "jsonl"), ("a.tsv", "tsv"), ("a.conllu", "conllu"), ("a.vrt", "vertical"), ("a.md", "slash")],
)
def test_the_extension_selects_the_format_unless_one_is_given(name, format):
    run_cli(f"tag in -o {name}")
    assert Path(name).read_text("utf-8") == run_cli(f"tag in --format {format}").out
    run_cli(f"tag in -o {name} --format slash")
    assert Path(name).read_text("utf-8") == LINE


def test_unwrap_and_split_sentences():
    text = "我们喜\n欢北京。我们\n喜欢北京。\n\n北\n京\n"
    assert run_cli("tag --unwrap", stdin=text).out == f"{SAMPLE_TAGGED} {LINE}\n北京/ns\n"
    assert run_cli("tag --unwrap --split-sentences -t", text).out == f"{LINE}{LINE}北京/ns\n"
    assert run_cli("tag --unwrap --pretokenized", stdin="我们\n喜欢").out == "我们/r 喜欢/v\n"
    assert run_cli("tag --split-sentences --keep ns", stdin=f"好。{SAMPLE_TEXT}").out == "\n北京/ns\n"


def test_the_default_worker_count_is_bounded_and_is_one_for_a_pipe(monkeypatch):
    write_file("large", SAMPLE_TEXT * 20_000)
    large, small, pipe = (find_input_files([name]) for name in ("large", "in", "-"))
    monkeypatch.setattr("sys.stdin", io.StringIO())
    for core_count, expected in ((2, 2), (128, jobs.MAX_DEFAULT_WORKERS)):
        monkeypatch.setattr(os, "process_cpu_count", lambda core_count=core_count: core_count)
        assert jobs.select_worker_count(None, large) == expected
        assert jobs.select_worker_count(None, small) == jobs.select_worker_count(None, large + pipe) == 1


@pytest.mark.parametrize(
    ("options", "settings"),
    [("--segmenter jieba", {"segmenter": "jieba"}), ("--no-join-names", {"join_names": False}), ("-m default", {})],
)
def test_settings_reach_the_tagger(options, settings):
    text = "王小明毕业于清华大学。"
    assert run_cli(f"tag -t {text} {options}").out == format_slash(postagger.load(**settings).tag(text))


def test_several_dictionaries_and_their_own_tags():
    write_file("a", "北京 CITY\n")
    write_file("b", "我们喜欢 5 l\n")
    assert run_cli("tag in --user-dict a --user-dict b --keep CITY,l").out == "我们喜欢/l 北京/CITY\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030", "big5"])
def test_a_file_is_detected_and_stdin_is_as_named(encoding):
    text = "我們喜歡北京，他們在圖書館裡讀書。"
    write_file("in", text, encoding)
    expected = format_slash(postagger.tag(text))
    assert run_cli("tag in").out == run_cli(f"tag --encoding {encoding}", stdin=text.encode(encoding)).out == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "shift_jis"])
def test_a_dictionary_is_in_utf8_or_in_the_named_encoding(encoding):
    write_file("in", "北京", "shift_jis")
    write_file("words", "北京 CITY\n", encoding)
    assert run_cli("tag in --user-dict words --encoding shift_jis").out == "北京/CITY\n"
    assert run_cli("explain 北京 --user-dict words --encoding shift_jis").out.startswith("北京/CITY ")


@pytest.mark.parametrize("format", FORMATS)
def test_any_number_of_workers_writes_the_same_bytes(format, monkeypatch):
    monkeypatch.setattr("postagger.io.text_reader._CHUNK", 1000)
    text = "".join(f"第{n}天，{SAMPLE_TEXT * (n % 4)}\n" for n in range(1000))
    write_file("in", text)
    expected = run_cli(f"tag in --format {format} --workers 1")
    assert run_cli(f"tag in --format {format} --workers 2") == expected
    assert run_cli(f"tag --format {format} --workers 7", stdin=text) == run_cli(f"tag --format {format}", stdin=text)


def test_output_goes_to_the_named_file_only():
    write_file("out", "old")
    assert run_cli("tag in -o out") == ("", "")
    assert Path("out").read_text("utf-8") == LINE


@pytest.mark.parametrize("workers", [1, 2])
def test_a_failure_preserves_the_old_output(workers):
    write_file("out", "old")
    message = run_expecting_error(f"tag in - -o out --workers {workers}", stdin=b"a\nb\n\xff\n")
    assert message.startswith("stdin, line 3: these bytes are not valid utf-8")
    assert Path("out").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["in", "out"]


@pytest.mark.parametrize(
    "line",
    [
        "tag in -o ./in",
        "tag link -o in",
        "tag -t 好 --user-dict in -o in",
        "tag -t 好 -m model -o model",
        "train in -o in",
        "train . -o in",
        "train other --dev in -o in",
        "train other --templates in -o in",
        "events in -o in",
    ],
)
def test_an_input_is_never_the_output(line, sample_tagger):
    os.link("in", "link")
    sample_tagger.save("model")
    assert "would destroy the input" in run_expecting_error(line)
    assert Path("in").read_text("utf-8") == f"{SAMPLE_TEXT}\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tag in missing", "missing: no such file"),
        ("tag in .", ".: this is a directory; add --output-dir"),
        ("tag in -o nowhere/out", "nowhere/out: cannot write it: its parent directory does not exist"),
        ("tag in -o .", ".: cannot write to a directory"),
        ("tag in -m missing", "missing: cannot read the model"),
        ("tag in -m in", "in: this is not a postagger model"),
        ("tag in --user-dict missing", "missing: no such file"),
        ("tag in --encoding klingon", "unknown encoding 'klingon'"),
        ("tag gbk --encoding utf-8", "gbk, line 1: these bytes are not valid utf-8"),
        ("tag -t \udcff", "the text is not in the terminal's encoding"),
        ("explain 好 -m in", "in: this is not a postagger model"),
        ("info missing", "missing: cannot read the model"),
        ("events in", "in, line 1: no tags found"),
    ],
)
def test_bad_input_gets_one_message(line, message):
    write_file("gbk", SAMPLE_TEXT, "gbk")
    assert run_expecting_error(line).startswith(message)


@pytest.mark.parametrize(
    "line",
    [
        "",
        "tga",
        "tag -t 好 -m default -m default",
        "tag -t 好 --text 走",
        "tag in --workers 1 in --workers 1",
        "maxent predict -m a --model b",
        "maxent predict -m a -t 一 -t 二",
        "tag --nonsense",
        "tag in -t 好",
        "tag -t 好 --field text",
        "tag --field text --format tsv",
        "tag --keep n --format conllu",
        "tag --keep ,",
        "tag in --keep n -o out.conllu",
        "tag in --token-rows",
        "tag in --field text -o out.conllu",
        "tag in --token-rows --format slash -o out.csv",
        "tag in --format conllu -o out.xlsx",
        "tag in --field text --format jsonl -o out.csv",
        "tag in --field text --unwrap",
        "tag in -o out --output-dir out",
        "tag --output-dir out",
        "count in --keep n --pattern n",
        "count in --top 0",
        "tag --workers 0",
        "tag --workers 999",
        "tag ''",
        "tag in -o ''",
        "tag in --field ''",
        "train in",
        "train in -o model --dev ''",
        "train in -o model --l2 -1",
        "train in -o model --tol nan",
        "train in -o model --no-segmenter --segmenter-templates segmenter",
        "explain",
        "explain 好 走",
        "info a -m b",
        "maxent fit a b",
    ],
)
def test_bad_usage_exits_with_2(line):
    out, err = run_cli(line, status=2)
    assert out == ""
    assert err.startswith("usage: postagger")


@pytest.mark.parametrize("command", ["tag", "count", "train", "eval", "explain", "events", "info", "maxent"])
def test_every_command_has_help(command):
    assert command in run_cli("--help").out
    assert run_cli(f"{command} --help").out.startswith(f"usage: postagger {command} ")
