"""`postagger.posseg` under jieba's module path."""

from postagger.posseg import POSTokenizer, add_word, cut, del_word, dt, initialize, lcut, load_userdict, pair

__all__ = ["POSTokenizer", "add_word", "cut", "del_word", "dt", "initialize", "lcut", "load_userdict", "pair"]
