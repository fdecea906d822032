"""Numbers, dates, addresses, foreign words and emoji, as people type them."""

import pytest

import postagger

NUMBERS = "7 3.14159 1,234,567.89 12.5% １２．５％ 5‰ ٣٤٥ 1.2.3 192.168.1.1 010-12345678 138-0013-8000 1/3 3:2 1000-50"
DATES = """2031-04-09 2031/4/9 2031.04.09 9/4/2031 ２０３１－０４－０９ 2031-04 9:05 9：05 10:20:30 10:20:30.123
    9:00-17:30 2031/4/9-2031/5/1 2031-04-09T10:20 2031-04-09T10:20:30Z 2031-04-09T10:20:30.5+08:00"""
ADDRESSES = """https://example.org/a?b=1&c=%20#d HTTP://EXAMPLE.ORG/x ftp://u:p@example.org:21/ www.example.org
    163.com www.12306.cn WWW.EXAMPLE.COM/x example.com?a=1 example.de/a https://example.org/wiki/A_(b)
    192.168.1.1:8080 192.168.1.1/admin help@example.org a.b+c@d-e.example.org 123456@example.com a_@example.com"""
WORDS = """crème cre\u0300me Ｈｅｌｌｏ don't don’t Wi-Fi Node.js AT&T COVID-19 iPhone15 v1.2.3 snake_case C++ 3.5x
    co\xadoperate Привет γειά 한글 こんにちは コーヒー مرحبا नमस्ते สวัสดี می\u200cخواهم"""
SYMBOLS = """🎉 👍🏽 👨\u200d👩\u200d👧\u200d👦 🇨🇳 1\ufe0f\u20e3 #\ufe0f\u20e3 ❤\ufe0f ❤\ufe0f\u200d🔥 🏳\ufe0f\u200d🌈
    🏴\U000e0067\U000e0062\U000e007f ℹ\ufe0f \U0001fae9 …… —— ... 。。。 ！！！ ?? ～～ ; ™ \ufffd"""
TAGGED_TOKENS = [
    (token, tag)
    for tokens, tag in ((NUMBERS, "NUM"), (DATES, "WHEN"), (ADDRESSES, "ALIEN"), (WORDS, "ALIEN"), (SYMBOLS, "MARK"))
    for token in tokens.split()
]


@pytest.fixture(scope="module")
def custom_tagger(parse_corpus):
    """A model with a custom tag set, whose corpus has none of the tokens above but a digit."""
    return postagger.train(parse_corpus("他/P 有/V 5/NUM 个/Q ！/MARK", "４月/WHEN 他/P 说/V ok/ALIEN ？/MARK") * 5)


@pytest.mark.parametrize(("token", "tag"), TAGGED_TOKENS, ids=ascii)
def test_an_atomic_token_is_one_word_with_the_corpus_tag_for_its_class(custom_tagger, default_tagger, token, tag):
    assert (token, tag) in custom_tagger.tag(f"他说{token}他有")
    assert custom_tagger.tag(token) == custom_tagger.tag_words([token]) == [(token, tag)]
    assert token in dict(default_tagger.tag(f"他写下{token}就走了"))


def test_atomic_tokens_are_the_same_in_each_execution_mode(execution_mode, custom_tagger):
    assert custom_tagger.with_settings().tag(" ".join(token for token, _ in TAGGED_TOKENS)) == TAGGED_TOKENS


def test_jieba_cannot_split_an_atomic_token(custom_tagger):
    assert (
        custom_tagger.with_settings(segmenter="jieba").tag(" ".join(token for token, _ in TAGGED_TOKENS))
        == TAGGED_TOKENS
    )


@pytest.mark.parametrize(
    "words",
    [
        "( https://example.org/x )",
        "[ https://example.org/x ]",
        '" https://example.org/x "',
        "https://example.org/x , 然后",
        "help@example.org .",
        "url : https://example.org",
        "hello , world",
        "' ok '",
        "1 , 2 , 3",
        "100 ， 200",
        "🇨🇳 🇺🇸",
        "😂 😂",
        "2031-04-09 ~ 2031-05-01",
    ],
)
def test_an_atomic_token_excludes_adjacent_characters(default_tagger, words):
    assert [word for word, _ in default_tagger.tag(words.replace(" ", ""))] == words.split()


@pytest.mark.parametrize("number", ["-5", "+3.2%", "－７"])
def test_a_signed_number_is_a_number(custom_tagger, number):
    assert custom_tagger.tag_words(["他", number])[1] == (number, "NUM")


def test_a_corpus_that_splits_atomic_tokens_is_followed(parse_corpus):
    def build_corpus(numbers):
        lines = ("涨/V 了/U {0}/N ./S 5/N %/S", "{0}/N :/S 30/N 用/V Wi/F -/S Fi/F", "他/P 有/V {0}/N 个/Q")
        return parse_corpus(*(line.format(number) for number in numbers for line in lines))

    tagger = postagger.train(build_corpus(range(1, 20)))
    assert postagger.evaluate(tagger, build_corpus(range(20, 24))).joint_f1 == 1
    assert ("4567", "N") in tagger.tag("他有4567个")


def test_a_corpus_that_makes_a_word_of_each_character_is_followed():
    corpus = [[(character, "C") for character in f"他用USB{number}次"] for number in range(100, 130)]
    assert [word for word, _ in postagger.train(corpus).tag("他用CPU987次")] == list("他用CPU987次")
