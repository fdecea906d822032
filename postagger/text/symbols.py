"""Scans symbols of several code points: repeated punctuation and emoji sequences."""

from postagger.runtime.jit import kernel
from postagger.text.buffer import CLUSTER, REPEAT, TextBuffer, is_alphanumeric, mark_word
from postagger.text.lookup import build_character_set, contains
from postagger.text.normalization import MARK, SYMBOL

_REPEATED = build_character_set(".…—-。!?~,#")
_ZERO_WIDTH_JOINER, _EMOJI_SELECTOR, _KEYCAP, _INFORMATION_SOURCE = 0x200D, 0xFE0F, 0x20E3, 0x2139
_FIRST_REGIONAL_INDICATOR, _LAST_REGIONAL_INDICATOR = 0x1F1E6, 0x1F1FF


@kernel
def retype_emoji_base(text: TextBuffer, index: int) -> None:
    """If the mark at `index` makes an emoji of a digit or a letter, give that character the type SYMBOL."""
    base = index - 1
    if base > 0 and text.codes[base] == _EMOJI_SELECTOR:
        base -= 1
    if base >= 0 and is_alphanumeric(text, base):
        code = text.codes[index]
        if code == _KEYCAP or (code == _EMOJI_SELECTOR and text.codes[base] == _INFORMATION_SOURCE):
            text.character_types[base] = SYMBOL


@kernel
def scan_symbol(text: TextBuffer, start: int) -> int:
    """Set the boundary types of the symbol at `start`, and return its end."""
    end, inner_type = start + 1, CLUSTER
    if text.folded[end] == text.folded[start] and contains(_REPEATED, text.folded[start]):
        inner_type = REPEAT
        while text.folded[end] == text.folded[start]:
            end += 1
    else:
        end += _is_regional_indicator(text, start) and _is_regional_indicator(text, end)  # two make a flag
        while True:
            if text.character_types[end] == MARK:
                end += 1
            elif text.codes[end] == _ZERO_WIDTH_JOINER and text.character_types[end + 1] == SYMBOL:
                end += 2
            else:
                break
    if end > start + 1:
        mark_word(text, start, end, inner_type)
    return end


@kernel
def _is_regional_indicator(text: TextBuffer, index: int) -> bool:
    return bool(_FIRST_REGIONAL_INDICATOR <= text.codes[index] <= _LAST_REGIONAL_INDICATOR)
