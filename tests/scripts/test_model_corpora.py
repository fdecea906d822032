"""The preparation of the shipped model's corpora."""

import importlib
from pathlib import Path

import pytest

from postagger.text.normalization import build_character_table


@pytest.fixture
def scripts(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")
    return importlib.import_module("model_corpora")


def parse_sentence(line):
    return [tuple(token.rsplit("/", 1)) for token in line.split()]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("一/m 本书/r", "一/m 本/q 书/n"),
        ("本书/r 好/a ！/w ！/w", "本书/r 好/a ！！/w"),
        ("服/v 20ml/nx 和/c MP3/nx", "服/v 20/m ml/q 和/c MP3/nx"),
    ],
)
def test_labels_are_corrected(scripts, line, expected):
    assert scripts.correct_sentence(parse_sentence(line)) == parse_sentence(expected)


def test_a_sentence_that_splits_an_atomic_token_is_dropped(scripts):
    sentences = [parse_sentence(line) for line in ("60/m km/q //w h/q", "60/m km/h/q", "约翰·/nr C/nx ·赖利/nr")]
    assert list(scripts.drop_split_atomic_tokens(sentences, build_character_table({}))) == [sentences[1]]


def test_names_are_recombined_and_their_context_is_kept(scripts):
    lines = ["记者/n 王/nr 晓东/nr 说/v 。/w 天/n 晴/a", "记者/n 李/nr 高峰/nr 说/v 。/w 到/v 高峰/n"]
    paragraphs = list(map(parse_sentence, lines))
    sentences = scripts.replace_names(paragraphs, 200)
    assert sentences == scripts.replace_names(paragraphs, 200)
    assert {" ".join(word for word, tag in sentence if tag != "nr") for sentence in sentences} == {"记者 说 。"}
    assert {"王高峰", "李晓峰"} <= {sentence[1][0] + sentence[2][0] for sentence in sentences}
