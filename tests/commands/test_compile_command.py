import ast
import json
import shlex
from pathlib import Path

import pytest
from cli_support import DEV, ROOT, TRAIN, run_cli, run_expecting_error

import postagger

# Prints the kernels that a new process needs for some command lines and Python code.
LIST_KERNELS = """
import contextlib, io, json, os, shlex, sys
import postagger
from postagger.commands import main
from postagger.runtime import jit
os.chdir(sys.argv[1])
jit.JIT_THRESHOLD_CHARACTERS = int(sys.argv[2])
with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")), contextlib.redirect_stderr(io.StringIO()):
    for line in sys.argv[4:]:
        assert main(shlex.split(line)) == 0, line
    exec(sys.argv[3])
print(json.dumps([path.stem for path in jit.save_kernels()]))
"""
API_CALLS = """
import postagger.jieba.analyse, postagger.posseg
tagger = postagger.load(tagset="upos", join_names=False)
text = open("text.txt", encoding="utf-8").read()
for index in range(300):
    tagger.add_word(f"云杉{index}", "MAT")
[token.confidence for token in tagger.analyze(text)], tagger.segment(text)
tagger.tag(text), tagger.tag_words(["我", "来"]), list(tagger.tag_many(text.split(), 2))
postagger.jieba.lcut(text, cut_all=True), postagger.jieba.lcut_for_search(text)
postagger.jieba.analyse.extract_tags(text)
postagger.posseg.lcut(text), tagger.tag_table(text.split(), 2, prob=True, confidence=True)
"""


@pytest.fixture(scope="module")
def compiled_kernels(run_python, tmp_path_factory):
    return set(json.loads(run_python(LIST_KERNELS, tmp_path_factory.mktemp("compile"), 10**9, "", "compile")))


def test_no_command_needs_another_kernel(compiled_kernels, run_python, sample_corpus, tmp_path):
    lines = ["".join(word for word, _ in sentence) for sentence in sample_corpus]
    (tmp_path / "text.txt").write_text("\n".join(lines), "utf-8")
    (tmp_path / "records.jsonl").write_text("".join(json.dumps({"text": line}) + "\n" for line in lines))
    (tmp_path / "words.txt").write_text("云杉板 10 MAT\n", "utf-8")
    supplement = shlex.quote(str(ROOT / "corpora" / "supplement" / "everyday.txt"))
    command_lines = [
        *(f"tag text.txt --format {name} --workers 2" for name in ("slash", "tsv", "jsonl", "conllu")),
        "tag text.txt --pretokenized --keep n,v --user-dict words.txt",
        "tag records.jsonl --field text --tagset upos",
        f"train {supplement} --dev {DEV} --templates accurate --max-size 20 --iterations 2 -o accurate.model",
        f"train {TRAIN} {DEV} --weights 2,1 --base accurate.model --algorithm gis --iterations 2 -o adapted.model",
        "tag text.txt -m adapted.model",
        f"eval {DEV} --report report.html",
        "count text.txt --pattern 'a n*' -o counts.csv",
        "tag text.txt -o tokens.parquet",
        "explain 他把门锁好了",
        "discover text.txt --min-count 2",
        "select text.txt --top 5",
        f"events {TRAIN} -o train.events",
        "maxent fit train.events --iterations 2 --algorithm scgis",
    ]
    needed = set(json.loads(run_python(LIST_KERNELS, tmp_path, -1, API_CALLS, *command_lines)))
    assert needed and needed - compiled_kernels == set()


def test_every_kernel_that_python_calls_is_compiled(compiled_kernels):
    sources = Path(postagger.__file__).parent.rglob("*.py")
    nodes = [node for path in sources for node in ast.walk(ast.parse(path.read_text("utf-8")))]
    functions = (node for node in nodes if isinstance(node, ast.FunctionDef))
    kernels = {node.name for node in functions if "kernel" in map(ast.unparse, node.decorator_list)}
    # An entry kernel is passed as an argument, to `run_kernel` or the like; other kernels are only called.
    arguments = (argument for node in nodes if isinstance(node, ast.Call) for argument in node.args)
    entry_kernels = kernels & {argument.id for argument in arguments if isinstance(argument, ast.Name)}
    compiled = {name.rpartition("_")[0] for name in compiled_kernels}
    assert entry_kernels == compiled, "add a job to commands/compile.py"


def test_the_cache_directory_is_filled_and_named(compiled_kernels, tmp_path, monkeypatch):
    run_cli("compile")  # loads the kernels into this process, so that the second run only stores them
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert run_cli("compile").out.endswith(f" kernels are cached in {tmp_path / 'postagger'}\n")
    assert {path.stem for path in (tmp_path / "postagger").iterdir()} >= compiled_kernels

    (tmp_path / "file").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file"))
    assert run_expecting_error("compile").startswith(f"cannot write the kernel cache ({tmp_path / 'file'}")
