from random import Random

import pytest


@pytest.fixture(scope="session")
def plant_words(sample_corpus):
    """Returns the sample corpus as raw lines, with each word of `counts` in place of that many nouns."""

    def plant(counts):
        sentences = [[word for word, _ in sentence] for sentence in sample_corpus]
        nouns = [
            (row, column)
            for row, sentence in enumerate(sample_corpus)
            for column, (word, tag) in enumerate(sentence)
            if tag == "n" and len(word) > 1
        ]
        Random(1).shuffle(nouns)
        for word, count in counts.items():
            for _ in range(count):
                row, column = nouns.pop()
                sentences[row][column] = word
        return list(map("".join, sentences))

    return plant
