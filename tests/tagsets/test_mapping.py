import re
from pathlib import Path

import pytest

import postagger
from postagger.tagsets.mapping import UPOS, build_tag_map, has_mapping
from postagger.tagsets.pku import MEANINGS

SENTENCE = "如果他看过这些书，就能写得很好。"


def map_tag(tagset, word, tag):
    tags, words = build_tag_map(tagset, [tag])
    return words.get(word, {}).get(tag, tags[tag])


@pytest.mark.parametrize(
    ("word", "tag", "upos", "jieba"),
    [
        ("书", "n", "NOUN", "n"),
        ("北京", "ns", "PROPN", "ns"),
        ("民", "Ng", "NOUN", "ng"),
        ("民", "ng", "NOUN", "ng"),
        ("VCD", "nx", "X", "eng"),
        ("。", "w", "PUNCT", "x"),
        ("+", "w", "SYM", "x"),
        ("例如", "v", "ADV", "v"),
        ("中小学", "j", "NOUN", "j"),
        ("的", "u", "PART", "uj"),
        ("了", "u", "AUX", "ul"),
        ("了", "y", "PART", "ul"),
        ("着", "u", "AUX", "uz"),
        ("过", "u", "AUX", "ug"),
        ("过", "v", "VERB", "v"),
        ("得", "u", "PART", "ud"),
        ("地", "u", "PART", "uv"),
        ("地", "n", "NOUN", "n"),
        ("所", "u", "PART", "u"),
        ("会", "v", "AUX", "v"),
        ("会", "n", "NOUN", "n"),
        ("如果", "c", "SCONJ", "c"),
        ("和", "c", "CCONJ", "c"),
        ("每", "r", "DET", "r"),
        ("上", "f", "ADP", "f"),
        # The 2003 edition. Its ud is 的, where jieba's is 得.
        ("的", "ud", "PART", "uj"),
        ("得", "ue", "PART", "ud"),
        ("想", "vu", "AUX", "v"),
        ("是", "vl", "AUX", "v"),
        ("李", "nrf", "PROPN", "nr"),
        ("“", "wyz", "PUNCT", "x"),
    ],
)
def test_a_pku_tag_maps_by_tag_and_word(word, tag, upos, jieba):
    assert (map_tag("upos", word, tag), map_tag("jieba", word, tag)) == (upos, jieba)


def test_the_shipped_model_outputs_upos():
    tagger = postagger.load(tagset="upos")
    assert set(tagger.tags) == UPOS
    assert {("如果", "SCONJ"), ("过", "AUX"), ("这些", "DET"), ("书", "NOUN")} <= set(tagger.tag(SENTENCE))


def test_word_rules_apply_to_traditional_script():
    assert ("過", "ug") in postagger.load(tagset="jieba").tag("我去過北京。")
    assert ("這些", "DET") in postagger.load(tagset="upos").tag("這些書很好。")


@pytest.mark.parametrize("tagset", ["upos", "jieba"])
def test_distributions_sum_the_probabilities_of_merged_tags(tagset):
    native_tokens, tokens = postagger.load().analyze(SENTENCE), postagger.load(tagset=tagset).analyze(SENTENCE)
    for native, token in zip(native_tokens, tokens, strict=True):
        expected = {}
        for tag, probability in native.distribution.items():
            name = map_tag(tagset, native.word, tag)
            expected[name] = expected.get(name, 0) + probability
        assert token.distribution == pytest.approx(expected)


def test_upos_maps_to_itself():
    assert build_tag_map("upos", sorted(UPOS)) == ({tag: tag for tag in UPOS}, {})
    assert build_tag_map("upos", ["CONJ", "NOUN"]).tags == {"CONJ": "CCONJ", "NOUN": "NOUN"}


@pytest.mark.parametrize(
    ("tagset", "tags", "unmapped"),
    [
        ("upos", "AD NT NR P M", "AD, NT, NR, P, M"),  # CTB
        ("jieba", "Na Nd Ng D", "Na, Nd, D"),  # CKIP
        ("upos", "n v nt nh ws", "nh"),  # the 863 set, whose nt is a time
        ("upos", "NOUN VERB DRUG", "DRUG"),
        ("jieba", "NOUN VERB", "NOUN, VERB"),
    ],
)
def test_error_lists_tags_without_a_mapping(tagset, tags, unmapped):
    assert not has_mapping(tagset, tags.split())
    with pytest.raises(postagger.PostaggerError, match=f"no mapping to {tagset}: {unmapped}\\. .*native"):
        build_tag_map(tagset, tags.split())


@pytest.mark.parametrize(
    ("tagset", "tags"), [("upos", "n vu"), ("upos", "NOUN CONJ"), ("jieba", "n"), ("native", "NN")]
)
def test_has_mapping_accepts_supported_tag_sets(tagset, tags):
    assert has_mapping(tagset, tags.split())


def test_native_accepts_any_tags():
    assert build_tag_map("native", ["名词"]) == ({"名词": "名词"}, {})


def test_an_unknown_tag_set_lists_the_choices():
    with pytest.raises(postagger.PostaggerError, match="native, upos, jieba"):
        postagger.load(tagset="ctb")


def test_every_shipped_tag_has_a_meaning():
    assert set(postagger.load().tags) <= set(MEANINGS)


def test_docs_list_every_meaning_and_mapping():
    page = (Path(__file__).parents[2] / "docs" / "tags.md").read_text(encoding="utf-8")
    upos, jieba = (build_tag_map(tagset, list(MEANINGS)).tags for tagset in ("upos", "jieba"))
    assert re.findall(r"^\| `[A-Za-z]{1,2}` \| [一-鿿].*", page, re.MULTILINE) == [
        f"| `{tag}` | {chinese} | {english} | {' '.join(examples)} | {upos[tag]} | {jieba[tag]} |"
        for tag, (chinese, english, examples) in MEANINGS.items()
    ]
