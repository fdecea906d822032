"""The texts, dictionaries and corpora that the sections read."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count, islice
from pathlib import Path
from random import Random
from shutil import rmtree
from statistics import mean

from markdown_table import format_size

import postagger
from postagger.io.text_reader import read_text
from postagger.model.fingerprints import compute_fingerprints
from postagger.training.lexicon import read_jieba_dictionary
from postagger.types import Sentence

SENTENCE = "明天上午我们去图书馆看书。"
_HAN_START, _HAN_END = 0x4E00, 0x9FA5


class Text:
    """Distinct lines from a file or from the `*.txt*` files of a directory, which may be compressed."""

    def __init__(self, path: Path, fraction: float = 1.0) -> None:
        paths = sorted(path.glob("*.txt*")) if path.is_dir() else [path]
        lines = list(dict.fromkeys(line for file in paths for line in read_text(file).splitlines() if line.strip()))
        if not lines:
            raise SystemExit(f"{path} has no text")
        if path.is_dir():  # so that a prefix represents all of the files
            Random(0).shuffle(lines)
        self.lines = lines[: max(int(fraction * len(lines)), 1)]
        self.size = sum(map(len, self.lines))

    @cached_property
    def sentences(self) -> list[str]:
        return list(dict.fromkeys(sentence for line in self.lines for sentence in postagger.split_sentences(line)))

    def describe(self) -> str:
        """Return the size, and the overlap with the shipped model's training sentences."""
        sample = self.lines[:: len(self.lines) // 10_000 + 1]
        fingerprints = set(postagger.load().model.fingerprints.tolist())
        candidates = ([[text] for text in (line, *postagger.split_sentences(line))] for line in sample)
        overlap = mean(not fingerprints.isdisjoint(compute_fingerprints(texts).tolist()) for texts in candidates)
        return (
            f"{format_size(self.size)} characters in distinct lines of {self.size / len(self.lines):.0f} on average; "
            f"{overlap:.1%} of the lines have a training sentence of the shipped model"
        )

    def iter_lines(self, size: int, *, mutate: bool = False) -> Iterator[str]:
        """Yield lines of `size` characters in total, repeating the text as needed.

        With `mutate`, each further copy replaces another 2% of the Han characters, so that the vocabulary grows.
        """
        for copy in count():
            replacements = build_replacements(copy, 50) if mutate else {}
            for line in self.lines:
                if size <= 0:
                    return
                size -= len(line)
                yield line.translate(replacements) if replacements else line

    def describe_repetition(self, size: int) -> str:
        copies = "not repeated" if size <= self.size else f"{size / self.size:.1f} copies"
        return f"{format_size(size)} characters of the large text ({copies})"


class Inputs:
    """The options of a run, and a directory for its temporary files."""

    def __init__(self, modern: Path, large: Path, directory: Path, scale: float, round_count: int) -> None:
        self.modern, self.large = Text(modern, scale), Text(large, scale)
        self.directory, self.round_count, self._scale = directory, round_count, scale

    def clear_directory(self) -> None:
        rmtree(self.directory)
        self.directory.mkdir()

    def scale(self, size: int) -> int:
        return max(int(size * self._scale), 1)

    def write_lines(self, name: str, lines: Iterable[str], separator: str = "\n") -> Path:
        with (path := self.directory / name).open("w", encoding="utf-8") as file:
            file.writelines(line + separator for line in lines)
        return path

    def write_dictionary(self, size: int) -> Path:
        """Write `size` evenly spaced words of jieba's dictionary, as a user dictionary."""
        words = [word for word in read_jieba_dictionary().words if len(word) > 1]
        selected = islice(words[:: len(words) // self.scale(size)], self.scale(size))
        return self.write_lines("dictionary.txt", (f"{word} 10 nz" for word in selected))

    def read_pfr(self, split: str) -> list[Sentence]:
        sentences = postagger.read_corpus(f"pfr:{split}")
        return sentences[: self.scale(len(sentences))]

    def write_pfr(self, split: str) -> Path:
        return self.write_lines(f"pfr_{split}.txt", map(format_sentence, self.read_pfr(split)))


def format_sentence(sentence: Sentence) -> str:
    return " ".join(map("/".join, sentence))


def build_replacements(copy: int, stride: int) -> dict[int, int]:
    """Return a `str.translate` table that changes one Han character in `stride`. Copy 0 is unchanged."""
    return {code: code + 1 for code in range(_HAN_START + copy, _HAN_END, stride)} if copy else {}
