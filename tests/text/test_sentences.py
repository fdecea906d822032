import doctest
import random
from itertools import pairwise

import pytest

from postagger import PostaggerError
from postagger.text import sentences
from postagger.text.sentences import find_sentence_ends, split_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "好。|走！|行？|好!|走?|好．|走｡|行",
        "真的吗？！|好。。。|走",
        "他说：“好！”|“走。”|行",
        '他说:"好！"|"走。"|行',
        '好。|"走。"',
        "他说:'好！'|行",
        "don't 好。|'走。'|行",
        '他说:"她说:‘好。’"|行',
        '好。"',
        "“好！”，他说。|走",
        "我读过《谁动了我的奶酪？》这本书。|好",
        "《好！》是一本书。|【快讯！】下雨了",
        "他（真的吗？）走了。|他(真的(吗?)吗?)走了。|好",
        "他走了。|（真的吗？）|我不信",
        "他走了（这是真的。）|我不信",
        "他（走了。|我不信。|好",
        "（" + "好" * 200 + "。|走）",
        "Yahoo!是一家公司。|他在Yahoo! Japan工作。|Wham!的歌",
        "Hello!|你好。|太nice!|我喜欢OK!|好",
        "太好了！😀👍🏽|走吧。❤️|好。👩‍🔬|好！1️⃣|行。🇨🇳|1个",
        "好！～|走。[微笑]|据说如此。[12]|好",
        "看 http://a.cn/?q=1&b=!2 和 3.5 个…好；走",
        "涨了３．５倍．|Ｊ．Ｋ．罗琳．．．好",
        "1．第一条。|二．第二条．|好",
        "。|好",
    ],
)
def test_sentence_boundaries(marked):
    assert split_sentences(marked.replace("|", "")) == marked.split("|")


def test_whitespace_and_line_breaks_separate_sentences():
    text = "\u3000 好 \r\n\n\u200b\n（走\n行。） “ 好 ！ ” 😀 How are you? Fine\n” 好\n"
    assert split_sentences(text) == ["好", "（走", "行。）", "“ 好 ！ ” 😀", "How are you?", "Fine", "” 好"]
    assert split_sentences("") == split_sentences(" \n") == []


def test_sentences_cover_the_text_and_agree_with_the_offsets(generate_fuzz_text):
    rng = random.Random(0)

    def remove_blanks(text):
        return "".join(character for character in text if character.isprintable() and not character.isspace())

    for _ in range(500):
        text = generate_fuzz_text(rng, rng.randrange(40))
        expected, ends = list(map(remove_blanks, split_sentences(text))), find_sentence_ends(text).tolist()
        assert "".join(expected) == remove_blanks(text)
        assert ends == sorted(set(ends))
        assert [remove_blanks(text[start:end]) for start, end in pairwise([0, *ends])] == expected


def test_other_types_are_rejected():
    with pytest.raises(PostaggerError, match="not NoneType"):
        split_sentences(None)


def test_docstring_example():
    assert doctest.testmod(sentences) == (0, 1)
