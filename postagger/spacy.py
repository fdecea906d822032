"""A spaCy tokenizer that also sets `tag_`, `pos_` and sentence starts. Its registry name is `postagger.Tokenizer`."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import compress, count
from operator import ne
from typing import Any

import numpy as np

from postagger.errors import PostaggerError
from postagger.tagging.runner import Spans
from postagger.tagging.tagger import Tagger, load
from postagger.tagsets.mapping import UPOS, has_mapping
from postagger.text.sentences import find_sentence_ends
from postagger.types import Array, StrPath

try:
    from spacy.attrs import POS, SENT_START, TAG
    from spacy.language import Language
    from spacy.parts_of_speech import IDS
    from spacy.tokens import Doc
    from spacy.util import registry
    from spacy.vocab import Vocab
except ModuleNotFoundError as error:
    raise PostaggerError(
        f'the spaCy tokenizer requires {error.name}; in a checkout of postagger, run: pip install ".[spacy]"'
    ) from None

_ATTRIBUTES = (TAG, POS, SENT_START)
_TAG_COLUMN, _POS_COLUMN, _SENT_START_COLUMN = range(3)
_NOT_SENTENCE_START = np.int64(-1).astype(np.uint64)


class Tokenizer:
    """`tagger` is a tagger, which is copied, or a function that makes one when it is first needed."""

    def __init__(self, vocab: Vocab, tagger: Tagger | Callable[[], Tagger] = load) -> None:
        self.vocab = vocab
        self._word_ids = _WordIds(vocab)
        self._id_tables_key: tuple[Tagger, int] | None = None
        if isinstance(tagger, Tagger):
            self.tagger = _copy_with_upos(tagger)
        else:
            self._tagger_factory = tagger

    @cached_property
    def tagger(self) -> Tagger:
        """Created on first use: `spacy.load` supplies a saved tagger, and the files in the config may not exist."""
        return _copy_with_upos(self._tagger_factory())

    def __call__(self, text: str) -> Doc:
        """Return the `Doc` of `text`. Raises `PostaggerError` if `text` is not a str."""
        spans = Spans.join(list(self.tagger.iter_spans(text)))
        starts, ends = spans.starts.tolist(), spans.ends.tolist()
        words = [text[start:end] for start, end in zip(starts, ends, strict=True)]

        tag_ids, pos_ids = self._get_id_tables()
        attributes = np.zeros((len(words), len(_ATTRIBUTES)), np.uint64)
        attributes[:, _TAG_COLUMN], attributes[:, _POS_COLUMN] = tag_ids.take(spans.labels), pos_ids.take(spans.tags)
        words, spaces, whitespace_indices = _insert_whitespace(text, words, [0, *ends], [*starts, len(text)])
        for sentence_end in find_sentence_ends(text).tolist():
            if 0 < (index := bisect_left(starts, sentence_end)) < len(starts):
                attributes[index, _SENT_START_COLUMN] = 1
        if whitespace_indices:
            whitespace_row = np.array([tag_ids[-1], pos_ids[-1], 0], np.uint64)
            attributes = np.insert(attributes, whitespace_indices, whitespace_row, axis=0)
        # Other tokens stay undecided, so that a later component can add sentence starts. `doc.sents` requires one
        # decided token besides the first.
        if len(words) > 1 and not attributes[-1, _SENT_START_COLUMN]:
            attributes[-1, _SENT_START_COLUMN] = _NOT_SENTENCE_START
        attributes[:1, _SENT_START_COLUMN] = 1

        # The IDs of words that are first seen in a memory zone expire with it, so they must not be cached.
        tokens = words if self.vocab.in_memory_zone else list(map(self._word_ids.__getitem__, words))
        return Doc(self.vocab, tokens, spaces).from_array(_ATTRIBUTES, attributes)

    def pipe(self, texts: Iterable[str], batch_size: int = 1000) -> Iterator[Doc]:
        """Yield the `Doc` of each of `texts`. As in spaCy's own tokenizer, `batch_size` has no effect."""
        yield from map(self, texts)

    def _get_id_tables(self) -> tuple[Array, Array]:
        """Return spaCy's IDs of the native tags and of the output tags. The last ID of each is for whitespace."""
        tagger = self.tagger
        key = tagger, len(tagger.output_tags)  # `add_word` may add tags
        if self._id_tables_key != key:
            tag_ids = [self.vocab.strings.add(tag, allow_transient=False) for tag in [*tagger.native_tags, "_SP"]]
            names = [*(tag if tag in UPOS else "X" for tag in tagger.output_tags), "SPACE"]
            pos_ids = [IDS[name] if tagger.settings["tagset"] == "upos" else 0 for name in names]
            self._id_tables = np.array(tag_ids, np.uint64), np.array(pos_ids, np.uint64)
            self._id_tables_key = key
        return self._id_tables

    def to_bytes(self, **_: Any) -> bytes:
        return self.tagger.to_bytes()

    def from_bytes(self, data: bytes, **_: Any) -> Tokenizer:
        self.tagger = _copy_with_upos(Tagger.from_bytes(data))
        return self

    def to_disk(self, path: StrPath, **_: Any) -> None:
        self.tagger.save(path)

    def from_disk(self, path: StrPath, **_: Any) -> Tokenizer:
        self.tagger = _copy_with_upos(load(path))
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Tokenizer, (self.vocab, self.tagger)


class _WordIds(dict[str, int]):
    """A cache of the vocabulary's word IDs. `Doc` reads IDs twice as fast as strings."""

    def __init__(self, vocab: Vocab) -> None:
        self._vocab = vocab

    def __missing__(self, word: str) -> int:
        word_id: int = self._vocab.strings.add(word)
        self[word] = word_id
        return word_id


def _copy_with_upos(tagger: Tagger) -> Tagger:
    """Return a copy of `tagger` whose output tags are UPOS if the model's tags have a mapping."""
    return tagger.with_settings(tagset="upos" if has_mapping("upos", tagger.model.tags) else "native")


def _insert_whitespace(
    text: str, words: list[str], gap_starts: list[int], gap_ends: list[int]
) -> tuple[list[str], list[bool], list[int]]:
    """As in spaCy's own tokenizer, one space belongs to the word before, and the rest of a gap is a token.

    Returns the tokens, whether a space follows each, and the indices of the words that follow a whitespace token.
    """
    if gap_starts == gap_ends:
        return words, [False] * len(words), []
    tokens: list[str] = []
    spaces: list[bool] = []
    whitespace_indices = []
    copied_count = 0
    for index in compress(count(), map(ne, gap_starts, gap_ends, strict=True)):
        tokens += words[copied_count:index]
        spaces += [False] * (index - copied_count)
        copied_count, gap = index, text[gap_starts[index] : gap_ends[index]]
        if index and gap[0] == " ":
            spaces[-1], gap = True, gap[1:]
        if gap:
            tokens.append(gap)
            spaces.append(False)
            whitespace_indices.append(index)
    return tokens + words[copied_count:], spaces + [False] * (len(words) - copied_count), whitespace_indices


def create_tokenizer(
    model: str | None = None,
    user_dict: str | list[str] | None = None,
    segmenter: str | None = None,
    join_names: bool | None = None,
) -> Callable[[Language], Tokenizer]:
    """Return a function from a pipeline to its `Tokenizer`. The parameters are those of `postagger.load`."""
    tagger_factory = partial(load, model, user_dict, segmenter, join_names=join_names)
    return lambda nlp: Tokenizer(nlp.vocab, tagger_factory)


registry.tokenizers.register("postagger.Tokenizer", func=create_tokenizer)
