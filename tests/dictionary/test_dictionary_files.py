"""Tags text with dictionary files in the layouts that published ones have."""

import json
from pathlib import Path

import pytest
from cli_support import run_cli, run_expecting_error

import postagger

INPUTS = Path(__file__).parents[1] / "inputs"
CASES = list(map(json.loads, Path(__file__).with_name("dictionary_cases.jsonl").read_text("utf-8").splitlines()))


@pytest.mark.parametrize(
    ("name", "text", "expected_tokens"),
    [
        ("dict_title.csv", "他用云杉板", ["云杉板/MAT"]),
        ("dict_na.csv", "他用云杉板", ["云杉板/MAT"]),
        ("dict_pinyin_column_utf16.txt", "他买了云纹砖", ["云纹砖/"]),
        ("dict_list_of_tags.txt", "我们建议明天出发", ["建议/v"]),
        ("dict_damaged_frequency.txt", "她在杭州买了樱桃", ["杭州/ns", "樱桃/n"]),
        ("dict_zero_frequency.txt", "他看见了金氏螺", ["金氏螺/"]),
        ("dict_nul_at_end.txt", "他买了紫藤椅", ["紫藤椅/"]),
        ("dict_enumeration_mark.txt", "他是管道工", ["管道工/"]),
        ("dict_untagged_as_name.txt", "我们喜欢吃杨梅干", ["杨梅干/n\n"]),
    ],
)
def test_the_tag_command_applies_the_entries(name, text, expected_tokens):
    output = run_cli("tag -t", text, "--user-dict", str(INPUTS / name)).out
    assert [token for token in expected_tokens if f" {token}" not in output] == []


def test_a_file_whose_lines_disagree_is_rejected():
    message = run_expecting_error("tag -t 他用云杉板 --user-dict", str(INPUTS / "dict_inert.txt"))
    assert "dict_inert.txt, line 2: '1、蓝鲸云盘' does not fit the layout" in message


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_reported_cases(case, write_text_file):
    pairs = postagger.load(user_dict=write_text_file(case["user_dict"])).tag(case["text"])
    assert set(map(tuple, case["expect"])) <= set(pairs)
