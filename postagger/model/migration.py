"""Converts a tagger model of an earlier format to the current one, losing nothing."""

from typing import Any

import numpy as np

from postagger.features.lexicon import WordCounts
from postagger.io import model_format
from postagger.io.model_container import get_array
from postagger.io.model_format import LexiconLimits
from postagger.model.corpus_conventions import infer_class_labels, infer_constraints
from postagger.model.text_tables import TextTables, load_character_table, store_text_tables
from postagger.model.training_records import TrainingRecords, store_training_records, validate_word_counts
from postagger.text.normalization import fold_radicals
from postagger.text.pretokenizer import DEFAULT_CONSTRAINTS
from postagger.types import Array

_BOUNDARY_TYPE_COUNT, _TOKEN_CLASS_COUNT = 16, 5  # in format 1
_COUNT_KEYS = (
    model_format.COUNTED_WORD_IDS,
    model_format.COUNTED_LABELS,
    model_format.PAIR_COUNTS,
    model_format.SAME_TAG_SUCCESSOR_COUNTS,
)


def migrate_format_1(header: dict[str, Any], arrays: dict[str, Array]) -> None:
    """Update `header` and `arrays` in place. Raises ValueError if they are damaged."""
    spellings = get_array(arrays, model_format.COUNTED_WORDS, np.uint8, None).tobytes()
    words = spellings.decode("utf-8", "surrogatepass").split("\n")
    counts = WordCounts._make([words, *(get_array(arrays, key, np.int32, None) for key in _COUNT_KEYS)])
    validate_word_counts(counts, len(header["tags"]))
    fingerprints = get_array(arrays, model_format.SENTENCE_FINGERPRINTS, np.int32, None)
    for key in (*_COUNT_KEYS, model_format.COUNTED_WORDS, model_format.SENTENCE_FINGERPRINTS):
        del arrays[key]
    arrays |= store_training_records(TrainingRecords(counts, fingerprints), level=0)
    arrays |= store_text_tables(_complete_text_tables(arrays, counts))
    header["lexicon_limits"] = LexiconLimits(min_corpus_count=1, min_jieba_frequency=1)
    header["substitutes_all_classes"] = False


def _complete_text_tables(arrays: dict[str, Array], counts: WordCounts) -> TextTables:
    """Add the boundary types, the token classes and the folded radicals that format 1 lacks."""
    constraints = get_array(arrays, model_format.BOUNDARY_CONSTRAINTS, np.uint8, _BOUNDARY_TYPE_COUNT)
    constraints = np.array([*constraints, *DEFAULT_CONSTRAINTS[_BOUNDARY_TYPE_COUNT:]], np.uint8)
    class_labels = get_array(arrays, model_format.TOKEN_CLASS_LABELS, np.int32, _TOKEN_CLASS_COUNT)
    return TextTables(
        fold_radicals(load_character_table(arrays)),
        infer_constraints(constraints, counts),
        infer_class_labels(class_labels, counts),
    )
