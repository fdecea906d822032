"""Tables written by `tag`, read back with the libraries that users have."""

import csv
import datetime
import json
import sys
import tempfile
import tracemalloc
from decimal import Decimal
from functools import partial
from pathlib import Path

import pytest
from cli_support import SAMPLE_TAGGED, SAMPLE_TEXT, run_cli, run_expecting_error, write_file

from postagger.io.formula_escape import unescape_formula
from postagger.io.records import read_records
from postagger.output.json_records import render_json_records
from postagger.output.token_source import TokenSource

openpyxl, pandas, pa = map(pytest.importorskip, ("openpyxl", "pandas", "pyarrow"))
pq = pytest.importorskip("pyarrow.parquet")

EXTENSIONS = ["csv", "tsv", "xlsx", "parquet"]
TEXTS = [SAMPLE_TEXT, '他说："好, 走"', "第一行\n第二行", "", "a\tb;c 1,234", "=1+1", "@张三 你好", "#N/A"]


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Path("in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["=编号", "评论"], *([f"00{index}", text] for index, text in enumerate(TEXTS))])


def read_rows(name):
    """Return the header and the rows as text."""
    if name.endswith("sv"):
        with Path(name).open(encoding="utf-8-sig", newline="") as file:
            rows = csv.reader(file, delimiter="," if name.endswith("csv") else "\t", strict=True)
            return [list(map(unescape_formula, row)) for row in rows]
    if name.endswith("xlsx"):
        rows = openpyxl.load_workbook(name).active.values
    else:
        table = pq.read_table(name)
        rows = [table.column_names, *(row.values() for row in table.to_pylist())]
    return [["" if value is None else str(value) for value in row] for row in rows]


def write_json_lines(*records):
    write_file("in.jsonl", "".join(f"{json.dumps(record)}\n" for record in records))


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_a_table_keeps_its_rows_and_gains_a_column(extension, default_tagger):
    expected = [
        [f"00{index}", text, " ".join(map("/".join, default_tagger.tag(text)))] for index, text in enumerate(TEXTS)
    ]
    for _ in range(2):
        assert run_cli(f"tag in.csv --field 评论 -o out.{extension}") == ("", "")
    assert read_rows(f"out.{extension}") == [["=编号", "评论", "tagged"], *expected]


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_token_rows_equal_analyze(extension, default_tagger, monkeypatch):
    monkeypatch.setattr("postagger.io.record_batch._BATCH_SIZE", 40)
    for _ in range(2):
        run_cli(f"tag in.csv --field 评论 --token-rows --workers 2 -o out.{extension}")
    assert read_rows(f"out.{extension}") == [["=编号", "row", "word", "tag", "start", "end"]] + [
        [f"00{index}", *map(str, (index, token.word, token.tag, token.start, token.end))]
        for index, text in enumerate(TEXTS)
        for token in default_tagger.analyze(text)
    ]


@pytest.mark.parametrize("options", ["", "--token-rows"])
def test_no_cell_is_a_formula(options):
    write_file("words", "=1+1\t=A1\n")
    for extension in ("csv", "xlsx"):
        run_cli(f"tag in.csv --field 评论 --user-dict words -o out.{extension} {options}")
    content = Path("out.csv").read_text("utf-8")
    assert content.startswith("\ufeff'=编号,") and ",'=1+1," in content
    cells = [cell for row in csv.reader(content[1:].splitlines(True)) for cell in row]
    assert not [cell for cell in cells if len(cell) > 1 and cell[0] in "=+-@"]
    assert {cell.data_type for row in openpyxl.load_workbook("out.xlsx").active for cell in row} <= {"s", "n"}


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("options", ["", "--token-rows"])
def test_a_table_without_rows_keeps_its_header(extension, options):
    write_file("in.csv", "id,text\n")
    run_cli(f"tag in.csv --field text -o out.{extension} {options}")
    [header] = read_rows(f"out.{extension}")
    assert header[0] == "id" and header[-1] == ("end" if options else "tagged")


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_a_column_that_first_occurs_late_is_kept(extension, monkeypatch):
    monkeypatch.setattr("postagger.io.record_batch._BATCH_SIZE", 1)
    write_json_lines({"text": "北京", "n": 1}, {"text": None, "n": "x"}, {"tagged": [1, "二"], "text": "我们"})
    write_file("more.csv", "text,id\n喜欢,7\n")
    run_cli(f"tag in.jsonl more.csv --field text --format underscore -o out.{extension}")
    assert read_rows(f"out.{extension}") == [
        ["text", "n", "tagged", "id", "tagged_2"],
        ["北京", "1", "", "", "北京_ns"],
        ["", "x", "", "", ""],
        ["我们", "", '[1, "二"]', "", "我们_r"],
        ["喜欢", "", "", "7", "喜欢_v"],
    ]


def test_lines_of_text_are_records():
    run_cli("tag -o out.csv --split-sentences -t", SAMPLE_TEXT * 2)
    assert read_rows("out.csv") == [["text", "tagged"], *[[SAMPLE_TEXT, SAMPLE_TAGGED]] * 2]
    run_cli("tag -o out.tsv --token-rows --keep ns", stdin=f"\n{SAMPLE_TEXT}")
    assert read_rows("out.tsv") == [["row", "word", "tag", "start", "end"], ["1", "北京", "ns", "4", "6"]]


def test_parquet_keeps_its_types_and_other_formats_keep_the_values():
    table = pa.table(
        {
            "id": pa.array([2**60, None]),
            "score": pa.array([float("nan"), 0.5], pa.float32()),
            "time": pa.array([datetime.datetime(2024, 1, 5, 8), None], pa.timestamp("ms", "UTC")),
            "price": [Decimal("1.50"), None],
            "list": [[1], []],
            "text": ["北京", None],
        }
    )
    pq.write_table(table, "in.parquet")
    for extension in ("parquet", "xlsx", "jsonl"):
        run_cli(f"tag in.parquet --field text -o out.{extension}")
    result = pq.read_table("out.parquet")
    assert result.drop_columns(["tagged", "score"]).equals(pq.read_table("in.parquet").drop_columns("score"))
    assert (result["score"].type, result["tagged"].to_pylist()) == (pa.float32(), ["北京/ns", None])
    assert read_rows("out.xlsx")[1] == [str(2**60), "nan", "2024-01-05 08:00:00+00:00", "1.5", "[1]", "北京", "北京/ns"]
    first, second = map(json.loads, Path("out.jsonl").read_text("utf-8").splitlines())
    assert (first["id"], first["score"], first["price"], second["tokens"]) == (2**60, None, "1.50", None)


@pytest.mark.parametrize(
    ("name", "read"),
    [("out.xlsx", partial(pandas.read_excel, engine="openpyxl")), ("out.parquet", pandas.read_parquet)],
)
def test_the_numbers_and_dates_of_a_workbook_keep_their_types(name, read):
    frame = pandas.DataFrame(
        {"n": [1, 2.5], "time": pandas.to_datetime(["2024-01-05 08:00", "2024-01-06 00:00"]), "text": "北京"}
    )
    frame.to_excel("in.xlsx", index=False)
    run_cli(f"tag in.xlsx --field text -o {name}")
    assert read(name).to_dict("records") == frame.assign(tagged="北京/ns").to_dict("records")
    assert "--field" in run_expecting_error("tag in.xlsx")


def test_control_characters_survive_in_a_workbook():
    write_json_lines({"text": "北京", "note": "a\x0bb_x0041_\nc"})
    run_cli("tag in.jsonl --field text -o out.xlsx")
    assert json.loads(run_cli("tag out.xlsx --field text").out)["note"] == "a\x0bb_x0041_\nc"


def test_a_result_past_excels_limits_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    write_json_lines({"text": "好", "note": "😀" * 16_384})
    message = run_expecting_error("tag in.jsonl --field text -o out.xlsx")
    assert "row 2 has 32,768 characters, and Excel's limit is 32,767" in message
    monkeypatch.setattr("postagger.output.excel_table.MAX_ROW_COUNT", len(TEXTS))
    assert "too many rows" in run_expecting_error("tag in.csv --field 评论 -o out.xlsx")
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "in.jsonl"]


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_an_input_table_is_not_overwritten_by_a_wildcard(extension):
    frame = pandas.DataFrame({"id": [1], "text": ["北京"]})
    write = {"xlsx": frame.to_excel, "parquet": frame.to_parquet}.get(extension, frame.to_csv)
    for stem in "ab":
        write(f"{stem}.{extension}", index=False)
    assert "--force" in run_expecting_error(f"tag --field text -o a.{extension} b.{extension}")


@pytest.mark.parametrize(
    ("extension", "library", "extra"), [("xlsx", "openpyxl", "excel"), ("parquet", "pyarrow", "arrow")]
)
def test_a_missing_extra_gets_its_install_command(extension, library, extra, monkeypatch):
    monkeypatch.setitem(sys.modules, library, None)
    assert f'pip install ".[{extra}]"' in run_expecting_error(f"tag -t 好 -o out.{extension}")


def test_null_records_keep_their_positions_in_json_lines():
    texts = [None, None, "北京", None, "", "我们", None]
    write_json_lines(*({"text": text} for text in texts))
    records = list(map(json.loads, run_cli("tag in.jsonl --field text").out.splitlines()))
    assert [record["text"] for record in records] == texts
    assert [record["tokens"] and record["tokens"][0]["word"] for record in records] == [
        text or (None if text is None else []) for text in texts
    ]
    assert 0 < records[2]["tokens"][0]["confidence"] <= 1


def test_the_output_for_a_long_field_is_streamed(monkeypatch):
    monkeypatch.setattr("postagger.commands.jobs._PREFETCH_CHUNK_COUNT", 1)
    write_file("in.jsonl", f'{{"text": "{SAMPLE_TEXT * 1000}"}}\n')
    run_cli("tag in.jsonl --field text -o out.jsonl")  # loads the kernels
    peaks, sizes = [], []
    for repetitions in (15_000, 45_000):
        write_file("in.jsonl", f'{{"text": "{SAMPLE_TEXT * repetitions}"}}\n')
        Path("out.jsonl").unlink()
        tracemalloc.start()
        run_cli("tag in.jsonl --field text -o out.jsonl")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        sizes.append(Path("out.jsonl").stat().st_size)
    assert peaks[1] - peaks[0] < (sizes[1] - sizes[0]) / 2


def test_a_record_larger_than_a_chunk_does_not_shrink_the_other_chunks(default_tagger, monkeypatch):
    monkeypatch.setattr("postagger.output.render._CHUNK_BYTES", 4000)
    write_json_lines({"text": SAMPLE_TEXT * 200})
    [batch] = read_records("in.jsonl", "text")
    chunks = list(render_json_records(TokenSource(default_tagger), batch))
    assert len(chunks) < sum(map(len, chunks)) / 2000
