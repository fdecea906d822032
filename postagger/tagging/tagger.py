"""The tagger that users hold: a model, their settings and their dictionary."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, pairwise, repeat
from typing import Any
lazy import copy

import numpy as np

from postagger.decoding.pipeline import BOUNDARIES_GIVEN, SCORES, SEGMENT, SPANS_ONLY, SPLIT_AT_WHITESPACE
from postagger.decoding.token_cache import KEEP_WHITESPACE, OMIT_TAGS
from postagger.dictionary.user_dictionary import BLOCKED_TAG, UserDictionary, check_entry, read_entries
from postagger.errors import PostaggerError
from postagger.io import model_container
from postagger.io.model_format import Settings
from postagger.model.model import Model, open_model
from postagger.tagging.output_mapping import build_output_mapping
from postagger.tagging.runner import Runner, Spans
from postagger.text.windows import WINDOW_SIZE, batch_sentences, batch_texts, split_windows
from postagger.types import Pair, StrPath
lazy from postagger.runtime.parallel import map_ordered
lazy from postagger.tagging.arrow_table import build_token_table
lazy from postagger.tagging.tokens import Token

_SEGMENTATION_MODES = {"maxent": SEGMENT, "jieba": BOUNDARIES_GIVEN}
SEGMENTERS = tuple(_SEGMENTATION_MODES)


class Tagger:
    """Segments and tags text. Create one with `postagger.load` or `postagger.train`.

    A tagger is safe to share between threads and to pickle. Its methods raise `PostaggerError` for invalid arguments.
    """

    def __init__(
        self,
        model: Model,
        *,
        segmenter: str | None = None,
        tagset: str | None = None,
        join_names: bool | None = None,
    ) -> None:
        self.model = model
        self.settings = Settings(
            segmenter=model.settings["segmenter"] if segmenter is None else segmenter,
            tagset=model.settings["tagset"] if tagset is None else tagset,
            join_names=model.settings["join_names"] if join_names is None else bool(join_names),
            name_tag=model.settings["name_tag"],
        )
        if self.settings["segmenter"] not in SEGMENTERS:
            raise PostaggerError(
                f"unknown segmenter {self.settings['segmenter']!r}; choose from {', '.join(SEGMENTERS)}"
            )
        self._mode = _SEGMENTATION_MODES[self.settings["segmenter"]]
        if self._mode == SEGMENT and not model.has_segmenter:
            raise PostaggerError('this model was trained without a segmenter; use `segmenter="jieba"`, or train again')
        self._mapping, self.output_tags = build_output_mapping(model, self.settings)
        self.native_tags = list(model.tags)
        self.dictionary = UserDictionary(self.native_tags, self.output_tags, model.vocabulary.character_table)
        if model.user_words:
            self.dictionary.update(model.user_words)
        self._idle_runners: list[Runner] = []

    @property
    def tags(self) -> list[str]:
        """The tags that the output can have."""
        return list(dict.fromkeys(self.output_tags))

    @property
    def card(self) -> dict[str, Any]:
        """A copy of the model card: the corpus, the training options and history, and the scores."""
        return copy.deepcopy(dict(self.model.card))

    def tag(self, text: str) -> list[Pair]:
        """Segment and tag raw `text`, and return a list of (word, tag).

        Each line is tagged independently. Whitespace between words is not returned.
        """
        return self._build_list(text, self._mode, 0)

    def segment(self, text: str, *, keep_whitespace: bool = False) -> list[str]:
        """Return the words of `tag`, faster: only possible personal names are tagged, in order to join them.

        With `keep_whitespace`, each character between words is an item too (CRLF is one).
        """
        return self._build_list(text, self._mode, SPANS_ONLY | OMIT_TAGS | KEEP_WHITESPACE * keep_whitespace)

    def tag_with_whitespace(self, text: str) -> list[Pair]:
        """Like `tag`, with a pair tagged "x" for each character between words (CRLF is one), as in jieba."""
        return self._build_list(text, self._mode, KEEP_WHITESPACE)

    def tag_words(self, words: Iterable[str]) -> list[Pair]:
        """Tag one segmented sentence, and return a (word, tag) for each of `words`."""
        if isinstance(words, str) or not isinstance(words, Iterable):
            raise PostaggerError(f"tag_words takes a list of words, not {words!r:.40}; pass raw text to `tag`")
        words = list(words)
        if not all(map(isinstance, words, repeat(str))):
            raise PostaggerError("tag_words takes a list of words, each a str")
        line = " ".join(words)
        if len(line) < WINDOW_SIZE:  # the kernel splits the line faster than Python computes the offsets
            pairs = self._build_list(line, SPLIT_AT_WHITESPACE, 0)
            if [word for word, _ in pairs] == words:
                return pairs
        tags = chain.from_iterable(runner.get_tags() for runner in self.decode_sentences([words]))
        return list(zip(words, tags, strict=True))

    def tag_many(self, texts: Iterable[str], workers: int = 1) -> Iterator[list[Pair]]:
        """Yield the result of `tag` for each of `texts`: lazily, in order, in bounded memory, on `workers` threads."""
        if isinstance(texts, str) or not isinstance(texts, Iterable):
            raise PostaggerError(f"tag_many takes an iterable of texts, not {texts!r:.40}; pass one text to `tag`")
        return chain.from_iterable(
            map_ordered(self._tag_batch, batch_texts(map(_validate_text, texts, count())), workers)
        )

    def tag_table(self, texts: Any, workers: int = 1, *, prob: bool = False, confidence: bool = False) -> Any:
        """Tag a column of texts, and return a `pyarrow.Table` with one row for each token.

        Args:
            texts: A list, a pandas or polars Series, or an Arrow array. A null gives no rows.
            workers: The number of threads.
            prob: Whether to add the column `prob`.
            confidence: Whether to add the column `confidence`.

        Returns:
            The columns `row` (the index in `texts`), `word`, `tag`, `start` and `end`, as in `analyze`.
        """
        return build_token_table(self, texts, workers, prob=prob, confidence=confidence)

    def analyze(self, text: str) -> list[Token]:
        """Like `tag`, but return `Token` objects, which have offsets and probabilities."""
        windows = self.decode_windows(text, SCORES)
        return list(chain.from_iterable(runner.get_tokens(window, offset) for offset, window, runner in windows))

    def iter_spans(
        self, text: str, *, pretokenized: bool = False, with_probs: bool = False, with_confidences: bool = False
    ) -> Iterator[Spans]:
        """Yield the tokens of `text` as arrays, a window at a time. If `pretokenized`, whitespace separates words."""
        flags = SCORES * (with_probs or with_confidences)
        for offset, _, runner in self.decode_windows(text, flags, pretokenized=pretokenized):
            yield runner.get_spans(offset, with_probs, with_confidences)

    def add_word(self, word: str, tag: str | None = None) -> None:
        """Keep `word` as one token, in this tagger only. If `tag` is None, the model chooses it from the context."""
        self.dictionary.update({check_entry(word, tag): tag})

    def del_word(self, word: str) -> None:
        """Undo `add_word`. If `word` was not added, block it: it is split wherever the segmenter would output it."""
        word = check_entry(word)
        if self.dictionary.entries.get(word, BLOCKED_TAG) == BLOCKED_TAG:
            self.dictionary.update({word: BLOCKED_TAG})
        else:
            self.dictionary.remove(word)

    def load_user_dict(self, path: StrPath, encoding: str | None = None) -> None:
        """Add the entries of the user dictionary at `path`. Its `encoding` is detected unless it is given."""
        self.add_entries(read_entries(path, encoding))

    def add_entries(self, entries: Mapping[str, str | None]) -> None:
        """Add parsed dictionary entries, each a word with its tag, None or BLOCKED_TAG."""
        self.dictionary.update(entries)

    def with_settings(
        self, *, segmenter: str | None = None, tagset: str | None = None, join_names: bool | None = None
    ) -> Tagger:
        """Return a tagger with the same model, a copy of the dictionary, and these settings of `postagger.load`."""
        other = Tagger(
            self.model,
            segmenter=segmenter or self.settings["segmenter"],
            tagset=tagset or self.settings["tagset"],
            join_names=self.settings["join_names"] if join_names is None else join_names,
        )
        other.dictionary.replace(self.dictionary.entries.copy())
        return other

    def save(self, path: StrPath) -> None:
        """Atomically write one self-contained model file, with this tagger's settings and dictionary."""
        model_container.write(path, self.to_bytes())

    def to_bytes(self) -> bytes:
        """Return the contents of the file that `save` writes."""
        return self.model.to_bytes(settings=self.settings, user_words=self.dictionary.entries.copy())

    @staticmethod
    def from_bytes(data: bytes) -> Tagger:
        """The inverse of `to_bytes`. Raises `ModelError` if `data` is not a valid model."""
        return Tagger(Model.from_bytes(data))

    def __reduce__(self) -> tuple[Any, ...]:
        return Tagger.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<Tagger: {len(self.tags)} tags, {len(self.dictionary.entries):,} user words>"

    def decode_windows(self, text: str, flags: int, *, pretokenized: bool = False) -> Iterator[tuple[int, str, Runner]]:
        """Internal: yield each window's offset and text, with a runner that holds its results."""
        runner, mode = self._acquire_runner(), SPLIT_AT_WHITESPACE if pretokenized else self._mode
        for offset, window in split_windows(_validate_text(text), at_whitespace=pretokenized):
            runner.decode(window, self.dictionary.table, mode, flags)
            yield offset, window, runner
        self._idle_runners.append(runner)

    def decode_sentences(self, sentences: Iterable[Sequence[str]], *, with_scores: bool = False) -> Iterator[Runner]:
        """Internal: like `decode_windows`, for segmented sentences, with one token for each word."""
        runner = self._acquire_runner()
        for batch in batch_sentences(sentences):
            runner.decode_words(batch, self.dictionary.table, SCORES * with_scores)
            yield runner
        self._idle_runners.append(runner)

    def _build_list(self, text: str, mode: int, flags: int) -> list[Any]:
        if not isinstance(text, str) or len(text) > WINDOW_SIZE:
            windows = split_windows(_validate_text(text))
            return list(chain.from_iterable(self._build_list(window, mode, flags) for _, window in windows))
        runner = self._acquire_runner()
        items = runner.build_list(text, self.dictionary.table, mode, flags)
        self._idle_runners.append(runner)
        return items

    def _acquire_runner(self) -> Runner:
        try:
            return self._idle_runners.pop()
        except IndexError:
            return Runner(self.model, self._mapping, self.output_tags)

    def _tag_batch(self, texts: list[str]) -> list[list[Pair]]:
        if len(texts) == 1:
            return [self.tag(texts[0])]
        runner, joined = self._acquire_runner(), "\n".join(texts)
        runner.decode(joined, self.dictionary.table, self._mode, 0)
        pairs = runner.get_pairs(joined)
        bounds = runner.count_tokens_before(np.cumsum([0, *map(len, texts)]) + np.arange(len(texts) + 1))
        self._idle_runners.append(runner)
        return [pairs[start:end] for start, end in pairwise(bounds)]


def _validate_text(text: object, index: int | None = None) -> str:
    if isinstance(text, str):
        return text
    subject = "the text" if index is None else f"the text at position {index}"
    if isinstance(text, bytes | bytearray):
        raise PostaggerError(f"{subject} is bytes, not a str; decode bytes first")
    raise PostaggerError(
        f"{subject} is {text!r:.40} ({type(text).__name__}), not a str; "
        "skip missing values, or pass the whole column to `tag_table`, which gives no rows for them"
    )


def load(
    path: StrPath | None = None,
    user_dict: StrPath | Iterable[StrPath] | None = None,
    segmenter: str | None = None,
    tagset: str | None = None,
    join_names: bool | None = None,
) -> Tagger:
    """Load a tagger. A setting that is None has the value that is stored in the model.

    Args:
        path: A model file. None and "default" mean the shipped model.
        user_dict: A user dictionary file, or several.
        segmenter: "maxent" for the model's own segmenter, or "jieba".
        tagset: The tag set of the output: "native", "upos" or "jieba".
        join_names: Whether a surname and a given name become one token.

    Raises:
        ModelError: If the file is not a valid model.
        PostaggerError: If a setting or a dictionary is invalid.
    """
    tagger = Tagger(open_model(path), segmenter=segmenter, tagset=tagset, join_names=join_names)
    for dictionary_path in [user_dict] if isinstance(user_dict, str | os.PathLike) else user_dict or ():
        tagger.load_user_dict(dictionary_path)
    return tagger
