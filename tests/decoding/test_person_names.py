"""Whole personal names, from a corpus that writes surname and given name apart."""

import pytest

import postagger

LINES = [
    "记者/n 王/nr 小明/nr 来/v",
    "记者/n 李/nr 建国/nr 张/nr 海燕/nr 来/v",
    "记者/n 欧阳/nr 修文/nr 来/v",
    "记者/n 陈/nr 方/nr 安生/nr 来/v",
    "记者/n 克林顿/nr 叶利钦/nr 来/v",
]


@pytest.fixture(scope="module")
def name_tagger(parse_corpus):
    return postagger.train(parse_corpus(*LINES) * 10)


def get_names(tagger, text):
    return [word for word, tag in tagger.tag(text) if tag == "nr"]


def test_only_the_shipped_model_joins_by_default(default_tagger, name_tagger):
    text = "记者王小明来了。"
    assert get_names(default_tagger, text) == ["王小明"]
    assert get_names(postagger.load(join_names=False), text) == get_names(name_tagger, text[:-2]) == ["王", "小明"]


@pytest.mark.parametrize("expected", [["王小明"], ["李建国", "张海燕"], ["欧阳修文"], ["陈方安生"]], ids=str)
def test_a_surname_takes_the_given_name_after_it(execution_mode, name_tagger, expected):
    assert get_names(name_tagger.with_settings(join_names=True), f"记者{''.join(expected)}来") == expected


def test_long_names_in_a_row_stay_apart(name_tagger):
    assert get_names(name_tagger.with_settings(join_names=True), "记者克林顿叶利钦来") == ["克林顿", "叶利钦"]


def test_names_are_not_joined_across_blanks_or_in_given_words(name_tagger):
    tagger = name_tagger.with_settings(join_names=True)
    assert get_names(tagger, "记者王 小明来") == ["王", "小明"]
    assert tagger.tag_words(["记者", "王", "小明", "来"])[1:3] == [("王", "nr"), ("小明", "nr")]


def test_the_dictionary_overrules_joining(name_tagger):
    blocked, listed = name_tagger.with_settings(join_names=True), name_tagger.with_settings(join_names=True)
    blocked.del_word("王小明")
    listed.add_word("小明", "nr")
    assert get_names(blocked, "记者王小明来") == get_names(listed, "记者王小明来") == ["王", "小明"]


def test_a_whole_name_is_mapped_to_other_tag_sets():
    assert ("王小明", "PROPN") in postagger.load(tagset="upos").tag("记者王小明来了。")


def test_joining_costs_nothing_in_evaluation(name_tagger, parse_corpus):
    assert postagger.evaluate(name_tagger.with_settings(join_names=True), parse_corpus(*LINES)).joint_f1 == 1


def test_a_model_without_a_tag_for_names_cannot_join_them(parse_corpus):
    with pytest.raises(postagger.PostaggerError, match="personal names"):
        postagger.train(parse_corpus("他/P 来/V")).with_settings(join_names=True)
