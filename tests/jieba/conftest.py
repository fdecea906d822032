import pytest

import postagger.posseg
from postagger.tagging.lazy_tagger import LazyTagger


@pytest.fixture(autouse=True)
def empty_shared_dictionary(monkeypatch):
    """Gives the module-level tokenizers an empty dictionary, and restores theirs after the test."""
    for name, value in vars(LazyTagger()).items():
        monkeypatch.setattr(postagger.posseg.dt._lazy_tagger, name, value)
