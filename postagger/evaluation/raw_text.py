"""Segments and tags the raw text of a gold corpus."""

import numpy as np

from postagger.evaluation.gold import GoldCorpus, concatenate_records
from postagger.evaluation.person_names import follow_name_convention, is_usually_joined
from postagger.evaluation.tokenization import Tokenization, find_invisible_characters
from postagger.tagging.output_mapping import get_name_tag
from postagger.tagging.runner import Spans
from postagger.tagging.tagger import Tagger
from postagger.text.code_points import to_code_points
from postagger.text.windows import join_as_raw_text
from postagger.types import Array


def tag_raw_text(tagger: Tagger, gold: GoldCorpus, *, with_confidences: bool) -> Tokenization:
    """Tag the raw text of `gold`. Personal names follow the corpus's convention, whatever `join_names` is."""
    tokens, is_name = _tag_batches(_with_join_names(tagger, False), gold, with_confidences)
    if is_usually_joined(tokens, is_name, gold):
        tokens, _ = _tag_batches(_with_join_names(tagger, True), gold, with_confidences)
    return follow_name_convention(tokens, gold)


def _with_join_names(tagger: Tagger, join_names: bool) -> Tagger:
    return tagger if tagger.settings["join_names"] == join_names else tagger.with_settings(join_names=join_names)


def _tag_batches(tagger: Tagger, gold: GoldCorpus, with_confidences: bool) -> tuple[Tokenization, Array]:
    """Return the predicted tokens, and whether each has the model's native tag for personal names."""
    name_tag = get_name_tag(tagger.model)
    is_name_label = np.array([tag == name_tag for tag in tagger.native_tags])
    tag_ids = gold.tag_indexer.assign_ids(tagger.output_tags)
    batches, name_masks = [], []
    for batch in gold.iter_batches("raw text"):
        text, _, _ = join_as_raw_text(batch.sentences)
        spans = Spans.join(list(tagger.iter_spans(text, with_confidences=with_confidences)))
        invisible = np.flatnonzero(np.isin(to_code_points(text), list(map(ord, find_invisible_characters(text)))))
        lengths = np.diff(spans.ends - np.searchsorted(invisible, spans.ends), prepend=0).astype(np.int32)
        batches.append(Tokenization(lengths, tag_ids[spans.tags], spans.confidences).select(lengths > 0))
        name_masks.append(is_name_label[spans.labels[lengths > 0]])
    return concatenate_records(batches), np.concatenate(name_masks)
