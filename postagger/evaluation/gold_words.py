"""Tags the gold segmentation, so that segmentation errors do not affect the result."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from postagger.evaluation.baseline import Baseline
from postagger.evaluation.gold import Batch, GoldCorpus, TagIndexer, concatenate_records
from postagger.model.fingerprints import compute_fingerprints
from postagger.tagging.runner import Spans
from postagger.tagging.tagger import Tagger
from postagger.types import Array


class GoldWordResults(NamedTuple):
    """The output of a tagger and of its baseline on the gold words."""

    tags: Array  # int32[tokens]: predicted tag IDs, from the corpus's `TagIndexer`
    probs: Array  # float32[tokens]: probability of the predicted tag
    is_seen: Array  # bool[tokens]: whether the word is in the training vocabulary
    is_baseline_correct: Array  # bool[tokens]
    is_training_sentence: Array  # bool[sentences]


def tag_gold_words(tagger: Tagger, gold: GoldCorpus) -> GoldWordResults:
    """Run `tagger` and its most-frequent-tag baseline on the words of `gold`."""
    baseline = Baseline(tagger, gold.tag_indexer)
    results = []
    for batch in gold.iter_batches("gold words"):
        tags, probs = tag_batch(tagger, batch, gold.tag_indexer, with_probs=True)
        baseline_tags, is_seen = baseline.predict_tags(chain.from_iterable(batch.sentences))
        is_training_sentence = np.isin(compute_fingerprints(batch.sentences), tagger.model.fingerprints)
        results.append(GoldWordResults(tags, probs, is_seen, baseline_tags == batch.tags, is_training_sentence))
    return concatenate_records(results)


def tag_batch(tagger: Tagger, batch: Batch, tag_indexer: TagIndexer, *, with_probs: bool) -> tuple[Array, Array]:
    """Return the predicted tag IDs of `batch`, and their probabilities (empty unless `with_probs`)."""
    windows: list[Spans] = [
        runner.get_spans(0, with_probs) for runner in tagger.decode_sentences(batch.sentences, with_scores=with_probs)
    ]
    tags = tag_indexer.assign_ids(tagger.output_tags)[np.concatenate([window.tags for window in windows])]
    probs = np.concatenate([[] if window.probs is None else window.probs for window in windows])
    return tags, probs.astype(np.float32)
