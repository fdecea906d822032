import shutil
from pathlib import Path
from types import ModuleType

import pytest

import postagger
from postagger.runtime.kernel_digest import compute_kernel_digest

HELPER_SOURCE = '''
import enum, typing
import numpy as np
LIMIT, SCALE, TABLE, BOUNDS = 10, np.float32(2), np.array([1, 2]), (3, (4, 5))
class Mode(enum.IntEnum):
    FAST = 6
class Point(typing.NamedTuple):
    x: int
    y: int = 7
def create_helper(captured):
    def helper(value, default=8):
        """A docstring."""
        # A comment.
        return value * SCALE + TABLE[0] + BOUNDS[1][0] + Mode.FAST + Point(1).y + default + captured + ord("a") - 1000
    return helper
helper = create_helper(9)
'''
ENTRY_SOURCE = "def entry(value): return helpers.helper(value) + helpers.LIMIT"


def compute_digest(helper_source=HELPER_SOURCE, signature=(int,)):
    helpers = ModuleType("helpers")
    exec(helper_source, vars(helpers))
    exec(ENTRY_SOURCE, namespace := {"helpers": helpers})
    return compute_kernel_digest(namespace["entry"], signature, {helpers.helper})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("value * SCALE", "value / SCALE"),
        ("1000", "1001"),
        ("= 10,", "= 11,"),
        ("float32(2)", "float32(3)"),
        ("float32(2)", "float64(2)"),
        ("[1, 2]", "[1, 3]"),
        ("(4, 5)", "(5, 5)"),
        ("FAST = 6", "FAST = 0"),
        ("int = 7", "int = 0"),
        ("default=8", "default=0"),
        ("helper(9)", "helper(0)"),
        ('"a"', '"b"'),
    ],
)
def test_a_change_to_referenced_code_changes_the_digest(old, new):
    assert compute_digest(HELPER_SOURCE.replace(old, new)) != compute_digest()


@pytest.mark.parametrize(
    ("old", "new"), [("A docstring", "Text"), ("# A comment.", "\n\n"), ("import enum", "y = 1; import enum")]
)
def test_other_changes_do_not(old, new):
    assert old in HELPER_SOURCE
    assert compute_digest(HELPER_SOURCE.replace(old, new)) == compute_digest()


def test_argument_types_change_the_digest():
    assert compute_digest(signature=(float,)) != compute_digest()


def test_the_digest_follows_edits_across_packages_but_not_the_path(run_python, tmp_path):
    package = tmp_path / "postagger"
    shutil.copytree(Path(postagger.__file__).parent, package, ignore=shutil.ignore_patterns("*.model", "__pycache__"))
    code = """if True:
        import sys
        sys.path.insert(0, sys.argv[1])
        from postagger.maxent.scgis import _update_sequentially
        from postagger.runtime import jit
        print(jit.compute_kernel_digest(_update_sequentially, (), jit._kernels))
    """
    digests = [run_python(code, tmp_path)]
    assert digests == [run_python(code, Path(postagger.__file__).parents[1])]
    for name, old, new in [
        ("maxent/scaling.py", "1e-100", "1e-99"),
        ("maxent/scaling.py", "_CHUNK_SIZE = ", "_CHUNK_SIZE = 1 + "),
        ("runtime/vector_intrinsics.py", "fmul", "fsub"),
    ]:
        (package / name).write_text((package / name).read_text("utf-8").replace(old, new), "utf-8")
        digests.append(run_python(code, tmp_path))
    assert len(set(digests)) == 4
