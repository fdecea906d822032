import math
import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest

import postagger
from postagger.evaluation import compare_taggers, evaluate_predictions

SENTENCE = [("他", "r"), ("锁", "v"), ("门", "n")]


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source, self.elements, self.texts = source, [], []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)

    def find_all(self, name):
        return [attributes for tag, attributes in self.elements if tag == name]

    def get_chart_titles(self):
        return [svg["aria-label"] for svg in self.find_all("svg")]


@pytest.fixture(scope="module")
def tagger():
    tagger = postagger.train([SENTENCE])
    for word, tag in SENTENCE:
        tagger.add_word(word, tag)
    return tagger


@pytest.fixture(scope="module")
def report(tagger):
    return postagger.evaluate(tagger, [[("门", "n"), ("锁", "n"), ("锁", "n"), ("他", "r")]])


@pytest.fixture
def render_page(tmp_path):
    def render_page(report):
        report.save_html(tmp_path / "out.html")
        return Page((tmp_path / "out.html").read_text("utf-8"))

    return render_page


def test_the_page_has_the_scores_and_every_chart(report, render_page):
    page = render_page(report)
    assert page.texts[page.texts.index("Accuracy, gold words") + 1] == "50.00"
    assert "n → v: 2 tokens" in page.texts
    assert page.get_chart_titles() == [
        "Confusion heat map",
        "Calibration of prob",
        "Calibration of confidence",
        *["log-likelihood"] * 2,
    ]


def test_a_page_without_errors_has_no_heat_map(tagger, render_page):
    page = render_page(postagger.evaluate(tagger, [SENTENCE]))
    assert "Every gold word has the gold tag." in page.texts
    assert "Confusion heat map" not in page.get_chart_titles()


def test_the_page_has_no_script_or_external_resource(report, render_page):
    page = render_page(report)
    assert not {"script", "link", "img", "iframe"} & {tag for tag, _ in page.elements}
    assert not any({"src", "href"} & attributes.keys() for _, attributes in page.elements)
    assert "url(" not in page.source
    assert "font-variant-numeric" in page.source  # report.css is inlined


def test_corpus_text_is_escaped(tagger, render_page):
    word, tag = "<script>1</script>&amp;", '"><b>'
    report = replace(postagger.evaluate(tagger, [[(word, tag), ("<i>", "n")]]), corpus="</title><u>")
    page = render_page(report)
    assert not {"script", "b", "i", "u"} & {name for name, _ in page.elements}
    assert {word, tag, "Evaluation on </title><u>"} <= set(page.texts)


def test_names_templates_and_segmentation_errors_are_escaped_in_a_comparison(tagger, render_page):
    gold = [[("<b>", "<i>"), ("门", "n")]] * 2
    predictions = [[("<", "<u>"), ("b>门", "n")]] * 2
    comparison = compare_taggers(gold, predictions, gold, names=["<s>", "<script>"])
    page = render_page(comparison)
    assert not {"script", "b", "i", "u", "s"} & {name for name, _ in page.elements}
    assert {"A: <s> (predictions)", "<b>/<i>", "</<u> b>门/n", "<b> | 门", "< | b>门"} <= set(page.texts)
    report = postagger.evaluate(tagger, [SENTENCE], name="<s>")
    page = render_page(replace(report, model=report.model._replace(templates={"tagger": ['word[0]=="<b>"']})))
    assert 'word[0]=="<b>"' in page.texts
    assert not page.find_all("b") + page.find_all("s")


def test_a_comparison_page_has_the_differences_and_both_models(tagger, render_page):
    other = tagger.with_settings()
    other.add_word("锁", "n")
    page = render_page(compare_taggers(tagger, other, [SENTENCE] * 3, names=["old", "new"]))
    assert page.texts[page.texts.index("Joint F1, raw text") + 1 :][:3] == ["100.00", "66.67", "-33.33"]
    assert page.get_chart_titles() == ["Differences"]
    assert {"Words that are better in A", "锁/v", "锁/n"} <= set(page.texts)
    assert page.texts.count("Tagger templates: default") == 2


def test_a_page_for_predictions_has_only_the_sections_that_need_no_model(render_page):
    page = render_page(evaluate_predictions([[("他锁", "r"), ("门", "v")]], [SENTENCE], name="out.txt"))
    assert {"Predictions: out.txt", "他 | 锁", "他锁", "n -> v"} <= set(page.texts)
    assert not {"Training", "Calibration", "Accuracy, gold words"} & set(page.texts)


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("n w x", ["名词 noun", "标点符号 punctuation or symbol"]),
        ("n uj x", ["名词 noun", "助词 particle 的", "标点符号 punctuation or symbol"]),
        ("NOUN PART", ["名词 noun", "助词 particle"]),
        ("NN VV a", []),
    ],
)
def test_each_tag_has_its_meaning_in_a_known_tag_set(render_page, tags, expected):
    gold = [[("门", tag) for tag in tags.split()]]
    page = render_page(evaluate_predictions(gold, gold))
    assert sorted(text for text in page.texts if re.match("[一-鿿]+ [a-z]", text)) == sorted(expected)


def test_unprintable_characters_are_replaced(tagger, render_page):
    report = postagger.evaluate(tagger, [[("a\ud800\x1b\u202e", "x\x1b")]])
    assert "a\ufffd\ufffd\ufffd" in render_page(report).texts
    assert "[a\ufffd\ufffd\ufffd]" in str(report)
    assert "\x1b" not in str(report) + report.warnings[0]


def test_a_thousand_tags_give_a_bounded_heat_map_and_summary(tagger, render_page):
    report = postagger.evaluate(tagger, [[("门", f"t{index}")] for index in [*range(1000), 999]])
    page = render_page(report)
    assert any("48 of 1,001 tags" in text for text in page.texts)
    assert "t999 → n: 2 tokens" in page.texts
    assert len(page.source) < 200_000
    assert "951 rarer tags" in str(report)


def test_the_training_curves_come_from_the_model_card(report, render_page):
    training = {
        "tagger": {"log_likelihood": [-9.5, -4], "dev_accuracy": [0.5, 0.75]},
        "segmenter": {"log_likelihood": [], "dev_accuracy": [1.0]},
    }
    page = render_page(replace(report, training=training))
    assert page.get_chart_titles()[3:] == ["log-likelihood", "dev accuracy", "dev segmentation F1"]
    assert {"iteration 1: -9.5000", "iteration 2: 75.00%", "iteration 1: 100.00%"} <= set(page.texts)


@pytest.mark.parametrize(
    "record",
    [
        None,
        "<b>",
        {"log_likelihood": "<b>", "dev_accuracy": 3},
        {"log_likelihood": ["<b>", None, True, [], math.nan, -math.inf, 10**400, 1e308]},
    ],
)
def test_a_card_without_usable_numbers_gives_no_curve(report, render_page, record):
    page = render_page(replace(report, training={"tagger": record, "<b>": {"log_likelihood": [1]}}))
    assert "The model's card has no record of its training." in page.texts
    assert not page.find_all("b")


@pytest.mark.parametrize("values", [[0], [-3, -3], [-9e14, 5e-324], [-9e14, -9e14 + 1], [-1.0] * 50_000])
def test_any_numbers_are_drawn_inside_the_chart(report, render_page, values):
    page = render_page(replace(report, training={"tagger": {"log_likelihood": values}}))
    chart, points = page.find_all("svg")[-1], page.find_all("polyline")[-1]["points"].split()
    assert len(points) <= 501
    for x, y in (map(float, point.split(",")) for point in points):
        assert 0 <= x <= float(chart["width"])
        assert 0 <= y <= float(chart["height"])


def test_folds_are_listed(report, render_page):
    pooled = replace(report, folds=[report, report])
    assert "Folds" in render_page(pooled).texts
    assert "2 4 50.00 n/a" in " ".join(str(pooled).split())


def test_an_unwritable_page_is_a_clear_error(report, tmp_path):
    with pytest.raises(postagger.PostaggerError, match="does not exist"):
        report.save_html(tmp_path / "missing" / "out.html")
