"""The meanings of tags, for the tag sets that the package knows."""

from collections.abc import Collection

from postagger.tagsets.pku import MEANINGS

_PKU = {tag: f"{meaning.chinese} {meaning.english}" for tag, meaning in MEANINGS.items()}
_JIEBA = {tag.lower(): meaning for tag, meaning in _PKU.items() if tag not in ("nx", "w")} | {
    "eng": _PKU["nx"],
    "x": _PKU["w"],
    **{
        tag: f"{_PKU['u']} {word}"
        for tag, word in {"ud": "得", "ug": "过", "uj": "的", "ul": "了", "uv": "地", "uz": "着"}.items()
    },
}
_UPOS = {
    "ADJ": "形容词 adjective",
    "ADP": "介词 adposition",
    "ADV": "副词 adverb",
    "AUX": "助动词 auxiliary",
    "CCONJ": "并列连词 coordinating conjunction",
    "DET": "限定词 determiner",
    "INTJ": "叹词 interjection",
    "NOUN": "名词 noun",
    "NUM": "数词 numeral",
    "PART": "助词 particle",
    "PRON": "代词 pronoun",
    "PROPN": "专有名词 proper noun",
    "PUNCT": "标点符号 punctuation",
    "SCONJ": "从属连词 subordinating conjunction",
    "SYM": "符号 symbol",
    "VERB": "动词 verb",
    "X": "其他 other",
}


def get_tag_meanings(tags: Collection[str]) -> dict[str, str]:
    """Return the meanings from the tag set that has most of `tags`.

    Tag sets reuse each other's names with other meanings, so the result is empty unless one has over half of `tags`.
    """
    meanings = max((_PKU, _JIEBA, _UPOS), key=lambda tagset: len(tagset.keys() & tags))
    return meanings if 2 * len(meanings.keys() & tags) > len(tags) else {}
