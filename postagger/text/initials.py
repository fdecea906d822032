"""Recognizes the initials of a transliterated name: 罗伯特·M·哈里斯, J.K.罗琳.

The initials are joined to the characters on either side; the segmenter decides how far the name extends.
"""

from postagger.runtime.jit import kernel
from postagger.text.buffer import (
    AT_INITIAL,
    NAME_CLASS,
    TextBuffer,
    get_previous_folded,
    get_previous_type,
    set_inner_boundaries,
)
from postagger.text.lookup import build_character_set, contains
from postagger.text.normalization import CALENDAR, CONNECTOR, UPPER

_DOT, _MIDDLE_DOT = map(ord, ".·")
_MAX_INITIAL_COUNT = 4
_MAX_GIVEN_NAMES_LENGTH = 16
# Characters that begin transliterated surnames and few other words.
_SURNAME_STARTS = build_character_set(
    "阿埃艾爱安奥巴拜班鲍贝本比彼毕波伯博布查达戴丹道德邓狄迪杜厄恩范菲费芬弗福富盖冈戈格古哈海汉豪赫亨胡华怀惠霍"
    "基吉加贾杰金卡凯坎康考柯科克肯库奎拉莱赖兰朗劳勒雷里理利林刘卢鲁路伦罗洛马迈麦曼梅米摩莫默穆纳奈内尼纽诺欧帕"
    "佩皮珀普齐乔切琼丘萨塞赛桑瑟森沙莎施史舒斯苏索塔泰坦汤唐特托瓦威韦维魏温沃伍西希肖谢辛休雅亚伊尤约泽扎詹朱佐"
)


@kernel
def find_initials_end(text: TextBuffer, start: int) -> int:
    """Return the start of the surname after the initials at `start`, or `start` if they are not part of a name."""
    end = start
    while text.character_types[end] == UPPER and _is_dot(text.folded[end + 1]) and end < start + 2 * _MAX_INITIAL_COUNT:
        end += 2
    if end == start or text.character_types[end] > CALENDAR:
        return start
    if _follows_given_name(text, start) and text.folded[start - 1] == _MIDDLE_DOT:
        return end
    is_list_label = end == start + 2 and text.folded[start + 1] == _DOT and not _follows_given_name(text, start)
    return end if not is_list_label and contains(_SURNAME_STARTS, text.folded[end]) else start


@kernel
def mark_initials(text: TextBuffer, start: int, end: int) -> None:
    """Join the initials at `start:end` to their neighbours, and flag each character where the name could start."""
    if not _follows_given_name(text, start):
        set_inner_boundaries(text, start, end + 1, AT_INITIAL)
        return
    set_inner_boundaries(text, start - 2, end + 1, AT_INITIAL)
    index = start
    while get_previous_type(text, index) <= CONNECTOR and start - index < _MAX_GIVEN_NAMES_LENGTH:
        index -= 1
        if text.token_ends[index] == 0:
            text.token_classes[index] = NAME_CLASS


@kernel
def _is_dot(code: int) -> bool:
    return code in (_MIDDLE_DOT, _DOT)


@kernel
def _follows_given_name(text: TextBuffer, index: int) -> bool:
    return _is_dot(get_previous_folded(text, index)) and get_previous_type(text, index - 1) <= CALENDAR
