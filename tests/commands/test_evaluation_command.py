import json
from pathlib import Path

import pytest

import postagger
from postagger.commands import main
from postagger.evaluation import compare_taggers

GOLD = "他/r 锁/v 门/n\n门/n 锁/n\n"


@pytest.fixture(scope="module")
def tagger():
    return postagger.train([[("他", "r"), ("锁", "v"), ("车", "n")], [("门", "n")]])


@pytest.fixture
def run(tagger, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    tagger.save("model")
    Path("gold").write_text(GOLD, "utf-8")
    Path("words").write_text("他 r\n锁 v\n门 n\n", "utf-8")

    def run(line, status=0):
        assert main(["eval", *line.split()]) == status
        return capsys.readouterr()

    return run


def test_the_summary_has_scores_tags_and_confusions(run):
    out, err = run("gold -m model --user-dict words")
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert lines[0] == "2 sentences, 5 tokens, 0 unseen (0.00%)"
    assert "Accuracy, gold words 80.00 50.00 to 100.00" in lines
    assert "n 3 2 100.00 66.67 80.00" in lines
    assert lines[-1] == "n -> v 1 门 [锁]"
    assert err == ""


def test_json_is_the_report_and_the_page_is_written_beside_it(run):
    data = json.loads(run("gold -m model --user-dict words --json --report out.html").out)
    report = postagger.evaluate(postagger.load("model", "words"), postagger.read_corpus("gold"), name="model")
    assert data == report.to_dict()
    assert (data["accuracy"], data["joint_f1"], data["tokens"]) == (0.8, 0.8, 5)
    assert "Evaluation on gold" in Path("out.html").read_text("utf-8")


def test_a_warning_appears_in_every_output_and_its_suggestion_works(run):
    Path("gold").write_text("他/PRON 锁/VERB 门/NOUN\n", "utf-8")
    out, err = run("gold -m model --user-dict words --json --report out.html")
    assert err == f"postagger: warning: {json.loads(out)['warnings'][0]}\n"
    assert "try --tagset upos" in err
    assert "try --tagset upos" in Path("out.html").read_text("utf-8")
    out, err = run("gold -m model --user-dict words --json --tagset upos")
    assert (json.loads(out)["joint_f1"], err) == (1, "")


def test_folds_train_with_the_options_given(run):
    Path("templates").write_text("word[0]\n", "utf-8")
    data = json.loads(run("gold --folds 2 --templates templates --no-segmenter --iterations 1 --json").out)
    options = {"templates": "templates", "no_segmenter": True, "max_iter": 1}
    assert data == postagger.cross_validate(postagger.read_corpus("gold"), 2, **options).to_dict()
    assert [fold["tokens"] for fold in data["folds"]] == [3, 2]


@pytest.mark.parametrize(
    "options",
    [
        "--folds 1",
        "--folds 2 -m model",
        "--folds 2 --tagset upos",
        "--l2 0",
        "-m a -m b -m c",
        "-m a -m b --predictions c",
        "--predictions gold --tagset upos",
        "--predictions gold --folds 2",
        "--predictions-format slash",
    ],
)
def test_options_that_cannot_apply_are_bad_usage(run, options):
    with pytest.raises(SystemExit, match="2"):
        run(f"gold {options}")


def test_repeated_templates_are_joined_and_named(run):
    Path("templates").write_text("word[7]\n", "utf-8")
    out, _ = run("gold --folds 2 --templates default --templates templates --no-segmenter --iterations 1")
    assert out.splitlines()[1:3] == [
        "Model: 2-fold cross-validation (trained on gold; segmenter jieba, tag set native)",
        "  tagger templates: default plus word[7]",
    ]


def test_the_output_is_checked_before_the_corpus_is_read(run):
    assert "its parent directory does not exist" in run("missing -m model --report nowhere/out.html", 1).err


@pytest.mark.parametrize("name", ["gold", "model", "words", "tagged"])
def test_the_page_never_replaces_an_input(run, name):
    Path("tagged").write_text(GOLD, "utf-8")
    before = Path(name).read_bytes()
    assert "would destroy" in run(f"gold -m model --user-dict words --predictions tagged --report {name}", 1).err
    assert Path(name).read_bytes() == before


@pytest.mark.parametrize("format", ["slash", "underscore", "vertical", "tsv", "conllu", "jsonl"])
def test_the_output_of_tag_scores_as_the_model_does_in_every_format(run, format):
    Path("gold").write_text("记者/n 王/nr 小明/nr 报道/v 。/w\n他/r 用/v New/nx York/nx 的/u 地/n 图/n 。/n\n", "utf-8")
    Path("raw").write_text("记者王小明报道。\n\n他用New York的地图。\n", "utf-8")
    assert main(["tag", "raw", "--format", format, "-o", "tagged"]) == 0
    actual, expected = (json.loads(run(f"gold --json {options}").out) for options in ("--predictions tagged", ""))
    assert actual["joint_f1"] == expected["joint_f1"] < actual["segmentation_f1"] == expected["segmentation_f1"] < 1
    assert (actual["name"], expected["name"]) == ("tagged", "default")


def test_predictions_with_other_text_are_an_error_with_both_lines(run):
    Path("tagged").write_text("他/r 锁/v 门/n\n\n门/n 开/v\n", "utf-8")
    assert "tagged, line 3 has '开', but gold, line 2 has '锁'" in run("gold --predictions tagged", 1).err


def test_an_empty_predictions_file_is_named(run):
    Path("tagged").write_text("\n", "utf-8")
    assert "tagged: the corpus is empty" in run("gold --predictions tagged", 1).err


def test_the_format_of_the_predictions_has_its_own_option(run):
    Path("tagged").write_text("他_r 锁_v 门_n\n门_n 锁_v\n", "utf-8")
    data = json.loads(run("gold --format slash --predictions tagged --predictions-format underscore --json").out)
    assert data["accuracy"] == 0.8


def test_two_models_are_compared(run):
    data = json.loads(run("gold -m default -m model --json --report out.html").out)
    taggers, gold = (postagger.load(), postagger.load("model")), postagger.read_corpus("gold")
    assert data == compare_taggers(*taggers, gold, names=["default", "model"]).to_dict()
    assert "Comparison on gold" in Path("out.html").read_text("utf-8")


def test_a_model_is_compared_with_predictions(run):
    lines = [
        " ".join(line.split()) for line in run("gold -m model --user-dict words --predictions gold").out.splitlines()
    ]
    assert "B: gold (predictions)" in lines
    assert "Joint F1, raw text 80.00 100.00 +20.00 0.00 to +50.00" in lines


def test_a_comparison_names_options_in_all_of_its_warnings(run):
    Path("gold").write_text("他/PRON 锁/VERB 门/NOUN\n", "utf-8")
    out, err = run("gold -m model -m default --json")
    assert (out.count("try --tagset upos"), err.count("try --tagset upos")) == (4, 2)
