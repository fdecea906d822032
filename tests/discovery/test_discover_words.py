from random import Random

import pytest

import postagger
from postagger import PostaggerError, discover_words
from postagger.discovery import batching, candidates
from postagger.discovery.words import discover_with_examples

COUNTS = {"紫金玄雷鼎": 14, "蓝鲸锁": 9, "霁蓝釉": 12, "雾晶": 4}
FREQUENT_COUNTS = {word: count for word, count in COUNTS.items() if count >= 5}


@pytest.fixture(scope="module")
def lines(plant_words):
    return plant_words(COUNTS)


def get_counts(records):
    return {record.word: record.count for record in records}


def test_split_words_are_found_with_their_counts_and_phrases_are_not(lines):
    records = discover_words(lines)
    assert len(records) >= 2 and get_counts(records).items() <= FREQUENT_COUNTS.items()
    assert all(record.tag.startswith("n") and 0.55 <= record.score <= 1 for record in records)


def test_a_word_longer_than_four_characters_replaces_its_fragments(plant_words):
    lines = plant_words({"紫金玄雷鼎": 12})
    assert get_counts(discover_words(lines)) == {"紫金玄雷鼎": 12}
    assert [word for word in get_counts(discover_words(lines, min_score=0)) if word in "紫金玄雷鼎"] == ["紫金玄雷鼎"]


def test_the_limits_filter_one_ranking(lines):
    records = discover_words(lines, min_count=2, min_score=0)
    assert [record.score for record in records] == sorted((record.score for record in records), reverse=True)
    assert records[-1].score < 0.1
    assert discover_words(lines, top=2, min_count=2, min_score=0) == records[:2]
    assert discover_words(lines, top=1000) == discover_words(lines)
    assert min(record.count for record in discover_words(lines, min_count=10, min_score=0)) >= 10


def test_the_result_does_not_depend_on_how_the_text_is_given(lines, execution_mode, monkeypatch):
    lines = [line for line in lines if "紫金玄雷鼎" in line]
    [expected] = discover_words(lines)
    monkeypatch.setattr(batching, "_BLOCK_SIZE", 60)
    for texts in "\r\n".join(lines), iter(lines):
        [record] = discover_words(texts, workers=2)
        assert record == pytest.approx(expected)


def test_batches_add_up_and_eviction_keeps_the_best_candidates(lines, monkeypatch):
    expected = get_counts(discover_words(lines * 3, min_count=15))
    batch_size = sum(len(line) + 1 for line in lines)
    monkeypatch.setattr(batching, "_BLOCK_SIZE", batch_size)
    monkeypatch.setattr(candidates, "BATCH_SIZE", batch_size)
    monkeypatch.setattr(candidates, "MAX_CANDIDATE_COUNT", 20)
    assert expected["紫金玄雷鼎"] == 42
    assert get_counts(discover_words(lines * 3, min_count=15)).items() >= {("紫金玄雷鼎", 42)}


def test_both_scripts_count_as_one_word(plant_words):
    counts = get_counts(discover_words(plant_words({"蓝鲸锁": 6, "藍鯨鎖": 6})))
    assert counts in ({"蓝鲸锁": 12}, {"藍鯨鎖": 12})


def test_a_common_word_that_the_model_splits_in_context_is_not_returned(default_tagger):
    lines = [f"{subject}只有努力才能成功。{subject}很有才能。" for subject in "我你他她它"]
    assert {"才", "才能"} <= set(default_tagger.segment(lines[0]))
    assert "才能" not in get_counts(discover_words(lines, min_score=0))


def test_a_full_name_is_not_a_word(plant_words):
    assert discover_words(plant_words({"王小明": 20})) == []


def test_added_and_blocked_words_are_not_returned(lines):
    tagger = postagger.load()
    tagger.add_word("紫金玄雷鼎", "PET")
    tagger.del_word("蓝鲸锁")
    assert not get_counts(discover_words(lines, tagger, min_score=0)).keys() & {"紫金玄雷鼎", "蓝鲸锁"}


def test_tags_are_native_whatever_the_output_tag_set(lines):
    assert discover_words(lines, postagger.load(tagset="upos")) == discover_words(lines)


def test_each_word_loads_as_a_dictionary_line(sample_corpus, generate_fuzz_text, write_text_file):
    random = Random(2)
    tagger = postagger.train([[(word, f"类{tag}") for word, tag in sentence] for sentence in sample_corpus], max_iter=3)
    texts = [generate_fuzz_text(random, 60) for _ in range(300)]
    examples = discover_with_examples(texts, tagger, None, 1, 0, 1)
    assert len(examples) > 20
    assert all(len("".join(example.parts)) == len(record.word) for record, example in examples.items())
    tagger.load_user_dict(write_text_file("".join(f"{word} {count} {tag}\n" for word, count, tag, _ in examples)))
    assert tagger.dictionary.entries == {record.word: record.tag for record in examples}


@pytest.mark.parametrize("texts", [[], "", [" \n", ""], "\u200b", "好", "我们喜欢北京。"])
def test_too_little_text_gives_no_words(texts):
    assert discover_words(texts) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"texts": ["好", None]}, "position 1 is None"),
        ({"texts": b"text"}, "a str or an iterable of str"),
        ({"tagger": "my.model"}, "postagger.load"),
        ({"top": 0}, "`top=`"),
        ({"min_count": 2.5}, "`min_count=`"),
        ({"min_score": float("nan")}, "`min_score=`"),
        ({"workers": 0}, "workers"),
    ],
)
def test_invalid_arguments_are_named(arguments, message):
    with pytest.raises(PostaggerError, match=message):
        discover_words(**{"texts": "好", **arguments})


def test_a_model_without_a_segmenter_is_refused():
    with pytest.raises(PostaggerError, match="without a segmenter"):
        discover_words("好", postagger.train([[("好", "a")]], "minimal", no_segmenter=True))
