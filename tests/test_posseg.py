import inspect
import io
import pickle
import subprocess
import sys

import jieba.analyse
import jieba.posseg
import pytest

import postagger
import postagger.posseg as pseg
from postagger.posseg import pair

ARTICLE = "北京的大学发展很快。大学培养学生，学生研究经济。经济问题影响大学的发展。"


@pytest.fixture
def dt():
    return pseg.POSTokenizer()


def get_words(pairs):
    return [word for word, _ in pairs]


def test_importing_is_silent_and_loads_nothing():
    code = "import sys, postagger.posseg; assert not {'numpy', 'jieba', 'spacy', 'pyspark'} & set(sys.modules)"
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (process.returncode, process.stdout, process.stderr) == (0, "", "")


@pytest.mark.parametrize("name", ["cut", "lcut", "dt.cut", "dt.add_word", "dt.del_word", "dt.load_userdict"])
def test_signatures_are_jiebas(name):
    def get_parameters(module):
        function = getattr(module.dt if "." in name else module, name.removeprefix("dt."))
        return [(parameter.name, parameter.default) for parameter in inspect.signature(function).parameters.values()]

    assert get_parameters(pseg) == get_parameters(jieba.posseg)


@pytest.mark.parametrize("pair_class", [pair, jieba.posseg.pair])
def test_a_pair_behaves_as_jiebas(pair_class):
    item = pair_class("书", "n")
    assert (item.word, item.flag) == tuple(item) == ("书", "n")
    assert (str(item), repr(item), item.encode("gbk")) == ("书/n", "pair('书', 'n')", "书/n".encode("gbk"))
    assert item == pair_class("书", "n") == pickle.loads(pickle.dumps(item))
    assert item != pair_class("书", "v")
    assert item != ("书", "n")
    assert len({item, pair_class("书", "n"), pair_class("书", "v")}) == 2
    assert sorted([pair_class("b", "a"), pair_class("a", "b")])[0].word == "a"
    item.flag = "v"
    assert str(item) == "书/v"


@pytest.mark.parametrize("text", ["", " ", "我的书\n", " 我 \t\r\n\r\u3000的  Python，\u200b你\n\n"])
def test_unambiguous_text_matches_jieba(text):
    assert list(map(tuple, pseg.lcut(text))) == list(map(tuple, jieba.posseg.lcut(text)))


def test_particles_have_jiebas_tags():
    tokens = set(map(str, pseg.cut("他的朋友去过北京，买了书，高兴地看着我，跑得很快。")))
    assert {"的/uj", "过/ug", "了/ul", "地/uv", "着/uz", "得/ud", "。/x"} <= tokens


def test_long_text_keeps_every_character():
    text = "我买了 3 本书。\r\n\x00\ud800 书书 书😀" * 2000
    pairs = pseg.lcut(text)
    assert "".join(get_words(pairs)) == text
    assert [tuple(item) for item in pairs if item.word.strip("\x00\r\n ")] == postagger.load(tagset="jieba").tag(text)


def test_cut_is_a_generator_and_ignores_jiebas_flags():
    assert inspect.isgenerator(pseg.cut(ARTICLE))
    assert list(pseg.cut(ARTICLE, HMM=False, use_paddle=True)) == pseg.lcut(ARTICLE, False) == pseg.lcut(ARTICLE)


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_bytes_are_decoded(encoding):
    assert pseg.lcut(ARTICLE.encode(encoding)) == pseg.lcut(ARTICLE)


@pytest.mark.parametrize("invalid_text", [None, float("nan"), ["书"], b"\xff\xff"])
def test_invalid_text_is_rejected(invalid_text):
    with pytest.raises(postagger.PostaggerError):
        pseg.lcut(invalid_text)


def test_dictionary_calls_change_this_module_only():
    text = "我喜欢蓝鲸云盘。"
    before = postagger.tag(text)
    pseg.add_word("蓝鲸云盘", 10, "product")
    assert pair("蓝鲸云盘", "product") in pseg.lcut(text)
    assert postagger.tag(text) == before
    pseg.del_word("蓝鲸云盘")
    assert "蓝鲸云盘" not in get_words(pseg.lcut(text))


def test_a_deleted_word_is_split_even_if_it_was_added(dt):
    dt.add_word("朋友")
    dt.del_word("朋友")
    dt.add_word("北京", freq=0)
    assert not {"朋友", "北京"} & set(get_words(dt.cut("朋友在北京")))


def test_a_tag_passed_as_freq_is_rejected(dt):
    with pytest.raises(postagger.PostaggerError, match="tag="):
        dt.add_word("云盘", "n")


@pytest.mark.parametrize("source_type", ["str", "path", "text", "binary"])
def test_load_userdict_takes_a_path_or_an_open_file(dt, tmp_path, source_type):
    content = "\ufeff蓝鲸云盘 3 nz\r\n\r\nNew York 5 ns\r\n"
    path = tmp_path / "words.txt"
    path.write_bytes(content.encode())
    sources = {
        "str": str(path),
        "path": path,
        "text": io.StringIO(content),
        "binary": io.BytesIO(content.encode()),
    }
    dt.load_userdict(sources[source_type])
    assert {pair("蓝鲸云盘", "nz"), pair("New York", "ns")} <= set(dt.cut("我在 New York 用蓝鲸云盘。"))


def test_a_tokenizer_copies_a_given_tagger():
    tagger = postagger.load()
    tagger.add_word("蓝鲸云盘", "nz")
    assert pseg.POSTokenizer(tagger).lcut("我的蓝鲸云盘")[1:] == [pair("的", "uj"), pair("蓝鲸云盘", "nz")]
    assert ("的", "u") in tagger.tag("我的书")
    with pytest.raises(postagger.PostaggerError, match=r"postagger\.load"):
        pseg.POSTokenizer(jieba.dt)


@pytest.mark.parametrize("extractor_class", [jieba.analyse.TextRank, jieba.analyse.TFIDF])
def test_jiebas_keyword_extractors_run_on_dt(extractor_class):
    extractor = extractor_class()
    extractor.tokenizer = extractor.postokenizer = pseg.dt
    nouns = {item for item in pseg.cut(ARTICLE) if item.flag == "n"}
    assert "大学" in extractor.extract_tags(ARTICLE, allowPOS=("n",))
    assert pair("大学", "n") in set(extractor.extract_tags(ARTICLE, allowPOS=("n",), withFlag=True)) <= nouns
