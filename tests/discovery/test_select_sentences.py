from itertools import combinations
from random import Random

import numpy as np
import pytest

import postagger
from postagger import PostaggerError, select_sentences
from postagger.discovery import batching, greedy_selection, sentences
from postagger.discovery.word_ids import FoldedText


def select_texts(*arguments, **options):
    return ["".join(word for word, _ in sentence) for sentence in select_sentences(*arguments, **options)]


def test_sentences_with_a_recurring_unknown_word_come_first(plant_words, sample_corpus):
    tagger = postagger.train(sample_corpus[:110], max_iter=10)
    lines = plant_words({"翠鳞蜥": 20, "噬魂幡": 1})[110:]
    texts = select_texts(lines, tagger, 5)
    assert len(texts) == 5 and set(texts) <= set(postagger.split_sentences("\n".join(lines)))
    assert sum("翠鳞蜥" in text for text in texts) >= 3


def test_a_shorter_selection_is_a_prefix_and_batches_keep_the_best(plant_words, monkeypatch):
    lines = plant_words({"翠鳞蜥": 20})
    expected = select_texts(lines, top=20)
    assert select_texts(lines, top=5) == expected[:5]
    monkeypatch.setattr(batching, "_BLOCK_SIZE", 300)
    monkeypatch.setattr(sentences, "BATCH_SIZE", 900)
    assert len(set(select_texts(iter(lines), top=20, workers=2)) & set(expected)) >= 18


def test_near_duplicates_are_omitted(execution_mode):
    near_duplicates = [
        *(f"{subject}昨晚在沼泽里抓了{count}只翠鳞蜥。" for subject in "我你他" for count in (3, 25)),
        "我昨晚在沼澤裡抓了3隻翠鱗蜥！",
    ]
    others = ["雾晶是最缺的材料。", "服务器周四上午维护。"]
    texts = select_texts([*near_duplicates * 2, *others, *others])
    assert len(texts) == 3 and set(others) < set(texts)


def test_greedy_selection_equals_the_exhaustive_greedy_algorithm(execution_mode):
    random, sentence_count = np.random.default_rng(4), 30
    offsets = np.append(0, np.cumsum(random.integers(1, 6, sentence_count)))
    word_ids = np.concatenate([random.permutation(12)[:size] for size in np.diff(offsets)]).astype(np.int32)
    weights, values = random.random(len(word_ids), np.float32), random.random(12)
    text = FoldedText(np.arange(sentence_count, dtype=np.uint32) + 0x4E00, np.ones(sentence_count, np.uint8))
    arrays = greedy_selection.SentenceArrays(offsets, word_ids, weights, np.arange(sentence_count + 1), text)
    actual, expected = greedy_selection.select_greedily(arrays, values.copy(), 100).tolist(), []
    for _ in range(sentence_count):
        totals = np.add.reduceat(weights * values[word_ids], offsets[:-1])
        totals[expected] = -1
        expected.append(int(np.argmax(totals / (np.diff(offsets) + greedy_selection._SENTENCE_OVERHEAD))))
        tokens = slice(offsets[expected[-1]], offsets[expected[-1] + 1])
        values[word_ids[tokens]] *= 1 - greedy_selection._DISCOUNT * weights[tokens]
    assert actual == expected


def test_a_second_round_selects_other_sentences(plant_words, sample_corpus):
    tagger = postagger.train(sample_corpus[:50], max_iter=5)
    lines = plant_words({"翠鳞蜥": 20})
    first_round = select_sentences(lines, tagger, 30)
    second_round = select_texts(lines, postagger.train(first_round, base=tagger, max_iter=1), 30)
    assert not set(second_round) & {"".join(word for word, _ in sentence) for sentence in first_round}


def test_sentences_follow_the_training_corpus_whatever_the_settings():
    tagger = postagger.load(tagset="upos", join_names=True)
    assert select_sentences("王小明来了。", tagger)[0][:2] == [("王", "nr"), ("小明", "nr")]


def test_only_chinese_sentences_of_a_correctable_length_are_selected():
    assert select_texts(["Hello!", "……", "2024", "很长" * 300, "", "你好。再见"]) in (
        ["你好。", "再见"],
        ["再见", "你好。"],
    )
    assert select_sentences([]) == select_sentences("\u200b") == select_sentences("Hello") == []


def test_any_text_gives_distinct_sentences(generate_fuzz_text):
    random = Random(6)
    selected = select_sentences([generate_fuzz_text(random, 50) for _ in range(100)], top=40)
    assert len(selected) == 40 and all(first != second for first, second in combinations(selected, 2))


def test_top_is_validated():
    with pytest.raises(PostaggerError, match="`top=`"):
        select_sentences("好", top=None)
