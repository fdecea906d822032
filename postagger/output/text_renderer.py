"""Tags blocks of lines and renders them in a text format."""

from collections.abc import Iterator

from postagger.output.formats import FORMATS
from postagger.output.render import render_tokens
from postagger.output.template import ESCAPE_XML, encode_tags, encode_text, escape_xml, parse_template
from postagger.output.token_source import TokenSource
from postagger.tagging.runner import Spans
lazy from postagger.output.conllu import ConlluRenderer
lazy from postagger.output.sentence_segments import find_sentence_segments


class TextRenderer:
    """Renders the format `format_name`, with a segment for each line or each sentence. Thread-safe."""

    def __init__(self, source: TokenSource, format_name: str, *, split_sentences: bool = False) -> None:
        self._source, self._format = source, (format := FORMATS[format_name])
        self._template = parse_template(format.prefix, format.token, format.separator, format.suffix, format.escape)
        self._tags = encode_tags(source.tagger.output_tags, format.escape)
        self._scores = {"with_probs": "$prob" in format.token, "with_confidences": "$confidence" in format.token}
        self._splits_sentences = split_sentences or format.has_sentences
        self._conllu = ConlluRenderer(source, self._template) if format_name == "conllu" else None

    def render_block(self, block: str, document_number: int = 1, line_number: int = 1) -> Iterator[memoryview]:
        """Yield the output for `block`, which is whole lines from `line_number` of input `document_number`."""
        source = self._source
        if self._conllu:
            yield from self._conllu.render_block(block, document_number, line_number)
        elif self._splits_sentences:
            spans = Spans.join(list(source._replace(tag_mask=None).tag_block(block, **self._scores)))
            sentences = find_sentence_segments(block, source.get_codes(block), spans)
            yield from render_tokens(self._template, self._tags, sentences, [source.filter_tokens(spans)])
        else:
            batches = source.tag_block(block, **self._scores)
            yield from render_tokens(self._template, self._tags, source.split_lines(block), batches)

    def render_document_frame(self, name: str | None) -> tuple[bytes, bytes]:
        """Return the header and the footer for the input `name`, which is None for stdin."""
        header = self._format.unnamed_header
        if name is not None:
            name = "".join(character if character.isprintable() else " " for character in name)
            header = self._format.named_header.format(escape_xml(name) if self._format.escape == ESCAPE_XML else name)
        return encode_text(header), encode_text(self._format.footer)
