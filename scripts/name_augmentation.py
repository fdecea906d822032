"""Generates training sentences with unseen Chinese personal names, for model_corpora.py."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, compress, pairwise
from random import Random

from postagger.features.lexicon import to_tag_id
from postagger.training.lexicon import read_jieba_dictionary
from postagger.types import Pair, Sentence

_MAX_SENTENCE_LENGTH = 25
_RECOMBINATION_RATE = 0.7
# Kinds of name that the corpora have too seldom to learn from.
_COMPOUND_SURNAME_RATE = 0.08
_EXTENSION_RATE = 0.3  # a name that starts with a shorter name of jieba's dictionary
_COMMON_WORD_RATE, _MAX_COMMON_WORD_COUNT = 0.05, 10  # a given name that is also an ordinary, infrequent word
_SECOND_NAME_RATE = 0.05  # two names with no separator
_COMPOUND_SURNAMES = ("欧阳", "司马", "诸葛", "上官", "皇甫", "司徒", "端木", "夏侯", "令狐", "慕容", "尉迟", "宇文")


class NameGenerator:
    """Recombines the surnames and given names of a corpus."""

    def __init__(self, paragraphs: Sequence[Sentence], random: Random) -> None:
        self._random = random
        names = sorted({(words[i][0], words[i + 1][0]) for words in paragraphs for i in _find_surnames(words)})
        self._surnames, self._given_names = zip(*names, strict=True)
        self._second_characters = [name[1] for name in self._given_names if len(name) == 2]
        tag_counts = Counter((word, tag == "nr") for word, tag in chain.from_iterable(paragraphs))
        self._common_words = sorted(
            {
                name
                for name in self._given_names
                if len(name) == 2 and 0 < tag_counts[name, False] <= _MAX_COMMON_WORD_COUNT
            }
        )
        self._dictionary_given_names = defaultdict(list)  # of one character, by surname
        dictionary = read_jieba_dictionary()
        for word in compress(dictionary.words, dictionary.tags == to_tag_id(dictionary.tag_names.index("nr"))):
            self._dictionary_given_names[word[:-1]].append(word[-1])

    def generate_name(self) -> list[Pair]:
        random = self._random
        surname = random.choice(_COMPOUND_SURNAMES if random.random() < _COMPOUND_SURNAME_RATE else self._surnames)
        given_name = random.choice(self._given_names)
        if random.random() < _COMMON_WORD_RATE:
            given_name = random.choice(self._common_words)
        elif random.random() < _EXTENSION_RATE and (prefixes := self._dictionary_given_names[surname]):
            given_name = random.choice(prefixes) + random.choice(self._second_characters)
        elif len(given_name) == 2 and random.random() < _RECOMBINATION_RATE:
            given_name = given_name[0] + random.choice(self._second_characters)
        return [(surname, "nr"), (given_name, "nr")]


def replace_names(paragraphs: Sequence[Sentence], sentence_count: int) -> list[Sentence]:
    """Sample short sentences that have a name, and replace each name with one or two generated ones."""
    candidates = [
        sentence
        for paragraph in paragraphs
        for sentence in _split_sentences(paragraph)
        if len(sentence) <= _MAX_SENTENCE_LENGTH and _find_surnames(sentence)
    ]
    random = Random(0)
    generator = NameGenerator(paragraphs, random)
    result: list[Sentence] = []
    for sentence in map(list, random.choices(candidates, k=sentence_count)):
        for index in reversed(_find_surnames(sentence)):
            second_name = generator.generate_name() if random.random() < _SECOND_NAME_RATE else []
            sentence[index : index + 2] = generator.generate_name() + second_name
        result.append(sentence)
    return result


def _find_surnames(sentence: Sentence) -> list[int]:
    """Return the index of each surname that starts a run of names and has a given name after it."""
    return [
        index
        for index, ((surname, first_tag), (given_name, second_tag)) in enumerate(pairwise(sentence))
        if first_tag == second_tag == "nr"
        and (len(surname) == 1 or surname in _COMPOUND_SURNAMES)
        and len(given_name) <= 2
        and (index == 0 or sentence[index - 1][1] != "nr")
    ]


def _split_sentences(paragraph: Sentence) -> list[Sentence]:
    ends = [index for index, (word, _) in enumerate(paragraph[:-1], 1) if word in ("。", "！", "？", "；")]
    return [paragraph[start:end] for start, end in pairwise([0, *ends, len(paragraph)])]
