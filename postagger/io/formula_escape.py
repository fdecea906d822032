"""Keeps the cells of CSV and TSV files from being evaluated as spreadsheet formulas."""

import re

# Spreadsheets in East Asian locales also accept the full-width forms.
SIGNS = "+-＋－"
FORMULA_PREFIXES = f"=@＝＠{SIGNS}"
# A prefix alone and a signed number are not formulas. Leading apostrophes are skipped, to keep the escape invertible.
_FORMULA_PATTERN = re.compile(
    rf"['\x00- ]*+(?![{re.escape(SIGNS)}][0-9.,%]*+\Z)[{re.escape(FORMULA_PREFIXES)}].", re.DOTALL
)


def escape_formula(cell: str) -> str:
    """Return `cell`, with a leading apostrophe if a spreadsheet could evaluate it."""
    return f"'{cell}" if _FORMULA_PATTERN.match(cell) else cell


def unescape_formula(cell: str) -> str:
    """The inverse of `escape_formula`."""
    return cell[1:] if cell.startswith("'") and _FORMULA_PATTERN.match(cell) else cell
