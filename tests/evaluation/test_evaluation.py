import json

import numpy as np
import pytest

import postagger
from postagger import PostaggerError, cross_validate, evaluate, evaluation
from postagger.evaluation import metrics


def parse_lines(*lines):
    return [[tuple(token.rsplit("/", 1)) for token in line.split()] for line in lines]


# 锁 is v twice and n once. Of the words used once, 伞 and 车 are n and 走 is v; the most frequent tag is r.
TRAINING = parse_lines(
    "他/r 锁/v 门/n 。/w",
    "他/r 锁/v 他/r 车/n 。/w",
    "他/r 买/v 他/r 锁/n 。/w",
    "他/r 买/v 他/r 伞/n 门/n 。/w",
    "他/r 走/v 。/w",
)
GOLD = parse_lines("他/r 锁/v 门/n 。/w", "他/r 买/v 锁/n 。/w", "他/r 卖/v 花/n 瓶/n 。/w")


@pytest.fixture(scope="module")
def model():
    return postagger.train(TRAINING)


@pytest.fixture
def tagger(model):
    """Its dictionary decides every word and tag, so the scores can be computed by hand."""
    tagger = model.with_settings()
    for word, tag in parse_lines("他/r 锁/v 门/n 。/w 买/v 卖/v 花/v 瓶/n 花瓶/n")[0]:
        tagger.add_word(word, tag)
    return tagger


def test_scores_on_gold_words(tagger):
    report = evaluate(tagger, GOLD)  # wrong: the second 锁, which is seen, and 花, which like 卖 and 瓶 is not
    assert (report.sentences, report.tokens, report.oov_tokens) == (3, 13, 3)
    assert (report.accuracy, report.seen_accuracy, report.oov_accuracy) == (11 / 13, 9 / 10, 2 / 3)


def test_scores_on_raw_text(tagger):
    report = evaluate(tagger, GOLD)  # 12 words for 13, as 花瓶 is whole; 11 right spans, one with a wrong tag
    assert (report.segmentation_f1, report.joint_f1) == (2 * 11 / 25, 2 * 10 / 25)


def test_the_baseline_gives_unseen_words_the_tag_of_words_used_once(tagger):
    assert evaluate(tagger, GOLD).baseline_accuracy == 11 / 13  # wrong: 锁/n and 卖/v
    assert evaluate(tagger, parse_lines("花/n 瓶/n 卖/v 她/r")).baseline_accuracy == 2 / 4


def test_the_baseline_sums_tags_that_the_tag_set_merges():
    training = parse_lines(*["他/r 工作/v"] * 3, *["他/r 工作/vn"] * 2, *["他/r 工作/n"] * 2)
    tagger = postagger.train(training, no_segmenter=True)
    assert evaluate(tagger, parse_lines("工作/v")).baseline_accuracy == 1
    assert evaluate(tagger.with_settings(tagset="upos"), parse_lines("工作/NOUN")).baseline_accuracy == 1


def test_a_word_is_seen_in_either_script(tagger):
    assert evaluate(tagger, parse_lines("鎖/v 門/n 賣/v")).oov_tokens == 1


def test_scores_of_each_tag(tagger):
    per_tag = evaluate(tagger, GOLD).per_tag
    assert list(per_tag) == ["n", "v", "r", "w"]
    assert per_tag["n"] == (4, 2, 1, 2 / 4, 4 / 6)
    assert per_tag["v"] == (3, 5, 3 / 5, 1, 6 / 8)


def test_confusions_are_sorted_by_count_with_their_most_frequent_words(tagger):
    report = evaluate(tagger, parse_lines("门/v 花/n", "他/r 锁/n 。/w", "锁/n"))
    assert report.confusion_counts == {("n", "v"): 3, ("v", "n"): 1}
    assert report.confusions == [
        ("n", "v", 3, [(2, "他", "锁", "。"), (1, "门", "花", "")]),
        ("v", "n", 1, [(1, "", "门", "花")]),
    ]


def test_an_example_from_a_long_sentence_is_truncated(tagger):
    (confusion,) = evaluate(tagger, parse_lines("他/r " * 20 + "锁/n" + " 门/n" * 20)).confusions
    assert confusion.examples == [(1, "…" + " 他" * 8, "锁", "门 " * 8 + "…")]


def test_calibration_error_weighs_each_bin_by_its_words():
    probs = np.array([0.25, 0.25, 0.625, 0.6875, 0.9375, 1, 1, 1], np.float32)
    bins = metrics.compute_calibration_bins(probs, np.array([1, 0, 1, 0, 1, 1, 1, 1], bool))
    assert bins == [(0.2, 0.3, 2, 0.25, 0.5), (0.6, 0.7, 2, 0.65625, 0.5), (0.9, 1, 4, 0.984375, 1)]
    assert metrics.compute_calibration_error(bins) == (2 * 0.25 + 2 * 0.15625 + 4 * 0.015625) / 8


def test_calibration_uses_the_taggers_probabilities(model, tagger):
    assert evaluate(tagger, GOLD).calibration_error == pytest.approx(2 / 13)  # a dictionary has probability 1
    (token,) = model.analyze("锁")
    report = evaluate(model, [[("锁", token.tag)]])
    assert report.calibration_error == pytest.approx(1 - token.prob, abs=1e-6)


def test_confidence_is_calibrated_against_both_the_span_and_the_tag(model):
    tokens = model.analyze("他买门")
    assert [token.word for token in tokens] == ["他", "买", "门"]
    for gold, expected_accuracy in (([("他", tokens[0].tag), ("买门", tokens[1].tag)], 1 / 3), ([("他买门", "r")], 0)):
        bins = evaluate(model, [gold]).confidence_calibration
        assert sum(item.tokens * item.accuracy for item in bins) / 3 == pytest.approx(expected_accuracy)
    mean_confidence = sum(token.confidence for token in tokens) / 3
    assert evaluate(model, [gold]).confidence_calibration_error == pytest.approx(mean_confidence, abs=1e-6)


def test_segmentation_errors_are_reported_for_a_model(tagger):
    report = evaluate(tagger, GOLD)
    assert report.segmentation_errors == [("merged", ["花", "瓶"], ["花瓶"], 1, [(3, "他 卖", "花 瓶", "。")])]


def test_the_report_names_the_model_and_its_templates(tmp_path):
    (path := tmp_path / "mine.txt").write_text("word[0]\nword[-1] & tag[-1]\n", "utf-8")
    (tmp_path / "train.txt").write_text("他/r 走/v\n", "utf-8")
    corpus = postagger.read_corpus(tmp_path / "train.txt")
    report = evaluate(postagger.train(corpus, templates=path, no_segmenter=True), GOLD, name="mine.model")
    assert report.to_dict()["model"] == {
        "name": "mine.model",
        "corpus": "train.txt",
        "adapted": False,
        "settings": {"segmenter": "jieba", "tagset": "native"},
        "templates": {"tagger": ["word[0]", "word[-1] & tag[-1]"], "segmenter": []},
    }
    assert str(report).splitlines()[1:4] == [
        "Model: mine.model (trained on train.txt; segmenter jieba, tag set native)",
        "  tagger templates: word[0]; word[-1] & tag[-1]",
        "",
    ]


@pytest.mark.parametrize("sentences", [400, 20_000])
def test_an_interval_width_depends_on_the_sentence_count_not_the_token_count(sentences):
    ratio = metrics.Ratio(np.repeat([0, 10], sentences // 2), np.full(sentences, 10))
    low, high = metrics.compute_intervals({"score": ratio})["score"]
    assert (0.5 - low, high - 0.5) == pytest.approx([1.96 * 0.5 / sentences**0.5] * 2, rel=0.12)


def test_intervals_are_deterministic(tagger):
    report = evaluate(tagger, GOLD * 9)
    assert report == evaluate(tagger, GOLD * 9)


def test_an_interval_strictly_contains_a_score_that_varies_between_sentences(tagger):
    report = evaluate(tagger, GOLD * 9)
    assert report.intervals["oov_accuracy"] == (2 / 3, 2 / 3)  # all from copies of one sentence
    for name in ("accuracy", "seen_accuracy", "baseline_accuracy", "segmentation_f1", "joint_f1"):
        low, high = report.intervals[name]
        assert 0.02 < getattr(report, name) - low < 0.15, name
        assert 0.02 < high - getattr(report, name) < 0.15, name


def test_undefined_scores_are_none(tagger):
    report = evaluate(tagger, parse_lines("他/r 锁/x"))
    data = report.to_dict()
    assert json.loads(json.dumps(data, allow_nan=False)) == data
    assert data["oov_accuracy"] is None
    assert set(data["intervals"].values()) == {None}
    assert data["per_tag"]["x"] == {"gold": 1, "predicted": 0, "precision": None, "recall": 0, "f1": 0}
    assert data["per_tag"]["v"]["recall"] is None
    assert "n/a" in str(report)


def test_the_headline_has_the_scalars(tagger):
    report = evaluate(tagger, GOLD)
    assert report.headline() == pytest.approx(
        {
            "accuracy": 11 / 13,
            "seen_accuracy": 9 / 10,
            "oov_accuracy": 2 / 3,
            "baseline_accuracy": 11 / 13,
            "segmentation_f1": 22 / 25,
            "joint_f1": 20 / 25,
            "calibration_error": 2 / 13,
            "confidence_calibration_error": report.confidence_calibration_error,
            "tokens": 13,
        }
    )


def test_the_single_score_functions_agree_with_the_report(tagger):
    assert evaluation.accuracy(tagger, GOLD) == 11 / 13
    assert evaluation.segmentation_f1(tagger, iter(GOLD)) == 22 / 25


def test_the_batch_size_does_not_change_the_report(tagger, monkeypatch):
    expected = evaluate(tagger, GOLD * 3)
    monkeypatch.setattr("postagger.evaluation.gold.BATCH_TOKENS", 3)
    assert evaluate(tagger, GOLD * 3) == expected


def test_a_sentence_longer_than_a_window_is_scored_whole(tagger):
    report = evaluate(tagger, [[pair for sentence in GOLD for pair in sentence] * 1500])
    assert (report.accuracy, report.segmentation_f1, report.joint_f1) == (11 / 13, 22 / 25, 20 / 25)


def test_text_in_which_the_tagger_finds_no_word_scores_zero(tagger):
    report = evaluate(tagger, [[("\0", "w")]])
    assert (report.tokens, report.segmentation_f1, report.joint_f1) == (1, 0, 0)


@pytest.mark.parametrize("sentences", [[], [[]], "corpus.txt", [["他"]], [[("他", "")]], None])
def test_a_malformed_corpus_raises(tagger, sentences):
    with pytest.raises(postagger.CorpusError):
        evaluate(tagger, sentences)


def test_a_path_is_not_a_tagger():
    with pytest.raises(PostaggerError, match=r"postagger\.load"):
        evaluate("my.model", GOLD)


SPLIT_NAMES = parse_lines("王/nr 小明/nr 来/v 。/w", "李/nr 建国/nr 走/v 。/w", "克林顿/nr 来/v 。/w")
JOINED_NAMES = parse_lines("王小明/nr 来/v 。/w", "李建国/nr 走/v 。/w", "克林顿/nr 来/v 。/w")


@pytest.fixture(scope="module")
def name_tagger():
    return postagger.train(SPLIT_NAMES * 5)


@pytest.mark.parametrize("join_names", [False, True])
@pytest.mark.parametrize("gold", [SPLIT_NAMES, JOINED_NAMES])
def test_names_are_scored_as_the_corpus_writes_them(name_tagger, gold, join_names):
    tagger = name_tagger.with_settings(join_names=join_names)
    assert evaluate(tagger, gold).joint_f1 == evaluation.segmentation_f1(tagger, gold) == 1
    assert tagger.tag("王小明来。")[0][0] == ("王小明" if join_names else "王")


def test_whole_names_are_recognised_under_another_tag_set(name_tagger):
    gold = parse_lines("王小明/PROPN 来/VERB 。/PUNCT")
    assert evaluate(name_tagger.with_settings(tagset="upos"), gold).joint_f1 == 1


def test_a_corpus_that_writes_names_both_ways_decides_join_names_by_majority(name_tagger):
    assert evaluate(name_tagger, SPLIT_NAMES[:2] + JOINED_NAMES[:1]).joint_f1 == 2 * 10 / (12 + 11)
    assert (
        evaluate(name_tagger, JOINED_NAMES[:2] + SPLIT_NAMES[:1]).joint_f1 == 1
    )  # joined, then split where the corpus splits


def test_a_model_that_learned_joined_names_is_not_penalized_for_split_gold_names():
    assert evaluate(postagger.train(JOINED_NAMES * 5), SPLIT_NAMES).joint_f1 == 1


def test_the_taggers_segmenter_setting_is_used():
    tagger = postagger.train(parse_lines("北/n 京/n") * 5)
    assert evaluate(tagger, parse_lines("北京/n")).segmentation_f1 == 0
    assert evaluate(tagger.with_settings(segmenter="jieba"), parse_lines("北京/n")).segmentation_f1 == 1


def test_training_data_is_recognised(model):
    (warning,) = evaluate(model, TRAINING).warnings
    assert warning.startswith("100% of the tokens are in sentences of the model's training data")


def test_only_long_sentences_indicate_a_partial_overlap():
    short, long, new = parse_lines("他/r 走/v", "他/r 来/v " * 5, "他/r 走/v 来/v")
    tagger = postagger.train([short, long], no_segmenter=True)
    assert evaluate(tagger, [short] * 5 + [new] * 30).warnings == []
    assert evaluate(tagger, [long] + [new] * 30).warnings[0].startswith("10% of the tokens")


@pytest.mark.parametrize(
    ("trained", "tagset", "gold", "suggestion"),
    [
        ("他/r 走/v", None, "她/PRON 来/VERB", 'try `tagset="upos"`'),
        ("他/r 走/v", "upos", "她/r 来/v", 'try `tagset="native"`'),
        ("他/PN 走/VV", None, "她/PRON 来/VERB", 'try `column="xpos"`'),
        ("他/PRON 走/VERB", None, "她/PN 来/VV", 'try `column="upos"`'),
        ("他/r 走/v", None, "她/PN 来/VV", "train or adapt"),
    ],
)
def test_a_tagset_mismatch_suggests_the_matching_fix(trained, tagset, gold, suggestion):
    tagger = postagger.train(parse_lines(trained), no_segmenter=True).with_settings(tagset=tagset)
    (warning,) = evaluate(tagger, parse_lines(gold)).warnings
    assert "do not match the model's: 100%" in warning
    assert suggestion in warning


def test_a_rare_mistyped_tag_is_no_mismatch(tagger):
    assert evaluate(tagger, parse_lines("门/n " * 99 + "门/nn")).warnings == []


def test_cross_validation_holds_out_contiguous_folds_and_pools_them():
    # Held out, 乙 is always unseen, and its tag unknown, only if the last two sentences share a fold.
    sentences = parse_lines("甲/a", "甲/a 甲/a", "甲/a 乙/b 乙/b", "乙/b 甲/a")
    report = cross_validate(iter(sentences), 2, no_segmenter=True, max_iter=3)
    first, second = report.folds
    assert (first.tokens, first.oov_tokens, second.tokens, second.oov_tokens) == (3, 0, 5, 3)
    assert second.accuracy == 2 / 5
    assert report.accuracy == pytest.approx((3 * first.accuracy + 2) / 8)
    assert (report.tokens, report.oov_accuracy, report.confusion_counts["b", "a"]) == (8, 0, 3)
    assert next(item for item in report.confusions if item.gold == "b").examples[0].sentence == 3
    assert report.to_dict()["folds"] == [first.headline(), second.headline()]
    assert list(first.training) == ["tagger"]
    assert len(first.training["tagger"]["log_likelihood"]) <= 3


def test_cross_validation_warns_of_sentences_that_repeat_across_folds():
    assert "training data" in cross_validate(GOLD * 2, 2, no_segmenter=True).warnings[0]


@pytest.mark.parametrize("folds", [1, 4, 2.5, "2", None])
def test_an_invalid_fold_count_raises(folds):
    with pytest.raises(PostaggerError, match=r"from 2 to the number of sentences \(3\)"):
        cross_validate(GOLD, folds)
