"""A number and its unit of measurement are two words; a model number is one."""

import pytest

from postagger.text.buffer import BEFORE_UNIT, FOREIGN_CLASS, NUMBER_CLASS, UNIT_CLASS

MEASUREMENTS = """
    500|mg 5|cm 2.5|kg 10|g 5|g 250|ml 250|mL 10|ML 2|L 1,200|km 3-5|cm 120/80|mmHg 1/2|oz 120|km/h 9.8|m/s²
    6.1|mmol/L 40|U/L 50|mg/kg/d 3000|r/min 620|N·m 0.5|mol·L⁻¹ 50|μg 50|µg 50|ug 200|IU 16|GB 128|G 8|G 100|M
    3600|MHz 5000|mAh 65|W 220|V 10|A 2.5|A 10|kΩ 8|Ω 90|m² 90|m2 15|cm3 24|h 30|s 14|d 5|t 10|min 7|nm 85|dB
    10|cmH2O 10⁻³|m 36.5|℃ 37|°C 98|°F 45|° 80|㎡ ２|ＣＭ ５００|ｇ
"""
MODEL_NUMBERS = """
    5G 4G 2.4G 5.5G 5G-A 10G-PON 4K 24K 3D 3d 4S 3M 5A 12A 054A 1080p 1080P 2B 5V5 MP3 A4 H5N1 B12 X5m RTX4090
    iPhone6s 3060Ti 13pro 9000s 1990s 12700H 2nd 3in1 10:30am 0x1F 5m4 7mgx 3m.com 5kg@example.com
"""


@pytest.mark.parametrize("measurement", MEASUREMENTS.split())
def test_a_number_and_its_unit_are_two_tokens(find_tokens, preprocess, measurement):
    number, unit = measurement.split("|")
    expected = [(number, NUMBER_CLASS), (unit, UNIT_CLASS)]
    assert find_tokens(f"大约{number}{unit}左右") == find_tokens(f"{number} {unit}") == expected
    assert preprocess(number + unit).boundary_types[len(number)] == BEFORE_UNIT


@pytest.mark.parametrize("word", MODEL_NUMBERS.split())
def test_a_model_number_is_one_token(find_tokens, word):
    assert find_tokens(f"这是{word}的") == find_tokens(word) == [(word, FOREIGN_CLASS)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5mg-10mg", ["mg", "mg"]),
        ("3~5cm", ["cm"]),
        ("8cm×7cm", ["cm", "cm"]),
        ("3cmx4cm", ["cm", "cm"]),
        ("3.5x4x2mm", ["mm"]),
        ("1920x1080", []),
        ("500mg3次", ["mg"]),
        ("10mg/次", ["mg"]),
        ("80次/min和5.6×10⁹/L", ["min", "L"]),
        ("5 元 / kg", ["kg"]),
        ("MP3/ML", []),
        ("5g/100ml", ["g", "ml"]),
        ("口服5mg.tid", ["mg"]),
        ("5万km和300多MB", ["km", "MB"]),
        ("三十kg", ["kg"]),
        ("北纬30°N", ["°"]),
        ("小米50g和苹果20W快充", ["g", "W"]),
        ("单位是mg和℃", []),
        ("5\nmg", []),
        ("维生素B12 mg", []),
        ("2031-04-09 ML", []),
        ("统一MB", []),
        ("CO₂ mg", []),
        ("5g手机和4s店", []),
        ("iPhone 6s和小米12s", []),
        ("歼10A和图-95MS", []),
        ("at 5 am in 2019 in", []),
    ],
)
def test_a_unit_depends_on_its_context(find_tokens, text, expected):
    assert [token for token, token_class in find_tokens(text) if token_class == UNIT_CLASS] == expected
