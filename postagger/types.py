"""Type aliases that several packages share."""

import os
from collections.abc import Sequence
from typing import Any

lazy import numpy as np

type Array = np.ndarray[Any, np.dtype[Any]]
type StrPath = str | os.PathLike[str]
type Pair = tuple[str, str]  # (word, tag)
type Sentence = Sequence[Pair]
