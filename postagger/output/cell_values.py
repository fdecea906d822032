"""Converts the typed values of JSON, .xlsx and Parquet records for formats that lack their type."""

import base64
import datetime
import json
import math
from typing import Any


def format_cell(value: Any) -> str:
    """Return `value` as text: "" for None, ISO 8601 for dates and times, Base64 for bytes, JSON for containers."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool() | list() | tuple() | dict():
            return format_json(value)
        case datetime.datetime():
            return value.isoformat(" ")
        case bytes():
            return base64.b64encode(value).decode()
        case _:
            return str(value)


def format_json(value: Any) -> str:
    """Return `value` as strict JSON, with null for NaN and the infinities."""
    try:
        return _ENCODER.encode(value)
    except ValueError:
        return _ENCODER.encode(_replace_non_finite(value))


def _replace_non_finite(value: Any) -> Any:
    match value:
        case float() if not math.isfinite(value):
            return None
        case list() | tuple():
            return list(map(_replace_non_finite, value))
        case dict():
            return {key: _replace_non_finite(item) for key, item in value.items()}
        case _:
            return value


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=format_cell)
