"""Reads one sentence per line: word/tag, word_TAG, word#TAG, CKIP's word(Tag), and PFR with its markup."""

import re
from collections.abc import Callable, Iterable, Iterator

from postagger.corpus.reader_state import (
    LineParseError,
    MemoCache,
    NumberedSentence,
    ReaderState,
    format_excerpt,
    restore_spaces,
)
from postagger.types import Pair

TOKEN_SYNTAXES = {"slash": "word/tag", "underscore": "word_TAG", "hash": "word#TAG", "ckip": "word(Tag)"}
_SEPARATORS = {"slash": "/", "underscore": "_", "hash": "#"}

# The Sinica corpus puts features after some tags: 研究(VE)[+nom].
_CKIP = re.compile(r"(.*)\(([^()]+)\)(?:\[[+-][^()\[\]]*\])*")
_CKIP_SPACE = "(WHITESPACE)"  # a tagged space, after splitting at whitespace

LINE_ID = re.compile(r"\s*[0-9]{8}-[0-9]{2}-[0-9]{3}-[0-9]{3}(?:/m)?(?!\S)")
_TAGGED_SPACE = re.compile(r"(?<!\S)\s/x(?!\S)")  # in jieba's output
_PINYIN = re.compile(r"\{(?<=[^\x00-\x7f]\{) *[A-Za-zü][A-Za-zü:0-5 ]*\}")
_COMPOUND_END = re.compile(r"(.+/[A-Za-z][A-Za-z0-9]*(?:/%)?)((?:\](?:/?[A-Za-z][A-Za-z0-9]*)?)+)")


def split_token(token: str, format: str) -> Pair | None:
    """Return (word, tag), either of which may be empty, or None if `token` is not in `format`."""
    if format == "ckip":
        match = _CKIP.fullmatch(token)
        return (match[1], match[2]) if match else None
    separator = _SEPARATORS[format]
    word, found, tag = token.rpartition(separator)
    if not tag and word.endswith(separator):  # Penn-style tag sets tag punctuation with itself: ///
        return word[:-1], separator
    return (word, tag) if found else None


def read_inline(lines: Iterable[str], state: ReaderState, format: str) -> Iterator[NumberedSentence]:
    syntax = "slash" if format == "pfr" else format
    # Two tokens without a space, as in 他/r把/p. The first character is not ASCII because A/B测试 is a word.
    embedded_tag = r"\([A-Za-z]+\)" if format == "ckip" else _SEPARATORS[syntax] + "[A-Za-z]{1,5}"
    missing_space_pattern = re.compile(rf"[^\x00-\x7f]{embedded_tag}[\u2014-\u2026\u3001-\u9fff\uff01-\uff5e]")

    def parse_token(token: str) -> Pair:
        parts = split_token(token.removesuffix("/%") if _has_double_tag(token, format) else token, syntax)
        if parts is None:
            raise LineParseError(f"{format_excerpt(token)} has no tag: expected {TOKEN_SYNTAXES[syntax]}")
        word, tag = parts
        if state.has_latin_tags and missing_space_pattern.search(word):
            raise LineParseError(
                f"a space seems to be missing in {format_excerpt(token)} (if it is one word, specify `format=`)"
            )
        if "]" in tag[1:] and "[" not in tag:
            raise LineParseError(
                f'the tag of {format_excerpt(token)} contains a bracket (PFR compounds need `format="pfr"`)'
            )
        return state.make_pair(restore_spaces(word), tag)

    parse_cached = MemoCache(parse_token).__getitem__
    split_line: Callable[[str], list[str]] = {"pfr": _split_pfr_line, "ckip": _split_ckip_line}.get(format, str.split)
    for line_number, line in enumerate(lines, 1):
        try:
            if sentence := list(map(parse_cached, split_line(line))):
                yield line_number, sentence
        except LineParseError as error:
            state.reject_line(line_number, error)


def _has_double_tag(token: str, format: str) -> bool:
    return format == "pfr" and token.endswith("/%") and "/" in token[1:-2]


def _split_ckip_line(line: str) -> list[str]:
    tokens = line.split()
    return [token for token in tokens if token != _CKIP_SPACE] if _CKIP_SPACE in line else tokens


def _split_pfr_line(line: str) -> list[str]:
    """Return the tokens of `line` without its ID, tagged spaces, pinyin and compound brackets."""
    if line_id := LINE_ID.match(line):
        line = line[line_id.end() :]
    if " /x" in line:
        line = _TAGGED_SPACE.sub("", line)
    if "{" in line:
        line = _PINYIN.sub("", line)
    tokens = line.split()
    if "[" in line or "]" in line:
        unclosed = _unwrap_compounds(tokens)
        # Without an id this may be plain word/tag, where a word may start with a bracket.
        if unclosed and line_id:
            raise LineParseError(f"the compound that starts at {format_excerpt(tokens[unclosed[0]])} has no closing ]")
    return tokens


def _unwrap_compounds(tokens: list[str]) -> list[int]:
    """Remove the brackets of [市/n 图书馆/n]nt in place, and return the start indices of unclosed compounds."""
    starts: list[int] = []
    for index, token in enumerate(tokens):
        if "[" not in token and "]" not in token:
            continue
        end = _COMPOUND_END.fullmatch(token) if "]" in token else None
        if end and not starts and token.isascii() and "]/" in end[2]:
            continue  # a word such as [a/b]
        inner = end[1] if end else token
        # The brackets of the words [ and [7] open nothing.
        word = inner.removesuffix("/%").rpartition("/")[0]
        bracket_count = len(word) - len(word.lstrip("["))
        starts += [index] * min(bracket_count, len(word) - 1, word.count("[") - word.count("]"))
        if end:
            tokens[index] = inner
            for _ in range(end[2].count("]")):
                if not starts:
                    raise LineParseError(f"the compound that ends at {format_excerpt(token)} has no opening [")
                start = starts.pop()
                tokens[start] = tokens[start][1:]
    return starts
