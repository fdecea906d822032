"""The segmenter setting "jieba"."""

import warnings
from functools import cache
from itertools import accumulate
from typing import Any

lazy import jieba


@cache
def _load_tokenizer() -> Any:
    """A private tokenizer, loaded without logging and without a cache file in the shared temporary directory."""
    with warnings.catch_warnings(action="ignore"):  # importing jieba emits SyntaxWarnings
        tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer


def find_jieba_word_starts(text: str) -> list[int]:
    return list(accumulate(map(len, _load_tokenizer().cut(text)), initial=0))
