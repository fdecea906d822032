import inspect
import logging
import pickle
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from random import Random

import jieba as original
import pytest

import postagger
import postagger.jieba as jieba
import postagger.posseg as pseg

TEXT = "我喜欢蓝鲸云盘。"


@pytest.fixture(scope="module")
def original_words():
    """The words of jieba's dictionary."""
    with original.get_dict_file() as file:
        return set(file.read().decode().split()[::3])


def test_import_loads_no_model_and_cutting_does_not_import_jieba(run_python):
    code = """if True:
        import sys, postagger.jieba as jieba
        assert "numpy" not in sys.modules
        print(jieba.lcut("我的书", True), jieba.posseg.lcut("书"), jieba.analyse.extract_tags("北京"))
        print(jieba.analyse.textrank("大学培养学生", 1, allowPOS=["n"]) != [], "jieba" in sys.modules)
    """
    assert run_python(code) == "['我', '的', '书'] [pair('书', 'n')] ['北京']\nTrue False\n"


@pytest.mark.parametrize(
    "name",
    [
        "cut",
        "cut_for_search",
        "tokenize",
        "add_word",
        "del_word",
        "load_userdict",
        "suggest_freq",
        "initialize",
        "set_dictionary",
        "Tokenizer",
        "setLogLevel",
        "enable_parallel",
    ],
)
def test_signatures_are_jiebas(name):
    def get_parameters(module):
        return [(item.name, item.default) for item in inspect.signature(getattr(module, name)).parameters.values()]

    assert get_parameters(jieba) == get_parameters(original)


@pytest.mark.parametrize("seed", range(3))
def test_words_concatenate_to_the_input_and_offsets_slice_it(generate_fuzz_text, seed):
    random = Random(seed)
    jieba.add_word("Blue Kite")
    jieba.del_word("我们")
    for size in [*range(40), 12_000]:
        text = generate_fuzz_text(random, size)
        words = list(jieba.cut(text))
        assert "".join(words) == text
        assert "" not in words
        assert words == [word for word, _ in pseg.cut(text)]
        for mode, expected in (("default", words), ("search", jieba.lcut_for_search(text))):
            tokens = list(jieba.tokenize(text, mode))
            assert [word for word, _, _ in tokens] == [text[start:end] for _, start, end in tokens] == expected
        assert set(jieba.lcut(text, cut_all=True)) >= {word for word in words if len(word) > 1}


def test_whitespace_is_split_as_by_jieba():
    assert jieba.lcut(" 我 \t\r\n\r\u3000书\n\n") == [" ", "我", " ", "\t", "\r\n", "\r", "\u3000", "书", "\n", "\n"]


def test_a_personal_name_is_one_word():
    assert jieba.lcut("记者王建国说") == ["记者", "王建国", "说"]


def test_overlapping_modes_find_the_words_of_jiebas_dictionary(execution_mode, original_words):
    text = "中华人民共和国的乒乓球拍卖完了，研究生命起源的科学家不在图书馆。"
    words = jieba.lcut(text)
    substrings = [text[start:end] for start in range(len(text)) for end in range(start + 2, len(text) + 1)]
    all_words = jieba.lcut(text, cut_all=True)
    assert [word for word in all_words if len(word) > 1 and word in original_words] == [
        substring for substring in substrings if substring in original_words
    ]
    assert [word for word in all_words if len(word) == 1] == list("的了，的。")

    expected = []
    for word in words:
        parts = (word[start : start + size] for size in (2, 3) for start in range(len(word) - size + 1))
        expected += [*(part for part in parts if part != word and part in original_words), word]
    assert jieba.lcut_for_search(text) == expected


def test_overlapping_modes_follow_the_user_dictionary(execution_mode):
    for word in ("蓝鲸云盘", "鲸云", "云盘。"):
        jieba.add_word(word)
    jieba.del_word("蓝鲸")
    assert jieba.lcut(TEXT, cut_all=True) == ["我", "喜欢", "蓝鲸云盘", "鲸云", "云盘", "云盘。"]
    assert jieba.lcut_for_search(TEXT) == ["我", "喜欢", "鲸云", "云盘", "蓝鲸云盘", "。"]


def test_full_mode_returns_more_words_than_twice_the_characters():
    for length in range(2, 9):
        jieba.add_word("兲" * length)
    assert len(jieba.lcut("兲" * 8, cut_all=True)) == 7 * 8 // 2


def test_search_mode_finds_words_in_traditional_script():
    jieba.add_word("圖書館")
    assert jieba.lcut_for_search("圖書館") == ["圖書", "書館", "圖書館"]


def test_all_modules_share_one_dictionary():
    jieba.add_word("蓝鲸云盘", tag="nz")
    pseg.add_word("我喜欢")
    assert jieba.lcut(TEXT) == ["我喜欢", "蓝鲸云盘", "。"]
    assert jieba.posseg.lcut(TEXT)[1] == pseg.pair("蓝鲸云盘", "nz")
    assert set(jieba.analyse.extract_tags(TEXT)) == {"我喜欢", "蓝鲸云盘"}
    assert ("我", "r") in postagger.tag(TEXT)


def test_adding_a_word_again_keeps_its_tag():
    jieba.add_word("蓝鲸云盘", tag="product")
    jieba.suggest_freq("蓝鲸云盘", True)
    assert pseg.pair("蓝鲸云盘", "product") in pseg.lcut(TEXT)


def test_suggest_freq_changes_nothing_unless_tuned():
    expected = jieba.lcut("北京的书")
    frequencies = {"北京": jieba.suggest_freq(("北", "京")), "的书": jieba.suggest_freq("的书")}
    assert jieba.lcut("北京的书") == expected
    for word, frequency in frequencies.items():
        jieba.add_word(word, frequency)
    assert jieba.lcut("北京的书") == ["北", "京", "的书"]


def test_set_log_level_sets_the_postagger_logger(caplog):
    with caplog.at_level(logging.DEBUG, "postagger"):
        jieba.setLogLevel(logging.ERROR)
        assert logging.getLogger("postagger").level == logging.ERROR


def test_a_pickle_has_the_users_words_but_not_the_shipped_model():
    jieba.add_word("蓝鲸云盘")
    data = pickle.dumps(jieba.dt)
    assert len(data) < 1000
    first, second = pickle.loads(data), pickle.loads(data)
    first.add_word("我喜欢")
    assert first.lcut(TEXT) == pickle.loads(pickle.dumps(first)).lcut(TEXT) == ["我喜欢", "蓝鲸云盘", "。"]
    assert second.lcut(TEXT) == jieba.lcut(TEXT) == ["我", "喜欢", "蓝鲸云盘", "。"]


def test_a_pickle_has_a_custom_model(sample_tagger):
    tokenizer = pseg.POSTokenizer(sample_tagger)
    assert pickle.loads(pickle.dumps(tokenizer.lcut))(TEXT) == tokenizer.lcut(TEXT) != pseg.lcut(TEXT)


def test_a_worker_process_gets_the_users_words():
    jieba.add_word("我喜欢", tag="product")
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert pool.submit(jieba.lcut, TEXT).result()[0] == "我喜欢"
        assert pool.submit(pseg.lcut, TEXT).result()[0] == pseg.pair("我喜欢", "product")


def test_count_vectorizer_can_be_cloned_and_pickled():
    sklearn = pytest.importorskip("sklearn")
    from sklearn.feature_extraction.text import CountVectorizer

    jieba.add_word("蓝鲸云盘")
    vectorizer = sklearn.clone(CountVectorizer(tokenizer=jieba.lcut, token_pattern=None)).fit([TEXT, "我的书"])
    restored = pickle.loads(pickle.dumps(vectorizer))
    assert set(restored.inverse_transform(restored.transform(["我的蓝鲸云盘"]))[0]) == {"我", "的", "蓝鲸云盘"}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: jieba.lcut(float("nan")), "not float"),
        (lambda: list(jieba.tokenize(b"abc")), "takes a str"),
        (lambda: list(jieba.tokenize("书", mode="all")), "default, search"),
        (lambda: jieba.load_userdict(None), "path or an open file"),
        (lambda: jieba.load_userdict("missing.txt"), "missing.txt"),
        (lambda: jieba.Tokenizer(original.dt), r"postagger\.load"),
    ],
)
def test_invalid_arguments_are_rejected(call, message):
    with pytest.raises(postagger.PostaggerError, match=message):
        call()


def test_load_userdict_gives_the_entries_of_jiebas_rule(write_text_file):
    lines = ["iPhone brand", "乙肝 DNA", "工业 4.0", "北京 大学", "云计算 5", "创新办 3 i", "台中\t5", "词语 词性 n"]
    path = write_text_file("\n".join(lines))
    for source in (path, lines):
        tokenizer = jieba.Tokenizer()
        tokenizer.load_userdict(source)
        for line in lines:
            word, _, tag = original.re_userdict.match(line).groups()
            [token] = pseg.POSTokenizer(tokenizer).lcut(word)
            assert tag is None or token.flag == tag.strip()
