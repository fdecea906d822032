import pytest

from postagger.runtime.jit import compile_kernel, to_memoryviews
from postagger.text.buffer import DEFAULT_CONSTRAINTS, JOIN, TextBuffer
from postagger.text.code_points import to_code_points
from postagger.text.pretokenizer import classify_atomic_token, preprocess_text


@pytest.fixture(scope="session")
def preprocess(default_tagger):
    """Returns the filled buffer of a string. It has no spare capacity, so an uncompiled read past its end raises."""
    table = default_tagger.model.vocabulary.character_table

    def preprocess_string(string, is_compiled=False):
        text = TextBuffer.allocate(len(string))
        text.codes[: len(string)] = to_code_points(string)
        if is_compiled:
            compile_kernel(preprocess_text)(table, text, len(string))
        else:
            preprocess_text(to_memoryviews(table), to_memoryviews(text), len(string))
        return to_memoryviews(text)

    return preprocess_string


@pytest.fixture(scope="session")
def find_tokens(preprocess):
    """Returns the atomic tokens of a string with their classes, after checking that the constraints agree."""

    def find(string):
        text, tokens, start = preprocess(string), [], 0
        constraints = [DEFAULT_CONSTRAINTS[boundary_type] for boundary_type in text.boundary_types]
        while start < len(string):
            end = max(text.token_ends[start], start + 1)
            if text.token_ends[start]:
                assert set(constraints[start + 1 : end]) <= {JOIN}
                tokens.append((string[start:end], classify_atomic_token(text, start, end)))
            start = end
        return tokens

    return find
