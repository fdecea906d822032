"""Runs the examples of docs/integrations.md, each section with the tests of its extra."""

import doctest
from pathlib import Path


def assert_examples_pass(heading, **variables):
    page = (Path(__file__).parents[1] / "docs" / "integrations.md").read_text("utf-8")
    section = page.split(f"\n## {heading}\n")[1].split("\n## ")[0].replace("```", "")
    examples = doctest.DocTestParser().get_doctest(section, variables, heading, None, 0)
    result = doctest.DocTestRunner().run(examples)
    assert result.attempted and not result.failed
