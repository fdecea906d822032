"""The value of every template attribute, and the order in which saved models hash them."""

import pytest

import postagger
from postagger.features.attributes import CHARACTER_ATTRIBUTES, WORD_ATTRIBUTES
from postagger.features.characters import Characters, extract_character_features
from postagger.io.model_format import ATTRIBUTE_HASH_ORDER
from postagger.runtime.jit import to_memoryviews
from postagger.text.code_points import to_code_points
from postagger.text.normalization import fold_text
from postagger.text.pretokenizer import TextBuffer, preprocess_text

CORPUS = [
    *["我们/r 研究/v 生命/n"] * 20,
    *["研究/vn 很/d 好/a"] * 5,
    "研究生/n 学/v 化学/n",
    "所/u 家/q",
]
# attribute: [(words, index, value), ...]
WORD_VALUES = {
    "tag": [("我们 研究", 0, "r")],
    "word": [("學習", 0, "学习"), ("Ａ12", 0, "a00")],
    "length": [("研究生", 0, "3"), ("abcdefghi", 0, "8+")],
    "tags": [("研究", 0, "v|vn"), ("咕噜", 0, "none")],
    "top_tag": [("研究", 0, "v")],
    "frequency": [("研究", 0, "common"), ("很", 0, "uncommon"), ("化学", 0, "rare"), ("咕噜", 0, "none")],
    "jieba_tag": [("北京", 0, "ns"), ("噜咕北", 0, "none")],
    "prefix1": [("中华人民共和国", 0, "中")],
    "prefix2": [("中华人民共和国", 0, "中华")],
    "prefix3": [("中华人民共和国", 0, "中华人"), ("中华", 0, "中华")],
    "prefix4": [("中华人民共和国", 0, "中华人民")],
    "suffix1": [("中华人民共和国", 0, "国")],
    "suffix2": [("中华人民共和国", 0, "和国")],
    "suffix3": [("中华人民共和国", 0, "共和国"), ("中华", 0, "中华")],
    "suffix4": [("中华人民共和国", 0, "民共和国")],
    "shape": [("12月", 0, "digit|calendar"), ("T恤", 0, "upper|han")],
    "reduplication": [
        (word, 0, value)
        for word, value in zip(
            ["看看", "帮帮忙", "绿油油", "看一看", "高高兴兴", "研究研究", "一心一意", "研究"],
            ["AA", "AAB", "ABB", "ABA", "AABB", "ABAB", "ABAC", "none"],
            strict=True,
        )
    ],
    "first_tag": [("学家", 0, "v"), ("研究", 0, "none")],
    "last_tag": [("学家", 0, "q")],
    "stem_tag": [("研究所", 0, "v"), ("生命研究", 0, "n")],
    "tail_tag": [("很化学", 0, "n"), ("很好", 0, "a")],
    "starts_like": [("赵咕噜", 0, "nr")],
    "ends_like": [("咕噜县", 0, "ns")],
}
# attribute: [(text, offset, value), ...]
CHARACTER_VALUES = {
    "char": [("學習", 1, "习")],
    "type": [("3月", 0, "digit"), ("3月", 1, "calendar"), ("三人", 0, "numeral")],
    "repeats": [("看看", 1, "1"), ("看一看", 2, "2"), ("哈哈哈", 2, "both"), ("看看", 0, "none")],
    "corpus_place": [("研究生命", 1, "E2"), ("研究生", 1, "M3"), ("北京", 0, "S")],
    "jieba_place": [("北京", 0, "B2"), ("中华人民共和国", 6, "E4+")],
    "corpus_margin": [("研究", 1, "-6"), ("很好", 1, "none")],
    "jieba_margin": [("蝴蝶", 1, "-6"), ("，。", 1, "none")],
    "corpus_tag": [("我们研究", 3, "v")],
    "next_corpus_tag": [("我们研究", 0, "v"), ("我们研究", 2, "<edge>")],
    "jieba_tag": [("去北京", 2, "ns")],
    "jieba_rarity": [("的", 0, "2"), ("北京", 0, "3")],
}


@pytest.fixture(scope="module")
def tagger(parse_corpus, tmp_path_factory):
    directory = tmp_path_factory.mktemp("templates")
    for name, attributes in (("words", WORD_ATTRIBUTES), ("characters", CHARACTER_ATTRIBUTES)):
        (directory / name).write_text("\n".join(f"{attribute}[-1]" for attribute in attributes), "utf-8")
    return postagger.train(
        parse_corpus(*CORPUS), directory / "words", segmenter_templates=directory / "characters", max_iter=1
    )


@pytest.mark.parametrize("name", WORD_ATTRIBUTES)
def test_word_attribute(tagger, name):
    attribute = WORD_ATTRIBUTES[name]
    for words, index, expected in WORD_VALUES[name]:
        columns, positions, _ = next(tagger.decode_sentences([words.split()])).get_word_features()
        value, vocabulary = int(columns[attribute.column, positions[index]]), tagger.model.vocabulary
        assert (
            vocabulary.decode(attribute, value, fold_text(vocabulary.character_table, words.split()[index])) == expected
        )
        assert value == vocabulary.encode(attribute, expected)


@pytest.mark.parametrize("name", CHARACTER_ATTRIBUTES)
def test_character_attribute(tagger, name):
    attribute, tables = CHARACTER_ATTRIBUTES[name], to_memoryviews(tagger.model.tables)
    for string, offset, expected in CHARACTER_VALUES[name]:
        text, characters = TextBuffer.allocate(16), to_memoryviews(Characters.allocate(16, 1))
        text.codes[: len(string)] = to_code_points(string)
        text = to_memoryviews(text)
        preprocess_text(tables.character_table, text, len(string))
        extract_character_features(tables.extractor.lexicon, tables.character_templates, text, len(string), characters)
        value, vocabulary = characters.columns[attribute.column, 1 + offset], tagger.model.vocabulary
        assert vocabulary.decode(attribute, value, expected) == expected
        assert value == vocabulary.encode(attribute, expected)


def test_every_attribute_has_a_hash_order():
    assert sorted(ATTRIBUTE_HASH_ORDER) == sorted({*WORD_ATTRIBUTES, *CHARACTER_ATTRIBUTES})
