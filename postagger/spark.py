"""Tags a column of a Spark DataFrame."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from postagger.errors import PostaggerError
from postagger.tagging.tagger import Tagger, load

try:
    import pyarrow as pa
    from pyspark.errors import AnalysisException
    from pyspark.sql import Column, DataFrame
    from pyspark.sql.functions import arrow_udf
    from pyspark.sql.types import StringType
except ImportError as error:
    raise PostaggerError(
        f"tagging on Spark needs PySpark 4.1 or later and PyArrow ({error}); in a checkout of postagger, "
        'run: pip install ".[spark]"'
    ) from None

_SPARK_TYPE = "array<struct<word: string, tag: string, start: int, end: int>>"


def tag_column(frame: DataFrame, input_column: str, output_column: str, tagger: Tagger | None = None) -> DataFrame:
    """Return `frame` with `output_column`: the (word, tag, start, end) structs of each text in `input_column`.

    A null text gives null. `tagger`, by default the shipped model, is sent to the workers with its current settings
    and dictionary. Raises `PostaggerError` if `input_column` is not a string column of `frame`.
    """
    if tagger is not None and not isinstance(tagger, Tagger):
        raise PostaggerError(f"tag_column takes a tagger from postagger.load, not {tagger!r:.40}")
    texts = _get_text_column(frame, input_column)
    model = (tagger or load()).to_bytes()

    def tag(columns: Iterator[pa.Array]) -> Iterator[pa.Array]:
        worker_tagger = _load_worker_tagger(model)
        for column in columns:
            yield _tag_array(worker_tagger, column)

    # Spark would copy a deterministic UDF into each filter on its result, including the one that `explode` implies.
    return frame.withColumn(output_column, arrow_udf(tag, _SPARK_TYPE).asNondeterministic()(texts))


@lru_cache(maxsize=4)
def _load_worker_tagger(model: bytes) -> Tagger:
    """Cached, because Spark reuses a worker process and sends `model` again with each task."""
    return Tagger.from_bytes(model)


def _get_text_column(frame: DataFrame, name: str) -> Column:
    try:
        # A name with a dot in it is a column if there is one, else a field of a struct.
        column = frame["`{}`".format(name.replace("`", "``")) if name in frame.columns else name]
        data_type = frame.select(column).schema[0].dataType
    except AnalysisException:
        raise PostaggerError(
            f"the frame has no single column {name!r}; choose from {', '.join(frame.columns)}"
        ) from None
    if not isinstance(data_type, StringType):
        raise PostaggerError(f"column {name!r} holds {data_type.simpleString()}, not text; cast it to string")
    return column


def _tag_array(tagger: Tagger, column: pa.Array) -> pa.Array:
    """Return the list of tokens of each text in `column`."""
    table = tagger.tag_table(_replace_invalid_utf8(column))
    offsets = np.searchsorted(table["row"].to_numpy(), np.arange(len(column) + 1)).astype(np.int32)
    tokens = table.drop_columns("row").to_struct_array().combine_chunks()
    return pa.ListArray.from_arrays(offsets, tokens, mask=column.is_null())


def _replace_invalid_utf8(column: pa.Array) -> pa.Array:
    """Spark does not validate its strings, and shows invalid bytes as U+FFFD."""
    try:
        column.validate(full=True)
    except pa.ArrowInvalid:
        texts = [(data or b"").decode(errors="replace") for data in column.cast(pa.large_binary()).to_pylist()]
        return pa.array(texts, pa.large_string())
    return column
