import csv
import json
import random
from pathlib import Path
from xml.etree import ElementTree

import conllu
import pytest
from cli_support import SAMPLE_TAGGED, SAMPLE_TEXT, run_cli, run_expecting_error, write_file

import postagger
from postagger.commands import jobs
from postagger.io.formula_escape import escape_formula, unescape_formula
from postagger.output import render, token_source
from postagger.output.formats import FORMATS
from postagger.runtime import jit
from postagger.text.sentences import split_sentences

FRAGMENTS = [
    *["我们", "喜欢", "北京", "王小明", "把门锁好", "圖書館", "𠮷", "😀", "👍🏽", "é", "я", "3.5%", "1/3", "iPhone"],
    *[
        "http://a.cn/?q=1",
        "。",
        "！",
        "?",
        "，",
        "“",
        "”",
        '"',
        "'",
        "\\",
        "/",
        "#",
        "_",
        "<s>",
        "&",
        "=",
        "$tag",
        "New York",
    ],
    *[" ", "  ", "\t", "\u3000", "\xa0", "\u200b", "\x00", "\x0b", "\x1c", "\x85", "\u2028"],
]


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_file("words", "New York\tns\n")


@pytest.fixture(params=["uncompiled", "compiled"])
def render_mode(request, monkeypatch):
    def call(kernel, work, *arguments):
        if request.param == "compiled":
            return jit.compile_kernel(kernel)(*arguments)
        return kernel(*map(jit.to_memoryviews, arguments))

    monkeypatch.setattr(render, "run_kernel", call)


def write_random_lines(seed):
    """Lines, also written to the file `in`, and the API's tokens for each."""
    rng = random.Random(seed)
    lines = ["".join(rng.choices(FRAGMENTS, k=rng.randrange(12))) for _ in range(150)]
    write_file("in", "\n".join(lines) + "\n")
    return lines, list(map(postagger.load(user_dict="words").analyze, lines))


def get_fields(token):
    return [
        token.word,
        token.tag,
        token.start,
        token.end,
        *(pytest.approx(score, abs=6e-5) for score in (token.prob, token.confidence)),
    ]


def parse_conllu_output(line, *more):
    return conllu.parse(run_cli(f"tag --format conllu {line}", *more).out)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("format", "separator"), [("slash", "/"), ("underscore", "_")])
def test_inline_formats_agree_with_analyze(render_mode, format, separator, seed):
    _, analyses = write_random_lines(seed)
    expected = [" ".join(f"{t.word.replace(' ', '␣')}{separator}{t.tag}" for t in tokens) for tokens in analyses]
    assert run_cli(f"tag in --user-dict words --format {format}").out.splitlines() == expected
    assert f"New␣York{separator}ns" in "".join(expected)


@pytest.mark.parametrize("seed", range(3))
def test_jsonl_agrees_with_analyze(render_mode, seed):
    lines, analyses = write_random_lines(seed)
    records = list(map(json.loads, run_cli("tag in --user-dict words --format jsonl").out.splitlines()))
    keys = ("word", "tag", "start", "end", "prob", "confidence")
    assert records == [
        {"text": line, "tokens": [dict(zip(keys, get_fields(token), strict=True)) for token in tokens]}
        for line, tokens in zip(lines, analyses, strict=True)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_tsv_agrees_with_analyze(render_mode, seed):
    _, analyses = write_random_lines(seed)
    rows = csv.reader(run_cli("tag in --user-dict words --format tsv").out.splitlines(), delimiter="\t")
    assert [[*map(unescape_formula, row[:2]), *map(float, row[2:])] for row in rows] == [
        row[:5] for tokens in analyses for row in [*map(get_fields, tokens), []]
    ]


@pytest.mark.parametrize("seed", range(3))
def test_conllu_agrees_with_analyze(render_mode, seed):
    lines, analyses = write_random_lines(seed)
    upos = postagger.load(user_dict="words", tagset="upos")
    sentences = parse_conllu_output("in --user-dict words")
    assert [(row["form"], row["xpos"], row["upos"]) for rows in sentences for row in rows] == [
        (token.word, token.tag, tag)
        for line, tokens in zip(lines, analyses, strict=True)
        for token, (_, tag) in zip(tokens, upos.tag(line), strict=True)
    ]
    for rows in sentences:
        assert [row["id"] for row in rows] == list(range(1, len(rows) + 1))
        assert rows.metadata["text"] == "".join(row["form"] + " " * (row["misc"] is None) for row in rows).rstrip(" ")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("format", FORMATS)
def test_every_output_reads_back_as_a_corpus(format, seed):
    _, analyses = write_random_lines(seed)
    run_cli(f"tag in --user-dict words --format {format} -o out")
    corpus = postagger.read_corpus("out", column="xpos" if format == "conllu" else None)
    expected = [[(token.word, token.tag) for token in tokens] for tokens in analyses if tokens]
    if FORMATS[format].has_sentences:  # which splits lines into sentences
        corpus, expected = ([pair for pairs in side for pair in pairs] for side in (corpus, expected))
    assert corpus == expected


def test_a_line_longer_than_a_window_keeps_its_offsets(monkeypatch):
    monkeypatch.setattr(token_source, "_BATCH_TOKEN_COUNT", 1)
    line = "我们喜欢北京，" * 6000
    tokens = json.loads(run_cli("tag --format jsonl", stdin=line).out)["tokens"]
    assert [list(token.values()) for token in tokens] == list(map(get_fields, postagger.load().analyze(line)))


def test_windows_with_no_kept_word_preserve_line_numbers(monkeypatch):
    monkeypatch.setattr(token_source, "_BATCH_TOKEN_COUNT", 1)
    filler = "好，" * 20_000
    text = f"{filler}北京，{filler}北京\n\n{filler}\n北京\n{filler}\n"
    assert run_cli("tag --keep ns", stdin=text).out == "北京/ns 北京/ns\n\n\n北京/ns\n\n"


@pytest.mark.parametrize("format", FORMATS)
def test_output_in_chunks_equals_unchunked_output(render_mode, format, monkeypatch):
    write_random_lines(0)
    whole = run_cli(f"tag in --format {format}").out
    monkeypatch.setattr(render, "_CHUNK_BYTES", 1)
    monkeypatch.setattr(jobs, "_MAX_PARALLEL_TASK_SIZE", 10)
    assert run_cli(f"tag in --format {format} --workers 2").out == whole


@pytest.mark.parametrize(
    ("format", "blank"),
    [("slash", "\n"), ("tsv", "\n"), ("jsonl", '{"text": "", "tokens": []}\n'), ("conllu", ""), ("vertical", "")],
)
def test_no_input_gives_no_output_and_a_blank_line_gives_no_tokens(format, blank):
    assert run_cli(f"tag --format {format}").out == ""
    assert run_cli(f"tag --format {format}", stdin="\n\n").out == 2 * blank
    assert run_cli(f"tag --format {format} -t ''").out == blank


def test_a_tag_is_escaped_in_json(render_mode):
    write_file("words", '北京\t地"名\\\n')
    tokens = json.loads(run_cli(f"tag --format jsonl --user-dict words -t {SAMPLE_TEXT}").out)["tokens"]
    assert tokens[2]["tag"] == '地"名\\'


def test_every_format_has_the_sentences_of_split_sentences():
    text = '他说:"好！"我读过《谁动了？》。Yahoo!是公司．太好了！😀看 http://a.cn/?q=1 吧｡\n\n走'
    expected = split_sentences(text)
    assert len(expected) == 6
    assert [rows.metadata["text"] for rows in parse_conllu_output("-t", text)] == expected
    lines = run_cli("tag --split-sentences --format jsonl -t", text).out.splitlines()
    for record, sentence in zip(map(json.loads, lines), expected, strict=True):
        assert record["text"] == sentence
        assert all(sentence[token["start"] : token["end"]] == token["word"] for token in record["tokens"])
    assert run_cli("tag --format vertical -t", text).out.count("<s>") == len(expected)


def test_a_sentence_does_not_end_inside_a_word():
    write_file("words", "好！的\tn\n")
    assert run_cli("tag --split-sentences --user-dict words -t 好！的人。走").out.count("\n") == 2


def test_conllu_identifies_documents_and_sentences(monkeypatch):
    monkeypatch.setattr("postagger.io.text_reader._CHUNK", 4)
    write_file("a b", "好。走。\n\n行\n")
    write_file("blank", "\n\u200b\n")
    sentences = parse_conllu_output("'a b' blank 'a b'")
    assert [rows.metadata["sent_id"] for rows in sentences] == ["1-1-1", "1-1-2", "1-3-1", "3-1-1", "3-1-2", "3-3-1"]
    assert [rows.metadata.get("newdoc id") for rows in sentences] == ["a b", None, None] * 2


def test_conllu_text_omits_the_invisible_characters_between_tokens():
    [rows] = parse_conllu_output("-t", "\u200b我们\u200b喜欢\x00\t 北京\u3000。\u200b")
    assert rows.metadata["text"] == "我们喜欢 北京 。"


@pytest.mark.parametrize("seed", range(3))
def test_vertical_is_xml_that_agrees_with_analyze(render_mode, seed):
    _, analyses = write_random_lines(seed)
    Path("in").rename('<a&"b">')
    document = ElementTree.fromstring(run_cli("tag --user-dict words --format vertical", '<a&"b">').out)
    assert (document.tag, document.attrib) == ("text", {"id": '<a&"b">'})
    rows = [row.split("\t") for sentence in document for row in sentence.text.strip("\n").split("\n")]
    assert rows == [[token.word, token.tag] for tokens in analyses for token in tokens]


def test_tsv_cells_are_text_for_csv_and_pandas(render_mode):
    rng = random.Random(0)
    words = [
        '"',
        "=1+1",
        "-5",
        "@SUM(A1)",
        *("".join(rng.choices("\"'=+-@＝－,.%1a好", k=rng.randint(1, 4))) for _ in range(300)),
    ]
    write_file("words", '好\t=A"1\n')
    run_cli("tag --pretokenized --user-dict words -o out.tsv", stdin="\n".join(["好", *words]))
    with Path("out.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(filter(None, csv.reader(file, delimiter="\t", strict=True)))
    assert rows[0][1] == "'=A\"1"
    assert [row[0] for row in rows[1:5]] == ['"', "'=1+1", "-5", "'@SUM(A1)"]
    assert [row[0] for row in rows[1:]] == list(map(escape_formula, words))
    pandas = pytest.importorskip("pandas")
    assert pandas.read_csv("out.tsv", sep="\t", header=None, dtype=str).to_numpy().tolist() == rows


def test_pretokenized_input_reads_the_visible_space_back():
    line = "他 去 New␣York ␣"
    record = json.loads(run_cli("tag --pretokenized --user-dict words --format jsonl -t", line).out)
    expected = postagger.load(user_dict="words").tag_words(["他", "去", "New York", "␣"])
    assert [(token["word"], token["tag"]) for token in record["tokens"]] == expected
    assert " New␣York/ns " in run_cli("tag --pretokenized --user-dict words -t", line).out


def test_spaces_do_not_separate_a_sentence_from_its_closing_quote():
    sentences = parse_conllu_output("--pretokenized -t", '“ 好 ！ ” " 走 ? ! " 行\n” 好')
    assert [rows.metadata["text"] for rows in sentences] == ["“ 好 ！ ”", '" 走 ? ! "', "行", "” 好"]


@pytest.mark.parametrize(
    ("tags", "upos"), [(("PRON", "VERB"), ["PRON", "VERB"]), (("PN", "VV"), ["_", "_"]), (("r", "v"), ["PRON", "VERB"])]
)
def test_conllu_has_upos_where_the_tags_map_to_it(tags, upos):
    postagger.train([list(zip("他走", tags, strict=True))] * 3).save("model")
    [rows] = parse_conllu_output("-m model -t 他走")
    assert [(row["upos"], row["xpos"]) for row in rows] == list(zip(upos, tags, strict=True))


def test_a_tag_set_with_no_mapping_is_refused():
    postagger.train([[("他", "PN"), ("走", "VV")]]).save("model")
    for options in ("--tagset upos", "--tagset jieba", "--tagset upos --format conllu"):
        assert "no mapping" in run_expecting_error(f"tag -m model -t 他走 {options}")


def test_tag_sets():
    assert run_cli(f"tag -t {SAMPLE_TEXT} --tagset native").out == f"{SAMPLE_TAGGED}\n"
    assert run_cli(f"tag -t {SAMPLE_TEXT} --tagset upos").out == "我们/PRON 喜欢/VERB 北京/PROPN 。/PUNCT\n"
    assert run_cli("tag -t 我们的学校。 --tagset jieba").out == "我们/r 的/uj 学校/n 。/x\n"


def test_xpos_has_jieba_tags_on_request_and_a_user_tag_has_no_upos():
    write_file("words", "学校 SCHOOL\n")
    [rows] = parse_conllu_output("-t 我们的学校。 --tagset jieba --user-dict words")
    assert [f"{row['upos']}/{row['xpos']}" for row in rows] == ["PRON/r", "PART/uj", "X/SCHOOL", "PUNCT/x"]
