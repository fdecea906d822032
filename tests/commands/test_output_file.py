"""The rule that protects existing files, for every command that writes one."""

import bz2
import gzip
import lzma
from compression import zstd
from pathlib import Path

import pytest
from cli_support import SAMPLE_TAGGED, SAMPLE_TEXT, run_cli, run_expecting_error, write_file

from postagger.output.formats import FORMATS

COMMANDS = [
    *((f"tag --format {format} -o", f"{SAMPLE_TEXT}\n") for format in FORMATS),
    ("tag --field text -o", '{"text": "北京"}\n'),
    ("count -o", f"{SAMPLE_TEXT}\n"),
    ("events -o", f"{SAMPLE_TAGGED}\n"),
    ("eval --report", f"{SAMPLE_TAGGED}\n"),
    ("train --iterations 1 -o", f"{SAMPLE_TAGGED}\n"),
    ("maxent fit -o", "q 一\np 二\n"),
]


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_file("in.txt", f"{SAMPLE_TEXT}\n")


@pytest.mark.parametrize(("command", "content"), COMMANDS)
def test_the_first_file_of_a_wildcard_is_overwritten_only_with_force(command, content):
    write_file("a.txt", content)
    write_file("b.txt", content)
    message = run_expecting_error(f"{command} a.txt b.txt")
    assert message.startswith("a.txt: this file is not ") and "--force" in message
    assert Path("a.txt").read_text("utf-8") == content
    run_cli(f"{command} a.txt b.txt --force")
    assert Path("a.txt").read_bytes() != content.encode()
    run_cli(f"{command} a.txt b.txt")
    assert "would destroy the input" in run_expecting_error(f"{command} b.txt b.txt --force")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", b"English only"),
        ("a.txt", "\n\n他/她\n2024/01/05\n".encode()),
        ("a.txt", f"{SAMPLE_TAGGED}\n{SAMPLE_TEXT}".encode()),
        ("a.txt", "word\ttag\n北京\tns\n".encode()),
        ("a.md", SAMPLE_TEXT.encode()),
        ("a", SAMPLE_TEXT.encode("gbk")),
        ("a", SAMPLE_TEXT.encode("utf-16")),
        ("a.txt.gz", gzip.compress(SAMPLE_TEXT.encode(), mtime=0)),
    ],
)
def test_files_that_look_like_input(name, content):
    Path(name).write_bytes(content)
    assert "--force" in run_expecting_error(f"tag -o {name} in.txt")
    assert Path(name).read_bytes() == content


def test_a_single_match_of_a_wildcard_is_not_replaced_by_stdin():
    assert "--force" in run_expecting_error("tag -o in.txt")


@pytest.mark.parametrize("format", FORMATS)
def test_output_with_very_long_lines_is_recognized(format, monkeypatch):
    monkeypatch.setattr("postagger.commands.output_file._SAMPLE_BYTES", 200)
    write_file("in.txt", "我们喜欢北京，" * 40)
    for _ in range(2):
        run_cli(f"tag in.txt -o out.txt --format {format}")
    assert "--force" in run_expecting_error("tag -o in.txt out.txt")


def test_the_output_of_other_options_is_overwritten():
    write_file("words", "北京 地名\n")
    for options in ("--format conllu", "--keep e", "--tagset upos", "--user-dict words", "--user-dict words"):
        run_cli(f"tag in.txt -o out.txt {options}")
    assert "北京/地名" in Path("out.txt").read_text("utf-8")


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma), ("ZST", zstd)])
def test_the_extension_selects_compression(suffix, module):
    run_cli(f"tag in.txt -o out.txt.{suffix} --format tsv")
    run_cli(f"tag in.txt -o out.txt.{suffix}")
    assert module.decompress(Path(f"out.txt.{suffix}").read_bytes()).decode() == f"{SAMPLE_TAGGED}\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train in.txt -o model.gz", "cannot be compressed"),
        ("tag in.txt -o out.parquet.gz", "cannot be compressed"),
        ("tag in.txt -o out.zip", "cannot write .zip files"),
        ("tag in.txt -o out.xls", "cannot write .xls files"),
        ("events in.txt -o out.xlsx", "cannot write .xlsx files"),
    ],
)
def test_an_extension_that_would_misdescribe_the_content_is_rejected(line, message):
    assert message in run_expecting_error(line)
