"""Runs the examples of the READMEs and the docs, and checks their links."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import postagger
from postagger.features.attributes import CHARACTER_ATTRIBUTES, WORD_ATTRIBUTES

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("corpora/*.md")])
# The examples that need extras run with those extras' tests.
EXAMPLE_PAGES = [page for page in PAGES if page.name != "integrations.md"]


def find_code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def parametrize_pages(language):
    pages = [page for page in EXAMPLE_PAGES if find_code_blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=[page.name for page in pages])


@pytest.fixture
def working_directory(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "corpora", tmp_path / "corpora")
    monkeypatch.chdir(tmp_path)


@parametrize_pages("pycon")
def test_python_examples_print_what_they_show(page, working_directory):
    if page.name == "jieba.md":  # they change posseg's shared dictionary, so they get a process of their own
        Path("page.txt").write_text("\n".join(find_code_blocks(page, "pycon")), "utf-8")
        process = run_python_process("-m", "doctest", "-o", "ELLIPSIS", "page.txt")
        assert process.returncode == 0, process.stdout
        return
    examples = doctest.DocTestParser().get_doctest(
        "\n".join(find_code_blocks(page, "pycon")), {}, page.name, str(page), 0
    )
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(examples)
    assert result.attempted and not result.failed


def run_python_process(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, encoding="utf-8", env=build_environment())


def build_environment():
    return os.environ | {"PYTHONPATH": str(Path(postagger.__file__).parent.parent), "PYTHON": sys.executable}


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@parametrize_pages("console")
def test_commands_print_what_they_show(page, working_directory):
    for block in find_code_blocks(page, "console"):
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, shown = re.split(r"(?<!\\)\n", example, maxsplit=1)
            if "pfr:" in command and not find_spec("snownlp"):
                continue
            script = f'postagger() {{ "$PYTHON" -m postagger "$@"; }}\n{command}'
            process = subprocess.run(
                ["bash", "-c", script], capture_output=True, encoding="utf-8", env=build_environment()
            )
            assert process.returncode == 0, f"{command}\n{process.stderr}"
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            assert doctest.OutputChecker().check_output(shown, process.stdout, flags), f"{command}\n{process.stdout}"


def test_the_example_in_the_packages_docstring_is_true():
    result = doctest.testmod(postagger)
    assert result.attempted and not result.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_attribute_is_documented():
    page = (ROOT / "docs" / "templates.md").read_text("utf-8")
    assert [name for name in WORD_ATTRIBUTES | CHARACTER_ATTRIBUTES if f"`{name}`" not in page] == []
