"""Faults that users report against other taggers, each in a new sentence. The expected labels are model-labelled."""

import json
from pathlib import Path

import pytest

import postagger

CASES = [json.loads(line) for line in Path(__file__).with_name("text_cases.jsonl").read_text("utf-8").splitlines()]
XFAIL_STATISTICAL = pytest.mark.xfail(reason="the shipped model gets this wrong", strict=True)


@pytest.mark.parametrize(
    "case",
    [pytest.param(case, id=case["kind"], marks=[XFAIL_STATISTICAL] * case.get("stretch", False)) for case in CASES],
)
def test_expected_pairs_come_in_order(case, write_text_file):
    pairs = postagger.load(user_dict=write_text_file(case.get("user_dict", ""))).tag(case["text"])
    remaining = iter(pairs)
    assert all(tuple(pair) in remaining for pair in case["expect"]), pairs
