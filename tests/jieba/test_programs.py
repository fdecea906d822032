"""Programs in the styles of jieba's README. Each runs with only its import changed."""

import copy
import logging

import pytest

import postagger.jieba as jieba
import postagger.jieba.posseg as pseg
from postagger.jieba import Tokenizer

ARTICLE = "大学培养学生，学生研究经济。经济问题影响大学的发展，大学的学生关心经济。"


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_file(name, content):
    with open(name, "w", encoding="utf-8") as file:  # noqa: PTH123
        file.write(content)


def test_three_modes():
    jieba.enable_paddle()
    assert "/".join(jieba.cut("我来到北京", use_paddle=True)) == "我/来到/北京"
    assert "/ ".join(jieba.cut("我来到北京清华大学", cut_all=True)) == "我/ 来到/ 北京/ 清华/ 清华大学/ 华大/ 大学"
    assert "/ ".join(jieba.cut("他来到了上海", cut_all=False, HMM=False)) == "他/ 来到/ 了/ 上海"
    assert ", ".join(jieba.cut_for_search("他在图书馆")) == "他, 在, 图书, 书馆, 图书馆"


def test_user_dictionary():
    write_file("userdict.txt", "云计算 5\n创新办 3 i\neasy_install 3 eng\n凱特琳 nz\nEdu Trust认证 2000\n")
    jieba.load_userdict("userdict.txt")
    jieba.add_word("石墨烯")
    jieba.del_word("专家")
    text = "他是创新办主任也是云计算方面的专家；凱特琳用easy_install和石墨烯通过了Edu Trust认证"
    words = jieba.lcut(text)
    assert {"创新办", "云计算", "专", "家", "凱特琳", "easy_install", "石墨烯", "Edu Trust认证"} <= set(words)
    assert {"创新办/i", "凱特琳/nz", "easy_install/eng"} <= {f"{w.word}/{w.flag}" for w in pseg.cut(text)}


def test_suggest_freq():
    jieba.suggest_freq(("北", "京"), True)
    jieba.suggest_freq("我的书", tune=True)
    assert "/".join(jieba.cut("我的书在北京", HMM=False)) == "我的书/在/北/京"


def test_tfidf_keywords():
    assert set(jieba.analyse.extract_tags(ARTICLE.encode(), topK=3)) == {"大学", "学生", "经济"}
    weights = [weight for _, weight in jieba.analyse.extract_tags(ARTICLE, withWeight=True, allowPOS=("n",))]
    assert len(weights) >= 3 and weights == sorted(weights, reverse=True)


def test_custom_stop_words_and_idf(monkeypatch):
    for extractor in (jieba.analyse.default_tfidf, jieba.analyse.default_textrank):
        for name in vars(extractor).keys() & {"stop_words", "idf_freq", "median_idf"}:
            monkeypatch.setattr(extractor, name, copy.copy(getattr(extractor, name)))
    write_file("stop_words.txt", "大学\n学生\n")
    write_file("idf.txt", "经济 1.0\n关心 50.0\n培养 2.0\n")
    jieba.analyse.set_stop_words("stop_words.txt")
    jieba.analyse.set_idf_path("idf.txt")
    assert jieba.analyse.extract_tags(ARTICLE, topK=2) == ["关心", "经济"]
    assert not {"大学", "学生"} & set(jieba.analyse.textrank(ARTICLE))


def test_textrank_keywords():
    ranking = jieba.analyse.textrank(ARTICLE, topK=3, withWeight=True, allowPOS=("ns", "n", "vn", "v"))
    assert {word for word, _ in ranking} == {"大学", "学生", "经济"}
    assert ranking[0][1] == 1.0


def test_part_of_speech():
    lines = [f"{word} {flag}" for word, flag in pseg.cut("我爱北京天安门")]
    assert lines == ["我 r", "爱 v", "北京 ns", "天安门 ns"]
    assert jieba.posseg.lcut("我的书")[1].flag == "uj"


def test_tokenize():
    assert list(jieba.tokenize("我 在图书馆")) == [("我", 0, 1), (" ", 1, 2), ("在", 2, 3), ("图书馆", 3, 6)]
    assert list(jieba.tokenize("在图书馆", mode="search"))[1:] == [("图书", 1, 3), ("书馆", 2, 4), ("图书馆", 1, 4)]


def test_separate_tokenizers():
    tokenizer = Tokenizer()
    tagger = pseg.POSTokenizer(tokenizer)
    tokenizer.add_word("我的书", tag="nz")
    assert tokenizer.lcut("我的书") == ["我的书"]
    assert tagger.lcut("我的书") == [pseg.pair("我的书", "nz")]
    assert jieba.dt.lcut("我的书") == ["我", "的", "书"]


def test_initialization_and_parallel_mode(capfd):
    write_file("dict.txt.big", "我的书 3 n\n北京 34488 v\n")
    jieba.setLogLevel(logging.NOTSET)
    jieba.set_dictionary("dict.txt.big")
    jieba.initialize()
    jieba.enable_parallel(4)
    assert " ".join(map(str, pseg.cut("我的书在北京"))).split()[::2] == ["我的书/n", "北京/ns"]
    jieba.disable_parallel()
    assert capfd.readouterr() == ("", "")
