"""Input limits that more than one package enforces. docs/text.md lists all limits."""

MAX_WORD_LENGTH = 1000  # characters, in a corpus or a user dictionary
MAX_TAG_COUNT = 1000  # in a model; a user dictionary may add as many again
