"""Mappings from a model's tags to other tag sets."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from postagger.errors import PostaggerError
from postagger.tagsets.upos_rules import OTHER, ROW_OVERRIDES, WORD_CLASS_TAGS

TAGSETS = ("native", "upos", "jieba")


class TagMap(NamedTuple):
    """`words[word][tag]`, where there is one, overrides `tags[tag]`. Words are in Simplified script."""

    tags: Mapping[str, str]
    words: Mapping[str, Mapping[str, str]]


class RuleMap(NamedTuple):
    """The rules of upos_rules.py for a model's tags."""

    word_classes: list[int]  # of each tag; OTHER where no rule applies
    rows: list[dict[str, str]]  # the overrides of the rows after DEFAULT_ROW


def _invert_groups[Name](groups: Mapping[Name, str]) -> dict[str, Name]:
    """Map each space-separated member of a group to the group's name."""
    return {member: name for name, members in groups.items() for member in members.split()}


_UPOS_MEMBERS = {
    "ADJ": "a Ag b Bg z",
    "ADP": "p",
    "ADV": "ad d Dg vd",
    "AUX": "",
    "CCONJ": "c",
    "DET": "",
    "INTJ": "e o",
    "NOUN": "an f n Ng q Qg s t Tg vn",
    "NUM": "m Mg",
    "PART": "h k u Ug y Yg",
    "PRON": "r Rg",
    "PROPN": "j nr ns nt nz",
    "PUNCT": "w",
    "SCONJ": "",
    "SYM": "",
    "VERB": "i l v Vg",
    "X": "g nx x",
}
UPOS = frozenset(_UPOS_MEMBERS)
_UPOS_TO_UPOS = {tag: tag for tag in UPOS} | {"CONJ": "CCONJ"}  # CONJ is the name in UD version 1
_PKU_TO_UPOS = _invert_groups(_UPOS_MEMBERS)
_PKU_TO_JIEBA = {tag: tag.lower() for tag in _PKU_TO_UPOS} | {"nx": "eng", "w": "x"}

# Subtags of PKU's 2003 edition, by base tag. A subtag maps as its base tag unless `_SUBTAG_TO_UPOS` lists it.
_SUBTAGS = {
    "d": "dc df",
    "i": "ia ib id in iv",
    "j": "ja jb jd jn jv",
    "l": "la lb ld ln lv",
    "m": "mq",
    "nr": "nrf nrg",
    "q": "qb qc qd qe qj ql qr qt qv qz",
    "r": "rr ry ryw rz rzw",
    "t": "tt",
    "u": "ud ue ui ul uo us uz",
    "v": "vi vl vq vt vu vx",
    "w": "wd wf wj wk wky wkz wm wp ws wt wu ww wy wyy wyz",
}
_SUBTAG_TO_UPOS = _invert_groups(
    {"ADJ": "ia ib ja la lb", "ADV": "id jd ld ryw rzw", "AUX": "vu", "NOUN": "in ln", "VERB": "iv jv lv"}
)
# Matching is case-sensitive: CTB's AD and NT, and CKIP's Nd, are unrelated to PKU's ad, nt and n.
_BASE_TAGS = (
    {tag: tag for tag in _PKU_TO_UPOS}
    | {tag.lower(): tag for tag in _PKU_TO_UPOS}  # some corpora write Ng as ng
    | _invert_groups(_SUBTAGS)
)

# Each rule is (PKU base tags, output tag, words).
# Taiwan writes the particle 着 as 著, which is also a Simplified character, so both are listed.
_JIEBA_WORD_RULES = (
    ("u y", "uj", "的"),
    ("u y", "ul", "了"),
    ("u", "uz", "着 著"),
    ("u", "ug", "过"),
    ("u", "ud", "得"),
    ("u", "uv", "地"),
)
# These follow the UD guidelines for Chinese. Where the guidelines depend on syntax, a word has its most frequent tag.
_UPOS_WORD_RULES = (
    ("u", "AUX", "了 着 著 过"),
    ("v", "AUX", "是 为 能 能够 会 可 可以 可能 要 应 应该 应当 该 须 得 肯 敢 愿 愿意"),
    ("c", "SCONJ", "如果 如 若 若是 假如 假若 假使 倘 倘若 要是 万一 一旦 只要 只有 除非"),
    ("c", "SCONJ", "虽 虽然 虽说 尽管 固然 即使 即便 就算 哪怕 纵然 纵使 无论 无论是 不论 不管 任凭"),
    ("c", "SCONJ", "因 因为 由于 既然 之所以 以 以便 以免 免得 省得 以致 以至于 与其"),
    ("u", "SCONJ", "的话"),
    ("c", "ADV", "所以 因此 因而 于是 从而 故 则 那 那么 就 才 否则 不然 可见 总之 反之"),
    ("c", "ADV", "然后 接着 随后 继而 进而 首先 其次 同时 与此同时 此外 另外 甚至 又"),
    ("r", "ADV", "这么 那么 这样 那样 如此 怎么 怎样 怎么样 如何 为什么 为何 咋"),
    ("u", "ADV", "连"),
    ("c d p v l", "ADV", "例如 比如 比如说 譬如 譬如说 比方说 诸如"),
    ("r", "DET", "这些 那些 这个 那个 这种 那种 该 本 哪 哪个 哪些 某 某个 某些 某种 另 其他 其它 其余"),
    ("r", "DET", "各 各个 各种 各类 各项 各级 每 每个 诸 任何 一切 有的 有些"),
    ("a b m n", "DET", "所有 全 全部 整 整个"),
    ("m", "DET", "许多 很多 不少 一些 若干 大量 多数 大多数 大部分"),
    ("f", "ADP", "上 下 中 里 内 外 前 后 间 旁 来 以来 之上 之下 之中 之内 之外 之前 之后 之间 之际"),
    ("f", "ADP", "以上 以下 以内 以外 以前 以后 当中"),
    ("Ng", "ADP", "时"),
    ("w", "SYM", "% ‰ + × § & @ #"),
    # Exceptions to the rules for abbreviations.
    (
        "j",
        "NOUN",
        "中小学 中小学生 中小企业 中小型 中青年 中老年 中长期 中高档 中低档 中西医 中西药 中外 中专 中考 大中",
    ),
    ("j", "NOUN", "英模 日均 德育 台胞 非遗 非标 东西方 青少年 部委 党委 常委 常委会 村委会 居委会 组委会 统战 院校"),
)


def has_mapping(tagset: str, model_tags: Sequence[str]) -> bool:
    """Return whether every tag in `model_tags` can be converted to `tagset`.

    Raises `PostaggerError` if `tagset` is not in `TAGSETS`.
    """
    return not _find_unmapped_tags(tagset, model_tags)


def build_tag_map(tagset: str, model_tags: Sequence[str]) -> TagMap:
    """Return the map from each tag in `model_tags` to `tagset`.

    Raises `PostaggerError` if `tagset` is not in `TAGSETS`, or if `has_mapping` is false.
    """
    if unmapped := _find_unmapped_tags(tagset, model_tags):
        listed = ", ".join(unmapped[:20]) + (f" and {len(unmapped) - 20} more" if len(unmapped) > 20 else "")
        required = "all PKU's or all UPOS" if tagset == "upos" else "all PKU's"
        raise PostaggerError(
            f"this model has tags with no mapping to {tagset}: {listed}. "
            f"The conversion requires a model whose tags are {required}; use the tag set native"
        )
    if tagset == "native":
        return TagMap({tag: tag for tag in model_tags}, {})
    if tagset == "jieba":
        tags = {tag: _PKU_TO_JIEBA[_BASE_TAGS[tag]] for tag in model_tags}
        return TagMap(tags, _build_overrides(_JIEBA_WORD_RULES, model_tags))
    if all(tag in _UPOS_TO_UPOS for tag in model_tags):
        return TagMap({tag: _UPOS_TO_UPOS[tag] for tag in model_tags}, {})
    tags = {tag: _SUBTAG_TO_UPOS.get(tag, _PKU_TO_UPOS[_BASE_TAGS[tag]]) for tag in model_tags}
    return TagMap(tags, _build_overrides(_UPOS_WORD_RULES, model_tags))


def build_rule_map(tagset: str, model_tags: Sequence[str]) -> RuleMap:
    """Return the spelling and context rules for `tagset`. Only the mapping from PKU's tags to UPOS has any."""
    if tagset != "upos" or not all(tag in _BASE_TAGS for tag in model_tags):
        return RuleMap([OTHER] * len(model_tags), [])
    # A subtag with a UPOS of its own needs no rule.
    base_tags = {tag: _BASE_TAGS[tag] for tag in model_tags if tag not in _SUBTAG_TO_UPOS}
    classes = _invert_groups(WORD_CLASS_TAGS)
    return RuleMap(
        [classes.get(base_tags.get(tag, ""), OTHER) for tag in model_tags],
        [
            {tag: output_tag for tag, base_tag in base_tags.items() if base_tag in source_tags.split()}
            for _, (source_tags, output_tag) in sorted(ROW_OVERRIDES.items())
        ],
    )


def _find_unmapped_tags(tagset: str, model_tags: Sequence[str]) -> list[str]:
    """Return the tags that are missing from the closest source tag set that converts to `tagset`.

    There is no partial mapping: in another tag set, a tag spelled like one of PKU's may have another meaning.
    """
    if tagset not in TAGSETS:
        raise PostaggerError(f"unknown tag set {tagset!r}; choose from {', '.join(TAGSETS)}")
    if tagset == "native":
        return []
    sources = (_BASE_TAGS, _UPOS_TO_UPOS) if tagset == "upos" else (_BASE_TAGS,)
    return min(([tag for tag in model_tags if tag not in source] for source in sources), key=len)


def _build_overrides(rules: Sequence[tuple[str, str, str]], model_tags: Sequence[str]) -> dict[str, dict[str, str]]:
    overrides: dict[str, dict[str, str]] = {}
    for base_tags, output_tag, words in rules:
        if changes := {tag: output_tag for tag in model_tags if _BASE_TAGS[tag] in base_tags.split()}:
            for word in words.split():
                overrides.setdefault(word, {}).update(changes)
    return overrides
