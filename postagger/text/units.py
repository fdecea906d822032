"""Recognizes a unit of measurement after a number: 500mg, 120 km/h, 36.5℃. In 5G or 4K the letter is no unit."""

from postagger.runtime.jit import kernel
from postagger.text.buffer import (
    BEFORE_UNIT,
    CLUSTER,
    IN_UNIT,
    LETTERS,
    NUMBER_CLASS,
    TOKEN_EDGE,
    UNIT_CLASS,
    TextBuffer,
    get_previous_folded,
    get_previous_type,
    is_alphanumeric,
    is_letter,
    set_edge,
)
from postagger.text.lookup import build_character_set, build_keyword_set, contains, contains_keyword
from postagger.text.normalization import CALENDAR, CONNECTOR, DIGIT, HAN, MARK, NUMERAL, SYMBOL, UPPER, WHITESPACE

# Names match in any case and width. English words (in, us, am) and model suffixes (Pro, Ti, SE) are left out.
UNIT_NAMES = build_keyword_set("""
    km dm cm mm μm um nm ft yd mi inch kg mg μg ug mcg ng lb lbs oz kl dl cl ml μl ul nl fl cc gal pg
    ms μs ns sec min mins hr hrs kph mph kmh rpm bpm fps hz khz mhz ghz thz
    mol mmol μmol umol nmol pmol meq mosm iu miu μiu uiu ppm ppb cfu
    pa hpa kpa mpa gpa mmhg cmh0o mmh0o bar mbar atm psi kn kgf kj mj cal kcal ev kev mev gev
    mw kw gw tw wh kwh mwh gwh twh hp kv mv μv kva ma μa ua ah mah kω mω μf uf nf pf
    db dba dbm lm lx lux nit nits gy mgy sv msv μsv bq rad bp bps
    bit bits byte bytes kb mb gb tb pb kib mib gib tib kbps mbps gbps kbit mbit gbit px pt dpi ppi
    flops gflops tflops pflops
""")
_LENGTH_NAMES = build_keyword_set("m km dm cm mm")  # m2 and cm3 are typed for m² and cm³
_DIMENSION_NAMES = build_keyword_set("m km dm cm mm μm um nm ft inch px")
# Single letters match in the given case. Model numbers also end in the ambiguous ones.
_LETTERS = build_character_set("gmLlhVvWwNJ\u03a9\u2126")
_AMBIGUOUS_LETTERS = build_character_set("GMAUdst")
_COMPOUND_LETTERS = build_character_set("gmlhtvwnjωausdkr")  # folded: any of these in U/L, r/min or N·m
_SYMBOLS = build_character_set("℃℉°" + "".join(map(chr, range(0x3380, 0x33E0))))  # ㎏, ㎡ and the like
_TEMPERATURE_SCALES = build_character_set("cf")
_EXPONENTS = build_character_set("¹²³⁰⁴⁵⁶⁷⁸⁹⁺⁻")
_WORD_LINKS = build_character_set("-_&'")
_APPROXIMATIONS = build_character_set("多余")  # 500多km
_NOT_QUANTITIES = build_character_set("一①")  # 统一MB is no measurement
_PRODUCT_LINES = build_keyword_set("苹果 小米 红米 荣耀 魅族 麒麟 一加 华为")
_AIRCRAFT_SERIES = build_character_set("歼轰运直图苏米安尔")
_AFTER_GENERATION = build_keyword_set("网络 手机 信号 基站 时代 套餐 技术 通信 流量 芯片 版本 上网 频段")  # 5g手机
_AFTER_MODEL_NUMBER = build_character_set("店型")  # 4s店
_SLASH, _MIDDLE_DOT, _DOT, _HYPHEN, _DEGREE, _FIGHTER, _TIMES = map(ord, "/·.-°歼x")
_MAX_DIMENSIONS_LENGTH = 24
_GRAM, _GIGA, _SECOND, _TONNE, _AMPERE, _DOSE_UNIT = map(ord, "gGstAU")
_FULL_WIDTH_FIRST, _FULL_WIDTH_LAST, _FULL_WIDTH_OFFSET = 0xFF01, 0xFF5E, 0xFEE0


@kernel
def find_unit_end(text: TextBuffer, start: int) -> int:
    """Return the end of the unit at `start`, or `start` if there is none or no number precedes it."""
    number_end = _find_preceding_number_end(text, start)
    if number_end == 0:
        return start
    if text.character_types[start] == SYMBOL:
        if not contains(_SYMBOLS, text.codes[start]):
            return start
        has_scale = text.codes[start] == _DEGREE and contains(_TEMPERATURE_SCALES, text.folded[start + 1])
        return start + 2 if has_scale and not is_letter(text, start + 2) else start + 1
    end = _find_factor_end(text, start)
    while end > start and text.folded[end] in (_SLASH, _MIDDLE_DOT):
        factor_end = _find_factor_end(text, end + 1)
        if factor_end == end + 1:
            break
        end = factor_end
    if contains(_WORD_LINKS, text.folded[end]) and is_letter(text, end + 1):  # 10G-PON
        return start
    digits_start = number_end
    while get_previous_type(text, digits_start) == DIGIT:
        digits_start -= 1
    if text.character_types[start] == UPPER and _follows_aircraft_series(text, digits_start):
        return start
    return end if end > start + 1 or (end > start and _is_unit_letter(text, digits_start, number_end, start)) else start


@kernel
def is_multiplication_sign(text: TextBuffer, index: int) -> bool:
    """Return whether the letter at `index` is an x between dimensions, as in 3cmx4cm and 3x4cm but not 0x1F."""
    if index == 0 or not _is_x_before_digit(text, index):
        return False
    if text.character_types[index - 1] != DIGIT or text.token_classes[index - 1] == UNIT_CLASS:
        return bool(text.token_classes[index - 1] == UNIT_CLASS)
    name_start = index
    while name_start - index < _MAX_DIMENSIONS_LENGTH and (
        text.character_types[name_start] == DIGIT or text.folded[name_start] in (_DOT, _TIMES)
    ):
        name_start += 1
    name_end = name_start
    while is_letter(text, name_end):
        name_end += 1
    return contains_keyword(_DIMENSION_NAMES, text.folded, name_start, name_end)


@kernel
def mark_unit(text: TextBuffer, start: int, end: int) -> None:
    """Mark the unit at `start:end` as a word by itself."""
    for index in range(start + 1, end):
        if text.boundary_types[index] != LETTERS and text.boundary_types[index] != CLUSTER:
            text.boundary_types[index] = IN_UNIT
    set_edge(text, start, BEFORE_UNIT)
    set_edge(text, end, TOKEN_EDGE)
    if text.character_types[end] == CONNECTOR and text.character_types[end + 1] == DIGIT:
        set_edge(text, end + 1, TOKEN_EDGE)  # the hyphen in 5mg-10mg is no minus sign


@kernel
def _find_preceding_number_end(text: TextBuffer, index: int) -> int:
    """Return the end of the number or the rate's slash (次/min) before `index`, or 0. One space may lie between."""
    index = _skip_previous_space(text, index)
    if get_previous_folded(text, index) == _SLASH:
        numerator_end = _skip_previous_space(text, index - 1)
        is_rate = numerator_end > 0 and text.token_classes[numerator_end - 1] == NUMBER_CLASS
        return index if is_rate or get_previous_type(text, numerator_end) == HAN else 0
    if get_previous_type(text, index) == HAN:
        index -= contains(_APPROXIMATIONS, text.folded[index - 1])
    while index > 0 and text.codes[index - 1] <= 0x207B and contains(_EXPONENTS, text.codes[index - 1]):
        index -= 1
    previous_type = get_previous_type(text, index)
    if previous_type == NUMERAL:
        return 0 if contains(_NOT_QUANTITIES, text.folded[index - 1]) else index
    # The digits have NO_CLASS while their own token is being scanned.
    return index if previous_type == DIGIT and text.token_classes[index - 1] <= NUMBER_CLASS else 0


@kernel
def _skip_previous_space(text: TextBuffer, index: int) -> int:
    return index - (get_previous_type(text, index) == WHITESPACE)


@kernel
def _is_x_before_digit(text: TextBuffer, index: int) -> bool:
    return bool(text.folded[index] == _TIMES and text.character_types[index + 1] == DIGIT)


@kernel
def _find_factor_end(text: TextBuffer, start: int) -> int:
    """Return the end of one unit name with its exponent, such as `kg` or `m²` in kg/m², else `start`."""
    end = name_end = start
    while is_alphanumeric(text, end) and not _is_x_before_digit(text, end):
        end += 1
        name_end = end if is_letter(text, end - 1) else name_end
    if name_end == start:
        return start
    is_name = contains_keyword(UNIT_NAMES, text.folded, start, name_end)
    if end > name_end:
        has_exponent = end == name_end + 1 and 2 <= text.codes[name_end] & 15 <= 3
        if has_exponent and contains_keyword(_LENGTH_NAMES, text.folded, start, name_end):
            return end
        return name_end if is_name and text.character_types[end] <= CALENDAR else start  # 500mg3次
    if not is_name and (end > start + 1 or not contains(_COMPOUND_LETTERS, text.folded[start])):
        return start
    while contains(_EXPONENTS, text.codes[end]):
        end += 1
    return start if DIGIT <= text.character_types[end] <= MARK and not _is_x_before_digit(text, end) else end


@kernel
def _is_unit_letter(text: TextBuffer, digits_start: int, digits_end: int, index: int) -> bool:
    """Return whether the single letter at `index` is a unit of the number whose last digits are given."""
    letter = int(text.codes[index])
    if _FULL_WIDTH_FIRST <= letter <= _FULL_WIDTH_LAST:
        letter -= _FULL_WIDTH_OFFSET
    digit_count, last_digit = digits_end - digits_start, text.codes[digits_end - 1] & 15
    is_generation = digit_count == 1 and 1 <= last_digit <= 6  # 5G, 3M, 3d
    if letter == _GRAM and is_generation and text.character_types[index + 1] <= CONNECTOR:
        return not contains_keyword(_AFTER_GENERATION, text.folded, index + 1, index + 3)
    if not contains(_AMBIGUOUS_LETTERS, letter):
        return contains(_LETTERS, letter)
    if digit_count == 0 or contains(_AFTER_MODEL_NUMBER, text.folded[index + 1]):
        return False
    if letter == _GIGA:
        return not is_generation  # nor in 2.4G and 5.5G
    if get_previous_folded(text, digits_start) == _DOT and get_previous_type(text, digits_start - 1) == DIGIT:
        return True
    is_serial_number = digit_count > 3 or (digit_count > 1 and text.codes[digits_start] & 15 == 0)
    if is_serial_number or _follows_product_name(text, digits_start):
        return False
    if letter in (_AMPERE, _DOSE_UNIT):  # 10A is a current; 5A is a rating and 12A a seat
        return bool(last_digit == 0)
    return letter in (_SECOND, _TONNE) or not is_generation


@kernel
def _follows_aircraft_series(text: TextBuffer, index: int) -> bool:
    """Return whether the number at `index` continues a designation such as 歼10A or 图-95MS."""
    previous = get_previous_folded(text, index)
    if previous == _HYPHEN:
        return contains(_AIRCRAFT_SERIES, get_previous_folded(text, index - 1))
    return previous == _FIGHTER


@kernel
def _follows_product_name(text: TextBuffer, index: int) -> bool:
    """Return whether the number at `index` continues a name such as iPhone 6s or 小米12s."""
    index = _skip_previous_space(text, index)
    if index > 0 and is_letter(text, index - 1):
        return bool(text.token_classes[index - 1] != UNIT_CLASS)
    return index > 1 and contains_keyword(_PRODUCT_LINES, text.folded, index - 2, index)
