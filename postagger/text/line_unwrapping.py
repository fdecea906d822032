"""Joins hard-wrapped lines into paragraphs."""

from collections.abc import Iterable, Iterator

_SENTENCE_ENDINGS = tuple("。｡．！？!?.…”’」』")
_FIRST_CJK_CHARACTER = "\u2e80"
_CJK_PUNCTUATION = "“”‘’—…·"  # below _FIRST_CJK_CHARACTER, but written without spaces in Chinese
# Text with no paragraph marks is still streamed: a paragraph of this many characters ends at the next line that ends
# a sentence, and one of twice as many at the next line.
_MAX_PARAGRAPH_LENGTH = 100_000


def unwrap_lines(blocks: Iterable[str], *, always_space: bool = False) -> Iterator[str]:
    """Yield `blocks` of whole lines with each paragraph on one line. Blank lines are kept.

    A paragraph ends at a blank line or before an indented line. Lines are joined with a space only between words of
    a script that uses spaces, or everywhere if `always_space` is set.
    """
    parts: list[str] = []  # of the current paragraph
    length = previous_indent = 0
    for block in blocks:
        lines: list[str] = []
        for line in block.split("\n")[:-1]:
            content = line.strip()
            indent = len(line) - len(line.lstrip())
            if parts and (not content or _starts_paragraph(line, indent, previous_indent, parts[-1], length)):
                lines.append("".join(parts))
                parts, length = [], 0
            if not content:
                lines.append("")
                continue
            if parts and (always_space or _needs_space(parts[-1], content)):
                parts.append(" ")
            parts.append(content)
            length, previous_indent = length + len(content), indent
        if lines:
            yield "\n".join([*lines, ""])
    if parts:
        yield "".join([*parts, "\n"])


def _starts_paragraph(line: str, indent: int, previous_indent: int, previous_line: str, length: int) -> bool:
    if line[0] == "\u3000" or indent > previous_indent + 1 or (line[0] == "\t" and not previous_indent):
        return True
    # Where every line has the same margin, indentation alone does not mark a paragraph.
    may_end = indent > 1 or line[0] == "\t" or length > _MAX_PARAGRAPH_LENGTH
    return length > 2 * _MAX_PARAGRAPH_LENGTH or (may_end and previous_line.endswith(_SENTENCE_ENDINGS))


def _needs_space(left_line: str, right_line: str) -> bool:
    left, right = left_line[-1], right_line[0]
    if left.isdigit() and right.isdigit():  # a line of digits alone is a table cell or a page number
        return left_line.isdigit() or right_line.isdigit()
    if max(left, right) >= _FIRST_CJK_CHARACTER or left in f"{_CJK_PUNCTUATION}-/(\xad" or right in _CJK_PUNCTUATION:
        return False
    return right.isalpha() or (left.isalpha() and right not in ".,;:!?)/-")
