"""Corpus weights, the size budget and the choice of the best iteration."""

import json
import shutil

import pytest
from cli_support import DEV, ROOT, TRAIN, run_cli, write_file

import postagger
from postagger import CorpusError, PostaggerError
from postagger.training.dataset import FOLD_COUNT, TrainingSet, WeightedCorpus


@pytest.fixture
def conflicting_corpora(parse_corpus):
    return parse_corpus(*["一/m 把/q"] * 10), parse_corpus(*["一/m 把/p"] * 10)


@pytest.mark.parametrize(("weights", "expected"), [([3, 1], 0.75), ([1, 4], 0.2), ([0.5, 0.5], 0.5)])
def test_weights_apply_to_events(conflicting_corpora, write_text_file, weights, expected):
    templates = write_text_file("word[0]")
    tagger = postagger.train(conflicting_corpora, templates, weights=weights, l2=0, tol=1e-5, max_iter=500)
    assert tagger.analyze("一 把")[1].distribution["q"] == pytest.approx(expected, abs=0.005)


def test_weights_apply_to_lexicon_counts_and_are_on_the_card(conflicting_corpora):
    tagger = postagger.train(conflicting_corpora, weights=[3, 0.25], max_iter=1)
    counts = tagger.model.get_word_counts()
    assert dict(zip(map(tagger.tags.__getitem__, counts.labels), counts.frequencies, strict=True)) == {
        "m": 33,
        "q": 30,
        "p": 3,
    }
    assert [(part["tokens"], part["weight"]) for part in tagger.card["corpora"]] == [(20, 3), (20, 0.25)]


def test_each_fold_takes_a_part_of_each_corpus(default_tagger, sample_corpus):
    corpora = [WeightedCorpus("a", sample_corpus[:200], 2), WeightedCorpus("b", sample_corpus[200:], 1)]
    dataset = TrainingSet(corpora, default_tagger.model.vocabulary.character_table, (), None)
    total = dataset.count_words().frequencies.sum()
    for fold in range(FOLD_COUNT):
        parts = list(dataset.get_parts(fold))
        assert [(len(part.sentences), part.weight) for part in parts] == [(20, 2), (2, 1)]
        assert dataset.count_words(fold).frequencies.sum() == total - sum(
            len(part.labels) * part.weight for part in parts
        )


def test_the_command_and_python_agree_on_weights(tmp_path):
    run_cli(f"train {TRAIN} {DEV} --weights 2,1 --iterations 2 --max-size 1 -o {tmp_path / 'm'}")
    paths = [ROOT / "corpora" / f"sample_{part}.txt" for part in ("train", "dev")]
    for corpora in (postagger.read_corpus(paths), list(map(postagger.read_corpus, paths))):
        tagger = postagger.train(corpora, weights=[2, 1], max_iter=2, max_size=1)
        assert tagger.to_bytes() == (tmp_path / "m").read_bytes()
    assert json.loads(run_cli(f"info {tmp_path / 'm'} --json").out)["corpora"] == tagger.card["corpora"]
    assert "sample_dev.txt: 50 sentences" in run_cli(f"info {tmp_path / 'm'}").out


@pytest.mark.parametrize("weights", [[1], [1, 2, 3], [0, 1], [-1, 1], [float("nan"), 1], ["1", "2"], 2, [1e9, 1]])
def test_invalid_weights_are_refused(conflicting_corpora, weights):
    with pytest.raises(PostaggerError, match="`weights=`"):
        postagger.train(conflicting_corpora, weights=weights)


def test_weights_for_a_plain_list_of_sentences_are_refused(sample_corpus):
    with pytest.raises(CorpusError, match="1 values for 220 corpora"):
        postagger.train(sample_corpus, weights=[2])


@pytest.mark.parametrize("max_size", [0.6, 3])
def test_a_model_fits_its_budget_and_still_tags(sample_corpus, sample_tagger, max_size):
    dev = postagger.read_corpus(ROOT / "corpora" / "sample_dev.txt")
    tagger = postagger.train(sample_corpus, dev=dev, max_size=max_size, max_iter=4)
    assert len(tagger.to_bytes()) <= max_size * 1e6 < len(sample_tagger.to_bytes())
    assert postagger.evaluate(tagger, dev).accuracy > postagger.evaluate(sample_tagger, dev).accuracy - 0.05


def test_an_impossible_budget_is_refused_before_training(sample_corpus):
    iterations = []
    with pytest.raises(PostaggerError, match=r"needs 0\.\d+ MB even without weights"):
        postagger.train(sample_corpus, max_size=0.01, progress=lambda *step: iterations.append(step))
    assert not iterations


def test_keep_best_saves_the_best_iteration(parse_corpus, write_text_file):
    corpus, dev = parse_corpus(*["一/m 把/q"] * 30, "两/m 把/p"), parse_corpus("两/m 把/q")  # later iterations overfit
    options = {"templates": write_text_file("word[0]\nword[-1] & word[0]"), "no_segmenter": True, "max_size": 1}
    options |= {"algorithm": "gis", "l2": 0.05, "tol": 0}
    tagger = postagger.train(corpus, dev=dev, keep_best=True, max_iter=40, **options)
    history = tagger.card["training"]["tagger"]
    assert history["dev_accuracy"][-1] < max(history["dev_accuracy"]) == postagger.evaluate(tagger, dev).accuracy
    stopped = postagger.train(corpus, max_iter=history["kept_iteration"], **options)
    assert stopped.analyze("两 把") == tagger.analyze("两 把")
    assert "--dev" in run_cli(f"train {TRAIN} --keep-best -o m", status=2).err


def test_repeated_templates_are_joined(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_file("mine.txt", 'word[0]\nword[1]=="了" & word[0]\n')
    run_cli(f"train {TRAIN} --templates minimal --templates mine.txt --iterations 1 --max-size 1 -o m")
    templates = list(map(str, postagger.load("m").model.tagger.templates))
    assert (len(templates), templates[0], templates[-1]) == (7, "word[0]", 'word[1]=="了" & word[0]')


def test_the_encoding_option_applies_to_template_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("corpus_gbk.txt", "templates_gbk.txt"):
        shutil.copy(ROOT / "tests" / "inputs" / name, name)
    lines = run_cli("events corpus_gbk.txt --templates templates_gbk.txt --encoding gbk").out.splitlines()
    assert 'word[-1]=="一"' in lines[1]
