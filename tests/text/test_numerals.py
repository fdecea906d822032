"""Years and decimals in Chinese numerals."""

import pytest

from postagger.text.buffer import DATE_CLASS, NUMBER_CLASS

YEARS = "二〇一六年 二零一七年 二○○三年 一九八四年 一八四〇年 二O一六年 二0二0年 七五五年 二二一年 零八年"
DECIMALS = """
    长|五点六|米 提高了|一点五|倍 发生|六点一|级地震 约|零点八|毫米 有|三点一四一五|那么多 是|三十七点五|的体温
    到|一百零二点三|。 共|二点三万|吨 投资|一点二五亿|元 涨|一点一|个百分点 百分之|九十九点九|的人 |两点五|公斤
    用了|三点五|分钟 長|五點六|米 ①|四点五|英寸 重|一点五|千克
"""
OTHERS = """
    三点五十分 八点一刻 三点三刻 十点零五分 五点四十五 早上八点零五出发 下午三点五个人 一点一滴 一点一点地 两点一线
    八点一起走 这一点一定要 第三点五个要求 吃一点五花肉 带一点零钱 一点两点 九点一个人 八点三号线 五点 五点钟 两三年
    三五年 七八年 三年 十五年 二十一年 一百零八年 五千年 高三一年 一二三年级 三四五六年级 二〇一六
"""


@pytest.mark.parametrize("year", YEARS.split())
def test_a_year_is_a_date(find_tokens, year):
    assert find_tokens(f"他在{year}八月") == find_tokens(year) == [(year, DATE_CLASS)]


def test_a_year_excludes_a_numeral_before_it(find_tokens):
    assert find_tokens("其一二〇二一年") == [("二〇二一年", DATE_CLASS)]


@pytest.mark.parametrize("word", ["年度", "年代"])
def test_a_year_does_not_take_the_start_of_the_next_word(find_tokens, word):
    assert find_tokens(f"一九九〇{word}") == [("一九九〇", NUMBER_CLASS)]


@pytest.mark.parametrize("case", DECIMALS.split())
def test_a_decimal_is_a_number(find_tokens, case):
    assert find_tokens(case.replace("|", "")) == [(case.split("|")[1], NUMBER_CLASS)]


@pytest.mark.parametrize("text", OTHERS.split())
def test_times_idioms_and_durations_are_left_to_the_model(find_tokens, text):
    assert find_tokens(text) == []
