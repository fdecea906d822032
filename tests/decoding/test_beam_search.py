"""The search over tag history, against trying every sequence of tags."""

import itertools
import math
from random import Random

import numpy as np
import pytest

import postagger
from postagger.decoding import beam_search
from postagger.decoding.scoring import Scorer, add_group
from postagger.features.attributes import TAG, encode_label
from postagger.model.weights import SCORE_BIAS
from postagger.runtime.jit import to_memoryviews

WORDS = "甲乙丙丁"


def train_on_noise(write_text_file, templates, tags):
    random = Random(8)
    corpus = [[(random.choice(WORDS), random.choice(tags)) for _ in range(4)] for _ in range(40)]
    return postagger.train(corpus, write_text_file(templates), l2=0.5, no_segmenter=True)


def build_distribution_function(tagger, words):
    """A function from the labels before a word to its distribution, which shares no cache or search code."""
    columns, positions, _ = next(tagger.decode_sentences([words])).get_word_features()
    compiled, weights, label_count = tagger.model.tagger.compiled, tagger.model.tagger.weights, len(tagger.tags)
    scorer = to_memoryviews(Scorer.allocate(compiled.tables, weights, label_count, 1))

    def compute_distribution(labels):
        columns[TAG, positions[: len(labels)]] = [encode_label(label) for label in labels]
        scores = np.full(scorer.width, SCORE_BIAS, np.uint16)
        for group in range(len(compiled.tables.groups)):
            add_group(scorer, group, columns.data, positions[len(labels)], scores.data, 0)
        terms = np.exp((scores[:label_count] - float(scores[:label_count].max())) / weights.scale)
        return terms / terms.sum()

    return compute_distribution


@pytest.mark.parametrize(
    ("templates", "tags"),
    [
        ("word[0]\ntag[-1] & word[0]\ntag[-1] & word[1]", "ABC"),
        ("word[0]\ntag[-3] & tag[-2] & tag[-1] & word[0]", "AB"),
    ],
)
def test_the_search_finds_the_most_probable_tags(write_text_file, set_compiled, monkeypatch, templates, tags):
    trained = train_on_noise(write_text_file, templates, tags)
    random = Random(9)
    sentences = [random.choices(WORDS, k=random.randint(1, 5)) for _ in range(40)]
    pruned = [trained.tag_words(words) for words in sentences]
    set_compiled(False)
    tagger = trained.with_settings()
    assert [tagger.tag_words(words) for words in sentences] == pruned

    monkeypatch.setattr(
        beam_search, "BEAM_THRESHOLD", 50.0
    )  # these states all fit the beam, so nothing else is dropped
    beats_greedy = misses = 0
    for words, pairs in zip(sentences, pruned, strict=True):
        compute_distribution = build_distribution_function(tagger, words)
        totals = {
            labels: math.prod(compute_distribution(labels[:index])[label] for index, label in enumerate(labels))
            for labels in itertools.product(range(len(tags)), repeat=len(words))
        }
        best, greedy = pytest.approx(max(totals.values())), ()
        assert totals[tuple(tags.index(tag) for _, tag in tagger.tag_words(words))] == best
        for _ in words:
            greedy += (int(compute_distribution(greedy).argmax()),)
        beats_greedy += totals[greedy] != best
        misses += totals[tuple(tags.index(tag) for _, tag in pairs)] != best
    assert beats_greedy > 0
    assert misses <= 1


def test_a_distribution_is_conditional_on_the_tags_chosen_before(write_text_file):
    tagger = train_on_noise(write_text_file, "word[0]\ntag[-1] & word[0]", "ABC")
    tokens = tagger.analyze("甲 乙 丙 丁")
    compute_distribution, labels = (
        build_distribution_function(tagger, list(WORDS)),
        ["ABC".index(token.tag) for token in tokens],
    )
    for index, token in enumerate(tokens):
        assert [token.distribution[tag] for tag in "ABC"] == pytest.approx(compute_distribution(labels[:index]))


def test_a_later_word_changes_an_earlier_tag(parse_corpus, write_text_file):
    corpus = parse_corpus(*["甲/A 乙/C"] * 12, *["甲/A 丙/D"] * 12, *["甲/B 丙/E"] * 20)
    corpus += parse_corpus(*["甲/A 丙/F"] * 12)
    tagger = postagger.train(corpus, write_text_file("word[0]\ntag[-1] & word[0]"), l2=0.01, no_segmenter=True)
    assert tagger.tag_words(["甲"]) == [("甲", "A")]
    assert tagger.tag_words(["甲", "丙"]) == [("甲", "B"), ("丙", "E")]
