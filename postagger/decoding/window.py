"""The one compiled entry point for tagging: from a str to the decoder's buffers and, on request, to a list."""

from postagger.decoding.pipeline import DecoderState, decode_window
from postagger.decoding.token_cache import TokenCache, build_result
from postagger.runtime.jit import kernel
from postagger.runtime.python_objects import copy_code_points, restore_thread, save_thread
from postagger.text.ignorable import contains_ignorable

# Flags, after those of `decode_window` and `build_result`.
BUILD_LIST, SKIP_DECODING = 16, 32
# Results other than a token count.
HAS_IGNORABLE, FAILED = -1, -2


@kernel
def process_window(
    state: DecoderState, cache: TokenCache, text: int, length: int, mode: int, count: int, flags: int
) -> int:
    """Tag the str with the ID `text`, and return the number of tokens. It is called with the GIL.

    `count` is the number of words for the mode WORDS_GIVEN, or of the tokens in the buffers for SKIP_DECODING.
    FAILED comes with a Python exception.
    """
    codes = state.buffers.text.codes
    if not copy_code_points(text, cache.codes_address, len(codes), 0):
        return FAILED
    if not flags & SKIP_DECODING:
        if contains_ignorable(codes, length):
            return HAS_IGNORABLE
        thread_state = save_thread()
        count = decode_window(state, length, mode, count, flags)
        restore_thread(thread_state)
    if flags & BUILD_LIST and not build_result(cache, state.buffers, text, length, count, flags):
        return FAILED
    return count
