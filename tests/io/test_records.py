import csv
import gzip
import json
import random
import sys
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import pytest
from cli_support import SAMPLE_TEXT, run_cli, run_expecting_error, write_file

import postagger
from postagger.io.records import read_records

INPUTS = Path(__file__).parents[1] / "inputs"
TEXTS = [SAMPLE_TEXT, '他说："好, 走"', "第一行\n第二行", "", "a\tb;c"]


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def tag_records(line, **options):
    return [json.loads(row) for row in run_cli(f"tag --field text {line}", **options).out.splitlines()]


def assert_tagged(records, texts):
    assert [record["text"] for record in records] == texts
    for record in records:
        assert [(t["word"], t["tag"], t["start"], t["end"]) for t in record["tokens"]] == [
            (t.word, t.tag, t.start, t.end) for t in postagger.load().analyze(record["text"])
        ]


def test_json_lines_from_a_file_or_stdin():
    texts = [*TEXTS, "半\ud83d个\r\n\0"]
    lines = "".join(json.dumps({"id": [n], "text": text}) + "\n\n" for n, text in enumerate(texts))
    write_file("in.jsonl", lines)
    records = tag_records("in.jsonl")
    assert_tagged(records, texts)
    assert [record["id"] for record in records] == [[n] for n in range(len(texts))]
    assert tag_records("", stdin=lines) == records


def test_other_fields_are_not_rewritten_and_null_stays_null():
    start = '{"n":1.10e400,"id":12345678901234567890123,"e":"\\u4e00","text":null'
    assert run_cli("tag --field text", stdin=start + "}").out == start + ', "tokens": null}\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.CSV", ";"), ("a.csv", "\t"), ("a.tsv", "\t")])
def test_tables_as_spreadsheets_save_them(name, delimiter, encoding):
    with Path(name).open("w", encoding=encoding, newline="") as file:
        rows = [["text", "编\n号"], *([text, f"00{n}"] for n, text in enumerate(TEXTS)), ["", ""]]
        csv.writer(file, delimiter=delimiter).writerows(rows)
    records = tag_records(name)
    assert_tagged(records, TEXTS)
    assert [record["编\n号"] for record in records] == [f"00{n}" for n in range(len(TEXTS))]


def test_a_plain_tsv_cell_may_begin_with_a_quote():
    texts = ['"好"，他说', SAMPLE_TEXT, '"没有结尾', SAMPLE_TEXT, '结尾"', '"又一个', SAMPLE_TEXT]
    write_file("a.tsv", "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts))
    assert_tagged(tag_records("a.tsv"), texts)


def test_a_column_is_found_in_any_case():
    write_file("a.csv", "ID,TEXT\n1,北京\n")
    [record] = tag_records("a.csv")
    assert (record["TEXT"], record["tokens"][0]["word"]) == ("北京", "北京")


def test_blank_rows_a_delimiter_note_and_short_rows():
    write_file("a.csv", f"\nsep=;\n text ;id\n\n{SAMPLE_TEXT}\n")
    [record] = tag_records("a.csv --keep ns")
    assert (record["text"], record["id"], [t["word"] for t in record["tokens"]]) == (SAMPLE_TEXT, "", ["北京"])


def test_any_number_of_workers_writes_the_same_records():
    write_file("a.csv", "id,text\n" + "".join(f"{n},{SAMPLE_TEXT * (n % 5)}\n" for n in range(5000)))
    records = tag_records("a.csv --workers 3")
    assert [record["id"] for record in records] == list(map(str, range(5000)))
    assert records == tag_records("a.csv")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "好"}\n\n{"text": "好"\n', "a.jsonl, line 3: not a JSON object"),
        ("a.jsonl", '["好"]\n', "a.jsonl, line 1: not a JSON object"),
        ("a.jsonl", '{"body": "好"}\n', "a.jsonl, line 1: there is no field 'text'; choose from 'body'"),
        ("a.jsonl", "{}\n", "a.jsonl, line 1: there is no field 'text'; remove"),
        ("a.jsonl", '{"text": 3}\n', "a.jsonl, line 1: field 'text' is not text"),
        ("a.csv", "", "a.csv: the file is empty"),
        ("a.csv", "\nid,body\n1,好\n", "a.csv, line 2: there is no field 'text'; choose from 'id', 'body'"),
        ("a.csv", "Title,\nid,body\n", "a.csv, line 2: there is no field 'text'; choose from 'id', 'body'"),
        ("a.csv", "id,body\n1,text\n2,好\n", "a.csv, line 1: there is no field 'text'"),
        ("a.xlsx", "id,text\n", "a.xlsx: cannot read it as a workbook"),
        ("a.parquet", "id,text\n", "a.parquet: cannot read it as Parquet"),
        ("a.csv", "text,a,a\n", "a.csv, line 1: two columns have one name"),
        ("a.csv", 'text,"id\n1,好\n', "a.csv, line 1: broken quoting"),
        ("a.csv", 'id,text\n1,"好\n好"\n2,好,走\n', "a.csv, line 4: 3 cells under 2 column names"),
        ("a.csv", 'id,text\n1,好\n2,"好\n3,走\n', "a.csv, line 3: broken quoting"),
    ],
)
def test_a_bad_record_is_reported_with_its_line(name, content, message):
    write_file(name, content)
    assert run_expecting_error(f"tag --field text {name}").startswith(message)


def read_table(path, field="text"):
    """Return the column names, the rows and the texts of all batches."""
    batches = list(read_records(str(path), field))
    rows = [row for batch in batches for row in batch.rows]
    return batches[0].columns, rows, [text for batch in batches for text in batch.texts]


def write_workbook(sheets, hidden=()):
    workbook = pytest.importorskip("openpyxl").Workbook()
    pytest.importorskip("python_calamine")
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    workbook.save("a.xlsx")


def test_an_unquoted_tsv_keeps_its_quotation_marks():
    assert read_table(INPUTS / "records_unquoted.tsv", "body")[2] == ['"你好"', '"他说', '好的"', "行"]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.csv", ";"), ("a.csv", "|"), ("a.tsv", "\t")])
def test_random_tables_read_back_equal(name, delimiter, quoting):
    generator = random.Random(name + delimiter)
    fragments = [*'好的，a1,;|\t" ', "\n", "\r\n", "\r", '""']
    for _ in range(60):
        rows = [
            [str(index), *("".join(generator.choices(fragments, k=generator.randrange(5))) for _ in range(2))]
            for index in range(generator.randrange(6))
        ]
        with Path(name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=delimiter, quoting=quoting).writerows([["id", "text", "note"], *rows])
        assert read_table(name) == (["id", "text", "note"], rows, [row[1] for row in rows])


@pytest.mark.parametrize(
    "content",
    [
        "评论汇总\nid,text\n1,好;走\n",
        "Report,\n导出日期,2031-04-09\n,\nid,text\n1,好;走\n",
        "text\nid,text\n1,好;走\n",
        'Report;\nid;text\n1;"好;走"\n',
        'id, text\n1, "好;走"\n',
        "sep=^\nid^text\n1^好;走\n",
        '"sep=,"\r\nid,text\r\n1,好;走',
    ],
)
def test_title_rows_and_declared_delimiters(content):
    write_file("a.csv", content)
    assert read_table("a.csv") == (["id", "text"], [["1", "好;走"]], ["好;走"])


def test_a_declared_delimiter_overrides_detection():
    write_file("a.csv", "sep=;\ntext;a,text,b\n好;1,2,3\n")
    assert read_table("a.csv")[2] == ["好"]


def test_an_empty_cell_of_a_one_column_table_is_a_record():
    write_file("a.csv", 'text\n好\n""\n走\n\n')
    assert read_table("a.csv")[2] == ["好", "", "走"]


def test_a_compressed_table():
    Path("a.csv.gz").write_bytes(gzip.compress('id,text\n1,"好\n走"\n2,来\n'.encode()))
    [batch] = read_records("a.csv.gz", "text")
    assert (batch.texts, batch.line_numbers) == (["好\n走", "来"], [2, 4])


def test_json_rows_are_aligned_with_the_keys_of_the_batch():
    write_file("a.jsonl", '{"text": "好", "id": 1}\n{"note": [2], "text": null}\n')
    assert read_table("a.jsonl") == (["text", "id", "note"], [["好", 1, None], [None, None, [2]]], ["好", None])


def test_xlsx_cells_keep_their_types():
    header = ["id", "Text", 2031, "date"]
    rows = [[1, "好\n走", 0.5, datetime(2031, 4, 9, 10, 20)], ["007", None, True, None], [3, 42, "#N/A", None]]
    margin_rows = [[None, *row] for row in ([], ["评论汇总"], [], header, rows[0], [], *rows[1:])]
    write_workbook({"cover": [["说明"]], "old": [["text"]], "data": margin_rows}, hidden=["old"])
    columns, actual_rows, texts = read_table("a.xlsx")
    assert (columns, repr(actual_rows), texts) == (["id", "Text", "2031", "date"], repr(rows), ["好\n走", None, "42"])
    assert next(read_records("a.xlsx", "text")).line_numbers == [5, 7, 8]


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ({"a": [["text"], ["好"]], "b": [["text"], ["走"]]}, "the sheets 'a', 'b' all have a column 'text'"),
        ({"a": [["id", "body"], [1, "好"]]}, "no field 'text'; choose from 'id', 'body'"),
        ({}, "the file is empty"),
    ],
)
def test_a_workbook_needs_exactly_one_sheet_with_the_field(sheets, message):
    write_workbook(sheets)
    with pytest.raises(postagger.PostaggerError, match=message):
        read_table("a.xlsx")


@pytest.mark.parametrize("row_count", [0, 3, 20_000])
def test_parquet_keeps_its_schema_and_rows(row_count):
    pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    texts = [None if index % 3 == 1 else f"{SAMPLE_TEXT * 3}{index}" for index in range(row_count)]
    prices = pa.array([Decimal("1.10")] * row_count, pa.decimal128(5, 2))
    table = pa.table({"price": prices, "text": pa.array(texts, pa.large_string())}, metadata={"origin": "test"})
    pq.write_table(table, "a.parquet")
    batches = list(read_records("a.parquet", "TEXT"))
    assert pa.Table.from_batches([batch.arrow_batch for batch in batches]).equals(table, check_metadata=True)
    assert [number for batch in batches for number in batch.line_numbers] == list(range(1, row_count + 1))
    assert read_table("a.parquet") == (["price", "text"], [[Decimal("1.10"), text] for text in texts], texts)
    for field, message in (("price", "has the type decimal128"), ("body", "choose from 'price', 'text'")):
        with pytest.raises(postagger.PostaggerError, match=message):
            read_table("a.parquet", field)


@pytest.mark.parametrize(
    ("name", "module", "extra"), [("a.xlsx", "python_calamine", "excel"), ("a.parquet", "pyarrow", "arrow")]
)
def test_a_missing_extra_gives_its_install_command(monkeypatch, name, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(postagger.PostaggerError, match=rf'pip install "\.\[{extra}\]"'):
        read_table(name)
