"""A model saved by any release opens, whole, in this one. Never remake these files; add a pair for each new format.

Each tagger was trained on corpora/sample_train.txt, with a few hundred of jieba's words so that the file is small.
"""

import gzip
import json
from pathlib import Path

import pytest

import postagger
from postagger.io import model_container

RELEASED_DIRECTORY = Path(__file__).parents[1] / "released"


@pytest.fixture(params=range(1, model_container.VERSION + 1))
def extract_released_model(request, tmp_path):
    """Gives the path of a model of one kind, and what the release that saved it made of it."""

    def extract(kind):
        path = tmp_path / kind
        path.write_bytes(gzip.decompress((RELEASED_DIRECTORY / f"{kind}{request.param}.model.gz").read_bytes()))
        return path, json.loads((RELEASED_DIRECTORY / f"{kind}{request.param}.json").read_text("utf-8"))

    return extract


def test_a_tagger_gives_the_same_words_tags_and_probabilities(extract_released_model, execution_mode):
    path, expected = extract_released_model("tagger")
    tagger = postagger.load(path)
    assert [[token.word, token.tag, token.prob] for token in tagger.analyze(expected["text"])] == [
        [word, tag, pytest.approx(prob, abs=1e-4)] for word, tag, prob in expected["tokens"]
    ]
    assert tagger.card["corpus"] == expected["corpus"]


def test_a_tagger_can_still_be_adapted(extract_released_model, parse_corpus):
    path, _ = extract_released_model("tagger")
    adapted = postagger.train(parse_corpus("他/r 买/v 了/u 蓝鲸/NEW") * 3, base=path)
    assert (
        adapted.tag_words(["我们", "在", "学校", "看", "蓝鲸"]) == parse_corpus("我们/r 在/p 学校/n 看/v 蓝鲸/NEW")[0]
    )


def test_an_engine_gives_the_same_distribution(extract_released_model):
    path, expected = extract_released_model("maxent")
    distribution = {label: prob for prob, label in postagger.MaxEnt.load(path).predict(expected["context"])}
    assert distribution == pytest.approx(expected["distribution"])


def test_a_tagger_keeps_its_counts_and_results_when_it_is_saved_again(extract_released_model, sample_corpus):
    path, expected = extract_released_model("tagger")
    tagger = postagger.load(path)
    saved = postagger.Tagger.from_bytes(tagger.to_bytes())
    assert saved.analyze(expected["text"]) == tagger.analyze(expected["text"])
    assert saved.model.get_word_counts().frequencies.sum() == expected["corpus"]["tokens"]
    assert any("train" in warning for warning in postagger.evaluate(saved, sample_corpus).warnings)
