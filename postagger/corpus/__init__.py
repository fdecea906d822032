"""Reads annotated corpora into lists of (word, tag)."""

from postagger.corpus.formats import FORMATS
from postagger.corpus.reader import Corpus, SourceLocation, read_corpus

__all__ = ["FORMATS", "Corpus", "SourceLocation", "read_corpus"]
