import re
import subprocess
import sys
from random import Random

import numpy as np
import pytest
from doc_examples import assert_examples_pass

import postagger

pa = pytest.importorskip("pyarrow")
pd = pytest.importorskip("pandas")
pl = pytest.importorskip("polars")

from postagger.tagging import arrow_table  # noqa: E402
from postagger.text.windows import WINDOW_SIZE  # noqa: E402

TEXTS = ["我买了一把锁。", None, "", " \n", "  😀 𠮷野家\x00的 New York\r\n第二行 ", None, "书"]


def analyze_rows(tagger, texts, *extra_fields):
    return [
        {"row": row} | {name: getattr(token, name) for name in ("word", "tag", "start", "end", *extra_fields)}
        for row, text in enumerate(texts)
        for token in tagger.analyze(text or "")
    ]


@pytest.mark.parametrize("workers", [1, 3])
def test_table_equals_analyze(default_tagger, generate_fuzz_text, monkeypatch, workers):
    monkeypatch.setattr(arrow_table, "_BATCH_BYTES", 2000)
    random = Random(workers)
    texts = [re.sub("[\ud800-\udfff]", "", generate_fuzz_text(random, random.randrange(40))) for _ in range(400)]
    texts[100:100] = [("我买了书，" * WINDOW_SIZE)[:length] for length in (WINDOW_SIZE, 2 * WINDOW_SIZE + 1)]
    table = default_tagger.tag_table(texts, workers, prob=True, confidence=True)
    table.validate(full=True)
    assert table.to_pylist() == analyze_rows(default_tagger, texts, "prob", "confidence")


def test_table_uses_the_settings_and_dictionary(execution_mode):
    tagger = postagger.load(tagset="upos")
    tagger.add_word("New York", "城市")
    rows = tagger.tag_table(TEXTS).to_pylist()
    assert rows == analyze_rows(tagger, TEXTS)
    assert {"row": 4, "word": "New York", "tag": "城市", "start": 10, "end": 18} in rows


COLUMN_FACTORIES = {
    "tuple": tuple,
    "generator": iter,
    "list with NaN": lambda texts: [float("nan") if text is None else text for text in texts],
    "list with NA": lambda texts: [pd.NA if text is None else text for text in texts],
    "numpy object": lambda texts: np.array(texts, object),
    "numpy str": lambda texts: np.array([text or "" for text in texts]),
    "pandas": lambda texts: pd.Series(texts, index=range(10, 10 + len(texts))),
    "pandas object": lambda texts: pd.Series([np.nan if text is None else text for text in texts], dtype=object),
    "pandas string": lambda texts: pd.Series(texts, dtype="string[python]"),
    "pandas category": lambda texts: pd.Series(texts, dtype="category"),
    "polars": pl.Series,
    "polars category": lambda texts: pl.Series(texts, dtype=pl.Categorical),
    "string": pa.array,
    "string view": lambda texts: pa.array(texts, pa.string_view()),
    "dictionary": lambda texts: pa.array(texts).dictionary_encode(),
    "chunked": lambda texts: pa.chunked_array([texts[:2], [], texts[2:]], pa.string()),
    "sliced": lambda texts: pa.array(["前", *texts, "后"])[1:-1],
    "sliced without nulls": lambda texts: pa.array(["前", *(text or "" for text in texts), "后"], pa.large_string())[
        1:-1
    ],
}


@pytest.mark.parametrize("create_column", COLUMN_FACTORIES.values(), ids=COLUMN_FACTORIES)
def test_every_column_type_gives_the_same_table(default_tagger, create_column):
    assert default_tagger.tag_table(create_column(TEXTS)).to_pylist() == analyze_rows(default_tagger, TEXTS)


@pytest.mark.parametrize(
    "texts",
    [[], [None], [" "], pd.Series([np.nan] * 2), pd.Series([]), pl.Series([None]), pa.chunked_array([], pa.string())],
    ids=range(7),
)
def test_a_column_without_words_gives_an_empty_table_with_the_same_schema(default_tagger, texts):
    table = default_tagger.tag_table(texts, prob=True)
    assert table.num_rows == 0
    assert table.schema == default_tagger.tag_table(TEXTS, prob=True).schema
    assert table.column_names == ["row", "word", "tag", "start", "end", "prob"]


def test_pandas_and_polars_read_the_table(default_tagger):
    frame = pd.DataFrame({"text": ["我的书", None, "他的书"], "stars": [5, 3, 1]})
    table = default_tagger.tag_table(frame.text)
    tokens = table.to_pandas().join(frame.stars, on="row")
    assert tokens[tokens.tag.str.startswith("r")][["word", "stars"]].values.tolist() == [["我", 5], ["他", 1]]
    assert pl.from_arrow(table).filter(pl.col("word") == "书")["row"].to_list() == [0, 2]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("我的书", "not a str"),
        (None, "not a NoneType"),
        ({"text": "书"}, "not a dict"),
        (pd.DataFrame({"text": ["书"]}), "select its text column"),
        (pl.DataFrame({"text": ["书"]}), "select its text column"),
        (pa.table({"text": ["书"]}), "select its text column"),
        (["书", None, 12], r"row 2 .* int \(12\)"),
        (["书", "书".encode()], "row 1 .* bytes"),
        (["书", ["书"]], "row 1 .* list"),
        (pd.Series(["书", pd.NA, 1.5], dtype=object), "row 2 .* float"),
        (pd.Series([np.nan, 1.5]), "row 1 .* float"),
        (pa.array([None, 1]).dictionary_encode(), "row 1 .* int"),
        (["书", "书\ud83d"], "row 1 .* surrogate at offset 1"),
    ],
    ids=range(13),
)
def test_invalid_input_is_reported_with_its_row(default_tagger, texts, message):
    with pytest.raises(postagger.PostaggerError, match=message):
        default_tagger.tag_table(texts)


def test_a_text_past_the_size_limit_is_rejected(default_tagger, monkeypatch):
    monkeypatch.setattr(arrow_table, "MAX_TEXT_BYTES", 5)
    with pytest.raises(postagger.PostaggerError, match=r"row 1 .* 6 bytes and the limit is 5"):
        default_tagger.tag_table(["书", "北京"])


def test_a_missing_extra_names_the_install_command():
    code = "import sys; sys.modules['pyarrow'] = None; import postagger; postagger.load().tag_table([])"
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert re.search(r'PostaggerError: .* pip install "\.\[arrow\]"', process.stderr)


def test_documented_examples_run():
    assert_examples_pass("Data frames")
