"""Refuses adaptations that would destroy what the base model knows."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from postagger.errors import CorpusError, TemplateError
from postagger.features.templates import Template
from postagger.model.model import Model
from postagger.tagsets.mapping import build_tag_map, has_mapping
from postagger.text.normalization import fold_text
from postagger.types import Sentence

MIN_KNOWN_TOKENS = 20  # of known words, needed to judge a tag set


def check_templates(base: Sequence[Template], new: Sequence[Template]) -> None:
    """A base's weights only work together, and its corpus is not there to learn replacements from."""
    kept = {frozenset(template.terms) for template in new}
    if missing := [template for template in base if frozenset(template.terms) not in kept]:
        raise TemplateError(
            f"the templates lack {len(missing)} of the base model's, such as `{missing[0]}`, so it would forget "
            "what it knows; add to its templates, which `postagger info` lists, or train without a base"
        )


def check_tags(base: Model, sentences: Iterable[Sentence]) -> None:
    """New tags are allowed, but a corpus in another tag set would give a model that outputs a mixture of the two."""
    counts = base.get_word_counts()
    order = np.argsort(counts.frequencies, kind="stable")
    pairs = zip(counts.word_ids[order].tolist(), counts.labels[order].tolist(), strict=True)
    top_tags = {counts.words[word_id]: base.tags[label] for word_id, label in pairs}
    pair_counts = Counter(chain.from_iterable(sentences))
    known: Counter[tuple[str, str, str]] = Counter()  # (word, its tag in the base, its tag in the corpus)
    for (word, tag), count in pair_counts.items():
        if top_tag := top_tags.get(folded := fold_text(base.vocabulary.character_table, word)):
            known[folded, top_tag, tag] += count
    if has_mapping("jieba", base.tags):
        _refuse_jieba_tags(base, known)
    new_tags: Counter[str] = Counter()
    for (_, _, tag), count in known.items():
        if tag not in base.tags:
            new_tags[tag] += count
    if known.total() >= MIN_KNOWN_TOKENS and new_tags.total() * 2 > known.total():
        examples = ", ".join(repr(tag) for tag, _ in new_tags.most_common(3))
        raise CorpusError(
            f"the corpus has another tag set than the base model: {new_tags.total() / known.total():.0%} of its "
            f"known words have tags such as {examples}; train without a base or, for CoNLL-U, set `column=`"
        )


def _refuse_jieba_tags(base: Model, known: Counter[tuple[str, str, str]]) -> None:
    """jieba's tag set shares most tags with PKU's, so only the words on which the two differ can show it."""
    tag_map, token_count = build_tag_map("jieba", base.tags), 0
    replacements: Counter[tuple[str, str]] = Counter()
    for (word, base_tag, tag), count in known.items():
        jieba_tag = tag_map.words.get(word, {}).get(base_tag, tag_map.tags[base_tag])
        if jieba_tag not in base.tags:
            token_count += count
            replacements[jieba_tag, base_tag] += count * (tag == jieba_tag)
    if replacements.total() * 2 > token_count:
        changes = ", ".join(f"{old} to {new}" for (old, new), count in replacements.most_common() if count)
        raise CorpusError(
            f"the corpus has jieba's tags, and the base model has PKU's; change {changes}, or train without a base"
        )
