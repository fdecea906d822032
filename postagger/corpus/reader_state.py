"""State shared by all corpus readers: token validation and the handling of malformed lines."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from postagger.errors import CorpusError
from postagger.limits import MAX_TAG_COUNT, MAX_WORD_LENGTH
from postagger.types import Pair, Sentence

type NumberedSentence = tuple[int, Sentence]  # with the line number of its first token

MAX_TAG_LENGTH = 100  # characters

_INVALID_WORD_CHARACTER = re.compile("[\t\n\r\ud800-\udfff]")
# The 3 of 1/3, the 她 of 他/她, and a tag with a trailing comma or quote.
_NON_LATIN_TAG = re.compile(r"""^[0-9]|[^\x00-\x7f]|[A-Za-z][,;"']+$""")


class LineParseError(Exception):
    """A malformed line. `ReaderState.reject_line` adds the path and the line number."""


class TagLimitError(LineParseError):
    """The corpus exceeds MAX_TAG_COUNT. `skip_bad_lines` does not suppress this error."""


class MemoCache[K, V](dict[K, V]):
    """Memoizes `function`. A repeated token costs one lookup, and its occurrences share one tuple."""

    def __init__(self, function: Callable[[K], V]) -> None:
        self.function = function

    def __missing__(self, key: K) -> V:
        value = self[key] = self.function(key)
        return value


@dataclass
class ReaderState:
    """The options and the state of reading one file."""

    path: str
    sample_lines: list[str]  # the first lines, for format detection
    column: str | None
    skip_bad_lines: bool
    tags: dict[str, str]  # the interned tags of all files read so far
    has_latin_tags: bool = False  # detection found Latin tags, so 1/3 is a word without a tag
    skipped_count: int = 0

    def make_pair(self, word: str, tag: str) -> Pair:
        """Return (word, interned tag). Raises `LineParseError` if either is invalid."""
        if not word:
            raise LineParseError(f"the tag {format_excerpt(tag)} has no word")
        if len(word) > MAX_WORD_LENGTH:
            raise LineParseError(f"the word {format_excerpt(word)} is longer than {MAX_WORD_LENGTH:,} characters")
        if not word.isprintable() and _INVALID_WORD_CHARACTER.search(word):
            raise LineParseError(f"the word {format_excerpt(word)} contains a tab, a newline or a lone surrogate")
        return word, self.tags.get(tag) or self._register_tag(word, tag)

    def _register_tag(self, word: str, tag: str) -> str:
        if not tag:
            raise LineParseError(f"the word {format_excerpt(word)} has no tag")
        if len(tag) > MAX_TAG_LENGTH or " " in tag or not tag.isprintable():
            raise LineParseError(
                f"the tag {format_excerpt(tag)} exceeds {MAX_TAG_LENGTH} characters, "
                "or contains a space or a control character"
            )
        if self.has_latin_tags and _NON_LATIN_TAG.search(tag):
            raise LineParseError(
                f"{format_excerpt(tag)} after {format_excerpt(word)} is unlike the other tags, so a tag or "
                "a space seems to be missing (if it is a tag, specify `format=`)"
            )
        if len(self.tags) == MAX_TAG_COUNT:
            raise TagLimitError(
                f"{format_excerpt(tag)} exceeds the limit of {MAX_TAG_COUNT:,} tags; "
                "check that these are tags and not words, or merge the rare ones"
            )
        self.tags[tag] = tag
        return tag

    def reject_line(self, line_number: int, error: LineParseError) -> None:
        """Raise `CorpusError` for a malformed line, or count it if `skip_bad_lines` is set."""
        message = f"{self.path}, line {line_number}: {error}"
        if isinstance(error, TagLimitError):
            raise CorpusError(message) from None
        if not self.skip_bad_lines:
            raise CorpusError(f"{message}; fix the line, or use `skip_bad_lines=True`") from None
        self.skipped_count += 1


def restore_spaces(word: str) -> str:
    """Replace ␣ inside `word` with a space. At either end, where a space cannot occur, ␣ is literal."""
    return word[0] + word[1:-1].replace("␣", " ") + word[-1] if "␣" in word[1:-1] else word


def format_excerpt(text: str) -> str:
    return repr(text if len(text) <= 40 else text[:40] + "…")
