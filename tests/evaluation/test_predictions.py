import json
import re
from itertools import accumulate, pairwise
from random import Random

import pytest

import postagger
from postagger import CorpusError, posseg
from postagger.evaluation import evaluate, evaluate_predictions


@pytest.fixture
def score(parse_corpus):
    """Scores predictions against gold, each given as lines of word/tag with ; between the lines."""
    return lambda predicted, gold: evaluate_predictions(*(parse_corpus(*text.split(";")) for text in (predicted, gold)))


def test_scores_count_spans_and_tags(score):
    report = score("研究生/n 命/n 的/u 起源/v", "研究/v 生命/n 的/u 起源/n")
    assert (report.segmentation_f1, report.joint_f1) == (2 * 2 / 8, 2 * 1 / 8)
    assert report.per_tag["n"] == (2, 2, 0, 0, 0)
    assert report.confusion_counts == {("n", "v"): 1}
    assert (report.model, report.accuracy, report.oov_tokens, report.calibration_error) == (None,) * 4
    assert json.loads(json.dumps(report.to_dict(), allow_nan=False)) == report.to_dict()


def test_predictions_with_the_gold_segmentation_have_an_accuracy(score):
    assert score("他/r 锁/n 门/n 。/w", "他/r 锁/v 门/n 。/w").accuracy == 3 / 4


def test_sentence_boundaries_need_not_match(score):
    assert score("他/r 来/v;。/w 我/r;走/v", "他/r 来/v 。/w;我/r 走/v").joint_f1 == 1
    assert score("他/r 来我/v 走/v", "他/r 来/v;我/r 走/v").joint_f1 == 2 * 2 / 7


def test_whitespace_and_invisible_characters_are_ignored():
    gold = [[("New York", "ns"), ("很\u200b", "d"), ("大", "a")]]
    predictions = [
        [(" ", "x")],
        [posseg.pair("NewYork", "ns"), ["\u3000", "x"], ("\ufeff", "x"), ("很", "d"), ("大", "a")],
    ]
    assert evaluate_predictions(predictions, gold).joint_f1 == 1
    assert evaluate_predictions([[("New", "ns"), ("York", "ns"), *gold[0][1:]]], gold).joint_f1 == 2 * 2 / 7


def test_segmentation_errors_are_grouped_and_classified(score):
    gold = "包块/n 大/a;有/v 包块/n;研究/v 生命/n 和/c 一/m 个/q"
    report = score("包/v 块/q 大/a;有/v 包/v 块/n;研究生/n 命/n 和/c 一个/m", gold)
    assert report.segmentation_error_counts == {"split": 2, "merged": 1, "crossing": 1}
    assert report.segmentation_errors == [
        ("split", ["包块"], ["包", "块"], 2, [(1, "", "包块", "大"), (2, "有", "包块", "")]),
        ("crossing", ["研究", "生命"], ["研究生", "命"], 1, [(3, "", "研究 生命", "和 一 个")]),
        ("merged", ["一", "个"], ["一个"], 1, [(3, "研究 生命 和", "一 个", "")]),
    ]
    assert "包块 包 | 块 2 [包块] 大" in " ".join(str(report).split())


def test_f1_equals_the_overlap_of_span_sets_on_random_tokenizations():
    rng = Random(0)

    def tokenize(text):
        offsets = sorted({0, len(text), *rng.choices(range(len(text)), k=len(text))})
        tokens = [(text[start:end], rng.choice("ab")) for start, end in pairwise(offsets)]
        sentence_offsets = sorted({0, len(tokens), *rng.choices(range(len(tokens)), k=3)})
        spans = dict(zip(pairwise(accumulate((len(word) for word, _ in tokens), initial=0)), tokens, strict=True))
        return [tokens[start:end] for start, end in pairwise(sentence_offsets)], spans

    for _ in range(20):
        text = "".join(rng.choices("门锁a1𠮷", k=rng.randrange(1, 40)))
        (predictions, predicted_spans), (gold, gold_spans) = tokenize(text), tokenize(text)
        report, total = evaluate_predictions(predictions, gold), len(predicted_spans) + len(gold_spans)
        assert report.segmentation_f1 == 2 * len(predicted_spans.keys() & gold_spans.keys()) / total
        assert report.joint_f1 == 2 * len(predicted_spans.items() & gold_spans.items()) / total


@pytest.mark.parametrize(
    ("joined", "split"),
    [
        ("王小明/nr 和/c 克林顿/nr", "王/nr 小明/nr 和/c 克林顿/nr"),
        ("欧阳修/nr 和/c 李白/nr 杜甫/nr", "欧阳/nr 修/nr 和/c 李/nr 白/nr 杜/nr 甫/nr"),
        ("王小明/PROPN 来/VERB", "王/PROPN 小明/PROPN 来/VERB"),
    ],
)
def test_names_follow_the_convention_of_the_corpus(score, joined, split):
    assert score(joined, split).joint_f1 == score(split, joined).joint_f1 == 1


def test_a_joined_name_gets_credit_only_for_its_correct_parts(score):
    assert score("王小明来/nr", "王/nr 小明/nr 来/v").joint_f1 == 2 * 1 / 5
    assert score("王小明/n 来/v", "王/nr 小明/nr 来/v").segmentation_f1 == 2 * 1 / 5


def test_converted_names_still_cover_the_text_on_random_input(score):
    rng = Random(0)
    for _ in range(50):
        gold = " ".join(rng.choices(["王/nr 小明/nr", "李/nr 白/nr", "\u200b/nr", "来/v", "克林顿/nr"], k=6))
        text = re.sub("[^一-鿿]", "", gold) + "了"
        offsets = sorted({0, len(text), *rng.choices(range(len(text)), k=3)})
        predicted, gold = " ".join(f"{text[start:end]}/nr" for start, end in pairwise(offsets)), f"{gold} 了/y"
        for report in (score(predicted, gold), score(gold, predicted)):
            for error in report.segmentation_errors:
                assert "".join(error.gold) == "".join(error.predicted)
                assert all(error.predicted)


def test_a_name_error_counts_when_both_sides_have_the_same_convention(score):
    assert score("王/nr 小明/nr 和/c 李白/nr", "王/nr 小明/nr 和/c 李/nr 白/nr").joint_f1 == 2 * 3 / 9


@pytest.mark.parametrize("tagset", ["native", "upos"])
def test_the_output_of_a_model_scores_as_the_model_does(sample_tagger, default_tagger, sample_corpus, tagset):
    gold = [sentence for sentence in sample_corpus[:150] if not any(tag == "nx" for _, tag in sentence)]
    for model in (sample_tagger, default_tagger):
        tagger = model.with_settings(join_names=False, tagset=tagset)
        predictions = tagger.tag_many("".join(word for word, _ in sentence) for sentence in gold)
        actual, expected = evaluate_predictions(predictions, gold), evaluate(tagger, gold)
        for name in ("segmentation_f1", "joint_f1"):
            assert (getattr(actual, name), actual.intervals[name]) == (
                getattr(expected, name),
                expected.intervals[name],
            )
        assert actual.segmentation_errors == expected.segmentation_errors


@pytest.mark.parametrize(
    ("predicted", "expected"),
    [
        ("他/r 来/v\n我/r 跑/v 了/y\n", r"out.txt, line 2 has '跑了', but \S*gold.txt, line 3 has '走了'"),
        ("他/r 来/v\n", r"the text ends at \S*out.txt, line 1, but \S*gold.txt, line 3 has '我走了'"),
        ("他/r 来/v 我/r 走/v 了/y\n\n\n好/a", r"out.txt, line 4 has '好', but the text ends at \S*gold.txt, line 3"),
    ],
)
def test_differing_text_is_an_error_with_both_lines(tmp_path, predicted, expected):
    (tmp_path / "gold.txt").write_text("他/r 来/v\n\n我/r 走/v 了/y\n", "utf-8")
    (tmp_path / "out.txt").write_text(predicted, "utf-8")
    with pytest.raises(CorpusError, match=expected):
        evaluate_predictions(postagger.read_corpus(tmp_path / "out.txt"), postagger.read_corpus(tmp_path / "gold.txt"))


def test_differing_text_without_files_names_both_sentences(score):
    with pytest.raises(CorpusError, match="predicted sentence 1 has '跑', but gold sentence 2 has '走'"):
        score("他/r 跑/v", "他/r;走/v")


@pytest.mark.parametrize("predictions", [[], [[]], [[(" ", "x")]], "out.txt", None, [["他"]], [[("他",)]], [5]])
def test_empty_or_malformed_predictions_are_named_in_the_error(predictions):
    with pytest.raises(CorpusError, match=r"^predictions: "):
        evaluate_predictions(predictions, [[("他", "r")]])


def test_another_tag_set_gives_a_warning_and_a_rare_missing_tag_does_not(score):
    (warning,) = score("他/PN 来/VV", "他/r 来/v").warnings
    assert "100% of the tokens have a tag that is never predicted, such as r, v" in warning
    assert "33%" in score("他/r 来/v 。/x " * 10, "他/r 来/v 。/w " * 10).warnings[0]
    assert score("他/r 来/v 。/x", "他/r 来/v 。/w").warnings == []
