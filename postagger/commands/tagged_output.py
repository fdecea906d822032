"""Recognizes a file that `tag` wrote, in any format."""

import re
from pathlib import Path

from postagger.commands.output_file import OutputKind, match_lines
from postagger.tagging.tagger import Tagger
lazy from postagger.output.record_table import TAGGED_COLUMNS, TOKEN_COLUMNS
lazy from postagger.output.table_writer import BINARY_TABLE_EXTENSIONS, TableWriter


def build_tagged_output_kind(tagger: Tagger) -> OutputKind:
    """Return the kind of the files that hold text tagged by `tagger`, or by a model with conventional tag names."""
    tag = "|".join(["[A-Za-z]{1,5}", "[A-Z][A-Z_0-9]*", *map(re.escape, tagger.tags)])
    line_patterns = (
        rf"(?:[^ ]+[/_](?:{tag})(?: |\Z))++",  # slash, underscore
        r'\{.*(?:"tokens": (?:\[\]|null)|"prob": [0-9.]+(?:, "confidence": [0-9.]+)?\}\])\}',  # jsonl
        r"[^\t]+\t[^\t]+\t[0-9]+\t[0-9]+\t[01]\.[0-9]{4}",  # tsv
        r"# (?:newdoc.*|sent_id = .*|text = .*)|[0-9]+\t[^\t]+\t_\t[^\t]+\t[^\t]+(?:\t_){4}\t[^\t]+",  # conllu
    )
    tests = [*map(match_lines, line_patterns), match_lines("<text(?: id=.*)?>", first_only=True)]
    return OutputKind("tagged text", lambda path: any(matches(path) for matches in tests))


def build_table_output_kind(writer_type: type[TableWriter]) -> OutputKind:
    """Return the kind of the tables in the format of `writer_type` that end in the columns that `tag` adds."""

    def matches(path: Path) -> bool:
        names = [re.sub(r"_[0-9]+\Z", "", name) for name in writer_type.read_header(path)]
        return any(names[-len(columns) :] == list(columns) for columns in (TAGGED_COLUMNS, TOKEN_COLUMNS))

    return OutputKind("a tagged table", matches, suffixes=BINARY_TABLE_EXTENSIONS)
