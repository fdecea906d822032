"""The parts of a model that kernels read."""

from typing import NamedTuple

from postagger.features.compiler import TemplateTables
from postagger.features.schedule import Schedule
from postagger.features.words import WordExtractor
from postagger.model.softmax import Softmax
from postagger.model.weights import Weights
from postagger.text.normalization import CharacterTable
from postagger.types import Array


class Tables(NamedTuple):
    character_table: CharacterTable
    boundary_constraints: Array  # uint8[boundary types]
    character_templates: TemplateTables
    character_weights: Weights
    extractor: WordExtractor  # with the lexicon and the word templates
    schedule: Schedule
    word_weights: Weights
    softmax: Softmax
    name_label: int  # of personal names; -1 if the model has none
