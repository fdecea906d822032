"""The text rules end to end: in the shipped model, in a model of format 1 and in models with other tag sets."""

import gzip
from pathlib import Path

import pytest

import postagger
from postagger.text.normalization import fold_radicals, fold_text

CASES = [
    ("这座图书馆于二〇一六年开放。", "二〇一六年/t"),
    ("二零一七年的冬天特别长。", "二零一七年/t"),
    ("协议签署于二〇二一年八月。", "二〇二一年/t 八月/t"),
    ("这根钢管长五点六米。", "五点六/m 米/q"),
    ("销量提高了一点五倍。", "一点五/m 倍/q"),
    ("当地发生了六点三级地震。", "六点三/m 级/q"),
    ("教授罗伯特·M·哈里斯出席了会议。", "罗伯特·M·哈里斯/nr"),
    ("记者采访了玛丽·K·琼斯。", "玛丽·K·琼斯/nr"),
    ("总统约翰·F·肯尼迪发表了讲话。", "约翰·F·肯尼迪/nr"),
    ("这是乔治·R·R·马丁的小说。", "乔治·R·R·马丁/nr"),
    ("作家J.K.罗琳来了。", "J.K.罗琳/nr"),
    ("植物会吸收CO₂。", "CO₂/nx"),
    ("水的分子式是H₂O。", "H₂O/nx"),
    ("今年产量增⻓很快。", "增⻓/v"),
    ("这项政策受到人⺠的欢迎。", "人⺠/n"),
    ("我们下周去⻄安开会。", "⻄安/ns"),
    ("汽⻋停在⻔口。", "汽⻋/n 停/v 在/p ⻔口/s"),
    ("每次口服500mg。", "500/m mg/q"),
    ("切口长约5cm。", "5/m cm/q"),
    ("这袋米重2.5kg。", "2.5/m kg/q"),
    ("血糖是6.1 mmol/L。", "6.1/m mmol/L/q"),
    ("剂量是5mg-10mg。", "5/m mg/q -/w 10/m mg/q"),
    ("口服500mg3次。", "500/m mg/q 3/m 次/q"),
    ("肿块约3cmx4cm。", "3/m cm/q x/w 4/m cm/q"),
    ("这台手机支持5G网络。", "5G/nx"),
    ("先打开__init__.py看看。", "__init__.py/nx"),
    ("服务在localhost:8080/api上。", "localhost:8080/api/nx"),
    ("他在学C#语言。", "C#/nx"),
]
UPOS_LINES = (
    "王小明/PROPN 买/VERB 了/AUX 3/NUM 个/NOUN USB/X 。/PUNCT",
    "他/PRON 在/ADP 1998/NUM 年/NOUN 走/VERB 了/AUX 五/NUM 年/NOUN 。/PUNCT",
)


def assert_contains(tokens, expected):
    assert f" {expected} " in f" {' '.join(map('/'.join, tokens))} "


@pytest.fixture(scope="module")
def upos_tagger(parse_corpus):
    return postagger.train(parse_corpus(*UPOS_LINES) * 5)


@pytest.fixture(scope="module")
def format_1_tagger(tmp_path_factory):
    path = tmp_path_factory.mktemp("released") / "tagger"
    path.write_bytes(gzip.decompress((Path(__file__).parents[1] / "released" / "tagger1.model.gz").read_bytes()))
    return postagger.load(path)


@pytest.mark.parametrize(("text", "expected"), CASES)
def test_the_shipped_model_follows_the_rules(default_tagger, text, expected):
    assert_contains(default_tagger.tag(text), expected)


def test_a_unit_is_tagged_in_given_words(default_tagger):
    assert_contains(default_tagger.tag_words(["口服", "500", "mg"]), "500/m mg/q")


def test_a_model_of_format_1_follows_the_rules(format_1_tagger):
    assert_contains(format_1_tagger.tag("他买了500mg"), "mg/q")
    assert {"二〇一六年", "五点六", "km/h", "C#"} <= dict(format_1_tagger.tag("二〇一六年有五点六米，9km/h，C#")).keys()
    assert [tag for _, tag in format_1_tagger.tag("⻔口")] == ["s"]


def test_the_classes_take_the_tags_of_another_tag_set(upos_tagger):
    assert_contains(upos_tagger.tag("他买了500mg。"), "500/NUM mg/NOUN")
    assert_contains(upos_tagger.tag("他买了五点六个H₂O。"), "五点六/NUM 个/NOUN H₂O/X")
    assert upos_tagger.tag_words(["他", "买", "玛丽·K·琼斯"])[2][1] == "PROPN"


def test_a_corpus_that_splits_years_in_digits_splits_those_in_numerals(upos_tagger):
    assert_contains(upos_tagger.tag("他在二〇一六年走了。"), "二〇一六/NUM 年/NOUN")


def test_a_corpus_with_its_own_tag_for_units_is_followed(parse_corpus):
    tagger = postagger.train(parse_corpus("买/V 3/N 个/Q 5/N kg/UNIT 的/U USB/F", "买/V 2/N 本/Q 6/N 张/Q CD/F") * 5)
    assert_contains(tagger.tag("买20MHz"), "20/N MHz/UNIT")


def test_a_corpus_that_joins_numbers_and_units_is_followed(parse_corpus):
    tagger = postagger.train(parse_corpus(*(f"口服/V {number}mg/DOSE 三/N 次/Q" for number in range(5, 200, 15))))
    assert_contains(tagger.tag("口服1250mg三次"), "1250mg/DOSE")


def test_each_radical_folds_like_its_ideograph(format_1_tagger):
    table = format_1_tagger.model.vocabulary.character_table
    radicals = "⻓⻑⺠⻄⻅⻉⻋⻔⻘⻚⻛⻜⻝⻢⻣⻥⻦⻩⻬⻰⻳⺟"
    assert fold_text(table, radicals) == "长长民西见贝车门青页风飞食马骨鱼鸟黄齐龙龟母"
    assert fold_radicals(table) is table
