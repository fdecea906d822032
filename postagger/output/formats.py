"""The text formats of `tag`. To add one, add an entry to FORMATS."""

from typing import NamedTuple

from postagger.output.template import ESCAPE_CONTROLS, ESCAPE_JSON, ESCAPE_SPACES, ESCAPE_TSV, ESCAPE_XML

JSON_TOKEN = '{"word": "$text", "tag": "$tag", "start": $start, "end": $end, "prob": $prob, "confidence": $confidence}'


class TextFormat(NamedTuple):
    """A segment is `prefix`, each `token` with `separator` between them, and `suffix`; see `parse_template`."""

    extension: str
    escape: int
    token: str
    separator: str = ""
    prefix: str = ""
    suffix: str = "\n"
    has_sentences: bool = False  # whether segments are always sentences, rather than lines
    # The text around each input that has a token. `{}` is the input's name.
    named_header: str = ""
    unnamed_header: str = ""
    footer: str = ""


FORMATS = {
    "slash": TextFormat(".txt", ESCAPE_SPACES, "$text/$tag", " "),
    "underscore": TextFormat(".txt", ESCAPE_SPACES, "$text_$tag", " "),
    "jsonl": TextFormat(".jsonl", ESCAPE_JSON, JSON_TOKEN, ", ", '{"text": "$text", "tokens": [', "]}\n"),
    "tsv": TextFormat(".tsv", ESCAPE_TSV, "$text\t$tag\t$start\t$end\t$prob\n"),
    "conllu": TextFormat(
        ".conllu",
        ESCAPE_CONTROLS,
        "$number\t$text\t_\t$tag\n",  # $tag is all the columns from UPOS to MISC
        prefix="# sent_id = $label\n# text = $text\n",
        has_sentences=True,
        named_header="# newdoc id = {}\n",
        unnamed_header="# newdoc\n",
    ),
    "vertical": TextFormat(
        ".vrt",
        ESCAPE_XML,
        "$text\t$tag\n",
        prefix="<s>\n",
        suffix="</s>\n",
        has_sentences=True,
        named_header='<text id="{}">\n',
        unnamed_header="<text>\n",
        footer="</text>\n",
    ),
}
