"""The most-frequent-tag baseline: each word gets the tag that it had most often in training."""

from collections import Counter
from collections.abc import Iterable
from itertools import repeat

import numpy as np

from postagger.evaluation.gold import TagIndexer
from postagger.tagging.tagger import Tagger
from postagger.tagsets.mapping import build_tag_map
from postagger.text.normalization import fold_text
from postagger.types import Array


class Baseline:
    """Built from the training counts of a tagger's model, mapped to the tagger's tag set."""

    def __init__(self, tagger: Tagger, tag_indexer: TagIndexer) -> None:
        model = tagger.model
        self._character_table = model.vocabulary.character_table
        counts = model.get_word_counts()
        tag_map, word_overrides = build_tag_map(str(tagger.settings["tagset"]), model.tags)
        words = [counts.words[word_id] for word_id in counts.word_ids.tolist()]
        native_tags = [model.tags[label] for label in counts.labels.tolist()]
        tag_ids = tag_indexer.assign_ids(
            word_overrides.get(word, {}).get(tag, tag_map[tag]) for word, tag in zip(words, native_tags, strict=True)
        )
        # The mapping may merge native tags, so their counts are summed before the argmax.
        pair_counts: Counter[tuple[str, int]] = Counter()
        for word, tag_id, count in zip(words, tag_ids.tolist(), counts.frequencies.tolist(), strict=True):
            pair_counts[word, tag_id] += count
        self._majority_tags = dict(pair for pair, _ in reversed(pair_counts.most_common()))

        # OOV words get the majority tag of the rarest training words, which are normally the hapax legomena.
        word_frequencies = np.bincount(counts.word_ids, counts.frequencies)[counts.word_ids]
        is_rare = word_frequencies == word_frequencies.min(initial=np.inf)
        self._oov_tag = np.bincount(tag_ids[is_rare], counts.frequencies[is_rare], minlength=1).argmax()

    def predict_tags(self, words: Iterable[str]) -> tuple[Array, Array]:
        """Return each word's tag ID, and whether the word is in the training vocabulary."""
        normalized = fold_text(self._character_table, "\n".join(words)).split("\n")
        tag_ids = np.fromiter(map(self._majority_tags.get, normalized, repeat(self._oov_tag)), np.int32)
        return tag_ids, np.fromiter(map(self._majority_tags.__contains__, normalized), bool)
