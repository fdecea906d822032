"""Token classes at the level of the text buffer."""

from random import Random

import pytest

from postagger.text.buffer import FOREIGN_CLASS, NAME_CLASS, NO_CLASS, NUMBER_CLASS, SYMBOL_CLASS, UNIT_CLASS
from postagger.text.pretokenizer import classify_atomic_token, may_be_atomic


@pytest.mark.parametrize("text", ["选B.罗马", "U.S.政府", "维生素A·D·钙", "迈克尔·J"])
def test_other_dotted_letters_are_not_initials(find_tokens, text):
    assert NAME_CLASS not in dict(find_tokens(text)).values()


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("教授|罗伯特·M·哈里斯|出席", NAME_CLASS),
        ("|教授|罗伯特·M·哈里斯", NO_CLASS),
        ("约|500mg|", FOREIGN_CLASS),
        ("9|km|/h", UNIT_CLASS),
        ("|10|:20", NUMBER_CLASS),
        ("Wi|-|Fi", SYMBOL_CLASS),
        ("二〇一六|年|", NO_CLASS),
        ("|Blue Kite|", NO_CLASS),
        ("|1,2|", NO_CLASS),
    ],
)
def test_a_word_that_is_not_exactly_one_token_is_classified(preprocess, case, expected):
    left, word, right = case.split("|")
    assert classify_atomic_token(preprocess(left + word + right), len(left), len(left + word)) == expected


def test_han_words_and_isolated_punctuation_are_not_atomic(preprocess):
    string = "他说，“一个5mg”。"
    text = preprocess(string)
    assert [string[index] for index in range(len(string)) if may_be_atomic(text, index)] == ["5", "m", "g"]


def test_scanning_stays_in_bounds_and_is_the_same_in_each_execution_mode(preprocess):
    random = Random(0)
    fragments = [
        *"0159gmsAGTCMx°℃²₂⁻./\\:-_#+~()·@ \n一二五〇十点年分多上歼罗他，\ufe0f\u20e3\u200d",
        *["mg", "km/h", "localhost", "usr", "二〇一", "2031-04-09", "10:20", "罗·M·", "OH)", "http://"],
    ]
    for _ in range(4000):
        string = "".join(random.choices(fragments, k=random.randint(1, 6)))
        text = preprocess(string)
        assert text == preprocess(string, is_compiled=True), string
        for start in range(len(string)):
            token_class = classify_atomic_token(text, start, random.randint(start + 1, len(string)))
            assert may_be_atomic(text, start) or token_class in (NO_CLASS, SYMBOL_CLASS), string
