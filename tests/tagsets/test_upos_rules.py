import pytest

import postagger

# Each word is given with its PKU tag, so that the model does not decide it. The word with a UPOS is checked.
CASES = """
他/r 是/v 第一/m/ADJ 名/q
第二十五/m/ADJ 届/q
第3/m/ADJ 章/q
三/m/NUM 个/q
例如/v/ADV 北京/ns
譬如/c/ADV 北京/ns
这/r/DET 本/q 书/n
這/r/DET 問題/n
这/r/PRON 是/v 书/n
那/c/ADV 书/n 呢/y
如此/r/ADV 人才/n
他/r/PRON 三/m 岁/q
他/r 被/p/AUX 打/v 了/u
他/r 被/p/ADP 人/n 打/v 了/u
近年来/l/ADV 物价/n 上涨/v
总的来说/l/ADV 不错/a
通货膨胀/l/NOUN 很/d 严重/a
通貨膨脹/l/NOUN 很/d 严重/a
数字货币/l/NOUN 出现/v 了/u
不正之风/i/NOUN 盛行/v
高楼大厦/i/NOUN 林立/v
我们/r 要/v 实事求是/i/VERB
实事求是/i/ADJ 的/u 态度/n
实事求是/i/ADV 地/u 说/v
他/r 很/d 实事求是/i/ADJ
他/r 的/u 实事求是/i/NOUN 感动/v 了/u 我/r
大家/r 兴致勃勃/i/ADJ
这/r 至关重要/l/ADJ
环保/j/NOUN 很/d 重要/a
高校/j/NOUN 开学/v
中小学/j/NOUN 开学/v
欧盟/j/PROPN 开会/v
證監會/j/PROPN 开会/v
中/j/PROPN 美/j 关系/n
""".strip().splitlines()


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_upos_depends_on_spelling_and_context(execution_mode, case):
    tokens = [token.split("/") for token in case.split()]
    tagger = postagger.load(tagset="upos")
    tagger.add_entries({word: tag for word, tag, *_ in tokens})
    pairs = tagger.tag_words(word for word, *_ in tokens)
    [expected] = [(token[0], token[2]) for token in tokens if len(token) == 3]
    assert expected in pairs


def test_addresses_symbols_and_emoji_are_sym(execution_mode):
    symbols = ["https://example.org/a?b=1", "www.example.cn", "li@example.com", "😀", "❤️", "1️⃣", "👩‍🔬", "🇨🇳", "√", "＄"]
    expected = dict.fromkeys(symbols, "SYM") | {"Internet": "X", "……": "PUNCT", "《": "PUNCT"}
    pairs = postagger.load(tagset="upos").tag("请看" + "，请看".join(expected))
    assert expected.items() <= set(pairs)


def test_context_ends_at_a_line_break(execution_mode):
    tagger = postagger.load(tagset="upos")
    tagger.add_entries({"这": "r", "问题": "n", "云盘": "product"})
    assert [tagger.tag(text)[0][1] for text in ("这问题", "这", "这\n问题", "这云盘")] == [
        "DET",
        "PRON",
        "PRON",
        "PRON",
    ]


def test_the_probability_is_that_of_the_native_tag_or_higher(default_tagger):
    text = "近年来，通货膨胀和环保是第一个问题，这条消息被删了😀"
    for native, token in zip(default_tagger.analyze(text), postagger.load(tagset="upos").analyze(text), strict=True):
        assert token.prob >= native.prob - 1e-9
        assert sum(token.distribution.values()) == pytest.approx(1)
