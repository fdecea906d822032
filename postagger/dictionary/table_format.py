"""Assigns a role to each column of a dictionary table, and parses its rows."""

import re

from postagger.dictionary.line_format import LAYOUT_HINT
from postagger.dictionary.patterns import HAN, KNOWN_TAG, LATIN_TAG, NUMBER, PINYIN, SYLLABLE, matches_most
from postagger.errors import PostaggerError

# Column names, in the order in which they are preferred for a role.
_COLUMN_NAMES = re.compile(
    r"(?P<word>words?|terms?|tokens?|keywords?|[词詞][语語条條汇彙]?|[单單术術][词詞语語]|[关關][键鍵][词詞])"
    r"|(?P<name>name|名[称稱])|(?P<frequency>freq(?:uency)?|count|weight|[词詞][频頻]|[频頻][率次数數]|[权權]重)"
    r"|(?P<tag>tags?|pos|flag|nature|[词詞]性)|(?P<category>type|category|label|[类類][别別型]|[标標][签籤])"
    r"|(?P<other>id|no\.?|notes?|comments?|pinyin|拼音|[序编編][号號]|[备備][注註]|[释釋][义義]|[说說]明)",
    re.IGNORECASE,
)
_MISSING_VALUES = frozenset(("", "n/a", "N/A", "#N/A", "NA", "NaN", "nan", "null", "NULL", "None", "\\N", "-", "—"))
_COUNT = rf"^(?:{NUMBER}|\d[^\sA-Z]*|\d[\d ]*|inf|#[A-Z/0]+!)$"  # 4875s and #DIV/0! are corrupt counts
_OBVIOUS_TAG = rf"^(?:{KNOWN_TAG}|[A-Z][A-Z0-9_]*)$"
_is_count, _is_tag_list = re.compile(_COUNT).match, re.compile(r"\w[,;|、/]").search


def get_column_role(name: str) -> str | None:
    """Return the role that a header cell names, or None."""
    match = _COLUMN_NAMES.fullmatch(name)
    return match.lastgroup if match else None


def is_header(cells: list[str]) -> bool:
    """Return whether `cells` are column names: two known ones, or the word column's beside unknown ones."""
    roles = [role for cell in cells if (role := get_column_role(cell))]
    unknown_names = [cell for cell in cells if cell and not get_column_role(cell)]
    if any(re.match(f"{_COUNT}|{_OBVIOUS_TAG}", name) for name in unknown_names):
        return False
    return len(set(roles)) > 1 or (roles == ["word"] and bool(unknown_names) and "词" not in cells)


class RowParser:
    """Parses rows by the roles of their columns, which come from `header` or else from the rows in `sample`."""

    def __init__(self, header: list[str], sample: list[list[str]]) -> None:
        roles = list(map(get_column_role, header))
        width = max(map(len, sample), default=0)
        columns = {index: values for index in range(width) if (values := _get_column(sample, index))}
        unnamed = {index: values for index, values in columns.items() if index >= len(roles) or not roles[index]}
        word_columns = [roles.index(role) for role in ("word", "name") if role in roles]
        word_columns += [index for index, values in unnamed.items() if _may_hold_words(index, values)]
        self._word_column = next(iter(word_columns), 0)
        words = unnamed.pop(self._word_column, [])
        # A row's last cell is weak evidence: it may be a tag whose frequency was omitted.
        inner_rows = [cells[:-1] for cells in sample]
        count_columns = [
            index for index in unnamed if matches_most(_COUNT, _get_column(inner_rows, index) or unnamed[index])
        ]
        tag_columns = [roles.index(role) for role in ("tag", "category") if role in roles] + [
            index
            for pattern in ((_OBVIOUS_TAG,) if header else (f"^{KNOWN_TAG}$", _OBVIOUS_TAG, f"^{LATIN_TAG}$", r"^\S+$"))
            for index, values in unnamed.items()
            if index not in count_columns and matches_most(pattern, values) and not _is_free_text(values)
        ]
        self._tag_column = next(iter(tag_columns), None)
        self._count_columns = [index for index, role in enumerate(roles) if role == "frequency"] or count_columns
        self._width = len(header)
        self._lacks_word_column = bool(header) and not word_columns
        self._is_word_ambiguous = matches_most(r"^[ -~]+$", words, 3) and any(  # such as IDs beside the words
            matches_most(f"^(?!{KNOWN_TAG}$){HAN}+$", values) and len(set(values)) == len(values) >= len(words)
            for values in unnamed.values()
        )

    def parse_row(self, cells: list[str]) -> tuple[str, str | None]:
        """Return the word and the tag of trimmed `cells`. Raises `PostaggerError` if they do not fit the columns."""
        if self._is_word_ambiguous or self._lacks_word_column:
            raise PostaggerError(f"cannot tell which column holds the words; {LAYOUT_HINT}")
        if 0 < self._width < len(cells):
            raise PostaggerError(f"{len(cells)} cells under {self._width} column names; quote the cell that was split")
        if self._word_column >= len(cells) or not cells[self._word_column]:
            raise PostaggerError(f"column {self._word_column + 1} holds the words, but is empty here; {LAYOUT_HINT}")
        tag = _get_value(cells, self._tag_column)
        if self._tag_column is not None and tag and not self._width:
            next_value = _get_value(cells, self._tag_column + 1)
            if _is_count(tag):  # a frequency that most rows omit
                tag = next_value
            elif next_value and re.match(_OBVIOUS_TAG, next_value) and not re.match(_OBVIOUS_TAG, tag):
                raise PostaggerError(f"both {tag[:40]!r} and {next_value!r} could be the tag; {LAYOUT_HINT}")
        for index in self._count_columns:
            if (value := _get_value(cells, index)) and not _is_count(value):
                if tag not in (None, value) or self._width:
                    raise PostaggerError(f"column {index + 1} holds numbers, but has {value[:40]!r}; {LAYOUT_HINT}")
                tag = value  # the row omits its frequency
        return cells[self._word_column], None if tag and _is_tag_list(tag) else tag


def _get_value(cells: list[str], index: int | None) -> str | None:
    return None if index is None or index >= len(cells) or cells[index] in _MISSING_VALUES else cells[index]


def _get_column(rows: list[list[str]], index: int) -> list[str]:
    return [value for cells in rows if (value := _get_value(cells, index))]


def _may_hold_words(index: int, values: list[str]) -> bool:
    if matches_most(f"^(?:{NUMBER}|{KNOWN_TAG}|{PINYIN})$", values):
        return False
    return index == 0 or (2 * len(set(values)) > len(values) and not matches_most(_OBVIOUS_TAG, values))


def _is_free_text(values: list[str]) -> bool:
    """Return whether a column holds pinyin, or glosses that recur too seldom to be tags."""
    is_diverse = len(set(values)) > max(9, 0.9 * len(values)) and not matches_most(_OBVIOUS_TAG, values)
    return matches_most(f"^(?:{PINYIN}|{SYLLABLE}{{2,}}|.*{HAN}.*)$" if is_diverse else f"^{PINYIN}$", values)
