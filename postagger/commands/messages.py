"""Turns library messages and system errors into messages for the command line."""

import errno
import re

_PARAMETER_PATTERN = re.compile(r"`([a-z][a-z0-9_]*)=([^`\n]*)`")
_OPTION_NAMES = {"max_iter": "iterations"}  # the parameters whose option has a different name
_MAPPING_FAILURE = "failed to map segment"  # how the dynamic loader reports that the address space is exhausted


def rewrite_parameters(message: str) -> str:
    """Return `message` with each parameter in backticks replaced by the corresponding option.

    `encoding=` becomes --encoding, `format="pfr"` becomes --format pfr, `skip_bad_lines=True` becomes
    --skip-bad-lines, and `join_names=False` becomes --no-join-names.
    """
    return _PARAMETER_PATTERN.sub(_format_option, message)


def describe_system_error(error: BaseException) -> str | None:
    """Return a message that names the file or the resource that failed, or None if `error` is a bug."""
    cause: BaseException | None = error
    while cause is not None:  # libraries wrap these failures in errors that suggest reinstalling them
        if (
            isinstance(cause, MemoryError)
            or getattr(cause, "errno", 0) == errno.ENOMEM
            or _MAPPING_FAILURE in str(cause)
        ):
            return "out of memory; raise the memory limit, or use a smaller input or fewer --workers"
        if isinstance(cause, RuntimeError) and "can't start new thread" in str(cause):
            return "cannot start a thread; raise the system's thread or memory limit"
        cause = cause.__cause__ or cause.__context__
    if not isinstance(error, OSError):
        return None
    return f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)


def _format_option(match: re.Match[str]) -> str:
    name, value = _OPTION_NAMES.get(match[1], match[1]).replace("_", "-"), match[2]
    if value == "False":
        return f"--no-{name}"
    return f"--{name}" if value in ("", "True") else f"--{name} {value.strip('\'"')}"
