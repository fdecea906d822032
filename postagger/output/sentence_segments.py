"""Aligns the sentences of a block with its tokens."""

import numpy as np

from postagger.output.render import Segments
from postagger.tagging.runner import Spans
from postagger.text.sentences import find_sentence_ends
from postagger.types import Array


def find_sentence_segments(block: str, codes: Array, spans: Spans) -> Segments:
    """Return a segment for each sentence of `block`, from its first token to its last. `spans` has every token."""
    sentence_ends = find_sentence_ends(block)
    next_tokens = np.searchsorted(spans.starts, sentence_ends)
    # A user dictionary's word or a pretokenized word can contain the end of a sentence, which then ends nothing.
    is_between_tokens = np.append(0, spans.ends)[next_tokens] <= sentence_ends
    token_offsets = np.concatenate([[0], next_tokens[is_between_tokens], [len(spans.starts)]])
    is_nonempty = np.diff(token_offsets) > 0
    first_tokens, last_tokens = token_offsets[:-1][is_nonempty], token_offsets[1:][is_nonempty] - 1
    return Segments(codes, spans.starts[first_tokens], spans.ends[last_tokens])
