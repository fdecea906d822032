"""What a model keeps of its corpus, for adaptation and evaluation. Tagging does not read it, so it is compressed."""

import zlib
from itertools import compress
from typing import NamedTuple

import numpy as np

from postagger.features.lexicon import WordCounts
from postagger.io import model_container, model_format
from postagger.io.model_container import get_array, require, require_range
from postagger.types import Array

_KIND = "training records"
_MAX_BYTES = 1 << 30


class TrainingRecords(NamedTuple):
    counts: WordCounts
    fingerprints: Array  # int32: of the sentences


def store_training_records(records: TrainingRecords, level: int = 6) -> dict[str, Array]:
    """Compress at zlib's `level`, without uncounted words. Integers become byte planes, and sorted ones differences."""
    counts = records.counts
    is_counted = np.bincount(counts.word_ids, minlength=len(counts.words)) > 0
    order = np.argsort(counts.word_ids, kind="stable")
    word_ids = (np.cumsum(is_counted) - 1)[counts.word_ids[order]]
    integers = {
        model_format.COUNTED_WORD_IDS: np.diff(word_ids, prepend=0),
        model_format.COUNTED_LABELS: counts.labels[order],
        model_format.PAIR_COUNTS: counts.frequencies[order],
        model_format.SAME_TAG_SUCCESSOR_COUNTS: counts.same_tag_successor_counts[is_counted],
        model_format.SENTENCE_FINGERPRINTS: np.diff(np.unique(records.fingerprints), prepend=0),
    }
    arrays = {key: values.astype("<i4").view(np.uint8).reshape(-1, 4).T for key, values in integers.items()}
    spellings = "".join(f"{word}\n" for word in compress(counts.words, is_counted.tolist()))
    arrays[model_format.COUNTED_WORDS] = np.frombuffer(spellings.encode("utf-8", "surrogatepass"), np.uint8)
    data = zlib.compress(model_container.pack(_KIND, {}, arrays), level)
    return {model_format.COMPRESSED_ARRAYS: np.frombuffer(data, np.uint8)}


def load_training_records(compressed: Array, tag_count: int) -> TrainingRecords:
    """Raises ModelError if the records are damaged."""

    def parse(_: object, arrays: dict[str, Array]) -> TrainingRecords:
        def read_integers(key: str) -> Array:
            return np.ascontiguousarray(get_array(arrays, key, np.uint8, 4, None).T).view("<i4").ravel()

        spellings = get_array(arrays, model_format.COUNTED_WORDS, np.uint8, None).tobytes()
        counts = WordCounts(
            spellings.decode("utf-8", "surrogatepass").split("\n")[:-1],
            np.cumsum(read_integers(model_format.COUNTED_WORD_IDS), dtype=np.int32),
            read_integers(model_format.COUNTED_LABELS),
            read_integers(model_format.PAIR_COUNTS),
            read_integers(model_format.SAME_TAG_SUCCESSOR_COUNTS),
        )
        validate_word_counts(counts, tag_count)
        return TrainingRecords(counts, np.cumsum(read_integers(model_format.SENTENCE_FINGERPRINTS), dtype=np.int32))

    with model_container.report_damage("model"):
        try:
            data = zlib.decompressobj().decompress(compressed.data, _MAX_BYTES)
        except zlib.error as error:
            raise ValueError(f"its word counts cannot be decompressed: {error}") from None
    return model_container.unpack(data, _KIND, parse)


def validate_word_counts(counts: WordCounts, tag_count: int) -> None:
    lengths = [len(counts.word_ids), len(counts.labels), len(counts.frequencies)]
    require(len(set(lengths)) == 1, f"the counted word IDs, labels and counts must have one length; got {lengths}")
    lengths = [len(counts.words), len(counts.same_tag_successor_counts)]
    require(len(set(lengths)) == 1, f"the counted words and their successor counts must have one length; got {lengths}")
    require_range(counts.word_ids, 0, len(counts.words), "counted word IDs")
    require_range(counts.labels, 0, tag_count, "counted labels")
    require_range(counts.frequencies, 1, 1 << 31, "(word, tag) counts")
    require_range(counts.same_tag_successor_counts, 0, 1 << 31, "same-tag successor counts")
