"""The benchmark's output."""

import sys
from pathlib import Path
from typing import NamedTuple


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    note: str = ""

    def format(self) -> str:
        header, *rows = (f"| {' | '.join(row)} |" for row in [self.header, *self.rows])
        return "\n".join([header, "|" + "---|" * len(self.header), *rows, "", self.note]).rstrip()


def format_size(count: float) -> str:
    """Return a count in millions, such as "0.94 M" or "100 M"."""
    return f"{count / 1e6:.{3 if count >= 1e7 else 2}g} M"


def replace_section(page: Path, name: str, markdown: str) -> None:
    """Replace the text between `<!-- name -->` and `<!-- /name -->` in `page`."""
    start_marker, end_marker = f"<!-- {name} -->", f"<!-- /{name} -->"
    before, _, rest = page.read_text("utf-8").partition(start_marker)
    _, found, after = rest.partition(end_marker)
    if found:
        page.write_text(f"{before}{start_marker}\n\n{markdown}\n\n{end_marker}{after}", "utf-8")
    else:
        print(f"{page} has no markers for the section {name}", file=sys.stderr)
