"""Checksums of training sentences, by which evaluation detects training data."""

import zlib
from collections.abc import Iterable, Sequence

import numpy as np

from postagger.types import Array


def compute_fingerprints(sentences: Iterable[Sequence[str]]) -> Array:
    """The CRC-32 of each sentence's text without spaces, as int32."""
    texts = ("".join(words).replace(" ", "").encode("utf-8", "surrogatepass") for words in sentences)
    return np.fromiter(map(zlib.crc32, texts), np.uint32).view(np.int32)
