"""Data for the UPOS rules that depend on a word's spelling or context. decoding/output_mapping.py applies them."""

# The word classes that the rules distinguish.
OTHER, NOUN, PROPER_NOUN, VERB, ADJECTIVE, ADVERB, CLASSIFIER = range(7)
PRONOUN, PREPOSITION, NUMERAL, NON_HAN, IDIOM, SET_PHRASE, ABBREVIATION = range(7, 14)
FIRST_CLASS_WITH_RULES = PRONOUN  # the earlier classes only describe a word's neighbors and parts

# PKU base tags by word class.
WORD_CLASS_TAGS = {
    NOUN: "an n Ng s vn",
    PROPER_NOUN: "nr ns nt nz",
    VERB: "v Vg",
    ADJECTIVE: "a Ag z",
    ADVERB: "ad d Dg vd",
    CLASSIFIER: "q",
    PRONOUN: "r",
    PREPOSITION: "p",
    NUMERAL: "m",
    NON_HAN: "nx w x",
    IDIOM: "i",
    SET_PHRASE: "l",
    ABBREVIATION: "j",
}

# A rule selects a row of the mapping table. Each of these rows changes the UPOS of some PKU base tags.
DEFAULT_ROW, ORDINAL_ROW, SYMBOL_ROW, DETERMINER_ROW, PASSIVE_ROW, NOUN_ROW, ADJECTIVE_ROW, ADVERB_ROW = range(8)
ROW_OVERRIDES = {
    ORDINAL_ROW: ("m", "ADJ"),
    SYMBOL_ROW: ("nx w x", "SYM"),
    DETERMINER_ROW: ("r", "DET"),
    PASSIVE_ROW: ("p", "AUX"),
    NOUN_ROW: ("i j l", "NOUN"),
    ADJECTIVE_ROW: ("i l", "ADJ"),
    ADVERB_ROW: ("i l", "ADV"),
}

DETERMINERS = "这 那 此 其 什么 多少 何"  # DET before a noun phrase, else PRON
DEGREE_ADVERBS = "很 太 更 最 挺 极 较 非常 十分 更加 极其 极为 相当 特别 比较 如此 这么 那么 多么 越来越"
# The last two characters of set phrases that modify a clause: 近年来, 事实上, 总的来说.
ADVERBIAL_SUFFIXES = "年来 月来 日来 以来 一来 看来 来说 是说 话说 而言 言之 为止 实上 际上 本上 如何 何况 同时"

# An abbreviation is a name if it starts with a place (欧盟, 沪市) or ends with a kind of institution or event (政协).
PLACE_CHARACTERS = (
    "京津沪渝冀豫云辽黑湘皖鲁苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼港澳台滇黔蜀陇深穗杭淮"
    "中华北南东西亚欧非拉美俄英法德日韩朝越泰缅柬菲印巴伊阿奥"
)
INSTITUTION_CHARACTERS = "会委协盟联共部院局办署厅社行大赛战"
