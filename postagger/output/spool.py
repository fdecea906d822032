"""Buffers a stream on disk, for outputs that must see all of it before they write."""

import errno
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO

from postagger.errors import PostaggerError
from postagger.io.text_reader import describe_os_error


def spool_items[Item](items: Iterable[Item]) -> Iterator[Item]:
    """Consume all of `items` now, and return an iterator that reads them back from an unnamed temporary file."""
    with translate_temporary_file_errors(), ExitStack() as stack:
        file = stack.enter_context(tempfile.TemporaryFile())
        item_count = 0
        for item in items:
            pickle.dump(item, file, pickle.HIGHEST_PROTOCOL)
            item_count += 1
        file.seek(0)
        stack.pop_all()
    return _read_items(file, item_count)


@contextmanager
def translate_temporary_file_errors() -> Iterator[None]:
    """Raise a lack of disk space in the block as a `PostaggerError` that names the temporary directory."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise PostaggerError(
            f"{tempfile.gettempdir()}: cannot write a temporary file: {describe_os_error(error)}; "
            "set TMPDIR to another directory"
        ) from None


def _read_items[Item](file: IO[bytes], item_count: int) -> Iterator[Item]:
    with file:
        for _ in range(item_count):
            yield pickle.load(file)
