"""No character is lost or invented, whatever the text."""

import unicodedata
from itertools import chain
from random import Random

import pytest

import postagger
from postagger.text.normalization import build_character_table, fold_text
from postagger.text.windows import WINDOW_SIZE, join_as_raw_text, split_windows


def assert_covers(text, tagger):
    tokens = tagger.analyze(text)
    end, skipped_characters = 0, set()
    for token in tokens:
        assert end <= token.start < token.end
        assert text[token.start : token.end] == token.word
        skipped_characters.update(text[end : token.start])
        end = token.end
    skipped_characters.update(text[end:])
    assert {unicodedata.category(character) for character in skipped_characters} <= {"Zs", "Zl", "Zp", "Cc", "Cf"}
    assert tagger.tag(text) == [(token.word, token.tag) for token in tokens]
    return tokens


def add_random_dictionary_entries(tagger, text, random, count):
    for _ in range(count):
        start = random.randrange(len(text))
        word = text[start : start + random.randint(1, 5)]
        try:
            tagger.del_word(word) if random.random() < 0.3 else tagger.add_word(word, random.choice([None, "nr", "X"]))
        except postagger.PostaggerError:
            assert "\n" in word or "\r" in word or not tagger.tag(word)


@pytest.mark.parametrize("text", ["", " ", "\n", "\0", "\r\n\t\u3000", "\u200b\ufeff\u200d"])
def test_whitespace_only_text_has_no_tokens(execution_mode, text):
    tagger = postagger.load()
    assert tagger.tag(text) == tagger.analyze(text) == []


@pytest.mark.parametrize("segmenter", ["maxent", "jieba"])
@pytest.mark.parametrize("with_dictionary", [False, True])
def test_tokens_cover_fuzz_text_in_each_execution_mode(set_compiled, generate_fuzz_text, segmenter, with_dictionary):
    results = []
    for is_compiled in (False, True):
        set_compiled(is_compiled)
        random, tagger = Random(1), postagger.load(segmenter=segmenter)
        texts = [generate_fuzz_text(random, random.randrange(12)) for _ in range(200)]
        add_random_dictionary_entries(tagger, "".join(texts), random, 300 * with_dictionary)
        results.append([assert_covers(text, tagger) for text in texts])
    assert results[0] == results[1]


@pytest.mark.parametrize("segmenter", ["maxent", "jieba"])
def test_tokens_cover_fuzz_text_of_several_windows(set_compiled, generate_fuzz_text, segmenter):
    set_compiled(True)
    random, tagger = Random(2), postagger.load(segmenter=segmenter)
    text = generate_fuzz_text(random, 2 * WINDOW_SIZE)
    assert not any(map(str.isspace, "".join(token.word for token in assert_covers(text, tagger))))
    add_random_dictionary_entries(tagger, text, random, 2000)
    assert_covers(text, tagger)
    assert_covers(text.replace("\n", "").replace("\r", ""), tagger)


@pytest.mark.parametrize("fragment", ["的", "a", "7", "。", "他 ", "a\n", "\u0301", "👩\u200d", "\ud800", "1.", "a://"])
def test_runs_that_fill_a_window_are_covered(set_compiled, fragment):
    set_compiled(True)
    tagger = postagger.load()
    for size in (WINDOW_SIZE, WINDOW_SIZE + 1):
        assert assert_covers((fragment * size)[:size], tagger)


def test_a_full_window_stays_within_its_arrays(set_compiled, parse_corpus, write_text_file):
    templates = write_text_file("char[-8] & char[8]")
    corpus = parse_corpus("他/r 来/v")
    trained = postagger.train(corpus, "minimal", segmenter_templates=templates)
    set_compiled(False)
    text = ("他\n" * WINDOW_SIZE)[: WINDOW_SIZE - 1] + "来"
    assert "".join(word for word, _ in trained.with_settings().tag(text)) == text.replace("\n", "")


@pytest.mark.parametrize("token", ["https://example.org/a?b=1", "45,210.5", "crème", "👩\u200d🔬", "2031-04-09"])
def test_an_atomic_token_across_a_window_boundary_stays_whole(default_tagger, token):
    text = ("我们学习" * WINDOW_SIZE)[: WINDOW_SIZE - 2] + token + "我们学习"
    assert token in dict(default_tagger.tag(text))


@pytest.mark.parametrize("newline", ["\n", "\r", "\r\n"])
def test_windows_end_with_lines(newline):
    text = f"他来了。我们走{newline}" * 5000
    windows = list(split_windows(text))
    assert len(windows) > 1
    assert "".join(window for _, window in windows) == text
    assert all(window[-1] in newline and text.startswith(window, start) for start, window in windows)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("學習經濟", "学习经济"), ("ＡＢｃ", "abc"), ("３６٥", "000"), ("“「»", '"""'), ("，！（", ",!("), ("⼈", "人")],
)
def test_variants_fold_to_one_form(default_tagger, text, expected):
    assert fold_text(default_tagger.model.vocabulary.character_table, text) == expected


def test_emoji_are_not_folded_to_the_characters_that_they_show():
    assert fold_text(build_character_table({"學": "学"}), "🈶🈚㊗㊙學⼈") == "🈶🈚㊗㊙学人"


@pytest.mark.parametrize("token", ["二零一六年", "五点六米", "500 mg"])
@pytest.mark.parametrize("offset", [1, 2, 3, 4])
def test_a_window_does_not_end_inside_a_year_a_decimal_or_a_measurement(token, offset):
    text = ("我们学习" * WINDOW_SIZE)[: WINDOW_SIZE - offset] + token + "我们学习"
    assert any(token in window for _, window in split_windows(text))


def test_raw_text_has_spaces_only_after_or_between_latin_words():
    sentences = [["口服", "500", "mg", "3", "次"], ["Blue", "Kite", "5", "kg"]]
    text, starts, ends = join_as_raw_text(sentences)
    assert text == "口服500mg3次\nBlue Kite 5kg"
    assert [text[start:end] for start, end in zip(starts, ends, strict=True)] == [*chain(*sentences)]
