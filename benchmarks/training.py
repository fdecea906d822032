"""Training time on pfr:train and accuracy on pfr:test, against CRFsuite and LTP."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from unittest.mock import patch

import jieba.posseg
import numpy as np
import peers
import rjieba
from inputs import Inputs
from markdown_table import Table
from measure import PEER, POSTAGGER, run_commands, run_process, time_iteration
lazy from ltp_extension.perceptron import CWSModel, POSModel

import postagger
from postagger.evaluation import evaluate_predictions
from postagger.training.lexicon import Dictionary
from postagger.types import Pair

type WordTagger = Callable[[Sequence[str]], Iterable[Pair]]
type TextTagger = Callable[[str], Iterable[Pair]]

_ACCURACY_HEADER = ["System", "Accuracy, gold words", "Segmentation F1", "Joint F1", "M characters/s"]


def measure_training(inputs: Inputs) -> Table:
    corpus, model = inputs.write_pfr("train"), inputs.directory / "model"
    commands = {
        "CRFsuite's perceptron, 10 passes, tags only": (*PEER, "train_crfsuite", corpus, model.with_name("crfsuite")),
        "`train --no-segmenter`": (*POSTAGGER, "train", corpus, "-o", model, "--no-segmenter"),
        "`train`": (*POSTAGGER, "train", corpus, "-o", model),
    }
    timings = run_commands(commands, 1)
    peer, *_ = timings.values()
    rows = [
        [name, f"{item.seconds:.1f}", item.format_speed_ratio(peer), item.format_megabytes()]
        for name, item in timings.items()
    ]
    note = (
        f"Timed once. CRFsuite's passes take {float(peer.runs[0].stdout):.1f} s of its time; "
        "the rest is reading the corpus and building 16 features for each word in Python."
    )
    return Table(["Training on `pfr:train`", "Seconds", "Speed / CRFsuite", "MB"], rows, note)


def measure_accuracy(inputs: Inputs) -> Table:
    sentences, crfsuite_model = inputs.read_pfr("train"), inputs.directory / "crfsuite"
    run_process(*PEER, "train_crfsuite", inputs.write_pfr("train"), crfsuite_model)
    # jieba's dictionary probably draws on the test text, so this gives a lower bound on the scores.
    one_word = Dictionary(["中文"], np.ones(1, np.int64), np.ones(1, np.int32), ["n"])
    with patch("postagger.training.trainer.read_jieba_dictionary", return_value=one_word):
        without_dictionary = postagger.train(sentences)
    taggers = {
        "postagger, shipped model": postagger.load(join_names=False),
        "postagger, trained": postagger.train(sentences),
        "the same, `--templates accurate`": postagger.train(sentences, templates="accurate"),
        "the same, without jieba's dictionary": without_dictionary,
    }
    score = partial(_score_system, inputs)
    rows = [
        *(score(name, tagger.tag_words, tagger.tag) for name, tagger in taggers.items()),
        score("CRFsuite, trained", peers.load_crfsuite(str(crfsuite_model)), None),
        score("`jieba.posseg`", None, jieba.posseg.lcut),
        score("`rjieba.tag`", None, rjieba.tag),
    ]
    return Table(_ACCURACY_HEADER, rows, "Trained on `pfr:train`, scored on `pfr:test`, timed once on the modern text.")


def measure_ltp(inputs: Inputs) -> Table:
    """Needs ltp-extension and 17 GB of memory."""
    run = run_process(*PEER, "train_ltp", inputs.write_pfr("train"), inputs.directory)
    segmenter = CWSModel.load(str(inputs.directory / "cws.bin"))
    tagger = POSModel.load(str(inputs.directory / "pos.bin"))

    def tag_words(words: Sequence[str]) -> Iterable[Pair]:
        return zip(words, tagger.predict(words), strict=True)

    row = _score_system(
        inputs, "LTP's perceptron, 10 passes", tag_words, lambda text: tag_words(segmenter.predict(text))
    )
    return Table([*_ACCURACY_HEADER, "Training, s", "MB"], [[*row, f"{run.seconds:.1f}", f"{run.megabytes:,.0f}"]])


def _score_system(inputs: Inputs, name: str, tag_words: WordTagger | None, tag_text: TextTagger | None) -> list[str]:
    """A system without `tag_words` has another tag set, so it gets no joint F1."""
    gold = inputs.read_pfr("test")
    word_lists = [[word for word, _ in sentence] for sentence in gold]
    accuracy = segmentation_f1 = joint_f1 = speed = ""
    if tag_words:
        accuracy = f"{100 * evaluate_predictions((list(tag_words(words)) for words in word_lists), gold).joint_f1:.2f}"
    if tag_text:
        report = evaluate_predictions((list(tag_text("".join(words))) for words in word_lists), gold)
        segmentation_f1 = f"{100 * report.segmentation_f1:.2f}"
        joint_f1 = f"{100 * report.joint_f1:.2f}" if tag_words else ""
        speed = f"{inputs.modern.size / time_iteration(map(tag_text, inputs.modern.lines)).seconds / 1e6:.2f}"
    return [name, accuracy, segmentation_f1, joint_f1, speed]
