"""The replacement for `jieba.Tokenizer`."""

import os
from collections.abc import Iterator
from itertools import accumulate

from postagger.errors import PostaggerError
from postagger.posseg import BaseTokenizer, decode_text
lazy from postagger.dictionary.jieba_format import parse_jieba_entries
lazy from postagger.io.text_reader import read_text
lazy from postagger.jieba import overlapping_words
lazy from postagger.tagging.tagger import Tagger
lazy from postagger.types import StrPath


class Tokenizer(BaseTokenizer):
    """Segments text into words. In all methods, `HMM` and `use_paddle` have no effect.

    `dictionary` is a path for `set_dictionary`, a `postagger.Tagger` to copy, or a tokenizer whose dictionary to share.
    """

    def __init__(self, dictionary: StrPath | BaseTokenizer | Tagger | None = None) -> None:
        if isinstance(dictionary, str | os.PathLike):
            super().__init__()
            self.set_dictionary(dictionary)
        else:
            super().__init__(dictionary)

    def initialize(self, dictionary: StrPath | None = None) -> None:
        """Load the model now instead of on first use, and pass any `dictionary` to `set_dictionary`."""
        super().initialize()
        if dictionary:
            self.set_dictionary(dictionary)

    def set_dictionary(self, dictionary_path: StrPath) -> None:
        """Add the entries of a main dictionary that are not in jieba's default one, which the model already has."""
        entries = parse_jieba_entries(read_text(dictionary_path).split("\n"), str(dictionary_path))
        new_words = overlapping_words.find_unknown_words(self._lazy_tagger.get_tagger(), list(entries))
        self._lazy_tagger.add_entries({word: entries[word] for word in new_words})

    def cut(
        self, sentence: str | bytes, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False
    ) -> Iterator[str]:
        """Yield the words of `lcut`."""
        yield from self.lcut(sentence, cut_all)

    def lcut(
        self, sentence: str | bytes, cut_all: bool = False, HMM: bool = True, use_paddle: bool = False
    ) -> list[str]:
        """Return words that concatenate to `sentence`, or with `cut_all` every dictionary word in it as well."""
        text = sentence if isinstance(sentence, str) else decode_text(sentence)
        tagger = self._lazy_tagger.get_tagger()
        words = tagger.segment(text, keep_whitespace=True)
        return _slice_text(text, *overlapping_words.find_all_spans(tagger, text, words)) if cut_all else words

    def cut_for_search(self, sentence: str | bytes, HMM: bool = True) -> Iterator[str]:
        """Yield the words of `lcut_for_search`."""
        yield from self.lcut_for_search(sentence)

    def lcut_for_search(self, sentence: str | bytes, HMM: bool = True) -> list[str]:
        """Return the words of `lcut`, each after the dictionary words of 2 and 3 characters that it contains."""
        text = decode_text(sentence)
        return _slice_text(text, *self._find_search_spans(text))

    def tokenize(
        self, unicode_sentence: str, mode: str = "default", HMM: bool = True
    ) -> Iterator[tuple[str, int, int]]:
        """Yield (word, start, end) for the words of `lcut`, or of `lcut_for_search` if `mode` is "search"."""
        if not isinstance(unicode_sentence, str):
            raise PostaggerError(f"tokenize takes a str, not {type(unicode_sentence).__name__}")
        if mode == "default":
            words = self.lcut(unicode_sentence)
            offsets = list(accumulate(map(len, words), initial=0))
            yield from zip(words, offsets, offsets[1:], strict=False)
        elif mode == "search":
            starts, ends = self._find_search_spans(unicode_sentence)
            yield from zip(_slice_text(unicode_sentence, starts, ends), starts, ends, strict=True)
        else:
            raise PostaggerError(f"unknown mode {mode!r}; choose from default, search")

    def _find_search_spans(self, text: str) -> tuple[list[int], list[int]]:
        return overlapping_words.find_search_spans(self._lazy_tagger.get_tagger(), text, self.lcut(text))


def _slice_text(text: str, starts: list[int], ends: list[int]) -> list[str]:
    return [text[start:end] for start, end in zip(starts, ends, strict=True)]
