"""Maps each character to its type and its folded form. Features read the folded form; output never does."""

import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from postagger.runtime.jit import kernel
from postagger.text.code_points import from_code_points, to_code_points
from postagger.types import Array

EDGE, HAN, NUMERAL, CALENDAR, CONNECTOR, PUNCTUATION, SYMBOL, DIGIT, LOWER, UPPER, MARK, WHITESPACE, NEWLINE = range(13)
TYPE_NAMES = (
    *("<edge>", "han", "numeral", "calendar", "connector", "punctuation", "symbol"),
    *("digit", "lower", "upper", "mark", "blank", "newline"),
)
TYPE_BITS = 4
TYPE_MASK = (1 << TYPE_BITS) - 1
PAGE_COUNT, PAGE_SIZE = 0x1100, 256

_NUMERALS = "〇零一二两三四五六七八九十廿卅百千万亿"
_CALENDAR_CHARACTERS = "年月日时分秒"
# Punctuation that corpora also use inside words.
_CONNECTORS = "·-—/∶.%‰×+~"
# Each group folds to its first character. Straight quotes have no direction, so all quotes lose theirs.
_VARIANTS = (
    '"“”„‟「」『』〝〞«»',
    "'‘’‚‛",
    "([{【〔〖",
    ")]}】〕〗",
    "·‧・•∙",
    "-‐‑‒–−",
    "—―─",
    "…⋯",
    "~〜",
    "〇○",
    " ␣",
)
# The CJK Radicals Supplement, which text from PDFs has in place of ideographs and which NFKC does not cover:
# the Equivalent_Unified_Ideograph property of each code point from _FIRST_RADICAL.
_FIRST_RADICAL = 0x2E80
_RADICAL_IDEOGRAPHS = (
    "⺀厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑𫜹忄心扌攵⺚旡日月歺母民氵氺灬爫爫丬牛"
    "犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑"
    "钅長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟"
)


class CharacterTable(NamedTuple):
    """A two-level table over all code points. An entry is `(folded - code) << TYPE_BITS | character type`."""

    pages: Array  # uint16[PAGE_COUNT]: the page index for each block of PAGE_SIZE code points
    entries: Array  # int32[distinct pages * PAGE_SIZE]


@kernel
def get_character_entry(table: CharacterTable, code: int) -> int:
    """Return the entry of the code point `code`."""
    entry: int = table.entries[table.pages[code >> 8] * PAGE_SIZE + (code & 255)]
    return entry


def _get_entries(table: CharacterTable, codes: Array) -> Array:
    int32_table = CharacterTable(table.pages.astype(np.int32), table.entries)
    return get_character_entry(int32_table, codes)  # type: ignore[arg-type, return-value]


def fold_code_points(table: CharacterTable, codes: Array) -> Array:
    """Return the folded form of each of `codes`, as a uint32 array."""
    folded: Array = codes.astype(np.int32) + (_get_entries(table, codes) >> TYPE_BITS)
    return folded.view(np.uint32)


def fold_text(table: CharacterTable, text: str) -> str:
    """Return `text` with each character folded. The length does not change."""
    return from_code_points(fold_code_points(table, to_code_points(text)))


def build_character_table(simplified: Mapping[str, str]) -> CharacterTable:
    """Build the table from Python's Unicode data and `simplified`, a map from Traditional to Simplified characters."""
    variants = {character: group[0] for group in _VARIANTS for character in group}
    entries = np.empty(PAGE_COUNT * PAGE_SIZE, np.int32)
    for code in range(len(entries)):
        character = chr(code)
        folded = _normalize_character(character)
        folded = variants.get(folded) or simplified.get(folded, folded)
        entries[code] = (ord(folded) - code) << TYPE_BITS | _classify_character(character, folded)
    distinct_pages, pages = np.unique(entries.reshape(PAGE_COUNT, PAGE_SIZE), axis=0, return_inverse=True)
    return fold_radicals(CharacterTable(pages.ravel().astype(np.uint16), distinct_pages.ravel()))


def fold_radicals(table: CharacterTable) -> CharacterTable:
    """Return a table in which each radical has the folded form and the type of its ideograph; `table` if it does."""
    ideographs = to_code_points(_RADICAL_IDEOGRAPHS).astype(np.int32)
    radicals = np.arange(_FIRST_RADICAL, _FIRST_RADICAL + len(ideographs), dtype=np.int32)
    entries = _get_entries(table, ideographs) + (ideographs - radicals << TYPE_BITS)
    if np.array_equal(entries, _get_entries(table, radicals)):
        return table
    block, pages = _FIRST_RADICAL // PAGE_SIZE, table.pages.copy()
    page = _get_entries(table, np.arange(block * PAGE_SIZE, (block + 1) * PAGE_SIZE))
    page[radicals % PAGE_SIZE] = entries
    pages[block] = len(table.entries) // PAGE_SIZE
    return CharacterTable(pages, np.concatenate([table.entries[: pages[block].item() * PAGE_SIZE], page]))


def is_whitespace_or_control(character: str) -> bool:
    """Return whether `character` is whitespace or an invisible control character, which may lie between tokens."""
    return _classify_character(character, character) >= WHITESPACE


def _normalize_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Nd":
        return "0"
    if category == "No":
        return "①"
    if character in "㊗㊙" or "\U0001f200" <= character <= "\U0001f2ff":
        return character  # emoji, although their NFKC forms are Chinese characters
    normalized = unicodedata.normalize("NFKC", character).lower()
    return normalized if len(normalized) == 1 else character


def _classify_character(character: str, folded: str) -> int:
    code, category = ord(character), unicodedata.category(character)
    if character in "\n\r":
        return NEWLINE
    is_skin_tone, is_emoji_tag = 0x1F3FB <= code <= 0x1F3FF, 0xE0020 <= code <= 0xE007F
    if category[0] == "M" or is_skin_tone or is_emoji_tag or character in "²³":
        return MARK
    if category[0] == "Z" or category in ("Cc", "Cf"):
        return WHITESPACE
    if category == "Nd":
        return DIGIT
    if category[0] == "N" or folded in _NUMERALS:
        return NUMERAL
    if folded in _CALENDAR_CHARACTERS:
        return CALENDAR
    if 0x3400 <= code <= 0x4DBF or 0x4E00 <= ord(folded) <= 0x9FFF or 0xF900 <= code <= 0xFAFF:
        return HAN
    if 0x20000 <= code <= 0x3FFFF or character == "々":
        return HAN
    if category[0] == "L":
        return UPPER if category == "Lu" else LOWER
    if folded in _CONNECTORS:
        return CONNECTOR
    return PUNCTUATION if category[0] == "P" else SYMBOL
