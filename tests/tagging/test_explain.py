import math
import re
from random import Random

import pytest
from cli_support import ROOT, run_cli, write_file

import postagger
from postagger.features.attributes import WORD_ATTRIBUTES
from postagger.features.templates import parse_templates
from postagger.tagging.explanation import explain

TEXT = '他把门锁好，又买了一把锁。\n王小明說："咕噜兽高高兴兴地研究研究 iPhone\\ 😀 3.5%"'


@pytest.fixture(scope="module", params=["default model", "minimal", "default"])
def tagger(request):
    if request.param == "default model":
        return postagger.load(join_names=False)
    return postagger.train(postagger.read_corpus(ROOT / "corpora" / "sample_train.txt"), request.param, max_iter=5)


def test_the_tokens_are_those_of_analyze(tagger):
    explanations = list(explain(tagger, TEXT))
    assert [explanation.token for explanation in explanations] == tagger.analyze(TEXT)
    for explanation in explanations:
        assert 0 <= explanation.entropy <= math.log2(len(tagger.tags))
        assert explanation.entropy >= -math.log2(max(explanation.token.distribution.values())) - 1e-9


def test_the_weights_add_up_to_the_log_odds(tagger):
    scored = [explanation for explanation in explain(tagger, TEXT * 2) if explanation.rule is None]
    assert len(scored) > 10
    for token, _, runner_up_tag, features, *_ in scored:
        weights = [weight for weight, _ in features]
        assert sum(weights) == pytest.approx(math.log(token.prob / token.distribution[runner_up_tag]), abs=1e-6)
        assert weights == sorted(weights, key=abs, reverse=True)


def test_each_feature_is_a_template_that_only_tests(tagger):
    features = {feature for explanation in explain(tagger, TEXT) for _, feature in explanation.features}
    assert features
    for feature in features:
        [template] = parse_templates(feature, "feature", WORD_ATTRIBUTES)
        assert str(template) == feature
        for term in template.terms:
            assert tagger.model.vocabulary.encode(WORD_ATTRIBUTES[term.attribute], term.literals[0]) is not None


def test_the_command_shows_bars_entropy_and_features(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_file("templates", 'word[-1]=="一" & word[0]\nword[0]=="一"\n')
    write_file("corpus", "一/m 把/q\n" * 9 + "一/m 把/p\n")
    run_cli("train corpus --templates templates --l2 0 --tol 1e-6 --iterations 3000 -o model")
    assert run_cli("explain -m model --pretokenized '一 把'").out.split("\n\n")[1].splitlines() == [
        "把/q  entropy 0.469 bits  confidence 0.900",
        f"  q    0.900 {'█' * 27}",
        "  p    0.100 ███",
        "  weights for q against p:",
        '   +2.20  word[-1]=="一" & word[0]=="把"',
    ]


def test_a_close_segmentation_is_shown_for_each_word_that_it_changes(tmp_path, parse_corpus):
    corpus = parse_corpus(*["甲乙/n 丙/v 。/w"] * 12, *["甲/n 乙丙/v 。/w"] * 8)
    tagger = postagger.train(corpus, "minimal")
    first, second, period = explain(tagger, "甲乙丙。")
    chosen, runner_up = first.segmentations
    assert (chosen.words, runner_up.words) == (["甲乙", "丙"], ["甲", "乙丙"])
    assert runner_up.prob < chosen.prob <= 1 - runner_up.prob
    assert chosen.prob <= first.token.confidence / first.token.prob
    assert (second.segmentations, period.segmentations) == (first.segmentations, None)
    tagger.save(tmp_path / "model")
    expected = f"  segmented as 甲乙 丙 ({chosen.prob:.3f}) rather than 甲 乙丙 ({runner_up.prob:.3f})\n"
    assert run_cli("explain 甲乙丙。 -m", str(tmp_path / "model")).out.count(expected) == 2
    assert [item.segmentations for item in explain(tagger, "甲乙 丙", pretokenized=True)] == [None, None]
    tagger.add_word("甲乙")
    assert [item.segmentations for item in explain(tagger, "甲乙丙。")] == [None] * 3


def test_a_runner_up_segmentation_covers_the_same_text(default_tagger, generate_fuzz_text):
    random = Random(5)
    explanations = [item for _ in range(30) for item in explain(default_tagger, generate_fuzz_text(random, 40))]
    ambiguous = [item for item in explanations if item.segmentations]
    assert ambiguous
    for item in ambiguous:
        chosen, runner_up = item.segmentations
        assert "".join(chosen.words) == "".join(runner_up.words)
        assert item.token.word in chosen.words and chosen.words != runner_up.words
        assert 0 < chosen.prob + runner_up.prob <= 1 + 1e-9


def test_top_limits_the_features():
    blocks = run_cli("explain 把门锁好 --top 2").out.split("\n\n")
    assert max(len(re.findall(r"^ +[-+]\d", block, re.M)) for block in blocks) == 2


def test_a_word_that_was_not_scored_names_its_rule():
    tagger = postagger.load()
    tagger.add_word("咕噜兽", "PET")
    rules = [explanation.rule for explanation in explain(tagger, "咕噜兽。zxqvk")]
    assert "user dictionary" in rules[0]
    assert rules[1].startswith('tags[0]=="w"')
    assert "class's tag" in rules[2]


def test_a_model_with_one_tag_and_a_text_with_no_words():
    [explanation] = explain(postagger.train([[("好", "a")]], "minimal"), "好")
    assert (explanation.entropy, explanation.rule) == (0, "the model has only this tag")
    assert run_cli("explain ' '") == ("", "")
