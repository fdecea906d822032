"""A drop-in replacement for jieba. All its functions share one dictionary with `postagger.posseg`.

>>> import postagger.jieba as jieba
>>> jieba.lcut("我来到北京")
['我', '来到', '北京']
"""

from importlib import import_module
from types import ModuleType
lazy import logging

from postagger.jieba import posseg
from postagger.jieba.tokenizer import Tokenizer

__all__ = [
    "Tokenizer",
    "add_word",
    "analyse",
    "cut",
    "cut_for_search",
    "del_word",
    "disable_parallel",
    "dt",
    "enable_paddle",
    "enable_parallel",
    "initialize",
    "lcut",
    "lcut_for_search",
    "load_userdict",
    "posseg",
    "setLogLevel",
    "set_dictionary",
    "suggest_freq",
    "tokenize",
]

dt = Tokenizer(posseg.dt)
cut, lcut, tokenize = dt.cut, dt.lcut, dt.tokenize
cut_for_search, lcut_for_search = dt.cut_for_search, dt.lcut_for_search
initialize, set_dictionary, load_userdict = dt.initialize, dt.set_dictionary, dt.load_userdict
add_word, del_word, suggest_freq = dt.add_word, dt.del_word, dt.suggest_freq


def setLogLevel(log_level: int | str) -> None:
    """Set the level of the `postagger` logger."""
    logging.getLogger("postagger").setLevel(log_level)


def _ignore_option(processnum: int | None = None) -> None:
    """Accept a call that selects one of jieba's execution modes. postagger has only one."""


enable_parallel = disable_parallel = enable_paddle = _ignore_option


def __getattr__(name: str) -> ModuleType:
    if name == "analyse":  # imported on first use, because it reads the IDF table
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
