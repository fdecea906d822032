import errno
from unittest import mock

import pytest
from cli_support import run_expecting_error

from postagger.commands.messages import describe_system_error, rewrite_parameters


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("name it with `encoding=` (such as big5)", "name it with --encoding (such as big5)"),
        (
            "use `format=\"pfr\"` or `format='slash'` or `column=xpos`",
            "use --format pfr or --format slash or --column xpos",
        ),
        ("pass `skip_bad_lines=True`", "pass --skip-bad-lines"),
        ("pass `join_names=False`", "pass --no-join-names"),
        ("raise `max_iter=`", "raise --iterations"),
        ("the columns `word` and `tag`; sep=;", "the columns `word` and `tag`; sep=;"),
    ],
)
def test_parameters_are_rewritten_as_options(message, expected):
    assert rewrite_parameters(message) == expected


def chain_errors(error, cause):
    error.__context__ = cause
    return error


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (MemoryError(), "out of memory"),
        (OSError(errno.ENOMEM, "Cannot allocate memory"), "out of memory"),
        (
            chain_errors(OSError("reinstall it"), OSError("a.so: failed to map segment from shared object")),
            "out of memory",
        ),
        (RuntimeError("can't start new thread"), "cannot start a thread"),
        (OSError(errno.EMFILE, "Too many open files", "cache/kernel"), "cache/kernel: Too many open files"),
    ],
)
def test_a_failure_while_tagging_is_not_blamed_on_the_output(error, message, tmp_path):
    with mock.patch("postagger.Tagger.iter_spans", side_effect=error):
        assert run_expecting_error("tag -t 好 -o", str(tmp_path / "out")).startswith(message)
    assert not list(tmp_path.iterdir())


def test_a_bug_is_not_reported_as_a_system_error():
    assert describe_system_error(RuntimeError("bug")) is None
