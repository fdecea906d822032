"""Recovers the readable form of a word template's predicate, which kernels know only as a hash key."""

from collections.abc import Iterator, Mapping

from postagger.features.attributes import WORD_ATTRIBUTES, Vocabulary
from postagger.features.templates import Template, TemplateTerm
from postagger.types import Array


def read_values(
    template: Template, vocabulary: Vocabulary, columns: Array, words: Mapping[int, str], position: int
) -> Iterator[tuple[TemplateTerm, str | None]]:
    """Yield each term with the value that it reads, or None for a condition. `words` maps positions to folded words."""
    for term in template.terms:
        attribute, index = WORD_ATTRIBUTES[term.attribute], position + term.offset
        value = int(columns[attribute.column, index])
        yield term, None if term.literals else vocabulary.decode(attribute, value, words.get(index, ""))
