import errno
import os
import shutil
import time
from pathlib import Path

import pytest

import postagger
from postagger.runtime import kernel_cache
from postagger.runtime.kernel_cache import read_entry, write_entry

KERNEL_SOURCE = """
import sys
from postagger.runtime import jit
@jit.kernel
def clamp(value):
    return max(value, 0) if value not in (1, 2) else 0
"""
RUN_KERNEL = f"{KERNEL_SOURCE}print(jit.compile_kernel(clamp)(7), 'numba' in sys.modules)"
COMPILED, LOADED = "7 True\n", "7 False\n"


@pytest.fixture
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    return tmp_path / "postagger"


def test_a_corrupt_entry_is_a_miss(cache_directory):
    write_entry("name", b"object code")
    (path,) = cache_directory.iterdir()
    contents = path.read_bytes()
    assert read_entry("name").object_code == b"object code"
    shutil.copy(path, path.with_stem("other"))
    assert read_entry("other") is None
    for index in range(len(contents)):
        for corrupt in contents[:index], contents[:index] + bytes([contents[index] ^ 1]) + contents[index + 1 :]:
            path.write_bytes(corrupt)
            assert read_entry("name") is None


def test_a_failed_write_names_the_directory_and_leaves_no_file(cache_directory, monkeypatch):
    def fill_disk(path, _):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_disk)
    with pytest.raises(OSError, match="No space left") as error:
        write_entry("name", b"")
    assert str(cache_directory) in str(error.value)
    assert not list(cache_directory.iterdir())


def test_a_read_only_cache_is_read(cache_directory, monkeypatch):
    def refuse_change(*_):
        raise OSError(errno.EROFS, "Read-only file system")

    write_entry("name", b"object code")
    monkeypatch.setattr(os, "utime", refuse_change)  # permissions would not stop root
    assert read_entry("name").object_code == b"object code"


def test_the_next_directory_is_used_if_the_first_is_unwritable(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(kernel_cache, "get_cache_directories", lambda: [tmp_path / "file", tmp_path / "second"])
    write_entry("name", b"object code")
    assert read_entry("name").object_code == b"object code"


def test_only_long_unused_entries_are_deleted(cache_directory):
    for name in "stale", "used", "recent":
        write_entry(name, b"")
    (cache_directory / "unrelated.pyc").touch()
    for path in cache_directory.iterdir():
        timestamp = time.time() - (7 if path.stem == "recent" else 60) * 24 * 3600
        os.utime(path, (timestamp, timestamp))
    read_entry("used")
    write_entry("new", b"")
    assert {path.stem for path in cache_directory.iterdir()} == {"used", "recent", "new", "unrelated"}


def test_a_truncated_entry_is_replaced_and_then_loads_without_numba(cache_directory, run_python):
    assert run_python(RUN_KERNEL) == COMPILED
    (path,) = cache_directory.iterdir()
    os.truncate(path, 100)
    assert run_python(RUN_KERNEL, NUMBA_DISABLE_JIT="1") == COMPILED
    assert run_python(RUN_KERNEL) == LOADED


def test_an_entry_loads_on_another_cpu_model_unless_it_lacks_the_instructions(cache_directory, run_python):
    patch = "from llvmlite import binding as llvm\n"
    assert run_python(RUN_KERNEL) == COMPILED
    assert run_python(f"{patch}llvm.get_host_cpu_name = lambda: 'other'\n{RUN_KERNEL}") == LOADED
    if run_python("from postagger.runtime.native_code import get_target; print(get_target()[1])") == "x86-64-v3\n":
        assert run_python(f"{patch}llvm.get_host_cpu_features = llvm.FeatureMap\n{RUN_KERNEL}") == COMPILED


def test_an_unwritable_cache_is_only_logged(cache_directory, run_python):
    cache_directory.touch()
    output = run_python(f"import logging, sys; logging.basicConfig(level='INFO', stream=sys.stdout)\n{RUN_KERNEL}")
    assert "INFO:postagger:compiling the kernel clamp" in output
    assert "cannot write the kernel cache" in output
    assert output.endswith(COMPILED)


def test_a_zipped_package_uses_the_user_cache_directory(tmp_path, run_python):
    ignore = shutil.ignore_patterns("*.model", "__pycache__")
    shutil.copytree(Path(postagger.__file__).parent, tmp_path / "source" / "postagger", ignore=ignore)
    archive = shutil.make_archive(tmp_path / "package", "zip", tmp_path / "source")
    code = f"import sys; sys.path.insert(0, sys.argv[1])\n{RUN_KERNEL}\nassert '.zip' in jit.__file__"
    variables = {"NUMBA_CACHE_DIR": "", "XDG_CACHE_HOME": str(tmp_path), "LOCALAPPDATA": str(tmp_path)}
    assert [run_python(code, archive, **variables) for _ in range(2)] == [COMPILED, LOADED]
    assert run_python(RUN_KERNEL, NUMBA_CACHE_DIR=str(tmp_path)) == LOADED  # the unzipped package shares the entry


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_forked_during_a_compilation_can_compile(cache_directory, run_python):
    code = f"""{KERNEL_SOURCE}
import os, signal, threading, time, warnings
warnings.simplefilter("ignore", DeprecationWarning)
signal.alarm(120)
threading.Thread(target=jit.compile_kernel(clamp), args=[7]).start()
while "numba" not in sys.modules:
    time.sleep(0.001)
if os.fork() == 0:
    signal.alarm(120)
    thread = threading.Thread(target=lambda: print(jit.compile_kernel(clamp)(7.5), flush=True))
    thread.start()
    thread.join()
    os._exit(0)
os.wait()
"""
    assert run_python(code) == "7.5\n"
