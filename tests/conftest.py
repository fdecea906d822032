import os
import subprocess
import sys
from pathlib import Path

import pytest

import postagger
from postagger.runtime import jit

ROOT = Path(__file__).parents[1]

# Each fragment reaches a different branch of the pre-tokenizer.
_FRAGMENTS = [
    *"他把门锁好了一的王小明欧阳年月日万〇，。！？、“”（）…—·學習",
    *"019aZéЖ한の０Ａ①²",
    *".,:/-+@()[]%'\"_&#?~：",
    *" \t\n\r\0\x1f\x85\xa0\xad\u2028\u3000\u200b\u200c\u200d\ufeff",
    *"\u0301\ufe0f\u20e3\U000e0100\U000e0067\ud800\udfff\ue000\uffff\U0010ffff𠮷👩🔬🏽🇨🇳❤",
    *["我们", "研究生命", "从小学习", "Blue Kite", "http://", "a.com", "2031-04-09", "T10:20", "9:05", "1,234", "C++"],
]


@pytest.fixture(scope="session")
def generate_fuzz_text():
    """Makes random text, of `size` fragments, that is dense in edge cases."""

    def generate(random, size):
        fragments = random.choices(_FRAGMENTS, k=size)
        return "".join(
            chr(random.randrange(0x110000)) if random.random() < 0.03 else fragment for fragment in fragments
        )

    return generate


@pytest.fixture
def set_compiled(monkeypatch):
    """Chooses how taggers made from now on run their kernels. Uncompiled, a read past an array's end raises."""
    return lambda is_compiled: monkeypatch.setattr(jit, "JIT_THRESHOLD_CHARACTERS", -1 if is_compiled else float("inf"))


@pytest.fixture(params=["interpreted", "compiled"])
def execution_mode(request, set_compiled):
    set_compiled(request.param == "compiled")


@pytest.fixture(scope="session")
def default_tagger():
    """Shared, so never to be given a dictionary."""
    return postagger.load()


@pytest.fixture(scope="session")
def sample_corpus():
    return list(postagger.read_corpus(ROOT / "corpora" / "sample_train.txt"))


@pytest.fixture(scope="session")
def sample_tagger(sample_corpus):
    return postagger.train(sample_corpus, max_iter=10)


@pytest.fixture(scope="session")
def parse_corpus():
    """Makes a corpus from lines of word/tag."""
    return lambda *lines: [[tuple(token.rsplit("/", 1)) for token in line.split()] for line in lines]


@pytest.fixture
def write_text_file(tmp_path):
    def write(text, encoding="utf-8"):
        path = tmp_path / "input.txt"
        path.write_bytes(text.encode(encoding, "surrogatepass"))
        return path

    return write


@pytest.fixture(scope="session")
def read_external_corpus():
    """Reads a corpus that may not be redistributed, or skips the test."""

    def read(name):
        path = ROOT.parent / "shared" / "data" / name
        if not path.exists():
            pytest.skip(f"{name} is not here")
        return list(postagger.read_corpus(path))

    return read


@pytest.fixture(scope="session")
def run_python():
    """Runs code in a new process, and gives what it printed. It must succeed and leave stderr empty."""

    def run(code, *arguments, **variables):
        environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"} | variables
        command = [sys.executable, "-c", code, *map(str, arguments)]
        done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", check=False)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run
