"""Identifiers, file paths, chemical formulas and keycap emoji."""

import pytest

from postagger.text.buffer import FOREIGN_CLASS, SYMBOL_CLASS

IDENTIFIERS = """
    __init__.py __main__ _config.yml self.__dict__ a__b class_ std::vector --force C# F# c# Ｃ＃ C#.NET C++11 .NET
    .gitignore .txt file1.txt localhost localhost:3000 localhost:8080/api server:8080/api/v1?a=1 127.0.0.1:8000/docs
"""
PATHS = r"""/usr/local/bin /etc /etc/nginx/ /data/logs/a.log /v1/users /Users/me ./run.sh ../a/b ~/.bashrc src/main.py
    src/utils my-app/index.html C:\Windows\System32 D:\ C:/Users"""
FORMULAS = "H₂O CO₂ C₆H₁₂O₆ Ca²⁺ SO₄²⁻ Na⁺ Ca(OH)₂ (NH₄)₂SO₄ x₁ x⁴ 2H₂O"


@pytest.mark.parametrize("word", f"{IDENTIFIERS} {PATHS} {FORMULAS}".split())
def test_an_identifier_is_one_foreign_word(find_tokens, default_tagger, word):
    assert find_tokens(f"打开{word}，看看") == find_tokens(word) == [(word, FOREIGN_CLASS)]
    assert (word, "nx") in default_tagger.tag(f"他在用{word}做实验。")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("TCP/IP和and/or", "TCP IP and or"),
        ("cpu/gpu/npu", "cpu gpu npu"),
        ("微信/QQ/MSN", "QQ MSN"),
        ("元/kg/d", ""),
        ("</div>", "div"),
        ("在/etc/hosts.", "/etc/hosts"),
        ("BP:120/80", "BP"),
        ("QQ:12345", "QQ"),
        ("他走了.Tom来了.ok", "Tom ok"),
        ("保存为.art文件", ".art"),
        ("1.Python", "Python"),
        ("好的...ok", "ok"),
        ("A.____B", "A B"),
        ("#iPhone#", "iPhone"),
        ("#补充维生素C#", "C"),
        ("C#和F#", "C# F#"),
        ("f(x)和(OH)", "f x OH"),
        ("研究¹表明", ""),
    ],
)
def test_adjacent_punctuation_is_not_part_of_an_identifier(find_tokens, text, expected):
    assert [token for token, token_class in find_tokens(text) if token_class == FOREIGN_CLASS] == expected.split()


@pytest.mark.parametrize("keycap", ["1\ufe0f\u20e3", "1\u20e3", "#\ufe0f\u20e3", "ℹ\ufe0f"], ids=ascii)
@pytest.mark.parametrize("word", ["A", "C", "Top", "12", "https://example.org/a"])
def test_a_keycap_after_a_letter_or_digit_is_a_symbol(default_tagger, find_tokens, word, keycap):
    assert find_tokens(word + keycap)[1:] == [(keycap, SYMBOL_CLASS)]
    assert [token for token, _ in default_tagger.tag(f"{word}{keycap}好")] == [word, keycap, "好"]
