"""A drop-in replacement for `jieba.posseg`, with its API and its tag set.

>>> import postagger.posseg as pseg
>>> pseg.lcut("我的 iPhone")
[pair('我', 'r'), pair('的', 'uj'), pair(' ', 'x'), pair('iPhone', 'eng')]
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import starmap
from typing import IO

from postagger.errors import PostaggerError
from postagger.tagging.lazy_tagger import LazyTagger
lazy from postagger.dictionary.entries import BLOCKED_TAG, check_entry
lazy from postagger.dictionary.jieba_format import parse_jieba_entries
lazy from postagger.io.text_reader import read_text
lazy from postagger.tagging.tagger import Tagger
lazy from postagger.types import StrPath

__all__ = ["POSTokenizer", "add_word", "cut", "del_word", "dt", "initialize", "lcut", "load_userdict", "pair"]


class pair:
    """A word and its tag. As in jieba it is not a tuple: its fields can be set, and it sorts by word."""

    __slots__ = ("flag", "word")

    def __init__(self, word: str, flag: str) -> None:
        self.word = word
        self.flag = flag

    def __iter__(self) -> Iterator[str]:
        return iter((self.word, self.flag))

    def __eq__(self, other: object) -> bool:
        return (self.word, self.flag) == tuple(other) if isinstance(other, pair) else NotImplemented

    def __lt__(self, other: pair) -> bool:
        return self.word < other.word

    def __hash__(self) -> int:
        return hash(self.word)

    def __str__(self) -> str:
        return f"{self.word}/{self.flag}"

    def __repr__(self) -> str:
        return f"pair({self.word!r}, {self.flag!r})"

    def encode(self, encoding: str) -> bytes:
        return str(self).encode(encoding)


class BaseTokenizer:
    """The dictionary methods of `POSTokenizer` and `postagger.jieba.Tokenizer`.

    `tokenizer` is another tokenizer, whose dictionary is shared, or a `postagger.Tagger`, which is copied.
    By default the shipped model is loaded on first use, with an empty dictionary.
    """

    def __init__(self, tokenizer: BaseTokenizer | Tagger | None = None) -> None:
        self._lazy_tagger: LazyTagger
        if isinstance(tokenizer, BaseTokenizer):
            self._lazy_tagger = tokenizer._lazy_tagger
        elif tokenizer is None or isinstance(tokenizer, Tagger):
            self._lazy_tagger = LazyTagger(tokenizer)
        else:
            raise PostaggerError(
                f"expected a postagger.jieba.Tokenizer or a tagger from postagger.load, not {tokenizer!r:.40}"
            )

    def initialize(self) -> None:
        """Load the model now instead of on first use."""
        self._lazy_tagger.get_tagger()

    def load_userdict(self, f: StrPath | IO[str] | IO[bytes] | Iterable[str]) -> None:
        """Add the entries of a dictionary in jieba's format, from a path, an open file or a list of lines."""
        if isinstance(f, str | os.PathLike):
            entries = parse_jieba_entries(read_text(f).split("\n"), str(f))
        elif isinstance(f, Iterable):
            entries = parse_jieba_entries(map(decode_text, f), str(getattr(f, "name", "user dictionary")))
        else:
            raise PostaggerError(f"load_userdict takes a path or an open file, not {f!r:.40}")
        self._lazy_tagger.add_entries(entries)

    def add_word(self, word: str | bytes, freq: int | str | None = None, tag: str | None = None) -> None:
        """Make `word` one token, with `tag` if given. `freq=0` means `del_word`; other values have no effect."""
        try:
            is_blocked = freq is not None and float(freq) == 0
        except TypeError, ValueError:
            raise PostaggerError(f"freq must be a number, not {freq!r}; pass a tag as tag=...") from None
        tag = tag or None
        self._lazy_tagger.add_entries({check_entry(decode_text(word), tag): BLOCKED_TAG if is_blocked else tag})

    def del_word(self, word: str | bytes) -> None:
        """Split `word` wherever the segmenter outputs it, whether or not it was added."""
        self.add_word(word, 0)

    def suggest_freq(self, segment: str | Iterable[str], tune: bool = False) -> int:
        """Return the `freq` for `add_word` that joins a str (1), or that splits a sequence of parts (0).

        If `tune` is true, also apply it.
        """
        if isinstance(segment, str | bytes):
            word, freq = decode_text(segment), 1
        else:
            word, freq = "".join(map(decode_text, segment)), 0
        if tune:
            self.add_word(word, freq)
        return freq


class POSTokenizer(BaseTokenizer):
    """Segments text into pairs of a word and its tag. See `BaseTokenizer` for the parameter."""

    def __init__(self, tokenizer: BaseTokenizer | Tagger | None = None, *, tagger: Tagger | None = None) -> None:
        super().__init__(tokenizer or tagger)

    def cut(self, sentence: str | bytes, HMM: bool = True) -> Iterator[pair]:
        """Yield the pairs of `lcut`."""
        yield from self.lcut(sentence)

    def lcut(self, sentence: str | bytes, HMM: bool = True, use_paddle: bool = False) -> list[pair]:
        """Return pairs whose words concatenate to `sentence`. `HMM` and `use_paddle` have no effect."""
        text = sentence if isinstance(sentence, str) else decode_text(sentence)
        return list(starmap(pair, self._lazy_tagger.get_tagger().tag_with_whitespace(text)))


def decode_text(text: str | bytes) -> str:
    """Decode bytes as UTF-8 or else GBK, as jieba does, but raise an error where jieba drops bytes."""
    if isinstance(text, str):
        return text
    if not isinstance(text, bytes | bytearray):
        raise PostaggerError(f"expected text as str or bytes, not {type(text).__name__}; skip missing values")
    for encoding in ("utf-8", "gb18030"):
        with suppress(UnicodeDecodeError):
            return text.decode(encoding)
    raise PostaggerError(f"the bytes {text!r:.40} are neither UTF-8 nor GBK; decode them first")


dt = POSTokenizer()
lcut, initialize = dt.lcut, dt.initialize
load_userdict, add_word, del_word = dt.load_userdict, dt.add_word, dt.del_word


def cut(sentence: str | bytes, HMM: bool = True, use_paddle: bool = False) -> Iterator[pair]:
    """Yield the pairs of `lcut`."""
    return dt.cut(sentence)
