"""Parses the space-separated dictionary format: jieba's, extended with any tag, HanLP's order and pinyin."""

import re

from postagger.dictionary.entries import BLOCKED_TAG
from postagger.dictionary.patterns import HAN, KNOWN_TAG, LATIN_TAG, NUMBER, PINYIN, SYLLABLE, matches_most
from postagger.errors import PostaggerError
from postagger.limits import MAX_WORD_LENGTH

_MAX_LINE_LENGTH = 2 * MAX_WORD_LENGTH
_PLAIN_LINE = re.compile(r"([一-鿿]+)(?: [1-9][0-9]*)?(?: ([a-z]+))?")  # the common case, for speed
_PINYIN_FIELD = rf"(?<!\S)(?:{PINYIN}|(?!{KNOWN_TAG}(?!\S))'?{SYLLABLE})(?!\S)"
_VERSION = r"[1-9]\d?\.\d\d?$"  # 工业 4.0
# Matches the end of a word and then the last field, if that is a tag although no frequency precedes it.
_BARE_TAG = re.compile(rf"(?:\s(?:[a-z]+|{KNOWN_TAG})|[^A-Za-z0-9\s]\s+{LATIN_TAG}|[a-z]\S*\s+[A-Z][A-Z_]{{3,}})$")
_SLASH_TAG = re.compile(rf"(.*[^\x00-\x7f])[/:]((?=[nva]){KNOWN_TAG}|[A-Z]{{3,}})")
_MODEL_NAME = re.compile(r"[A-Za-z]\s+\d+\s+[A-Z][a-z]{2,}$")  # iPhone 15 Pro
_UNSPLIT_FIELDS = re.compile(
    rf"{HAN}[,;|] ?(?:{NUMBER}|{LATIN_TAG})(?:[,;|]|$)|^[A-Za-z0-9]+[,;|]{HAN}|^[\[{{]\""  # columns, or JSON
    rf"|^\d+(?:、|[.．)）]\s*){HAN}|{HAN}\s+{NUMBER}\s+[A-Z]+\s+\S"  # a numbered list, or a fourth field
    rf"|{HAN}/[a-z]+\s"  # a tagged sentence
)
# Each is a valid word on its own, but not as the layout of a file: (pattern, minimum number of lines, cause).
_AMBIGUOUS_LAYOUTS = (
    (r"^(?!.*\s[!-~]+$).*(?:[^\x00-\x7f][,;|] ?[^\x00-\x7f]|[、，][^、，]+[、，])", 1, "this is a list or a table"),
    (rf"^{HAN}+(?:\s+{HAN}+){{3,}}$", 1, "this is a list of words"),
    (rf"^\d+\s+{HAN}", 2, "the lines start with a number"),
    (
        rf"^{HAN}+\s+(?!{KNOWN_TAG}$){HAN}.*(?<![!-~])$",
        3,
        "cannot tell whether the second field is a tag or part of the word",
    ),
)
LAYOUT_HINT = "write `word frequency tag` on each line, or a table with those names as its header row"


class LineParser:
    """Parses lines in the layout of `sample`, the stripped, non-blank lines of one file."""

    def __init__(self, sample: list[str]) -> None:
        sample = [line[:_MAX_LINE_LENGTH] for line in sample]
        self._has_pinyin = matches_most(rf"{HAN}\s+(?:{PINYIN}|{SYLLABLE}(?<=\d))(?!\S)|^{PINYIN}\s+{HAN}", sample)
        has_decimal_frequencies = matches_most(r"\s\d+\.\d+(?:\s\S+)?$", sample, 3)
        self._is_frequency = re.compile(NUMBER if has_decimal_frequencies else f"(?!{_VERSION}){NUMBER}").fullmatch
        has_hanlp_order = matches_most(rf"{HAN}\s+(?:[a-z]+|[A-Z_]+)\s+\d+$", sample, 3)
        hanlp_tag = LATIN_TAG if has_hanlp_order else rf"(?:(?<=[^\x00-\x7f]\s)|(?=\S\S)){KNOWN_TAG}"
        self._hanlp_line = re.compile(rf"(.*?\S)\s+({hanlp_tag})\s+\d+(?:\s+{LATIN_TAG}\s+\d+)*")
        self._ambiguities = [
            (pattern, cause) for pattern, count, cause in _AMBIGUOUS_LAYOUTS if matches_most(pattern, sample, count)
        ]

    def parse_line(self, line: str) -> tuple[str, str | None]:
        """Return the word and the tag of a stripped line. Raises `PostaggerError` if it does not fit the layout."""
        if self._has_pinyin and not line.isascii():
            line = _remove_pinyin(line)
        if match := _PLAIN_LINE.fullmatch(line):
            return match[1], match[2]
        if len(line) > _MAX_LINE_LENGTH:
            raise PostaggerError(f"a dictionary word may have {MAX_WORD_LENGTH:,} characters; write one per line")
        for pattern, cause in self._ambiguities:
            if re.search(pattern, line):
                raise PostaggerError(f"{cause}; {LAYOUT_HINT}")
        if match := self._hanlp_line.fullmatch(line):
            return match[1], match[2]
        word, frequency, tag = self._split_fields(line)
        if frequency is None and _UNSPLIT_FIELDS.search(word):
            raise PostaggerError(f"{line[:40]!r} does not fit the layout of the file; {LAYOUT_HINT}")
        return word, BLOCKED_TAG if frequency and float(frequency.replace(",", "")) == 0 else tag

    def _split_fields(self, line: str) -> tuple[str, str | None, str | None]:
        fields = line.rsplit(None, 2)
        if len(fields) == 1:
            match = _SLASH_TAG.fullmatch(line)
            return (match[1], None, match[2]) if match else (line, None, None)
        head, last = line.rsplit(None, 1)
        if self._is_frequency(last):
            return head, last, None
        if len(fields) == 3 and self._is_frequency(fields[1]) and not _MODEL_NAME.search(line):
            return (line, None, None) if re.fullmatch(NUMBER, last) else (fields[0], fields[1], last)
        return (head, None, last) if _BARE_TAG.search(line) else (line, None, None)


def _remove_pinyin(line: str) -> str:
    word, *fields = re.sub(_PINYIN_FIELD, "", line).split() or [line]
    # The pinyin of 卡拉OK repeats its Latin letters.
    return " ".join([word, *(field for field in fields if not (field.isupper() and field in word))])
