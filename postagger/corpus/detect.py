"""Detects a corpus's format from its first lines."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from postagger.corpus.characters import split_character_row
from postagger.corpus.columns import TSV_WIDTH
from postagger.corpus.conllu import ROW_ID
from postagger.corpus.inline import LINE_ID, TOKEN_SYNTAXES, split_token
from postagger.corpus.reader_state import format_excerpt
from postagger.corpus.table import TableLayout, detect_layout, find_named_columns
from postagger.corpus.vertical import STRUCTURE_TAG
from postagger.errors import CorpusError
from postagger.types import Pair

# n, Ng, nr1, VC2, PROPN, noun, 名词. Other strings count as tags only if they recur often enough.
_TYPICAL_TAG = re.compile(r"[A-Za-z][a-z]{0,3}[0-9]*(?:[\]/].*)?|[A-Z][A-Z0-9_$+-]*|.{1,3}[词詞]|[标標][点點]")
# What precedes the apparent tag in raw text and in classification data.
_CLAUSE_OR_URL = re.compile(r"://|[\u4e00-\u9fff](?:[，。！？；：,!?]|[\u4e00-\u9fff]{7})")
_BOUNDARY_LABEL = re.compile(r"O|[BMIES](?:[-_].+)?")
_OFFSET = re.compile(r"[0-9]+(?:\.0+)?")  # pandas writes 3.0 when a column has blank rows
_JSON_ARRAY = re.compile(r'\s*\[[\s\[]*[{\[]\s*"')
_JSON_OBJECT = re.compile(r'\s*\{\s*"[^"]*"\s*:')


class DetectedFormat(NamedTuple):
    format: str
    has_latin_tags: bool = False


def detect_format(path: str, sample_lines: list[str], column: str | None) -> DetectedFormat:
    """Return the format of `sample_lines`. Raises `CorpusError` if it is untagged or ambiguous."""
    lines = [line for line in sample_lines if line.strip()]
    if _JSON_ARRAY.match("".join(line[:40] for line in lines[:5])):
        raise CorpusError(f"{path}: this is one JSON array; write a JSON object per line")
    if _is_majority(_JSON_OBJECT.match(line) for line in lines):
        return DetectedFormat("jsonl")
    if STRUCTURE_TAG.fullmatch(lines[0]) and _is_vertical(path, lines):
        return DetectedFormat("vertical")
    layout = detect_layout(sample_lines, path)
    if not layout.header:  # otherwise the column names decide
        if _is_majority(_is_conll_row(row) for row in layout.sample_rows):
            return DetectedFormat("conllu")
        if _is_majority(len(row) == TSV_WIDTH and all(map(_OFFSET.fullmatch, row[2:4])) for row in layout.sample_rows):
            return DetectedFormat("tsv")

    # A few tokens from each of many lines, so that a title or a preface does not decide.
    tokens = [token for line in lines[:: len(lines) // 200 + 1] for token in _get_first_tokens(line)]
    tagged = {format: _parse_tagged_tokens(tokens, format) for format in TOKEN_SYNTAXES}
    best, second = sorted(TOKEN_SYNTAXES, key=lambda format: -len(tagged[format]))[:2]
    tagged_ratio = len(tagged[best]) / max(len(tokens), 1)
    if tagged_ratio <= 0.5 and (detected := _detect_columns(path, layout, column)):
        return detected
    if tagged_ratio > 0.5 and len(tagged[second]) == len(tagged[best]):
        raise CorpusError(
            f"{path}: {format_excerpt(tokens[0])} and the rest could be {TOKEN_SYNTAXES[best]} or "
            f'{TOKEN_SYNTAXES[second]}; specify `format="{best}"` or `format="{second}"`'
        )
    if tagged_ratio >= 0.25:  # with fewer than half, the reader reports the first word without a tag
        # Plain word/tag is PFR without markup, and the first compound may come late in the file.
        return DetectedFormat("pfr" if best == "slash" else best, _has_latin_tags(tagged[best]))
    line_number = sample_lines.index(lines[0]) + 1
    raise CorpusError(
        f"{path}, line {line_number}: no tags found in {format_excerpt(lines[0].strip())}: this looks like "
        "raw or untagged text. A corpus needs a tag for each word, as in `他/r 把/p 门/n`; "
        "if this one has tags, specify `format=`"
    )


def _is_vertical(path: str, lines: list[str]) -> bool:
    rows = [line.strip().split("\t") for line in lines if not STRUCTURE_TAG.fullmatch(line)]
    pairs = [(row[0].strip(), row[1].strip()) for row in rows if len(row) > 1]
    if 2 * len(pairs) > len(rows) and not _has_plausible_tags(pairs):
        raise CorpusError(
            f"{path}: column 2 has values such as {format_excerpt(pairs[0][1])}, which are unlike tags; "
            'move the tags there, or specify `format="vertical"` if these are tags'
        )
    return 2 * len(pairs) >= len(rows)


def _is_conll_row(row: list[str]) -> bool:
    # The HEAD column distinguishes it from numbered lines of text.
    return len(row) >= 6 and bool(ROW_ID.fullmatch(row[0])) and any(c == "_" or c.isdigit() for c in row[5:7])


def _get_first_tokens(line: str) -> list[str]:
    return [token for token in line.split(None, 20)[:20] if not LINE_ID.match(token)]


def _parse_tagged_tokens(tokens: list[str], format: str) -> list[Pair]:
    """Return the tokens that parse in `format`, or [] if the resulting tags are implausible."""
    pairs = [pair for token in tokens if (pair := split_token(token, format)) and all(pair)]
    if format == "slash":  # 关上/v/%
        pairs = [split_token(word, format) or (word, tag) if tag == "%" else (word, tag) for word, tag in pairs]
    return pairs if _has_plausible_tags(pairs) else []


def _detect_columns(path: str, layout: TableLayout, column: str | None) -> DetectedFormat | None:
    rows = [row for row in layout.sample_rows if len(row) == layout.width]
    column_indices = find_named_columns(layout.header, column)
    if (
        layout.width < 2
        or 2 * len(rows) < len(layout.sample_rows)
        or (column_indices and max(column_indices) >= layout.width)
    ):
        return None
    word, tag = column_indices or (0, 1)
    if _is_majority(len(row[word]) == 1 for row in rows):
        if _is_majority(split_character_row(row, column_indices) for row in rows):
            return DetectedFormat("characters")
        if len(rows) > 1 and all(_BOUNDARY_LABEL.fullmatch(row[tag]) for row in rows):
            raise CorpusError(
                f"{path}: its labels mark word or entity boundaries, with no part-of-speech tag for each "
                "word; character columns need labels such as B-n, E-n and S-v"
            )
    pairs = [(row[word], row[tag]) for row in rows]
    if (column_indices or layout.width == 2) and _has_plausible_tags(pairs) and not _is_swapped(pairs):
        return DetectedFormat("columns", _has_latin_tags(pairs))
    # A column of words beside a column of tags, at unknown indices.
    if layout.width <= 20 and any(
        _has_plausible_tags(pairs := [(row[a], row[b]) for row in rows])
        and _has_latin_tags(pairs)
        and not _has_latin_tags(_swap_pairs(pairs))
        for a in range(layout.width)
        for b in range(layout.width)
        if len(rows) > 1
    ):
        raise CorpusError(
            f"{path}: cannot tell which of its {layout.width} columns hold the word and the tag; add a header "
            'row that names them `word` and `tag`, or use `format="columns"` if they are the first two'
        )
    return None


def _has_plausible_tags(pairs: list[Pair]) -> bool:
    if _is_majority(_CLAUSE_OR_URL.search(word) for word, _ in pairs) or _is_majority(
        tag[:1].isdigit() for _, tag in pairs
    ):
        return False
    typical_count = sum(bool(_TYPICAL_TAG.fullmatch(tag)) for _, tag in pairs)
    tags = {tag for _, tag in pairs}
    return 2 * typical_count >= len(pairs) > 0 or 3 <= len(tags) <= len(set(pairs)) / 2 or _has_long_latin_tags(pairs)


def _has_long_latin_tags(pairs: list[Pair]) -> bool:
    """Whether several Chinese words have Latin labels of any length, such as `pronoun`."""
    return len(pairs) >= 3 and _has_latin_tags(pairs) and not _has_latin_tags(_swap_pairs(pairs))


def _is_swapped(pairs: list[Pair]) -> bool:
    return _has_latin_tags(_swap_pairs(pairs)) and not _has_latin_tags(pairs)


def _swap_pairs(pairs: list[Pair]) -> list[Pair]:
    return [(tag, word) for word, tag in pairs]


def _has_latin_tags(pairs: list[Pair]) -> bool:
    return _is_majority(tag.isascii() and tag[:1].isalpha() for _, tag in pairs)


def _is_majority(conditions: Iterable[object]) -> bool:
    results = list(map(bool, conditions))
    return 2 * sum(results) > len(results)
