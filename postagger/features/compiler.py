"""Compiles templates to integer tables. The kernels here evaluate them, in training and in tagging.

A template group is a list of terms with one table of weights. Each word template is a group. Character templates
that differ only by a shift share a group: `char[-1] & char[0]` and `char[0] & char[1]` both read a character bigram,
so each bigram is looked up once, and its row holds the weights for both shifts.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from postagger.errors import TemplateError
from postagger.features.attributes import EDGE_NAME, NONE_NAME, Attribute, AttributeSet, Vocabulary
from postagger.features.templates import Template, TemplateTerm
from postagger.hashing.keys import SEED, hash_combine
from postagger.io.model_format import ATTRIBUTE_HASH_ORDER
from postagger.runtime.jit import kernel
from postagger.types import Array

COLUMN, OFFSET, FIRST_LITERAL, END_LITERAL, NEGATED, VALUE_COUNT = range(6)
FIRST_TERM, FIRST_CONDITION, END_TERM, FIRST_SHIFT, SHIFT_COUNT = range(5)

type KeyReader = tuple[int, int, tuple[int, int, int], tuple[int, int, int]]


class TemplateTables(NamedTuple):
    terms: Array  # int64[terms, 6]: COLUMN, OFFSET, ...; in each group, the conditions come last
    literals: Array  # int64: sorted within each term
    groups: Array  # int64[groups, 5]: FIRST_TERM, FIRST_CONDITION, ...
    is_used: Array  # uint8[attributes]: 1 if a template names the attribute
    history: int  # the number of preceding tags that templates depend on
    max_offset: int  # at least 1; sentences are separated by this many positions


class CompiledTemplates(NamedTuple):
    templates: Sequence[Template]
    tables: TemplateTables
    group_assignments: Sequence[tuple[int, int]]  # each template's (group, shift)


def compile_templates(
    templates: Sequence[Template], attributes: AttributeSet, vocabulary: Vocabulary, *, share_shifts: bool
) -> CompiledTemplates:
    """Raises TemplateError if a condition names a value that its attribute never has."""
    members_by_terms: dict[tuple[TemplateTerm, ...], list[tuple[int, int]]] = {}
    for index, template in sorted(enumerate(templates), key=lambda item: _get_group_order(item[1])):
        shift = min(term.offset for term in template.terms) if share_shifts else 0
        terms = (term._replace(offset=term.offset - shift) for term in template.terms)
        members_by_terms.setdefault(tuple(sorted(terms, key=_get_term_order)), []).append((index, shift))

    term_rows, group_rows, assignments = [], [], {}
    literals: list[int] = []
    for group, (group_terms, members) in enumerate(members_by_terms.items()):
        template = templates[members[0][0]]
        for term in group_terms:
            attribute = attributes[term.attribute]
            values = _encode_literals(term, attribute, vocabulary, template.source_location)
            literal_range, value_count = (
                (len(literals), len(literals) + len(values)),
                vocabulary.count_values(attribute),
            )
            term_rows.append((attribute.column, term.offset, *literal_range, term.negated, value_count))
            literals += values
        shifts, end = [shift for _, shift in members], len(term_rows)
        first_term, first_condition = end - len(group_terms), end - len(template.conditions)
        group_rows.append((first_term, first_condition, end, min(shifts), max(shifts) - min(shifts) + 1))
        assignments.update({index: (group, shift) for index, shift in members})

    term_table = np.array(term_rows, np.int64).reshape(-1, 6)
    is_used = np.zeros(len(attributes), np.uint8)
    is_used[term_table[:, COLUMN]] = 1
    tables = TemplateTables(
        term_table,
        np.array(literals, np.int64),
        np.array(group_rows, np.int64).reshape(-1, 5),
        is_used,
        history=max((template.history for template in templates), default=0),
        max_offset=max([1, *(abs(term.offset) for template in templates for term in template.terms)]),
    )
    return CompiledTemplates(templates, tables, [assignments[index] for index in range(len(templates))])


def _get_term_order(term: TemplateTerm) -> tuple[Any, ...]:
    return bool(term.literals), ATTRIBUTE_HASH_ORDER.index(term.attribute), term.offset, term.literals, term.negated


def _get_group_order(template: Template) -> tuple[Any, ...]:
    """The order of the weight tables in a model file."""
    return template.history > 0, sorted(map(_get_term_order, template.conditions))


def _encode_literals(
    term: TemplateTerm, attribute: Attribute, vocabulary: Vocabulary, source_location: str
) -> list[int]:
    values = set()
    for literal in term.literals:
        if (value := vocabulary.encode(attribute, literal)) is None:
            choices = ", ".join([*vocabulary.get_names(attribute), NONE_NAME, EDGE_NAME])
            raise TemplateError(f"{source_location}: {term.attribute} is never {literal!r}; choose from {choices}")
        values.add(value)
    return sorted(values)


@kernel
def get_key_reader(templates: TemplateTables, group: int) -> KeyReader:
    """The terms that a group reads, as scalars that stay in registers during a loop over positions."""
    first, terms = templates.groups[group, FIRST_TERM], templates.terms
    second, third = min(first + 1, len(terms) - 1), min(first + 2, len(terms) - 1)
    return (
        first,
        templates.groups[group, FIRST_CONDITION] - first,
        (terms[first, COLUMN], terms[second, COLUMN], terms[third, COLUMN]),
        (terms[first, OFFSET], terms[second, OFFSET], terms[third, OFFSET]),
    )


@kernel
def compute_key(templates: TemplateTables, reader: KeyReader, columns: Array, position: int) -> int:
    """Hash the values that a group reads at `position`."""
    first, count, column, offset = reader
    key = SEED
    if count > 0:
        key = hash_combine(key, columns[column[0], position + offset[0]])
    if count > 1:
        key = hash_combine(key, columns[column[1], position + offset[1]])
    if count > 2:
        key = hash_combine(key, columns[column[2], position + offset[2]])
        for term in range(first + 3, first + count):
            key = hash_combine(key, columns[templates.terms[term, COLUMN], position + templates.terms[term, OFFSET]])
    return key


@kernel
def has_conditions(templates: TemplateTables, group: int) -> bool:
    result: bool = templates.groups[group, FIRST_CONDITION] < templates.groups[group, END_TERM]
    return result


@kernel
def evaluate_conditions(templates: TemplateTables, group: int, columns: Array, position: int) -> bool:
    """Whether all the group's conditions hold at `position`."""
    result, terms = True, templates.terms
    for term in range(templates.groups[group, FIRST_CONDITION], templates.groups[group, END_TERM]):
        value = columns[terms[term, COLUMN], position + terms[term, OFFSET]]
        low, high = terms[term, FIRST_LITERAL], terms[term, END_LITERAL]
        while high - low > 1:
            middle = (low + high) >> 1
            low, high = (middle, high) if templates.literals[middle] <= value else (low, middle)
        result &= (templates.literals[low] == value) != (terms[term, NEGATED] == 1)
    return result
