"""Reads the vertical format of CQP and Sketch Engine: word TAB tag rows between XML structure tags."""

import html
import re
from collections.abc import Iterable, Iterator

from postagger.corpus.reader_state import LineParseError, MemoCache, NumberedSentence, ReaderState, format_excerpt
from postagger.types import Pair

STRUCTURE_TAG = re.compile(r"\s*<[/?!]?([\w:.-]+)(?:[ /][^\t]*)?>\s*")
_SENTENCE_DELIMITERS = ("s", "p", "text", "doc")
_XML_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#[0-9]{1,7}|#x[0-9A-Fa-f]{1,6});")


def read_vertical(lines: Iterable[str], state: ReaderState) -> Iterator[NumberedSentence]:
    def parse_row(line: str) -> Pair:
        cells = [cell.strip() for cell in line.strip().split("\t")]
        if len(cells) < 2:
            raise LineParseError(f"expected a word, a tab and a tag, not {format_excerpt(line)}")
        return state.make_pair(*(_XML_ENTITY.sub(lambda match: html.unescape(match[0]), cell) for cell in cells[:2]))

    pairs = MemoCache(parse_row)
    sentence: list[Pair] = []
    start_line = 0
    for line_number, line in enumerate(lines, 1):
        if "<" in line and (structure := STRUCTURE_TAG.fullmatch(line)):
            if sentence and structure[1] in _SENTENCE_DELIMITERS:
                yield start_line, sentence
                sentence = []
        elif line.strip():
            start_line = start_line if sentence else line_number
            try:
                sentence.append(pairs[line])
            except LineParseError as error:
                state.reject_line(line_number, error)
    if sentence:
        yield start_line, sentence
