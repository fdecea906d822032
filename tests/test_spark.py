import subprocess
import sys
from itertools import islice, product
from pathlib import Path

import pytest
from doc_examples import assert_examples_pass

import postagger

pytest.importorskip("pyspark", minversion="4.1")
pytest.importorskip("pyarrow")

from pyspark.sql import SparkSession

from postagger.spark import tag_column

ROOT = Path(__file__).parents[1]
EDGE_CASES = [
    None,
    "",
    " \n",
    "第一行\n第二行\r",
    "😀 𠮷野家\x00的 New York",
    "我买了书，" * 4000,
    None,
    "蓝鲸云盘",
]


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        session = (
            SparkSession.builder.master("local[2]")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", "false")
            .config("spark.ui.showConsoleProgress", "false")
            .config("spark.sql.warehouse.dir", str(tmp_path_factory.mktemp("warehouse")))
            .config("spark.sql.execution.arrow.maxRecordsPerBatch", "1500")
            .getOrCreate()
        )
        yield session
        session.stop()


@pytest.fixture(scope="module")
def lines():
    corpus = postagger.read_corpus([ROOT / "corpora" / f"sample_{split}.txt" for split in ("dev", "train")])
    sentences = ["".join(word for word, _ in sentence) for sentence in corpus]
    pairs = product(sentences, repeat=2)
    return [*EDGE_CASES, *islice(map("".join, pairs), 10_000), *EDGE_CASES]


def assert_equals_analyze(spark, lines, tagger_argument, tagger):
    frame = spark.createDataFrame(list(enumerate(lines)), "id long, text string").repartition(4)
    rows = tag_column(frame, "text", "tokens", tagger_argument).toArrow().sort_by("id").to_pylist()
    assert [row["text"] for row in rows] == lines
    for row, line in zip(rows, lines, strict=True):
        if line is None:
            assert row["tokens"] is None
        else:
            expected = [{"word": t.word, "tag": t.tag, "start": t.start, "end": t.end} for t in tagger.analyze(line)]
            assert row["tokens"] == expected


def test_the_shipped_model_equals_analyze(spark, lines):
    assert_equals_analyze(spark, lines, None, postagger.load())


def test_a_custom_model_with_a_dictionary_equals_analyze(spark, lines, tmp_path):
    words = tmp_path / "words.txt"
    words.write_text("蓝鲸云盘 product\nNew York 5 ns\n把门 v\n窗户 0\n", encoding="utf-8")
    trained = postagger.train(postagger.read_corpus(ROOT / "corpora" / "sample_train.txt"), max_iter=3)
    tagger = trained.with_settings(tagset="upos")
    tagger.load_user_dict(words)
    assert_equals_analyze(spark, lines, tagger, tagger)


@pytest.mark.parametrize(("texts", "expected"), [([], []), ([None, None], [None, None]), ([""], [[]])])
def test_a_frame_with_no_words(spark, texts, expected):
    frame = spark.createDataFrame([(text,) for text in texts], "text string")
    assert [row.tokens for row in tag_column(frame, "text", "tokens").collect()] == expected


@pytest.mark.parametrize(
    "query",
    [
        lambda tagged: tagged.selectExpr("explode(tokens) as token").where("token.tag = 'r'"),
        lambda tagged: tagged.selectExpr("inline(tokens)"),
        lambda tagged: tagged.where("size(tokens) > 0"),
        lambda tagged: tagged.selectExpr("tokens.word", "tokens.tag"),
    ],
    ids=["explode", "inline", "filter", "two fields"],
)
def test_each_text_is_tagged_once(spark, capsys, query):
    query(tag_column(spark.createDataFrame([("我",)], "text string"), "text", "tokens")).explain()
    assert capsys.readouterr().out.count("ArrowEvalPython") == 1


@pytest.mark.parametrize("name", ["a.b", "post.body"])
def test_the_input_may_have_a_dot_or_be_nested(spark, name):
    frame = spark.sql("select '我' as `a.b`, named_struct('body', '我') as post")
    tagged = tag_column(frame, name, "tokens")
    assert tagged.columns == ["a.b", "post", "tokens"]
    assert tagged.first().tokens == [("我", "r", 0, 1)]


def test_invalid_utf8_is_decoded_as_in_spark(spark):
    row = tag_column(spark.sql("select cast(x'E68891FF' as string) as text"), "text", "tokens").first()
    assert "".join(token.word for token in row.tokens) == row.text == "我\ufffd"


@pytest.mark.parametrize(
    ("column", "tagger", "message"),
    [
        ("txet", None, "choose from id, text"),
        ("id", None, "holds int"),
        ("text", "my.model", r"postagger\.load"),
    ],
)
def test_invalid_arguments_are_reported_before_any_job_runs(spark, column, tagger, message):
    with pytest.raises(postagger.PostaggerError, match=message):
        tag_column(spark.sql("select 1 as id, '我' as text"), column, "tokens", tagger)


def test_a_missing_extra_names_the_install_command():
    code = "import sys; sys.modules['pyspark'] = None; import postagger.spark"
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert process.stderr.strip().endswith('pip install ".[spark]"')


def test_documented_examples_run(spark):
    assert_examples_pass("Spark", spark=spark)
