"""`tag` on directories."""

import gzip
import os
from pathlib import Path

import pytest
from cli_support import SAMPLE_TAGGED, SAMPLE_TEXT, run_cli, run_expecting_error, write_file

LINE = f"{SAMPLE_TAGGED}\n"


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in/sub").mkdir(parents=True)
    write_file("in/a.txt", SAMPLE_TEXT)
    write_file("in/sub/b.txt", "北京", "utf-16")


def read_tree(directory):
    files = (path for path in Path(directory).rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_text("utf-8") for path in files}


@pytest.mark.parametrize("workers", [1, 3])
def test_each_input_gets_one_output(workers):
    Path("in/c.txt.gz").write_bytes(gzip.compress("我们".encode()))
    for name in ("empty.txt", "1998.01", ".DS_Store", "Thumbs.db", "~$a.docx"):
        write_file(f"in/{name}", "")
    write_file("in/a.md", "喜欢")
    expected = {"a.txt": LINE, "a.md.txt": "喜欢/v\n", "c.txt": "我们/r\n", "sub/b.txt": "北京/ns\n"}
    for _ in range(2):
        assert run_cli(f"tag in --output-dir in/out/new --workers {workers}") == ("", "")
        assert read_tree("in/out/new") == expected | {"empty.txt": "", "1998.01.txt": ""}


def test_an_output_equals_that_of_its_file_alone():
    run_cli("tag in --output-dir out --format conllu")
    assert read_tree("out") == {
        f"{stem}.conllu": run_cli("tag --format conllu", str(Path(f"in/{stem}.txt"))).out for stem in ("a", "sub/b")
    }


def test_a_directory_can_be_written_to_one_file():
    for _ in range(2):
        run_cli("tag in -o in/all.vrt")
    lines = Path("in/all.vrt").read_text("utf-8").splitlines()
    first, second = (f'<text id="{Path(name)}">' for name in ("in/a.txt", "in/sub/b.txt"))
    assert [line for line in lines if "text" in line] == [first, "</text>", second, "</text>"]


def test_records_keep_their_format():
    write_file("a.csv", "text\n北京\n")
    write_file("b.jsonl", '{"text": null}\n')
    run_cli("tag a.csv b.jsonl --field text --output-dir out")
    assert read_tree("out") == {
        "a.csv": "\ufefftext,tagged\n北京,北京/ns\n",
        "b.jsonl": '{"text": null, "tokens": null}\n',
    }


@pytest.mark.parametrize("workers", [1, 2])
def test_a_bad_file_is_reported_and_does_not_stop_the_others(workers):
    Path("in/b.txt").write_bytes("好\n".encode() * 30_000 + b"\xff")
    first, second = run_cli(f"tag in --output-dir out --workers {workers}", status=1).err.splitlines()
    assert "b.txt, line 30001: these bytes are not valid utf-8" in first
    assert second == "postagger: 1 of 3 files failed; the others are in out"
    assert read_tree("out") == {"a.txt": LINE, "sub/b.txt": "北京/ns\n"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in --output-dir in --force", "this is also an input"),
        ("in/a.txt --output-dir in --force", "would destroy the input"),
        ("in/a.txt other/a.txt --output-dir out", "would be written there"),
        ("in --output-dir other", "pass --force"),
        ("in --output-dir other/a.txt", "cannot create this directory"),
        ("empty --output-dir out", "has no files"),
    ],
)
def test_no_file_is_lost(arguments, message):
    Path("other").mkdir()
    Path("empty").mkdir()
    write_file("other/a.txt", SAMPLE_TEXT)
    assert message in run_expecting_error(f"tag {arguments}")
    assert Path("in/a.txt").read_text("utf-8") == Path("other/a.txt").read_text("utf-8") == SAMPLE_TEXT


def test_several_directories_keep_their_names():
    Path("other").mkdir()
    write_file("other/a.txt", "我们")
    run_cli("tag in other --output-dir out")
    assert sorted(read_tree("out")) == ["in/a.txt", "in/sub/b.txt", "other/a.txt"]


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_symbolic_links_are_followed_without_cycles():
    Path("in/sub/loop").symlink_to("..")
    Path("in/link").symlink_to("sub")
    run_cli("tag in --output-dir out")
    assert sorted(read_tree("out")) == ["a.txt", "link/b.txt", "sub/b.txt"]
