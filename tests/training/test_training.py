import math
from random import Random

import pytest

import postagger
from postagger import CorpusError, PostaggerError


def test_a_small_corpus_is_learnt(sample_tagger, sample_corpus):
    report = postagger.evaluate(sample_tagger, sample_corpus)
    assert min(report.accuracy, report.joint_f1) > 0.95


def test_training_gives_the_same_bytes_in_any_process(sample_tagger, sample_corpus, run_python, tmp_path):
    (tmp_path / "corpus").write_text(repr(sample_corpus), "utf-8")
    code = """if True:
        import ast, sys, postagger
        postagger.train(ast.literal_eval(open(sys.argv[1]).read()), max_iter=10).save(sys.argv[2])
    """
    run_python(code, tmp_path / "corpus", tmp_path / "m", PYTHONHASHSEED="7")
    assert (tmp_path / "m").read_bytes() == sample_tagger.to_bytes()


def test_both_algorithms_reach_the_same_optimum(sample_corpus):
    gis, scgis = (
        postagger.train(sample_corpus[:30], "minimal", algorithm=name, l2=1, tol=1e-6, max_iter=20_000)
        for name in ("gis", "scgis")
    )
    for stage in ("tagger", "segmenter"):
        first, second = (tagger.card["training"][stage] for tagger in (gis, scgis))
        assert first["converged"] and second["converged"]
        assert first["log_likelihood"][-1] == pytest.approx(second["log_likelihood"][-1], rel=1e-3)
    for first, second in zip(gis.analyze("他买了一把伞"), scgis.analyze("他买了一把伞"), strict=True):
        assert first.distribution == pytest.approx(second.distribution, abs=0.005)


def test_progress_and_the_card_record_each_iteration(sample_corpus):
    seen = []
    dev = iter(sample_corpus[200:])
    card = postagger.train(sample_corpus[:200], dev=dev, max_iter=2, progress=lambda *step: seen.append(step)).card
    assert [(stage, step.number, max_iter) for stage, step, max_iter in seen] == [
        (stage, number, 2) for stage in ("tagger", "segmenter") for number in (1, 2)
    ]
    assert card["training"]["tagger"]["dev_accuracy"] == [step.dev_accuracy for _, step, _ in seen[:2]]
    assert card["training"]["tagger"]["converged"] is False
    assert card["corpus"]["sentences"] == 200
    assert [scores["accuracy"] for scores in card["scores"].values()] == [seen[1][1].dev_accuracy]


@pytest.mark.parametrize(
    "lines",
    [["他/r"], ["他/r 来/v 了/y"], ["他/X 来/X", "我们/X 走/X"], ["他/r 来/v"] * 50, ["。/w"], ["12/m ！/w"]],
    ids=["one word", "one sentence", "one tag", "all in the tag dictionary", "one sign", "only atomic tokens"],
)
@pytest.mark.parametrize("options", [{}, {"algorithm": "gis", "l2": 0}], ids=str)
def test_the_smallest_corpora_are_learnt(parse_corpus, lines, options):
    corpus = parse_corpus(*lines)
    tagger = postagger.train(corpus, **options)
    assert tagger.tag_words(word for word, _ in corpus[0]) == corpus[0]
    assert all(sum(token.distribution.values()) == pytest.approx(1) for token in tagger.analyze("没见过的话abc"))


def test_a_cutoff_that_leaves_no_feature_still_gives_a_model(parse_corpus):
    tagger = postagger.train(parse_corpus("他/r 来/v"), cutoff=99)
    assert tagger.analyze("好")[0].distribution == {"r": 0.5, "v": 0.5}


def test_a_thousand_tags_are_learnt_and_one_more_is_refused(set_compiled):
    pairs = [(chr(0x4E00 + number) + "子", f"T{number}") for number in range(1001)]
    corpus = [pairs[first : first + 10] for first in range(0, 1000, 10)] * 3
    tagger = postagger.train(corpus, max_iter=3)
    assert postagger.evaluate(tagger, corpus).accuracy > 0.99
    set_compiled(False)
    assert tagger.with_settings().tag_words(word for word, _ in corpus[-1]) == corpus[-1]
    with pytest.raises(CorpusError, match="1,001 tags"):
        postagger.train([pairs])


def test_fuzzed_words_and_a_very_long_sentence_train(generate_fuzz_text):
    random = Random(16)
    words = [word for _ in range(9000) if (word := generate_fuzz_text(random, 2).replace("\n", "")).strip()]
    corpus = [[(word, random.choice(["名", "/", "\ud800"])) for word in words], [("\0", "/")], [("长" * 1000, "名")]]
    tagger = postagger.train(corpus, max_iter=2)
    assert [word for word, _ in tagger.tag_words(words)] == words
    assert all(map(math.isfinite, tagger.card["training"]["segmenter"]["log_likelihood"]))


def test_a_corpus_of_invisible_words_trains():
    assert postagger.train([[("\u200b", "X")]]).tag("好") == [("好", "X")]


def test_sentences_may_be_any_iterables(parse_corpus):
    corpus = parse_corpus("他/r 来/v", "我们/r 走/v")
    loose = (map(list, sentence) for sentence in [[], *corpus])
    assert postagger.train(loose).to_bytes() == postagger.train(corpus).to_bytes()


def test_without_a_segmenter_jieba_cuts(sample_corpus):
    tagger = postagger.train(sample_corpus, no_segmenter=True, max_iter=3)
    assert [word for word, _ in tagger.tag("我来到清华大学")] == ["我", "来到", "清华大学"]
    with pytest.raises(PostaggerError, match="without a segmenter"):
        tagger.with_settings(segmenter="maxent")


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        ([[]], "empty"),
        ("corpus.txt", "read_corpus"),
        (None, "expected sentences"),
        (["他/r 来/v"], "sentence 1: expected a list"),
        ([("他", "r")], "sentence 1: expected a word and a tag"),
        ([[("他", "r")], [("来", None)]], "sentence 2"),
        ([[("他", ["r"])]], "sentence 1"),
        ([[(" ", "w")]], "sentence 1"),
        ([[("他", "r x")]], "without spaces"),
        ([[("他\n来", "r")]], "one line"),
        ([[("他" * 1001, "r")]], "1,000 characters"),
    ],
)
def test_a_bad_corpus_is_explained(corpus, message):
    with pytest.raises(CorpusError, match=message):
        postagger.train(corpus)


@pytest.mark.parametrize(
    "options", [{"algorithm": "lbfgs"}, {"max_iter": 0}, {"l2": -1}, {"tol": math.nan}, {"cutoff": 1.5}, {"base": "?"}]
)
def test_a_bad_option_is_refused_before_the_corpus_is_read(options):
    corpus = iter([[("他", "r")]])
    with pytest.raises(PostaggerError):
        postagger.train(corpus, **options)
    assert list(corpus)
