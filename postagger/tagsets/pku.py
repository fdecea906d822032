"""Descriptions of the tags in Peking University's (PKU) tag set."""

from typing import NamedTuple


class Meaning(NamedTuple):
    """A tag's name in Chinese and in English, with example words."""

    chinese: str
    english: str
    examples: tuple[str, ...]


MEANINGS: dict[str, Meaning] = {
    tag: Meaning(chinese, english, tuple(examples.split()))
    for tag, chinese, english, examples in (
        ("a", "形容词", "adjective", "新 大 重要"),
        ("ad", "副形词", "adjective used as an adverb", "积极 认真 全面"),
        ("Ag", "形语素", "adjectival morpheme", "优 廉 寒"),
        ("an", "名形词", "adjective used as a noun", "困难 安全 健康"),
        ("b", "区别词", "attributive-only adjective", "副 女 大型"),
        ("Bg", "区别语素", "attributive morpheme", "翠 橙"),
        ("c", "连词", "conjunction", "和 但是 如果"),
        ("d", "副词", "adverb", "不 也 很"),
        ("Dg", "副语素", "adverbial morpheme", "甚 俱 顿"),
        ("e", "叹词", "interjection", "哎 哦 嗨"),
        ("f", "方位词", "localizer", "上 里 以后"),
        ("h", "前接成分", "prefix", "非 准 泛"),
        ("i", "成语", "idiom", "实事求是 千方百计"),
        ("j", "简称略语", "abbreviation", "政协 欧盟 经贸"),
        ("k", "后接成分", "suffix", "们 者 式"),
        ("l", "习用语", "set phrase", "近年来 通货膨胀"),
        ("m", "数词", "numeral", "一 第一 许多"),
        ("Mg", "数语素", "numeral morpheme", "甲 乙"),
        ("n", "名词", "noun", "人 经济 问题"),
        ("Ng", "名语素", "noun morpheme", "时 讯 民"),
        ("nr", "人名", "personal name", "李 鲁迅 克林顿"),
        ("ns", "地名", "place name", "中国 北京 欧洲"),
        ("nt", "机构团体", "organisation name", "新华社 联合国"),
        ("nx", "外文字符", "word in foreign letters", "VCD Internet"),
        ("nz", "其他专名", "other proper noun", "中文 藏族 丰田"),
        ("o", "拟声词", "onomatopoeia", "哈哈 潺潺 沙沙"),
        ("p", "介词", "preposition", "在 把 对于"),
        ("q", "量词", "classifier or unit", "个 把 元"),
        ("r", "代词", "pronoun or demonstrative", "我 这 什么"),
        ("Rg", "代语素", "pronoun morpheme", "斯 兹"),
        ("s", "处所词", "place word", "国内 当地 家里"),
        ("t", "时间词", "time word", "今天 1月 春节"),
        ("Tg", "时语素", "time morpheme", "晚 春 今"),
        ("u", "助词", "particle", "的 了 着"),
        ("v", "动词", "verb", "是 说 发展"),
        ("vd", "副动词", "verb used as an adverb", "持续 免费 联手"),
        ("Vg", "动语素", "verb morpheme", "摄 购 趋"),
        ("vn", "名动词", "verb used as a noun", "工作 建设 管理"),
        ("w", "标点符号", "punctuation or symbol", "， 。 《"),
        ("y", "语气词", "sentence-final particle", "吗 呢 吧"),
        ("Yg", "语气语素", "sentence-final morpheme", "耳"),
        ("z", "状态词", "descriptive word", "雪白 匆匆 扎扎实实"),
    )
}
