import json

import pytest

from postagger import PostaggerError
from postagger.evaluation import compare_taggers, evaluate


def test_a_model_differs_from_itself_by_exactly_zero(default_tagger, sample_corpus):
    gold = sample_corpus[:100]
    comparison = compare_taggers(default_tagger, default_tagger, iter(gold))
    assert comparison.differences == dict.fromkeys(("accuracy", "segmentation_f1", "joint_f1"), (0, (0, 0), False))
    assert comparison.words == []
    assert comparison.reports[1] == evaluate(default_tagger, gold, name="second")
    assert "is not significant" in str(comparison)


def test_pairing_detects_a_difference_that_the_separate_intervals_hide(parse_corpus):
    correct, half_correct, wrong = parse_corpus("他/r 来/v", "他/r 来/n", "他/n 来/n")
    first = [wrong] * 200 + [half_correct] * 20 + [correct] * 180
    comparison = compare_taggers(first, [wrong] * 200 + [correct] * 200, [correct] * 400)
    first_interval, second_interval = (report.intervals["joint_f1"] for report in comparison.reports)
    assert first_interval[1] > second_interval[0]
    difference, (low, high), is_significant = comparison.differences["joint_f1"]
    assert (difference, is_significant) == (pytest.approx(20 / 800), True)
    # 5% of the sentences gain 0.5.
    assert (high - low) / 2 == pytest.approx(1.96 * 0.5 * (0.05 * 0.95 / 400) ** 0.5, rel=0.15)
    assert "B has a significantly higher joint F1 than A." in str(comparison)


def test_swapping_the_taggers_negates_the_difference(parse_corpus):
    gold, other = parse_corpus(*["他/r 来/v"] * 9), parse_corpus(*["他来/r", "他/r 来/n", "他/r 来/v"] * 3)
    forward, backward = (
        compare_taggers(*pair, gold).differences["joint_f1"] for pair in ((gold, other), (other, gold))
    )
    assert forward.difference == -backward.difference < 0
    assert forward.interval == pytest.approx((-backward.interval[1], -backward.interval[0]))


def test_words_are_ranked_by_their_net_change(parse_corpus):
    gold = parse_corpus("包块/n 大/a", "有/v 包块/n", "锁/v 门/n", "锁/v 门/n")
    first = parse_corpus("包/v 块/q 大/a", "有包/v 块/q", "锁/v 门/n", "锁/n 门/n")
    second = parse_corpus("包块/n 大/d", "有/v 包块/n", "锁/n 门/n", "锁/v 门/n")
    comparison = compare_taggers(first, second, gold, names=["old.txt", "new.txt"])
    assert comparison.words == [  # 锁 is fixed once and broken once
        ("包块", "n", 2, 0, "包/v 块/q", (1, "", "包块", "大")),
        ("有", "v", 1, 0, "有包/v", (2, "", "有", "包块")),
        ("大", "a", 0, 1, "大/d", (1, "包块", "大", "")),
    ]
    assert list(comparison.differences) == ["segmentation_f1", "joint_f1"]
    lines = [" ".join(line.split()) for line in str(comparison).splitlines()]
    assert lines[1:3] == ["A: old.txt (predictions)", "B: new.txt (predictions)"]
    assert lines[-2:] == ["Better in A Only A correct Only B correct Output of B Example", "大/a 1 0 大/d 包块 [大]"]
    data = comparison.to_dict()
    assert json.loads(json.dumps(data, allow_nan=False)) == data
    assert data["differences"]["joint_f1"]["difference"] == 6 / 8 - 8 / 17


def test_one_sentence_gives_no_interval(parse_corpus):
    comparison = compare_taggers(parse_corpus("他/n"), parse_corpus("他/r"), parse_corpus("他/r"))
    assert comparison.differences["joint_f1"] == (1, None, False)
    assert "too few" in str(comparison)


def test_a_warning_names_its_model(default_tagger, parse_corpus):
    taggers = default_tagger, default_tagger.with_settings(tagset="upos")
    (warning,) = compare_taggers(*taggers, parse_corpus("他/r 锁/v 窗/n"), names=["a", "b"]).warnings
    assert warning.startswith("b: the corpus's tags do not match")


@pytest.mark.parametrize("names", ["ab", ["a"]])
def test_names_must_be_two_strings(default_tagger, names):
    with pytest.raises(PostaggerError, match="two strings"):
        compare_taggers(default_tagger, default_tagger, [[("他", "r")]], names=names)
