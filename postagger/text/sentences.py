"""Splits text into sentences by punctuation rules, without a model.

One regular expression matches a whole sentence, so no Python code runs for each sentence. Every repetition in it is
possessive and bracket pairs have a maximum length, so the time is linear.
"""

import re
from collections.abc import Iterator
from operator import attrgetter

import numpy as np

from postagger.errors import PostaggerError
from postagger.types import Array

_BLANKS = r"\s\x00-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"  # whitespace, invisible characters
_GAP = rf"(?:[{_BLANKS}](?<![\n\r]))*+"
_TERMINATORS = "。｡．！？!?‼⁇⁈⁉"
_CLOSERS = r"”’」｣』）)》〉】〕〗］\]"
_EMOJI = r"\u203c\u2049\u231a-\u23ff\u2600-\u2604\u2607-\u2775\u2b50\u2b55\U0001f000-\U0001faff"
_EMOJI_MODIFIERS = r"\u200d\u20e3\ufe0e\ufe0f\U000e0020-\U000e007f"
_ALPHANUMERIC = "0-9A-Za-z０-９Ａ-Ｚａ-ｚ"
_LETTERS = "A-Za-zＡ-Ｚａ-ｚ"
_MAX_BRACKETED_LENGTH = 200  # characters; a more distant closing bracket is unlikely to belong to the opening one
_INTERJECTIONS = (
    "Bingo|Bravo|Bye|Cheers|Cool|Fighting|Go|Good|Great|Hello|Help|Hey|Hi|Nice|No|Oh|Ok|Okay|Oops|Perfect|Please|"
    "Sorry|Stop|Thanks|Welcome|Wow|Yeah|Yes"
)


def _build_bracket_pattern(openers: str, closers: str) -> str:
    """Return a pattern for a bracket pair within one line, which may contain pairs of the same brackets."""
    character, repetition = rf"[^{openers}{closers}\n\r]", f"{{0,{_MAX_BRACKETED_LENGTH}}}+"
    return f"[{openers}](?:{character}|[{openers}]{character}{repetition}[{closers}]){repetition}[{closers}]"


_BRACKET_PAIRS = (
    ("（(", "）)"),
    ("《", "》"),
    ("〈", "〉"),
    ("【", "】"),
    ("〔", "〕"),
    ("〖", "〗"),
    (r"［\[", r"］\]"),
)
_PARENTHESES = _build_bracket_pattern(*_BRACKET_PAIRS[0])
_OPENERS = "".join(openers for openers, _ in _BRACKET_PAIRS)
_BRACKETS = rf"""
    (?!{_PARENTHESES}(?<=[。｡].))                                # parentheses that end in a full stop end the sentence
    (?:{"|".join(_build_bracket_pattern(*pair) for pair in _BRACKET_PAIRS)})
  | (?!{_PARENTHESES})[{_OPENERS}]                               # without a closing bracket
"""
_NAME_WITH_MARK = rf"""
    (?i:yahoo)[!！](?![{_TERMINATORS}])
  | (?<![A-Za-z])(?<![A-Za-z][ ])(?!(?:{_INTERJECTIONS})!)[A-Z][a-z]++!(?=[ ]?[一-鿿])
"""
_INNER_TERMINATOR = rf"""
    (?<=[!-~])[!?](?=[0-9A-Za-z=&/\#_%\[])                       # a URL's query, a!=b
  | (?<=[{_ALPHANUMERIC}])．(?=[{_ALPHANUMERIC}])                # a decimal number, a host name
  | (?<=[{_LETTERS}])(?<![{_LETTERS}]{{2}})．                    # an initial
  | ．{{2,}}+                                                    # an ellipsis
"""
_TRAILER = rf"""
    {_GAP}(?:[{_TERMINATORS}{_CLOSERS}{_EMOJI}{_EMOJI_MODIFIERS}]|[\#*0-9]\ufe0f?\u20e3|["＂'](?={_GAP}(?:[\n\r]|\Z)))
  | [~～]
  | \[\w{{1,4}}\]                                                # an emoticon name or a citation: [微笑], [12]
"""
_SENTENCE_PATTERN = re.compile(
    rf"""
    [{_BLANKS}]*+
    (?:
        \Z
      | (
            (?:
                {_PARENTHESES}(?<=[{_TERMINATORS}].)             # a sentence in parentheses
              | (?:(?:[0-9０-９]{{1,3}}|[一二三四五六七八九十]{{1,3}})．(?=[^\n\r]))?+   # a list item's number
                (?:
                    [^{_TERMINATORS}{_OPENERS}A-Zy\n\r]++
                  | (?=[^。])(?:{_BRACKETS} | {_NAME_WITH_MARK} | [A-Zy] | {_INNER_TERMINATOR})
                  | [{_TERMINATORS}]++[{_CLOSERS}]*+{_GAP}[，,、；;]   # the sentence continues: “好！”，他说
                )*+
                (?:[{_TERMINATORS}]|{_PARENTHESES})?+
            )
            (?:{_TRAILER})*+
        )
    )
    """,
    re.VERBOSE,
)
# Straight quotes have the same form at both ends. The apostrophe of "don't" is not a quote.
_APOSTROPHE = "(?<=[A-Za-z])'(?=[A-Za-z])"
_STRAIGHT_QUOTE_PATTERNS = {
    '"': re.compile(r'"([^"\n\r]*+)"'),
    "＂": re.compile(r"＂([^＂\n\r]*+)＂"),
    "'": re.compile(rf"'(?<![A-Za-z]'(?=[A-Za-z]))((?:[^'\n\r]++|{_APOSTROPHE})*+)'"),
}


def split_sentences(text: str) -> list[str]:
    """Return the sentences of `text`, without the whitespace between them.

    A sentence ends at a line break, or after a run of 。｡．！？!? with any closing quotes, brackets and emoji that
    follow it. It does not end inside brackets, a URL, a number or a name such as Yahoo!.
    Raises `PostaggerError` if `text` is not a str.

    >>> split_sentences("他说：“好！”我读过《谁动了？》这本书。")
    ['他说：“好！”', '我读过《谁动了？》这本书。']
    """
    if not isinstance(text, str):
        raise PostaggerError(f"split_sentences expects a str, not {type(text).__name__}")
    return [text[match.start(1) : match.end()].rstrip() for match in _match_sentences(text)]


def find_sentence_ends(text: str) -> Array:
    """Return the ascending offsets (int64, exclusive) at which the sentences of `split_sentences(text)` end.

    An end precedes the line break, but follows any spaces before it.
    """
    return np.fromiter(map(re.Match.end, _match_sentences(text)), np.int64)


def _match_sentences(text: str) -> Iterator[re.Match[str]]:
    for quote, pattern in _STRAIGHT_QUOTE_PATTERNS.items():
        if quote in text:
            text = pattern.sub(r"“\1”", text)  # offsets do not change
    # The matches at the end of the text have no group.
    return filter(attrgetter("lastindex"), _SENTENCE_PATTERN.finditer(text))
