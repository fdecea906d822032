import pytest

from postagger.text import line_unwrapping
from postagger.text.line_unwrapping import unwrap_lines


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我们喜 \n欢。\n走\n\n \n好\n", "我们喜欢。走\n\n\n好\n"),
        ("\u3000\u3000标题\n\u3000\u3000第一\n段\n\u3000\u3000第二段\n", "标题\n第一段\n第二段\n"),
        ("第一\n段\n    第二\n段\n\t第三段\n", "第一段\n第二段\n第三段\n"),
        ("    同样的\n    缩进。\n    第二段\n", "同样的缩进。\n第二段\n"),
        ("第一\n 段\n", "第一段\n"),
        ("New\nYork,\nis 在\nWi-\nFi\n上，20\n24年，3.\n5\n", "New York, is 在Wi-Fi上，2024年，3.5\n"),
        ("", ""),
    ],
)
def test_paragraphs_do_not_depend_on_block_boundaries(text, expected):
    assert "".join(unwrap_lines([text])) == "".join(unwrap_lines(text.splitlines(True))) == expected


def test_a_paragraph_has_a_maximum_length(monkeypatch):
    monkeypatch.setattr(line_unwrapping, "_MAX_PARAGRAPH_LENGTH", 3)
    assert "".join(unwrap_lines(["好。\n一二\n三。\n", "一二\n" * 5])) == "好。一二三。\n一二一二一二一二\n一二\n"
