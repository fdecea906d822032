"""The corpus formats by name."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from postagger.corpus.characters import read_characters
from postagger.corpus.columns import read_columns, read_tsv
from postagger.corpus.conllu import read_conllu
from postagger.corpus.inline import TOKEN_SYNTAXES, read_inline
from postagger.corpus.jsonl import read_jsonl
from postagger.corpus.reader_state import NumberedSentence, ReaderState
from postagger.corpus.vertical import read_vertical

READERS: dict[str, Callable[[Iterable[str], ReaderState], Iterator[NumberedSentence]]] = {
    **{name: partial(read_inline, format=name) for name in (*TOKEN_SYNTAXES, "pfr")},
    "columns": read_columns,
    "characters": read_characters,
    "conllu": read_conllu,
    "tsv": read_tsv,
    "jsonl": read_jsonl,
    "vertical": read_vertical,
}
FORMATS = tuple(READERS)
