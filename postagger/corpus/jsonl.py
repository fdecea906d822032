"""Reads one JSON object per line, as `tag --format jsonl` writes them."""

import json
from collections.abc import Iterable, Iterator
from operator import itemgetter

from postagger.corpus.reader_state import LineParseError, MemoCache, NumberedSentence, ReaderState
from postagger.types import Pair

_EXPECTED = 'expected {"tokens": [{"word": "...", "tag": "..."}, ...]}'


def read_jsonl(lines: Iterable[str], state: ReaderState) -> Iterator[NumberedSentence]:
    def make_pair(fields: tuple[object, object]) -> Pair | None:
        word, tag = fields
        if not (isinstance(word, str) and isinstance(tag, str)):
            raise LineParseError(f"a word or a tag is not a string: {_EXPECTED}")
        return None if word.isspace() else state.make_pair(word.strip(), tag.strip())  # jieba tags spaces

    parse_cached = MemoCache(make_pair).__getitem__
    word_and_tag = itemgetter("word", "tag")
    decode = json.JSONDecoder(parse_float=len).decode  # probabilities are not used, and are slow to convert
    for line_number, line in enumerate(lines, 1):
        if not (line := line.strip()):
            continue
        try:
            if sentence := list(filter(None, map(parse_cached, map(word_and_tag, decode(line)["tokens"])))):
                yield line_number, sentence
        except ValueError, RecursionError:
            state.reject_line(line_number, LineParseError(f"invalid JSON: {_EXPECTED}"))
        except KeyError, TypeError:
            state.reject_line(line_number, LineParseError(f"this line has no tagged tokens: {_EXPECTED}"))
        except LineParseError as error:
            state.reject_line(line_number, error)
