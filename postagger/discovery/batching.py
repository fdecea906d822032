"""Groups any number of texts into blocks for tagging, and tagged blocks into batches of bounded size."""

from collections.abc import Callable, Iterable, Iterator
from numbers import Integral

from postagger.errors import PostaggerError
from postagger.runtime.parallel import map_ordered
from postagger.tagging.tagger import Tagger, load
from postagger.text.windows import split_windows

_BLOCK_SIZE = 50_000  # characters for one task of a worker


def get_native_tagger(tagger: Tagger | None) -> Tagger:
    """Return `tagger` (None for the shipped one) with the tags and the names of its training corpus."""
    if tagger is not None and not isinstance(tagger, Tagger):
        raise PostaggerError(f"tagger must be a Tagger, not {tagger!r:.40}; create one with `postagger.load`")
    return (tagger or load()).with_settings(tagset="native", join_names=False)


def validate_count(value: object, parameter: str) -> None:
    """Raise `PostaggerError`, which names `parameter`, unless `value` is a positive integer."""
    if not isinstance(value, Integral) or isinstance(value, bool) or value < 1:
        raise PostaggerError(f"`{parameter}=` must be an integer of at least 1, not {value!r:.40}")


def map_batches[Result](
    function: Callable[[str], Result], texts: str | Iterable[str], batch_size: int, workers: int
) -> Iterator[list[Result]]:
    """Apply `function` to blocks of `texts`, and yield the results for about `batch_size` characters at a time.

    Each block ends in a newline, and each list is valid until the next.
    Raises `PostaggerError` if a text is not a str.
    """
    results = map_ordered(lambda block: (len(block), function(block)), _generate_blocks(texts), workers)
    return _group_by_size(results, batch_size)


def _generate_blocks(texts: str | Iterable[str]) -> Iterator[str]:
    return ("\n".join([*windows, ""]) for windows in _group_by_size(_generate_windows(texts), _BLOCK_SIZE))


def _generate_windows(texts: str | Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield each non-blank window of `texts`, after its size with a newline."""
    if isinstance(texts, bytes) or not isinstance(texts, Iterable):
        raise PostaggerError(f"texts must be a str or an iterable of str, not {texts!r:.40}")
    for index, text in enumerate([texts] if isinstance(texts, str) else texts):
        if not isinstance(text, str):
            raise PostaggerError(
                f"the text at position {index} is {text!r:.40} ({type(text).__name__}), not a str; "
                "skip missing values, and decode bytes"
            )
        for _, window in split_windows(text):
            if window and not window.isspace():
                yield len(window) + 1, window


def _group_by_size[Item](items: Iterable[tuple[int, Item]], min_size: int) -> Iterator[list[Item]]:
    """Group the (size, item) pairs until their sizes add up to `min_size`. Each list is cleared before the next."""
    group, group_size = [], 0
    for size, item in items:
        group.append(item)
        group_size += size
        if group_size >= min_size:
            yield group
            group.clear()  # the caller still refers to it while the next one grows
            group_size = 0
    if group:
        yield group
