import argparse
import io
from pathlib import Path

import pytest
from cli_support import run_expecting_error

from postagger import PostaggerError
from postagger.commands.maxent import configure_parser

EVENTS = "q 一\n" * 9 + "p 一\n"
AFTER_ONE, UNKNOWN = "q 0.900000\tp 0.100000\n", "q 0.500000\tp 0.500000\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("events").write_text(EVENTS, "utf-8")

    def run(line, stdin=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        parser = argparse.ArgumentParser()
        configure_parser(parser)
        args = parser.parse_args(line.split())
        args.run(args)
        return capsys.readouterr()

    return run


def test_predict_warns_when_all_predicates_are_unknown(run):
    run("fit events -o model")
    assert run("predict -m model -t 一") == (AFTER_ONE, "")
    out, err = run("predict -m model -t 二")
    assert out == UNKNOWN and "none of these predicates" in err


def test_fit_reports_progress_and_convergence_on_stderr(run):
    out, err = run("fit events --dev events")
    assert out == ""
    assert err.splitlines() == [
        "iteration 1: log-likelihood -3.2508  dev accuracy 90.00%",
        "iteration 2: log-likelihood -3.2508  dev accuracy 90.00%",
        "converged after 2 iterations",
    ]
    assert "not converged" in run("fit events --iterations 1").err


def test_trace_prints_the_weights_of_each_iteration(run):
    out = run("fit - --trace", EVENTS).out
    assert out == "iteration\tq 一\tp 一\n1\t0.587787\t-1.609438\n2\t0.587787\t-1.609438\n"


def test_expectations_and_entropy_are_printed(run):
    assert run("fit events --expectations").out.splitlines()[1:] == [
        "q\t一\t0.587787\t0.9\t0.9",
        "p\t一\t-1.609438\t0.1\t0.1",
        "conditional entropy: 0.468996 bits",
    ]


@pytest.mark.parametrize(("output", "message"), [("missing/model", "directory"), ("./events", "destroy the input")])
def test_a_bad_output_is_refused_before_training(run, capsys, output, message):
    with pytest.raises(PostaggerError, match=message):
        run(f"fit events -o {output}")
    assert capsys.readouterr().err == ""
    assert Path("events").read_text("utf-8") == EVENTS


def test_predict_gives_a_line_for_each_line_of_input(run):
    run("fit events -o model")
    Path("contexts").write_text("一\n", "gb18030")
    assert run("predict -m model -t 一").out == AFTER_ONE
    assert run("predict -m model", "一\n\n他\f她\n" * 400).out == (AFTER_ONE + UNKNOWN * 2) * 400
    assert run("predict -m model --encoding gb18030 contexts contexts").out == AFTER_ONE * 2


def test_labelled_input_gives_accuracy(run):
    run("fit events -o model")
    assert run("predict -m model --labelled events -", "p 一\n" * 10).out == "accuracy 45.00%\n"
    with pytest.raises(PostaggerError, match="stdin: there are no events"):
        run("predict -m model --labelled")


@pytest.mark.parametrize("line", ["", "predict -t 一", "predict -m model -t 一 events"])
def test_bad_usage_exits_with_2(run, line):
    with pytest.raises(SystemExit, match="2"):
        run(line)


@pytest.mark.parametrize("corpus", ["\n他/r 把/p 门/n 锁/v\n", "\n他_PN 走_VV\n", "\n他(Nh) 走(VA)\n"])
def test_a_tagged_corpus_is_not_an_events_file(run, corpus):
    Path("corpus").write_text(corpus, "utf-8")
    for arguments, name in (("corpus", "corpus"), ("-", "stdin"), ("events --dev corpus", "corpus")):
        message = run_expecting_error(f"maxent fit {arguments}", stdin=corpus)
        assert message.startswith(f"{name}, line 2: this is a tagged corpus") and "postagger events" in message


def test_predicates_may_look_like_tagged_words(run):
    assert "converged" in run("fit -", "体育 他/r 把/p 球/n 踢/v 了/u 。/w\n").err
