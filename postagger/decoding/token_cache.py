"""Builds the result list of `tag`. Creating a (word, tag) tuple costs as much as tagging, so tuples are reused."""

from typing import Any, NamedTuple

import numpy as np

from postagger.decoding.pipeline import Buffers
from postagger.decoding.word_cache import CAPACITY, MAX_PACKED_LENGTH, pack_word
from postagger.runtime.jit import kernel
from postagger.runtime.primitives import prefetch, prefetch_address, select_branchless
from postagger.runtime.python_objects import (
    append_item,
    create_list,
    create_reference,
    create_substring,
    create_tuple,
    get_list_item,
    get_tuple_item,
    release_reference,
    set_list_item,
    set_list_slice,
    set_tuple_item,
    untrack_object,
)
from postagger.types import Array

# Flags, after those of `decode_window`: words instead of tuples; also an item for each character between tokens.
OMIT_TAGS, KEEP_WHITESPACE = 4, 8
WHITESPACE_TAG = "x"  # as in jieba
# Each word ID has two ways: one for the first tag that it gets, and one for its latest other tag.
OWNER_COUNT = 2 * CAPACITY
_PACKED_WORD, _TAGS, _FIRST_PAIR = range(3)  # the fields of a slot; the second way's tuple follows the first's
_TAG_BITS = 16
_TAG_MASK = (1 << _TAG_BITS) - 1
_PREFETCH_DISTANCE = 6
_CARRIAGE_RETURN, _LINE_FEED = 13, 10


class TokenCache(NamedTuple):
    """A slot is matched by the word's code points, never by a hash. The ints are IDs of a Runner's objects."""

    slots: Array  # int64[CAPACITY, 4]: the packed word; 1 + the tag of each way, or 0; the tuple of each way
    token_ids: Array  # int32[tokens]: the word ID of each token
    codes_address: int  # of `TextBuffer.codes`
    results: int  # a list that receives each result
    owner: int  # a list of OWNER_COUNT items that holds the references to the tuples
    tag_names: int  # a list of the output tags
    whitespace_tag: int

    @staticmethod
    def allocate(buffers: Buffers, results: list[Any], owner: list[object], tag_names: list[str]) -> TokenCache:
        token_ids = np.zeros(len(buffers.tokens.starts) + _PREFETCH_DISTANCE, np.int32)
        object_ids = map(id, (results, owner, tag_names, WHITESPACE_TAG))
        return TokenCache(np.zeros((CAPACITY, 4), np.int64), token_ids, buffers.text.codes.ctypes.data, *object_ids)


@kernel
def build_result(cache: TokenCache, buffers: Buffers, text: int, length: int, count: int, flags: int) -> bool:
    """Append a list of the `count` tokens of the str `text` to `cache.results`. False means out of memory."""
    capacity = length if flags & KEEP_WHITESPACE else count
    result = create_list(capacity)
    size = _fill_result(cache, buffers, text, length, count, result, flags) if result else -1
    is_complete = size == capacity or (size >= 0 and set_list_slice(result, size, capacity, 0) == 0)
    is_complete = is_complete and append_item(cache.results, result) == 0
    release_reference(result)
    return is_complete


@kernel
def _fill_result(
    cache: TokenCache, buffers: Buffers, text: int, length: int, count: int, result: int, flags: int
) -> int:
    """Return the number of items written, or -1."""
    size = offset = 0
    tokens, codes = buffers.tokens, buffers.text.codes
    for token in range(count):
        word_id = cache.token_ids[token] = buffers.word_cache.word_ids[
            buffers.words.positions[tokens.last_words[token]]
        ]
        prefetch(cache.slots, 4 * word_id)
    for token in range(count + 1):
        gap_end = tokens.starts[token] + 0 if token < count else length
        while flags & KEEP_WHITESPACE and offset < gap_end:
            is_crlf = codes[offset] == _CARRIAGE_RETURN and offset + 1 < gap_end and codes[offset + 1] == _LINE_FEED
            pair = _create_pair(text, offset, offset + 1 + is_crlf, cache.whitespace_tag)
            if not pair:
                return -1
            _set_item(result, size, pair, flags)
            size, offset = size + 1, offset + 1 + is_crlf
        if token < count:
            prefetch_address(cache.slots[cache.token_ids[token + _PREFETCH_DISTANCE], _FIRST_PAIR])
            pair = _get_pair(cache, buffers, text, token)
            if not pair:
                return -1
            _set_item(result, size, pair, flags)
            size, offset = size + 1, tokens.ends[token] + 0
    return size


@kernel
def _set_item(result: int, index: int, pair: int, flags: int) -> None:
    if flags & OMIT_TAGS:
        set_list_item(result, index, create_reference(get_tuple_item(pair, 0)))
        release_reference(pair)
    else:
        set_list_item(result, index, pair)


@kernel
def _get_pair(cache: TokenCache, buffers: Buffers, text: int, token: int) -> int:
    """Return a new reference to the token's tuple, or 0."""
    tokens, slots, slot = buffers.tokens, cache.slots, cache.token_ids[token]
    start, end, tag = tokens.starts[token] + 0, tokens.ends[token] + 0, tokens.tags[token] + 0
    packed, is_short = pack_word(buffers.text.codes, start, end - start), end - start <= MAX_PACKED_LENGTH
    tags = select_branchless(is_short & (slots[slot, _PACKED_WORD] == packed), slots[slot, _TAGS], 0)
    way = (tags != 0) & (tags & _TAG_MASK != 1 + tag)
    if tags >> _TAG_BITS * way & _TAG_MASK == 1 + tag:
        return create_reference(slots[slot, _FIRST_PAIR + way])
    pair = _create_pair(text, start, end, get_list_item(cache.tag_names, tag))
    if pair and is_short:
        slots[slot, _PACKED_WORD], slots[slot, _TAGS] = packed, tags & _TAG_MASK | (1 + tag) << _TAG_BITS * way
        slots[slot, _FIRST_PAIR + way] = pair
        set_list_item(cache.owner, 2 * slot + way, create_reference(pair))
    return pair


@kernel
def _create_pair(text: int, start: int, end: int, tag_name: int) -> int:
    word = create_substring(text, start, end)
    pair = create_tuple(2) if word else 0
    if not pair:
        release_reference(word)
        return 0
    set_tuple_item(pair, 0, word)
    set_tuple_item(pair, 1, create_reference(tag_name))
    untrack_object(pair)  # two strings cannot be part of a reference cycle
    return pair
