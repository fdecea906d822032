"""Validates user dictionary entries."""

from postagger.errors import PostaggerError
from postagger.limits import MAX_WORD_LENGTH
from postagger.text.normalization import is_whitespace_or_control

type Entries = dict[str, str | None]  # word -> tag; None lets the model choose

BLOCKED_TAG = ""  # marks a word that is never to be output


def check_entry(word: object, tag: object = None) -> str:
    """Return `word` without surrounding whitespace. Raises `PostaggerError` if `word` or `tag` is invalid."""
    if isinstance(word, str):
        word = strip_word(word)
    if not isinstance(word, str) or not word or "\n" in word or "\r" in word:
        raise PostaggerError(f"a dictionary word must be text on one line, not {word!r:.60}")
    if len(word) > MAX_WORD_LENGTH:
        raise PostaggerError(
            f"a dictionary word may have {MAX_WORD_LENGTH:,} characters, not {len(word):,}; write one per line"
        )
    if tag is not None and not (isinstance(tag, str) and tag.split() == [tag]):
        raise PostaggerError(f"a tag must be text without spaces, not {tag!r:.60}")
    return word


def strip_word(word: str) -> str:
    """Return `word` without the whitespace and control characters at its ends."""
    return word if word.isalnum() else word.strip("".join(filter(is_whitespace_or_control, set(word))))
