"""`read_corpus`: resolves sources to files and dispatches each to the reader of its format."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from postagger.corpus.conllu import TAG_COLUMNS
from postagger.corpus.detect import detect_format
from postagger.corpus.formats import FORMATS, READERS
from postagger.corpus.pfr import SPLITS, read_pfr
from postagger.corpus.reader_state import NumberedSentence, ReaderState
from postagger.errors import CorpusError
from postagger.io.text_reader import read_blocks
from postagger.types import Sentence, StrPath

_SAMPLE_LINE_COUNT = 2000  # for format detection
_IGNORED_FILE_PATTERN = re.compile(
    r"\..*|(readme|licen[cs]e|notice)(\..*)?|.*\.md|thumbs\.db|desktop\.ini", re.IGNORECASE
)


class SourceLocation(NamedTuple):
    """The file, or the `pfr:` split, and the line in it on which a sentence starts."""

    path: str
    line_number: int

    def __str__(self) -> str:
        return f"{self.path}, line {self.line_number}"


class Corpus(list[Sentence]):
    """Sentences, each a list of (word, tag)."""

    name: str = ""  # the base names of the sources, for the model card
    skipped: int = 0  # the number of malformed lines skipped

    def __init__(self, sentences: Iterable[Sentence] = ()) -> None:
        super().__init__(sentences)
        self.locations: list[SourceLocation] = []  # of each sentence that `read_corpus` read
        self.sources: list[tuple[str, int]] = []  # the base name and the sentence count of each source


def read_corpus(
    source: StrPath | Iterable[StrPath],
    *,
    format: str | None = None,
    column: str | None = None,
    encoding: str | None = None,
    skip_bad_lines: bool = False,
) -> Corpus:
    """Read annotated sentences, and return them as a list of lists of (word, tag).

    Args:
        source: A file, a directory, "pfr:train", "pfr:dev", "pfr:test", or a list of those.
            Files may be compressed: .gz, .bz2, .xz or .zst.
        format: One of `FORMATS`. By default it is detected for each file.
        column: The CoNLL tag column, "upos" or "xpos". By default UPOS, unless that is empty.
        encoding: A codec name. By default it is detected for each file.
        skip_bad_lines: Skip malformed lines and count them in the result's `skipped`.

    Raises:
        CorpusError: A source is empty, untagged or ambiguous, or has a malformed line.
        PostaggerError: A file cannot be read or decoded.
    """
    if format not in (None, *FORMATS):
        raise CorpusError(f"unknown corpus format {format!r}; choose from {', '.join(FORMATS)}")
    if column not in (None, *TAG_COLUMNS):
        raise CorpusError(f"unknown tag column {column!r}; choose from {', '.join(TAG_COLUMNS)}")
    names = _normalize_sources(source)
    corpus = Corpus()
    tags: dict[str, str] = {}

    def add_sentences(path: str, numbered_sentences: Iterable[NumberedSentence]) -> None:
        for line_number, sentence in numbered_sentences:
            corpus.append(sentence)
            corpus.locations.append(SourceLocation(path, line_number))

    for name in names:
        sentences_before, skipped_before = len(corpus), corpus.skipped
        if name in SPLITS:
            add_sentences(name, enumerate(read_pfr(name), 1))
        else:
            for file in _list_files(name):
                state = ReaderState(file, [], column, skip_bad_lines, tags)
                add_sentences(file, _read_file(state, format, encoding))
                corpus.skipped += state.skipped_count
        if len(corpus) == sentences_before:
            cause = "every line is bad" if corpus.skipped > skipped_before else "the corpus is empty"
            raise CorpusError(f"{name}: {cause}; it needs tagged sentences, such as `他/r 把/p 门/n`")
        corpus.sources.append((Path(os.path.normpath(Path(name).absolute())).name, len(corpus) - sentences_before))
    corpus.name = ", ".join(base_name for base_name, _ in corpus.sources)
    return corpus


def _normalize_sources(source: StrPath | Iterable[StrPath]) -> list[str]:
    sources = [source] if isinstance(source, str | os.PathLike) or not isinstance(source, Iterable) else source
    choices = f"name a file, a directory or one of {', '.join(SPLITS)}"
    names = []
    for item in sources:
        if not isinstance(item, str | os.PathLike):
            raise CorpusError(f"a corpus cannot be read from a {type(item).__name__}; {choices}")
        name = os.fspath(item)
        if not name or (name.startswith("pfr:") and name not in SPLITS and not os.path.lexists(name)):
            raise CorpusError(f"unknown corpus {name!r}; {choices}")
        names.append(name)
    if not names:
        raise CorpusError(f"no corpus was given; {choices}")
    return names


def _list_files(name: str) -> Iterator[str]:
    """Yield `name` if it is a file, or else the files under it, recursively and in sorted order."""

    def raise_listing_error(error: OSError) -> None:
        raise CorpusError(f"{error.filename}: cannot list this directory: {error.strerror}")

    if not os.path.isdir(name):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        yield name
        return
    for directory, subdirectories, files in os.walk(name, onerror=raise_listing_error):
        subdirectories[:] = sorted(subdirectory for subdirectory in subdirectories if not subdirectory.startswith("."))
        yield from (str(Path(directory, file)) for file in sorted(files) if not _IGNORED_FILE_PATTERN.fullmatch(file))


def _read_file(state: ReaderState, format: str | None, encoding: str | None) -> list[NumberedSentence]:
    blocks = map(_split_lines, read_blocks(state.path, encoding, wait=True))
    lines: list[str] = []
    nonblank_count = 0
    for block in blocks:
        lines += block
        nonblank_count += sum(1 for line in block if line.strip())
        if nonblank_count >= _SAMPLE_LINE_COUNT:
            break
    if not nonblank_count:
        return []
    state.sample_lines = _take_sample(lines)
    is_detected = format is None
    if format is None:
        format, state.has_latin_tags = detect_format(state.path, state.sample_lines, state.column)
    sentences = list(READERS[format](chain(lines, chain.from_iterable(blocks)), state))
    if (
        is_detected
        and format not in ("conllu", "tsv", "jsonl", "vertical")
        and len(sentences) >= 10
        and all(len(sentence) == 1 for _, sentence in sentences)
    ):
        raise CorpusError(
            f"{state.path}: every sentence has one word, so this is a word list or its sentences are not "
            "marked; if that is intended, specify `format=`"
        )
    return sentences


def _split_lines(block: str) -> list[str]:
    # Concatenated files have a byte-order mark at the start of each part.
    return block.replace("\n\ufeff", "\n").removeprefix("\ufeff").split("\n")[:-1]


def _take_sample(lines: list[str]) -> list[str]:
    """Return a fixed number of lines, so that detection does not depend on the block size."""
    first = next(line_number for line_number, line in enumerate(lines) if line.strip())
    return lines[: first + _SAMPLE_LINE_COUNT]
