import pickle

import jieba.analyse as original
import pytest

import postagger
import postagger.jieba as jieba
from postagger.jieba.analyse import TFIDF, TextRank

ARTICLE = "北京的大学发展很快。大学培养学生，学生研究经济。经济问题影响大学的发展。"


@pytest.fixture
def small_tfidf(write_text_file):
    return TFIDF(write_text_file("大学 2.0\n学生 3.0\n经济 4.0\n"))


@pytest.mark.parametrize("options", [{}, {"allowPOS": ["n"]}, {"allowPOS": ["n", "v"], "withFlag": True, "topK": None}])
def test_results_equal_those_of_jiebas_extractors_on_the_same_words(monkeypatch, options):
    monkeypatch.setattr(original.default_tfidf, "tokenizer", jieba.dt)
    monkeypatch.setattr(original.default_tfidf, "postokenizer", jieba.posseg.dt)
    monkeypatch.setattr(original.default_textrank, "tokenizer", jieba.posseg.dt)
    for name in ("extract_tags", "textrank"):
        keywords = getattr(jieba.analyse, name)(ARTICLE, withWeight=True, **options)
        assert len(keywords) > 2
        assert keywords == getattr(original, name)(ARTICLE, withWeight=True, **options)


def test_punctuation_and_emoji_are_not_keywords(small_tfidf):
    assert small_tfidf.extract_tags("大学……——❤️👩‍🔬\r\n") == ["大学"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_are_read_as_windows_saves_them(small_tfidf, write_text_file, encoding):
    small_tfidf.set_stop_words(write_text_file("大学 \r\n\r\nPython\r\n", encoding))
    small_tfidf.set_idf_path(write_text_file("学生\t8\r\n\r\n经济 2 \r\n", encoding))
    assert small_tfidf.extract_tags("大学，学生，经济，Python", withWeight=True) == [("学生", 4.0), ("经济", 1.0)]


@pytest.mark.parametrize(
    ("content", "message"), [("大学 2\n学生\n", "line 2"), ("大学 n\n", "line 1"), ("\n", "empty")]
)
def test_an_invalid_idf_file_is_rejected_and_the_table_is_kept(small_tfidf, write_text_file, content, message):
    with pytest.raises(postagger.PostaggerError, match=message):
        small_tfidf.set_idf_path(write_text_file(content))
    assert small_tfidf.extract_tags("经济", withWeight=True) == [("经济", 4.0)]


def test_extractors_can_be_pickled(small_tfidf):
    for extractor in (small_tfidf, TextRank()):
        assert pickle.loads(pickle.dumps(extractor)).extract_tags(ARTICLE) == extractor.extract_tags(ARTICLE) != []
