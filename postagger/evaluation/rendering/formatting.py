"""Value formatting that the text and HTML reports share."""

from postagger.evaluation.metrics import Interval


def format_percent(fraction: float | None, *, signed: bool = False) -> str:
    return "n/a" if fraction is None else format(fraction * 100, "+z.2f" if signed and fraction else ".2f")


def format_interval(interval: Interval | None, *, signed: bool = False) -> str:
    return "n/a" if interval is None else " to ".join(format_percent(bound, signed=signed) for bound in interval)


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def replace_unprintable(text: str) -> str:
    """Replace control characters, bidirectional overrides and surrogates, which would corrupt the output."""
    return "".join(
        character if character.isprintable() else " " if character.isspace() else "\ufffd" for character in text
    )
