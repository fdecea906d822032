"""`train`, and the commands that show what it does: `info` and `events`."""

import json
import re
from pathlib import Path

import pytest
from cli_support import DEV, ROOT, SAMPLE_TAGGED, SAMPLE_TEXT, TRAIN, run_cli, run_expecting_error, write_file

import postagger

CORPUS = "他/r 买/v 一/m 把/q 锁/n\n把/p 门/n 锁/v 好/a\n"


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_file("corpus", CORPUS)


def test_the_reports_agree_with_the_card_and_with_eval():
    out, err = run_cli(f"train {TRAIN} --dev {DEV} -o model --iterations 3")
    card = json.loads(run_cli("info model --json").out)
    expected = [f"sample_train.txt: {card['corpus']['sentences']} sentences, {card['corpus']['tokens']:,} tokens"]
    for stage, measure in (("tagger", "accuracy"), ("segmenter", "F1")):
        history = card["training"][stage]
        assert history["log_likelihood"][0] < history["log_likelihood"][2] < 0
        for n, (likelihood, score) in enumerate(
            zip(history["log_likelihood"], history["dev_accuracy"], strict=True), 1
        ):
            expected.append(f"{stage} iteration {n}: log-likelihood {likelihood:,.4f}  dev {measure} {score:.2%}")
        expected.append(f"{stage} ran out of iterations at 3, not converged")
    assert (out, re.sub(r" \(.*", "", err).splitlines()) == ("", [*expected, "wrote model"])

    accuracy = json.loads(run_cli(f"eval {DEV} -m model --json").out)["accuracy"]
    assert card["scores"]["sample_dev.txt"]["accuracy"] == accuracy == card["training"]["tagger"]["dev_accuracy"][-1]
    summary = run_cli("info -m model").out
    assert f"scores:\n  sample_dev.txt:\n    accuracy: {round(accuracy, 4)}\n" in summary
    assert summary.count("dev accuracy: ") == summary.count("dev f1: ") == 1


def test_options_reach_the_trainer():
    options = {"algorithm": "gis", "max_iter": 500, "tol": 0.05, "cutoff": 2, "l2": 0.5}
    line = "train corpus -o model --templates minimal --algorithm gis --iterations 500 --tol 0.05 --cutoff 2 --l2 0.5"
    assert "tagger converged after " in run_cli(line).err
    assert postagger.load("model").card["options"]["tagger"] == options
    same = postagger.train(postagger.read_corpus("corpus"), "minimal", **options)
    assert Path("model").read_bytes() == same.to_bytes()


def test_without_a_segmenter_jieba_cuts_the_text():
    assert "segmenter" not in run_cli(f"train {TRAIN} -o model --no-segmenter --iterations 2").err
    assert re.sub(r"/\w+", "", run_cli(f"tag -m model -t {SAMPLE_TEXT}").out) == "我们 喜欢 北京 。\n"
    assert "without a segmenter" in run_expecting_error("tag -m model -t 好 --segmenter maxent")
    assert "templates of the segmenter" not in run_cli("info model").out


def test_adapting_the_shipped_model_adds_a_tag_and_keeps_the_rest():
    write_file("corpus", "他/r 喜欢/v 咕噜兽/PET 。/w\n" * 10)
    run_cli("train corpus --base default -o model --iterations 5")
    assert (
        run_cli("tag -m model", stdin=f"他喜欢咕噜兽。\n{SAMPLE_TEXT}").out
        == f"他/r 喜欢/v 咕噜兽/PET 。/w\n{SAMPLE_TAGGED}\n"
    )
    assert "adapted from:\n  corpus:\n    name: pfr:train" in run_cli("info model").out


def test_skipped_lines_are_counted():
    write_file("corpus", f"{CORPUS}他/r 走\n")
    assert "corpus: bad lines skipped: 1\n" in run_cli("train corpus -o model --skip-bad-lines --iterations 1").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing", "missing: no such file"),
        ("empty", "empty: the corpus is empty"),
        ("raw", "raw, line 1: no tags found"),
        ("corpus broken", "broken, line 3: '走' has no tag"),
        ("corpus --dev broken", "broken, line 3: "),
        ("corpus --templates wrong", "wrong, line 2: unknown attribute 'wrod'"),
        ("corpus --templates missing", "missing: no such template file"),
        ("corpus --segmenter-templates wrong", "wrong, line 1: unknown attribute 'word'"),
        ("corpus --base raw", "raw: this is not a postagger model"),
        ("corpus -o nowhere/model", "nowhere/model: cannot write it"),
    ],
)
def test_bad_input_stops_training_before_it_starts(arguments, message):
    files = {
        "empty": "",
        "raw": SAMPLE_TEXT,
        "broken": f"{CORPUS}他/r 走\n",
        "wrong": "word[0]\nwrod[1]\n",
        "model": "old",
    }
    for name, text in files.items():
        write_file(name, text)
    out, err = run_cli(f"train {arguments}{' -o model' * ('-o' not in arguments.split())}", status=1)
    assert err.splitlines()[-1].startswith(f"postagger: {message}")
    assert out == "" and "iteration" not in err
    assert Path("model").read_text() == "old"


def test_info_explains_every_tag_of_the_shipped_model():
    out, metadata = run_cli("info").out, json.loads(run_cli("info --json").out)
    assert list(metadata["tags"]) == postagger.load().tags
    assert metadata["terms"] in out
    for tag, entry in metadata["tags"].items():
        assert re.search(
            rf"^  {tag} +{entry['uses']:,}  {entry['chinese']}, {re.escape(entry['english'])}",
            out,
            re.M,
        )
    assert "\n  ".join(metadata["templates"]["tagger"]) in out


def test_info_gives_no_pku_meanings_to_another_tag_set():
    postagger.train([[("他", "PN"), ("走", "VV"), ("走", "VV"), ("跑", "VV"), ("了", "n")]]).save("model")
    tags = json.loads(run_cli("info model --json").out)["tags"]
    assert tags["VV"] == {"uses": 3, "examples": ["走", "跑"]}
    assert tags["n"] == {"uses": 1, "examples": ["了"]}


def test_events_spell_out_each_template():
    write_file("templates", 'word[0]\ntag[-1] & suffix1[1]\nword[-1]=="一" & word[0]\n')
    write_file("corpus", "一/m 把/q New␣York/ns\n")
    assert run_cli("events corpus --templates templates").out.splitlines() == [
        'm word[0]="一" tag[-1]="<edge>"&suffix1[1]="把"',
        'q word[0]="把" tag[-1]="m"&suffix1[1]="k" word[-1]=="一"&word[0]="把"',
        'ns word[0]="new␣york" tag[-1]="q"&suffix1[1]="<edge>"',
    ]


def test_events_follow_the_corpus_and_maxent_fit_reads_them_back():
    assert run_cli(f"events {TRAIN} -o events").out == ""
    corpus = postagger.read_corpus(ROOT / "corpora" / "sample_train.txt")
    labels = [line.split()[0] for line in Path("events").read_text("utf-8").splitlines()]
    assert labels == [tag for sentence in corpus for _, tag in sentence]
    run_cli("maxent fit events -o model --algorithm scgis --l2 0.1 --iterations 10")
    assert float(run_cli("maxent predict -m model --labelled events").out.split()[1][:-1]) > 99


def test_events_and_the_engine_give_the_reference_probability():
    write_file("templates", 'word[-1]=="一" & word[0]\n')
    write_file("corpus", "一/m 把/q\n" * 9 + "一/m 把/p\n")
    events = "".join(
        line for line in run_cli("events corpus --templates templates").out.splitlines(True) if "把" in line
    )
    run_cli("maxent fit - -o model --tol 1e-7", stdin=events)
    assert run_cli("maxent predict -m model -t", 'word[-1]=="一"&word[0]="把"').out == "q 0.900000\tp 0.100000\n"
