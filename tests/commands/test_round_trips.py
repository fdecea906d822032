"""A command's output, edited or read again by another command."""

import json
import os
import sys
import tarfile
from pathlib import Path

import pytest
from cli_support import run_cli, run_expecting_error, write_file


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_file("raw.txt", "我们喜欢北京。\n")


@pytest.mark.skipif(sys.platform != "linux", reason="needs extended attributes")
@pytest.mark.parametrize("command", ["tag", "select"])
def test_an_edited_output_is_not_overwritten(command):
    run_cli(f"{command} raw.txt -o out.txt")
    if not os.listxattr("out.txt"):
        pytest.skip("the file system has no extended attributes")
    write_file("out.txt", "我们/r 喜欢/v 北京/LOC 。/w\n")
    assert "was edited" in run_expecting_error("tag raw.txt -o out.txt")
    assert "北京/LOC" in Path("out.txt").read_text("utf-8")
    run_cli("tag raw.txt -o out.txt --force")
    run_cli("tag raw.txt -o out.txt")
    assert "北京/ns" in Path("out.txt").read_text("utf-8")


def test_a_tagged_table_reads_back_without_its_formula_escapes():
    write_file("in.csv", "text\n@张三 你好\n+1 支持\n'好'\n")
    run_cli("tag in.csv --field text -o out.csv")
    assert "'@张三" in Path("out.csv").read_text("utf-8")
    texts = [json.loads(line)["text"] for line in run_cli("tag out.csv --field text").out.splitlines()]
    assert texts == ["@张三 你好", "+1 支持", "'好'"]


def test_a_model_scores_its_own_output_as_correct_around_latin_words_and_numbers():
    run_cli("tag -o own.txt -t", "他买了iPhone 15 Pro和Windows 11。")
    assert json.loads(run_cli("eval own.txt --json").out)["joint_f1"] == 1


@pytest.mark.parametrize("command", ["select", "discover"])
def test_an_extension_of_another_format_is_refused(command):
    assert "cannot write .csv files" in run_expecting_error(f"{command} raw.txt -o out.csv")


def test_an_archive_and_a_binary_table_are_not_read_as_text():
    with tarfile.open("texts.tar.gz", "w:gz") as archive:
        archive.add("raw.txt")
    assert "extract the archive" in run_expecting_error("tag texts.tar.gz")
    run_cli("tag raw.txt --token-rows -o tokens.xlsx")
    assert "save it as .csv" in run_expecting_error("eval tokens.xlsx")


def test_unwrapping_does_not_join_numbers():
    assert "120/m 350/m" in run_cli("tag --unwrap", stdin="销量为\n120\n350\n台。\n").out
