"""`discover` and `select`."""

import json
import os
import sys
from pathlib import Path
from random import Random

import pytest
from cli_support import ROOT, run_cli, run_expecting_error, write_file

import postagger
from postagger.commands import editable_output, main
from postagger.commands.terminal_width import measure_width

TEXT = (ROOT / "corpora" / "sample_domain.txt").read_text("utf-8")
each_command = pytest.mark.parametrize("command", ["discover", "select --top 10"])


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_file("raw.txt", TEXT)


def test_discover_writes_a_dictionary_that_joins_its_words():
    records = postagger.discover_words(TEXT)
    expected = "".join(f"{word} {count} {tag}\n" for word, count, tag, _ in records)
    assert "紫金玄雷鼎 8 n" in expected
    assert run_cli("discover", stdin=TEXT) == (expected, "")
    assert run_cli("discover raw.txt -o words.txt").out == ""
    assert Path("words.txt").read_text("utf-8") == expected
    tokens = run_cli("tag raw.txt --user-dict words.txt").out.split()
    assert [tokens.count(f"{record.word}/{record.tag}") for record in records] == [record.count for record in records]


def test_discover_shows_a_table_that_fits_the_terminal(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "60")
    assert main(["discover", "raw.txt"]) == 0
    header, *rows = capsys.readouterr().out.splitlines()
    assert header.split()[:4] == ["word", "count", "tag", "score"] and rows
    for row in rows:
        word, _, _, score, example = row.split(None, 4)
        assert f"[{word}]" in example.replace(" ", "") and " " in example
        assert measure_width(row[: row.index(score)]) == header.index("score") + 1
        assert measure_width(row) <= 60


def test_too_little_text_is_explained_and_gives_an_empty_dictionary():
    out, err = run_cli("discover -o words.txt", stdin="我们喜欢北京。\n")
    assert out == "" and "no new words found in 8 characters" in err and "--min-count" in err
    assert run_cli("tag --user-dict words.txt -t 好").out.startswith("好/")
    assert "only 1 of the 5" in run_cli("select --top 5", stdin="我们喜欢北京。").err
    assert "no sentence in Chinese" in run_expecting_error("select", stdin="Hello.")


def test_select_writes_a_corpus_that_reads_back(generate_fuzz_text):
    random = Random(7)
    lines = [generate_fuzz_text(random, 40).encode(errors="ignore").decode().replace("\0", "") for _ in range(200)]
    text = "\n".join([TEXT, "王小明用Blue Kite测了3 km/h的[微笑]和A/B。", *lines])
    write_file("raw.txt", text)
    write_file("words.txt", "Blue Kite nz\n")
    run_cli("select raw.txt --top 1000 --user-dict words.txt --encoding utf-8 -o corpus.txt")
    corpus = list(postagger.read_corpus("corpus.txt"))
    assert corpus == postagger.select_sentences(text, postagger.load(user_dict="words.txt"), 1000)
    assert {("王", "nr"), ("Blue Kite", "nz")} <= {pair for sentence in corpus for pair in sentence}


@each_command
def test_records_give_the_same_result_as_lines(command):
    write_file("raw.jsonl", "".join(json.dumps({"text": line}) + "\n" for line in TEXT.splitlines()))
    assert run_cli(f"{command} raw.jsonl --field text").out == run_cli(f"{command} raw.txt").out


@each_command
def test_an_edited_output_is_not_overwritten(command):
    run_cli(f"{command} raw.txt -o out.txt")
    original = Path("out.txt").read_bytes()
    edited = original.replace(b"n", b"v", 1)
    Path("out.txt").write_bytes(edited)
    assert "--force" in run_expecting_error(f"{command} raw.txt -o out.txt")
    assert Path("out.txt").read_bytes() == edited
    run_cli(f"{command} raw.txt -o out.txt --force")
    assert Path("out.txt").read_bytes() == original
    assert "destroy the input" in run_expecting_error(f"{command} raw.txt -o raw.txt --force")


def test_an_unedited_output_is_replaced_only_by_its_own_command():
    try:
        os.setxattr("raw.txt", "user.test", b"")
    except AttributeError, OSError:
        pytest.skip("needs extended attributes")
    run_cli("select raw.txt --top 3 -o out.txt")
    run_cli("select raw.txt --top 2 -o out.txt")
    assert len(Path("out.txt").read_text("utf-8").splitlines()) == 2
    assert "--force" in run_expecting_error("discover raw.txt -o out.txt")


def test_a_file_that_appears_during_the_run_is_not_overwritten():
    editable_output.check_editable_output("out.txt", [], "select", force=False)
    write_file("out.txt", "edits")
    with pytest.raises(postagger.PostaggerError, match="--force"):
        editable_output.write_editable_output("out.txt", ["new"], "select", force=False)
    assert Path("out.txt").read_text() == "edits"


@each_command
def test_empty_input_is_an_error_and_writes_nothing(command):
    write_file("empty.txt", " \n")
    assert run_expecting_error(f"{command} empty.txt -o out.txt").startswith("empty.txt: the input is empty")
    assert run_expecting_error(command).startswith("stdin: the input is empty")
    assert not Path("out.txt").exists()


@each_command
def test_another_tag_set_is_refused_with_the_reason(command):
    assert "only its own tag set" in run_cli(f"{command} raw.txt --tagset upos", status=2).err
