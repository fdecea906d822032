"""Regular expressions for the fields of a dictionary file."""

import re
from collections.abc import Sequence

HAN = "[\u3400-\u9fff\U00020000-\U0003ffff]"
NUMBER = r"[-+]?\d+(?:,\d{3})*(?:\.\d+)?(?:[eE][-+]?\d+)?"
LATIN_TAG = r"[A-Za-z][A-Za-z0-9_.-]*"
# PKU's and jieba's tags, common upper-case ones, and Chinese names such as 名词 and 地名.
KNOWN_TAG = (
    r"(?:[a-z]|[ABDMNRTVY]g|a[dgn]|[dmrtz]g|mq|n[grstwxz]|nr[ft]|nrfg|nsf|nt[cou]|u[djlvz]|v[dgin]|eng"
    r"|N[NRT]|VV|ADJ|ADV|NUM|SYM|ORG|PER|LOC|GPE|\w{1,3}[词詞名])"
)
_VOWEL = "[aeiouvüāáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ]"
SYLLABLE = rf"(?>(?:[zcs]h|[b-df-hj-np-tw-z]|(?![iuv])){_VOWEL}{{1,3}}:?(?:(?:ng?|r)(?!{_VOWEL}))?[0-5]?)"
PINYIN = rf"'?{SYLLABLE}(?:[ ']{SYLLABLE})+"


def matches_most(pattern: str, texts: Sequence[str], min_count: int = 1) -> bool:
    """Return whether `pattern` is found in more than half of `texts`, and in at least `min_count` of them."""
    min_count = max(min_count, len(texts) // 2 + 1)
    return len(texts) >= min_count and sum(1 for _ in filter(re.compile(pattern).search, texts)) >= min_count
