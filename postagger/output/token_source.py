"""Tags blocks of text with the options that every output shares, and selects tokens by tag."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from postagger.errors import PostaggerError
from postagger.output.render import Segments
from postagger.tagging.runner import Spans
from postagger.tagging.tagger import Tagger
from postagger.tagsets.mapping import UPOS, has_mapping
from postagger.text.code_points import compute_word_offsets, to_code_points
from postagger.types import Array

_BATCH_TOKEN_COUNT = 1 << 15  # windows are concatenated up to this, to amortize the Python code that runs for each
_INNER_VISIBLE_SPACE = r"(?<=\S)␣(?=\S)"  # no word starts or ends with a space, so there ␣ is literal


class TokenSource(NamedTuple):
    """A tagger, and how the input is given to it."""

    tagger: Tagger
    pretokenized: bool = False
    tag_mask: Array | None = None  # bool[output tags]: the tags to keep; None for all

    def tag_block(self, block: str, *, with_probs: bool = False, with_confidences: bool = False) -> Iterator[Spans]:
        """Yield the kept tokens of `block` in batches of bounded size."""
        windows: list[Spans] = []
        token_count = 0
        for spans in self.tagger.iter_spans(
            block, pretokenized=self.pretokenized, with_probs=with_probs, with_confidences=with_confidences
        ):
            windows.append(spans)
            token_count += len(spans.starts)
            if token_count >= _BATCH_TOKEN_COUNT:
                yield self.filter_tokens(Spans.join(windows))
                windows, token_count = [], 0
        if windows:
            yield self.filter_tokens(Spans.join(windows))

    def filter_tokens(self, spans: Spans) -> Spans:
        """Return the tokens of `spans` whose tag is kept."""
        return spans if self.tag_mask is None else spans.select(self.tag_mask[spans.tags])

    def get_codes(self, block: str) -> Array:
        """Return the code points that the words of `block` are read from."""
        if self.pretokenized and "␣" in block:
            block = re.sub(_INNER_VISIBLE_SPACE, " ", block)
        return to_code_points(block)

    def split_lines(self, block: str) -> Segments:
        """Return a segment for each line of `block`, which ends in a newline."""
        codes = self.get_codes(block)
        ends = np.flatnonzero(codes == ord("\n"))
        return Segments(codes, np.append(0, ends[:-1] + 1), ends)

    def join_texts(self, texts: Sequence[str | None]) -> tuple[str, Segments]:
        """Return one block with all of `texts`, and a segment for each."""
        lines = [text or "" for text in texts]
        block = "\n".join(lines)
        offsets = compute_word_offsets(lines) + np.arange(len(lines) + 1)
        return block, Segments(self.get_codes(block), offsets[:-1], offsets[1:] - 1)


def build_tag_mask(tagger: Tagger, selectors: Iterable[str], parameter: str) -> Array:
    """Return, for each of `tagger.output_tags`, whether a selector matches it: a tag, or a prefix followed by `*`.

    Raises `PostaggerError`, which names `parameter`, for a selector that matches no tag.
    """
    mask = np.zeros(len(tagger.output_tags), bool)
    for selector in selectors:
        matches = [_match_tag(selector, tag) for tag in tagger.output_tags]
        if not any(matches):
            raise PostaggerError(f"`{parameter}=`: there is no tag {selector!r}; {_suggest_tags(tagger, selector)}")
        mask |= matches
    return mask


def _match_tag(selector: str, tag: str) -> bool:
    return tag == selector or (selector.endswith("*") and tag.startswith(selector[:-1]))


def _suggest_tags(tagger: Tagger, selector: str) -> str:
    choices = f"choose from {', '.join(tagger.tags)}"
    is_upos_tag = any(_match_tag(selector, tag) for tag in UPOS)
    if is_upos_tag and tagger.settings["tagset"] != "upos" and has_mapping("upos", tagger.model.tags):
        return f'for Universal POS tags add `tagset="upos"`, or {choices}'
    return choices


def expand_ranges(starts: Array, ends: Array) -> Array:
    """Return the concatenation of `range(start, end)` for each pair."""
    lengths = ends - starts
    indices: Array = np.repeat(ends - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
    return indices
