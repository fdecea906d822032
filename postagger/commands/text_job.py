"""The job of `tag` that writes a text format."""

import argparse
from collections.abc import Buffer, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from postagger.commands.arguments import decode_text_argument
from postagger.commands.inputs import InputFile
from postagger.commands.jobs import Task
from postagger.commands.output_file import write_output
from postagger.output.text_renderer import TextRenderer
lazy from postagger.text.line_unwrapping import unwrap_lines


class _DocumentFrame(NamedTuple):
    """The chunk that precedes those of an input."""

    header: bytes
    footer: bytes


class TextJob(NamedTuple):
    """Writes `files`, or `args.text`, in the format of `renderer`."""

    args: argparse.Namespace
    files: Sequence[InputFile]
    output: str | None
    renderer: TextRenderer

    def create_tasks(self) -> Iterator[Task]:
        for document_number, (path, blocks) in enumerate(read_documents(self.args, self.files), 1):
            yield Task(0, partial(list, [_DocumentFrame(*self.renderer.render_document_frame(path))]))
            line_number = 1
            for block in blocks:
                yield Task(len(block), partial(self.renderer.render_block, block, document_number, line_number))
                line_number += block.count("\n")

    def consume_chunks(self, chunks: Iterator[Buffer | _DocumentFrame]) -> None:
        write_output(self.output, _frame_documents(chunks))


def read_documents(args: argparse.Namespace, files: Sequence[InputFile]) -> Iterator[tuple[str | None, Iterator[str]]]:
    """Yield the path (None for stdin and -t) and the blocks of each input."""
    if args.text is not None:
        blocks = iter([decode_text_argument(args.text) + "\n"])
        yield None, unwrap_lines(blocks, always_space=args.pretokenized) if args.unwrap else blocks
    for file in files:
        yield file.path, file.read_blocks(args.encoding, unwrap=args.unwrap, pretokenized=args.pretokenized)


def _frame_documents(chunks: Iterator[Buffer | _DocumentFrame]) -> Iterator[Buffer]:
    """Replace each frame by its header and its footer, around the chunks that follow it if there are any."""
    frame: _DocumentFrame | None = None
    footer = b""
    for chunk in chunks:
        if isinstance(chunk, _DocumentFrame):
            frame = chunk
            continue
        if frame is not None:
            yield footer + frame.header
            footer, frame = frame.footer, None
        yield chunk
    yield footer
