import random

import pytest

from postagger.io.formula_escape import escape_formula, unescape_formula


@pytest.mark.parametrize("cell", ["=1+1", "=5", "+A1", "-1+1", "@张三 你好", " =A1", "\t=A1", "＝A1", "'=A1", "--"])
def test_a_formula_gets_an_apostrophe(cell):
    assert escape_formula(cell) == f"'{cell}"


@pytest.mark.parametrize("cell", ["", "北京", "=", "-", "@", "-5", "+3.5%", "-1,234", "a=b", "'", "'-5"])
def test_other_cells_are_unchanged(cell):
    assert escape_formula(cell) == unescape_formula(cell) == cell


def test_unescape_inverts_escape():
    rng = random.Random(0)
    for _ in range(3000):
        cell = "".join(rng.choices("'=-+@ 1.a\n", k=rng.randrange(5)))
        assert unescape_formula(escape_formula(cell)) == cell
