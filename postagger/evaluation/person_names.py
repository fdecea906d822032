"""Reconciles the two conventions for personal names: 王/nr 小明/nr and 王小明/nr."""

import numpy as np

from postagger.evaluation.gold import GoldCorpus
from postagger.evaluation.tokenization import Tokenization, match_spans
from postagger.types import Array

# The tags of personal names in PKU (1998 and 2003), LTP, LAC, CKIP, CTB and UD. The last two cover all proper nouns.
_NAME_TAGS = frozenset({"nr", "nrf", "nrg", "nh", "PER", "Nb", "NR", "PROPN"})
_MAX_SURNAME_LENGTH = 2
# Where names are split, about a third of the name tokens are one-character surnames that precede a given name.
_MIN_SURNAME_FRACTION = 0.05
_MIN_CONVENTION_RATIO = 4  # between those fractions, for two tokenizations to have different conventions


def is_usually_joined(predicted: Tokenization, is_name: Array, gold: GoldCorpus) -> bool:
    """Return whether `gold` joins more than it splits of the names that `predicted` has in two tokens.

    The test needs neither a list of surnames nor the corpus's tag for names.
    """
    surnames, offsets = _find_surnames(predicted, is_name, gold), predicted.compute_offsets()
    starts, middles, ends = offsets[surnames], offsets[surnames + 1], offsets[surnames + 2]
    is_joined, has_surname, has_given_name = (
        match_spans(left, right, gold.token_offsets)[1]
        for left, right in ((starts, ends), (starts, middles), (middles, ends))
    )
    return bool(is_joined.sum() > (has_surname & has_given_name).sum())


def follow_name_convention(predicted: Tokenization, gold: GoldCorpus) -> Tokenization:
    """Return `predicted`, with its names split or joined at the gold boundaries if `gold` has the other convention."""
    is_name_tag = np.array([tag in _NAME_TAGS for tag in gold.tag_indexer.names])
    is_name, is_gold_name = is_name_tag[predicted.tags], is_name_tag[gold.tags]
    surnames, gold_surnames = _find_surnames(predicted, is_name, gold), _find_surnames(gold.tokens, is_gold_name, gold)
    fraction = (predicted.lengths[surnames] == 1).sum() / max(is_name.sum(), 1)
    gold_fraction = (gold.tokens.lengths[gold_surnames] == 1).sum() / max(is_gold_name.sum(), 1)
    offsets = predicted.compute_offsets()
    if gold_fraction > max(_MIN_SURNAME_FRACTION, _MIN_CONVENTION_RATIO * fraction) and is_name.any():
        # Split a predicted name after each gold surname that it contains.
        starts, ends = gold.token_offsets[gold_surnames], gold.token_offsets[gold_surnames + 1]
        indices = np.searchsorted(offsets[:-1], ends, "right") - 1
        is_inside = is_name[indices] & (offsets[indices] <= starts) & (starts < ends) & (ends < offsets[-1])
        return _replace_offsets(predicted, np.insert(offsets, indices[is_inside] + 1, ends[is_inside]))
    if fraction > max(_MIN_SURNAME_FRACTION, _MIN_CONVENTION_RATIO * gold_fraction):
        # Join a predicted surname to its given name, unless the gold corpus has a boundary there too.
        is_gold_boundary = np.isin(offsets[surnames + 1], gold.token_offsets)
        return _replace_offsets(predicted, np.delete(offsets, surnames[~is_gold_boundary] + 1))
    return predicted


def _find_surnames(tokens: Tokenization, is_name: Array, gold: GoldCorpus) -> Array:
    """Return the indices of the short name tokens that another name token follows in the same sentence."""
    indices = np.flatnonzero(is_name[:-1] & is_name[1:] & (tokens.lengths[:-1] <= _MAX_SURNAME_LENGTH))
    ends_sentence = np.isin(tokens.compute_offsets()[indices + 1], gold.token_offsets[gold.sentence_offsets])
    return indices[~ends_sentence]


def _replace_offsets(tokens: Tokenization, offsets: Array) -> Tokenization:
    """Return tokens at `offsets`, each with the tag and the confidence of the old token in which it starts."""
    indices = np.searchsorted(tokens.compute_offsets(), offsets[:-1], "right") - 1
    return tokens.select(indices)._replace(lengths=np.diff(offsets).astype(np.int32))
