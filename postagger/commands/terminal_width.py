"""Measures and aligns text in terminal columns, of which a Chinese character takes two."""

import unicodedata


def measure_width(text: str) -> int:
    """Return the number of terminal columns that `text` occupies."""
    visible = (character for character in text if unicodedata.category(character) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in visible)


def pad_text(text: str, width: int) -> str:
    """Return `text` with spaces after it, up to `width` terminal columns."""
    return text + " " * (width - measure_width(text))
