import pytest

from postagger.evaluation.model_info import ModelInfo
from postagger.evaluation.rendering.template_names import describe_templates
from postagger.features.attributes import CHARACTER_ATTRIBUTES, WORD_ATTRIBUTES
from postagger.features.templates import get_template_directory, read_templates


def read_built_in(name):
    return list(map(str, read_templates(name, CHARACTER_ATTRIBUTES if "segmenter" in name else WORD_ATTRIBUTES)))


def describe(templates):
    return describe_templates(ModelInfo("", "", False, {}, {"tagger": templates}))["tagger"]


@pytest.mark.parametrize("name", sorted(path.stem for path in get_template_directory().glob("*.txt")))
def test_a_built_in_set_is_described_by_its_name(name):
    assert describe(read_built_in(name)) == name


def test_a_modified_set_is_described_by_its_changes():
    first, *others = read_built_in("default")
    assert describe([first, *others, "word[7]"]) == "default plus word[7]"
    assert describe([*others, "word[7]", "word[8]"]) == f"default plus word[7]; word[8] minus {first}"
