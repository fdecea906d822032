"""Decodes text files and stdin. Errors give the file, the line number and the fix."""

import codecs
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain
from typing import cast
lazy import lzma
lazy import zlib
lazy from compression import zstd

lazy import chardet

from postagger.errors import PostaggerError
from postagger.io.compression import get_opener, strip_compression_suffix
from postagger.types import StrPath

MAX_LINE_LENGTH = 50_000_000  # characters
_CHUNK = 1 << 18  # bytes in one read
_SAMPLE_SIZE = 1 << 16  # bytes for encoding detection
_MIN_CONFIDENCE = 0.01  # chardet gives a valid GBK sentence more than 0.02, and mojibake about 0.005 at most
_DETECTED_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "big5")
# A few words can be valid in both encodings. GBK is the more common, so Big5 needs the larger lead in confidence.
_MAX_RUNNER_UP_RATIOS = {"gb18030": 0.5, "big5hkscs": 0.3}
_BINARY_FORMAT_FIXES = dict.fromkeys((".tar", ".tgz", ".zip"), "extract the archive first") | dict.fromkeys(
    (".xlsx", ".parquet"), "only --field reads this format, so save it as .csv"
)
_ASCII = bytes(range(128))
_ENCODING_HINT = "specify `encoding=` (such as utf-8, gb18030, cp950 or utf-16-le)"
# Invalid bytes decode to a lone surrogate, which valid text never has.
_INVALID_MARKER, _MARK_INVALID = "\udfff", "postagger.mark_invalid"
codecs.register_error(_MARK_INVALID, lambda error: (_INVALID_MARKER, cast(UnicodeDecodeError, error).end))


def read_text(path: StrPath, encoding: str | None = None) -> str:
    """Return the whole file. See `read_blocks`."""
    return "".join(read_blocks(path, encoding, wait=True))


def read_blocks(
    path: StrPath | None, encoding: str | None = None, *, wait: bool = False, keep_newlines: bool = False
) -> Iterator[str]:
    """Yield blocks of whole lines, each ending in a newline. Lines from a pipe are yielded as they arrive.

    Args:
        path: A file, which is decompressed if its suffix says so, or None for stdin.
        encoding: A codec name. By default a file's is detected, and stdin is UTF-8. A file of valid UTF-8
            Chinese is always read as UTF-8, so that one `encoding` can apply to several files.
        wait: Read a full sample from a named pipe before detecting its encoding.
        keep_newlines: Do not translate CRLF and CR to LF.

    Raises:
        PostaggerError: The file is unreadable, has invalid bytes, or has a line longer than MAX_LINE_LENGTH.
    """
    source = "stdin" if path is None else os.fspath(path)
    if encoding is not None:
        _check_encoding(encoding)
    if fix := _BINARY_FORMAT_FIXES.get(suffix := strip_compression_suffix(source).suffix.lower()):
        raise PostaggerError(f"{source}: a {suffix} file is not text; {fix}")
    with open_binary(path) as file:
        chunks: Iterator[bytes] = iter(lambda: file.read1(_CHUNK), b"")
        if path is None:
            texts = _decode(chunks, encoding or "utf-8")
        else:
            texts = _decode_file(chunks, source, encoding, wait or file.seekable())
        texts = _remove_bom(texts)
        yield from _group_lines(_join_crlf(texts) if keep_newlines else _translate_newlines(texts), source)


@contextmanager
def open_binary(path: StrPath | None) -> Iterator[io.BufferedReader]:
    """Open and decompress a file, or stdin for None. I/O errors in the block are raised as `PostaggerError`."""
    if path is None and sys.stdin is None:
        raise PostaggerError("stdin is closed; name a file to read")
    source = "stdin" if path is None else os.fspath(path)
    try:
        with nullcontext(sys.stdin.buffer) if path is None else get_opener(path)(path, "rb") as file:
            yield cast(io.BufferedReader, file)
    except FileNotFoundError:
        raise PostaggerError(f"{source}: no such file; check the name and the working directory") from None
    except IsADirectoryError:
        raise PostaggerError(f"{source}: this is a directory; name a file in it") from None
    except OSError as error:
        raise PostaggerError(f"{source}: cannot read it: {describe_os_error(error)}") from None
    except PostaggerError, GeneratorExit:  # before the next clause imports the decompressors
        raise
    except (EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
        raise PostaggerError(f"{source}: cannot decompress it ({error}); it is truncated or misnamed") from None


def describe_os_error(error: OSError) -> str:
    """Return the cause of `error` in lower case, without the errno and the file name."""
    return (error.strerror or str(error)).lower()


def _check_encoding(encoding: str) -> None:
    try:
        "".encode(encoding)  # unlike codecs.lookup, this also rejects non-text codecs such as base64
    except LookupError, ValueError:
        raise PostaggerError(
            f"unknown encoding {encoding!r}; use a name such as utf-8, utf-16, gb18030 or big5"
        ) from None


def _decode_file(chunks: Iterator[bytes], source: str, encoding: str | None, wait: bool) -> Iterator[str]:
    data = sample = b""
    for chunk in chunks:
        if not (encoding or data) and chunk.isascii():  # detection is deferred until a non-ASCII byte
            yield chunk.decode()
            continue
        data += chunk
        sample = data.lstrip(_ASCII)
        if not sample or len(sample) >= _SAMPLE_SIZE or (not wait and re.search(b"[\r\n]", sample)):
            break
    if sample and encoding != "utf-8":
        # With the preceding ASCII byte, invalid bytes in mid-file cannot be mistaken for a byte-order mark.
        encoding = _select_encoding(data[-len(sample) - 1 :][:_SAMPLE_SIZE], source, encoding)
    yield from _decode(chain([data], chunks), encoding or "utf-8")


def _select_encoding(sample: bytes, source: str, encoding: str | None) -> str:
    result, *others = chardet.detect_all(
        sample.rstrip(b"\0"),  # trailing NUL padding would classify the sample as binary
        ignore_threshold=True,
        include_encodings=_DETECTED_ENCODINGS,
        no_match_encoding="utf-8",  # at confidence 0.1; decoding then reports the invalid line
        compat_names=False,  # the codec that it tested: Python's plain "big5" lacks 裏 and 恒
    )
    detected = result["encoding"] if result["confidence"] >= _MIN_CONFIDENCE else None
    if encoding:
        is_utf8 = detected in ("utf-8", "utf-8-sig") and result["confidence"] > 0.5
        return "utf-8" if is_utf8 and re.search(b"[\xe3-\xef]", sample) else encoding  # lead bytes of CJK and the BOM
    if detected is None:
        raise PostaggerError(
            f"{source}: cannot detect its encoding: it is corrupt or not a text file; save it as UTF-8 text, "
            f"or {_ENCODING_HINT}"
        )
    if others and others[0]["confidence"] > _MAX_RUNNER_UP_RATIOS.get(detected, 1) * result["confidence"]:
        raise PostaggerError(f"{source}: it could be GBK or Big5 text; save it as UTF-8, or {_ENCODING_HINT}")
    return detected


def _decode(chunks: Iterator[bytes], encoding: str) -> Iterator[str]:
    """Yield all the text before the first invalid byte, so that its lines are counted, and then raise."""
    for text in codecs.iterdecode(chunks, encoding, _MARK_INVALID):
        text, invalid_marker, _ = text.partition(_INVALID_MARKER)
        yield text
        if invalid_marker:
            raise UnicodeDecodeError(encoding, b"", 0, 0, "invalid bytes")


def _remove_bom(texts: Iterator[str]) -> Iterator[str]:
    yield next(texts, "").removeprefix("\ufeff")
    yield from texts


def _translate_newlines(texts: Iterator[str]) -> Iterator[str]:
    """Translate CRLF and CR to LF, without blocking on the character after a CR."""
    skipped_prefix = ""
    for text in texts:
        text, skipped_prefix = text.removeprefix(skipped_prefix), "\n" if text.endswith("\r") else ""
        yield text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _join_crlf(texts: Iterator[str]) -> Iterator[str]:
    """Keep each CRLF within one string."""
    decoder = io.IncrementalNewlineDecoder(None, translate=False)
    yield from map(decoder.decode, texts)
    yield decoder.decode("", final=True)


def _group_lines(texts: Iterator[str], source: str) -> Iterator[str]:
    line_number = 1
    line_parts: list[str] = []  # of the unterminated line
    line_length = 0
    try:
        for text in texts:
            newline = "\n" if "\n" in text else "\r"
            end = text.rfind(newline) + 1
            line_length += text.find(newline) if end else len(text)
            if line_length > MAX_LINE_LENGTH:
                raise PostaggerError(
                    f"{source}, line {line_number}: the line is longer than {MAX_LINE_LENGTH:,} characters; "
                    "break it into shorter lines"
                )
            if end:
                block = "".join([*line_parts, text[:end]])
                line_number += text.count(newline)
                line_parts, line_length = [], len(text) - end
                yield block
            line_parts.append(text[end:])
    except UnicodeDecodeError as error:
        raise PostaggerError(
            f"{source}, line {line_number}: these bytes are not valid {error.encoding}; "
            f"repair the input, or {_ENCODING_HINT}"
        ) from None
    if line_length:
        yield "".join([*line_parts, "\n"])
