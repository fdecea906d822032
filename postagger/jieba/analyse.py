"""jieba's keyword extractors and IDF table, running on postagger's tokenizers."""

import builtins
import os
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import postagger.jieba
from postagger.errors import PostaggerError
from postagger.io.text_reader import read_text
from postagger.types import StrPath

__all__ = [
    "TFIDF",
    "TextRank",
    "default_textrank",
    "default_tfidf",
    "extract_tags",
    "set_idf_path",
    "set_stop_words",
    "textrank",
    "tfidf",
]


def _load_jieba_module(name: str, imports: dict[str, Any]) -> Any:
    """Execute a private copy of `jieba.analyse.<name>`, whose import statements find the modules in `imports` first.

    A normal import would run `jieba.posseg`, which reads jieba's dictionary and its HMM tables.
    """
    package_spec = find_spec("jieba")
    assert package_spec and package_spec.origin, "jieba is a required dependency"
    spec = spec_from_file_location(f"{__name__}.{name}", Path(package_spec.origin).parent / "analyse" / f"{name}.py")
    assert spec and spec.loader

    def import_module(module_name: str, *arguments: Any) -> Any:
        return imports[module_name] if module_name in imports else __import__(module_name, *arguments)

    module = module_from_spec(spec)
    vars(module)["__builtins__"] = vars(builtins) | {"__import__": import_module}
    spec.loader.exec_module(module)
    return module


_JIEBA = SimpleNamespace(posseg=postagger.jieba.posseg, _get_abs_path=os.path.abspath)
_IMPORTS = {"jieba": _JIEBA, "jieba.posseg": _JIEBA, "_compat": SimpleNamespace(xrange=range, itervalues=dict.values)}
_tfidf_module = _load_jieba_module("tfidf", _IMPORTS)
_textrank_module = _load_jieba_module("textrank", _IMPORTS | {"tfidf": _tfidf_module})


class _StopWordsMixin:
    stop_words: set[str]

    def set_stop_words(self, stop_words_path: StrPath) -> None:
        """Add the stop words of a file that has one on each line."""
        self.stop_words.update(line.strip().lower() for line in read_text(stop_words_path).splitlines())


class _CandidateTokenizer:
    """Omits punctuation and emoji. jieba's TF-IDF excludes them by length, but here …… is one token."""

    def cut(self, sentence: str | bytes) -> list[str]:
        words = postagger.jieba.lcut(sentence)
        return [word for word in words if len(word) > 1 and (word.isalnum() or any(map(str.isalnum, word)))]


class TFIDF(_StopWordsMixin, _tfidf_module.TFIDF):  # type: ignore[misc, name-defined]
    """`jieba.analyse.TFIDF`. `idf_path` is a file for `set_idf_path`, by default jieba's."""

    def __init__(self, idf_path: StrPath | None = None) -> None:
        self.tokenizer, self.postokenizer = _CandidateTokenizer(), postagger.jieba.posseg.dt
        self.stop_words = self.STOP_WORDS.copy()
        self.set_idf_path(idf_path or _tfidf_module.DEFAULT_IDF)

    def set_idf_path(self, idf_path: StrPath) -> None:
        """Replace the IDF table with a file that has a word and its IDF on each line."""
        self.idf_freq = _read_idf_table(idf_path)
        self.median_idf = sorted(self.idf_freq.values())[len(self.idf_freq) // 2]


class TextRank(_StopWordsMixin, _textrank_module.TextRank):  # type: ignore[misc, name-defined]
    """`jieba.analyse.TextRank`."""


def _read_idf_table(path: StrPath) -> dict[str, float]:
    table = {}
    for line_number, line in enumerate(read_text(path).split("\n"), 1):
        if fields := line.strip().rsplit(maxsplit=1):
            try:
                word, idf = fields
                table[word] = float(idf)
            except ValueError:
                raise PostaggerError(
                    f"{path}, line {line_number}: expected a word, a space and its IDF, not {line!r:.40}"
                ) from None
    if not table:
        raise PostaggerError(f"{path} is empty; expected a word, a space and its IDF on each line")
    return table


default_tfidf, default_textrank = TFIDF(), TextRank()
extract_tags = tfidf = default_tfidf.extract_tags
textrank = default_textrank.textrank
set_idf_path = default_tfidf.set_idf_path


def set_stop_words(stop_words_path: StrPath) -> None:
    """Add the stop words of a file that has one on each line, for `extract_tags` and `textrank`."""
    default_tfidf.set_stop_words(stop_words_path)
    default_textrank.set_stop_words(stop_words_path)
