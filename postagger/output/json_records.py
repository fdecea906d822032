"""Renders records as JSON Lines, with every field kept and `tokens` added."""

from collections.abc import Iterator

from postagger.errors import PostaggerError
from postagger.io.record_batch import RecordBatch
from postagger.output.cell_values import format_json
from postagger.output.formats import JSON_TOKEN
from postagger.output.render import render_tokens
from postagger.output.template import ESCAPE_JSON, ByteStrings, encode_tags, encode_text, parse_template
from postagger.output.token_source import TokenSource

_TEMPLATE = parse_template('$label, "tokens": [', JSON_TOKEN, ", ", "]}\n", ESCAPE_JSON)


def render_json_records(source: TokenSource, batch: RecordBatch) -> Iterator[memoryview | bytes]:
    """Yield the output for `batch`. Raises `PostaggerError` if a record already has `tokens`."""
    if "tokens" in batch.columns:
        index = next((index for index, record in enumerate(batch.json_objects or ()) if "tokens" in record), None)
        location = batch.source if index is None else f"{batch.source}, line {batch.line_numbers[index]}"
        raise PostaggerError(f"{location}: the output would replace the field 'tokens'; rename or remove it")
    labels, null_lines = _encode_records(batch)
    block, segments = source.join_texts([text for text in batch.texts if text is not None])
    batches = source.tag_block(block, with_probs=True, with_confidences=True)
    tags = encode_tags(source.tagger.output_tags, ESCAPE_JSON)
    yield from render_tokens(_TEMPLATE, tags, segments._replace(labels=labels), batches)
    yield null_lines


def _encode_records(batch: RecordBatch) -> tuple[ByteStrings, bytes]:
    """Return each record that has a text as JSON without its closing brace, and the lines that follow the last one.

    A record whose text is null is complete without tagging, so its line is prepended to the next label.
    """
    # The source line is kept if there is one, so that no number or escape is rewritten.
    lines = batch.json_lines or (format_json(dict(zip(batch.columns, row, strict=True))) for row in batch.rows)
    labels: list[bytes] = []
    null_lines: list[bytes] = []
    for line, text in zip(lines, batch.texts, strict=True):
        record = encode_text(line)[:-1]
        if text is None:
            null_lines.append(record + b', "tokens": null}\n')
        elif null_lines:
            labels.append(b"".join([*null_lines, record]))
            null_lines.clear()
        else:
            labels.append(record)
    return ByteStrings.from_bytes(labels), b"".join(null_lines)
