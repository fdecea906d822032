"""Recognizes URLs, e-mail addresses and file paths. All are ASCII."""

from postagger.runtime.jit import kernel
from postagger.text.buffer import TextBuffer, find_digits_end, get_previous_type, is_alphanumeric, is_letter
from postagger.text.lookup import build_character_set, build_keyword_set, contains, contains_keyword
from postagger.text.normalization import DIGIT, LOWER, MARK, SYMBOL, UPPER
from postagger.text.units import UNIT_NAMES

_DOT, _COLON, _SLASH, _BACKSLASH, _HYPHEN, _AT, _QUESTION_MARK, _UNDERSCORE, _TILDE = map(ord, ".:/\\-@?_~")
_OPENING, _CLOSING = build_character_set("([{"), build_character_set(")]}")
_NAME_SYMBOLS = build_character_set(".-+%")
_NOT_IN_URL = build_character_set('<>"`')
_NOT_ENDING_URL = build_character_set(".,;:!?'([{")
_TOP_LEVEL_DOMAINS = build_keyword_set("com net org edu gov info cn hk tw io cc tv")
_LOCAL_HOSTS = build_keyword_set("localhost")
_ROOT_DIRECTORIES = build_keyword_set(
    "api applications bin boot dev docs etc home lib library mnt opt proc root sbin src srv sys tmp users usr var"
)
_MAX_NAME_LENGTH = 64  # of a mailbox or a host
_MAX_PATH_LENGTH = 260
_NOT_HOST, _MAYBE_HOST, _HOST = range(3)


@kernel
def find_address_end(text: TextBuffer, start: int) -> int:
    """Return the end of the URL, e-mail address or file path at `start`, or `start` if there is none."""
    index = start
    while is_alphanumeric(text, index) and index - start < _MAX_NAME_LENGTH:
        index += 1
    if not 32 < text.codes[index] < 127:  # every address has an ASCII symbol, and most words have none
        return start
    end = _find_url_end(text, start) if index > start else start
    return end if end > start else _find_path_end(text, start)


@kernel
def _find_name_end(text: TextBuffer, start: int) -> tuple[int, int]:
    """Return the end of a scheme, mailbox or host name, and _NOT_HOST, _MAYBE_HOST or _HOST."""
    end = label_start = start
    host, dot_count = _NOT_HOST, 0
    for index in range(start, start + _MAX_NAME_LENGTH):
        code = text.codes[index]
        if code < 128 and (is_alphanumeric(text, index) or code == _UNDERSCORE):
            end = index + 1
            if index > start and text.codes[index - 1] == _DOT:
                dot_count, label_start = dot_count + 1, index
                host = _MAYBE_HOST if text.character_types[index] == LOWER or dot_count == 3 else host
        elif not contains(_NAME_SYMBOLS, code):
            break
    is_host = contains_keyword(_TOP_LEVEL_DOMAINS if dot_count else _LOCAL_HOSTS, text.folded, label_start, end)
    return end, _HOST if is_host else host


@kernel
def _find_url_end(text: TextBuffer, start: int) -> int:
    end, host = _find_name_end(text, start)
    symbol = text.codes[end]
    if end == start or DIGIT <= text.character_types[end] <= MARK:
        return start
    if symbol == _AT:
        host_end, _ = _find_name_end(text, end + 1)
        return host_end if host_end > end + 1 else start
    has_more = (symbol == _SLASH and host != _NOT_HOST) or (symbol == _QUESTION_MARK and host == _HOST)
    if symbol == _COLON:
        port_end = find_digits_end(text, end + 1)
        if port_end == end + 1:
            has_more = text.codes[end + 1] == _SLASH and text.codes[end + 2] == _SLASH
        elif host == _NOT_HOST:  # server:8080/api, but not BP:120/80
            has_path = text.codes[port_end] == _SLASH and text.character_types[port_end + 1] == LOWER
            has_more = has_path and 4 <= port_end - end - 1 <= 5 and is_letter(text, start)
        else:
            has_more = True
    if has_more:
        return _find_url_tail_end(text, end)
    return end if host == _HOST else start


@kernel
def _find_url_tail_end(text: TextBuffer, index: int) -> int:
    """Return the end of the rest of a URL, without trailing punctuation or an unmatched bracket."""
    end, depth = index, 0
    while 32 < text.codes[index] < 127:
        code = text.codes[index]
        if not is_alphanumeric(text, index):
            depth += contains(_OPENING, code) - contains(_CLOSING, code)
            is_keycap = text.character_types[index] <= SYMBOL and text.character_types[index + 1] == MARK
            if contains(_NOT_IN_URL, code) or depth < 0 or is_keycap:
                break
        index += 1
        if not contains(_NOT_ENDING_URL, code):
            end = index
    return end


@kernel
def _find_anchor_end(text: TextBuffer, start: int) -> int:
    """Return the end of `.`, `..`, `~` or a drive such as `C:` that a path separator follows, else `start`."""
    end = start
    if text.codes[start] == _TILDE:
        end += 1
    elif text.codes[start] == _DOT:
        end += 2 if text.codes[start + 1] == _DOT else 1
    elif is_letter(text, start) and text.codes[start + 1] == _COLON:
        end += 2
    return end if _is_separator(text, end) else start


@kernel
def _is_separator(text: TextBuffer, index: int) -> bool:
    return bool(text.codes[index] == _SLASH or text.codes[index] == _BACKSLASH)


@kernel
def _find_path_end(text: TextBuffer, start: int) -> int:
    """Return the end of the path at `start`, else `start`. Alternatives (TCP/IP) and rates (元/kg/d) are no paths."""
    if DIGIT <= get_previous_type(text, start) <= MARK:
        return start
    anchor_end = _find_anchor_end(text, start)
    name_start = anchor_end + _is_separator(text, anchor_end)
    name_end = end = name_start  # the name is the first directory
    separator_count, has_extension, has_capital = 0, False, False
    for index in range(name_start, start + _MAX_PATH_LENGTH):
        code, character_type = text.codes[index], text.character_types[index]
        if _is_separator(text, index):
            separator_count, has_extension, end = separator_count + 1, False, index + 1
        elif code < 128 and (is_alphanumeric(text, index) or code == _UNDERSCORE):
            has_extension |= character_type == LOWER and index > start and text.codes[index - 1] == _DOT
            end = index + 1
            if separator_count == 0:
                name_end, has_capital = end, has_capital or character_type == UPPER
        elif code != _DOT and code != _HYPHEN:
            break
    if anchor_end > start:
        return end if end > name_start or text.codes[anchor_end] == _BACKSLASH else start
    is_absolute = name_start > start
    if not (is_absolute or separator_count > 0) or name_end == name_start:
        return start
    is_root = contains_keyword(_ROOT_DIRECTORIES, text.folded, name_start, name_end)
    if is_root and (not has_capital or (is_absolute and separator_count > 0)):
        return end
    if has_capital or text.character_types[name_start] == DIGIT:
        return start
    is_path = has_extension or (is_absolute and separator_count > 0 and end > name_end + 1)
    return end if is_path and not contains_keyword(UNIT_NAMES, text.folded, name_start, name_end) else start
