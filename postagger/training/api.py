"""`postagger.train`."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from numbers import Real
from typing import Any

from postagger.corpus import Corpus
from postagger.corpus.validation import validate_sentences
from postagger.errors import CorpusError, PostaggerError
from postagger.features.attributes import CHARACTER_ATTRIBUTES, WORD_ATTRIBUTES
from postagger.features.templates import Template, TemplateSources, list_sources, read_templates
from postagger.maxent.options import Options
from postagger.model.model import Model, open_model
from postagger.tagging.tagger import Tagger
from postagger.training.adaptation import check_tags, check_templates
from postagger.training.dataset import WeightedCorpus
from postagger.training.size_budget import BYTES_PER_MB
from postagger.types import Sentence, StrPath
lazy from postagger.training.trainer import Progress, Trainer

MIN_WEIGHT, MAX_WEIGHT = 0.001, 1000
_MAX_SIZE_MB = 4000


def train(
    sentences: Iterable[Sentence] | Iterable[Iterable[Sentence]],
    templates: TemplateSources | None = None,
    dev: Iterable[Sentence] | None = None,
    base: Tagger | StrPath | None = None,
    *,
    weights: Iterable[float] | None = None,
    max_size: float | None = None,
    keep_best: bool = False,
    algorithm: str | None = None,
    max_iter: int | None = None,
    tol: float | None = None,
    l2: float | None = None,
    cutoff: int | None = None,
    no_segmenter: bool = False,
    segmenter_templates: TemplateSources | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> Tagger:
    """Train a tagger and a segmenter. An option that is None is chosen by the size of the corpus.

    Args:
        sentences: Lists of (word, tag). With `weights`: a list of corpora, or `read_corpus` of several sources.
        templates: The tagger's templates: a built-in set, a file, or a list of those, which are joined.
        dev: Held-out sentences, scored after each iteration and for the card.
        base: A tagger, a model file or "default". Training starts from that model and keeps what it knew.
        weights: For each corpus, how many times each of its tokens counts.
        max_size: The maximum size of the model file, in MB. The least useful words and weights are dropped.
        keep_best: For each stage, keep the iteration that scored best on `dev` instead of the last.
        algorithm: "scgis" (sequential GIS) or "gis".
        max_iter: The maximum number of iterations.
        tol: Training stops when no weight changes by this much.
        l2: The strength of the Gaussian prior.
        cutoff: Predicates that occur in fewer events are dropped.
        no_segmenter: Train tags only. jieba then segments raw text.
        segmenter_templates: Like `templates`, for the segmenter.
        encoding: The encoding of template files. By default it is detected.
        progress: Called after each iteration with the stage's name, the `Iteration` and `max_iter`.

    Raises:
        CorpusError: If a corpus is empty or malformed, or has another tag set than `base`.
        TemplateError: If a template is invalid, or one of the base's is missing.
        PostaggerError: If an option is invalid.
    """
    overrides: dict[str, Any] = {"algorithm": algorithm, "max_iter": max_iter, "tol": tol, "cutoff": cutoff, "l2": l2}
    overrides = {name: value for name, value in overrides.items() if value is not None}
    Options("scgis", 1, 0, 1, 0)._replace(**overrides).validate()
    if max_size is not None and not (isinstance(max_size, Real) and 0 < float(max_size) <= _MAX_SIZE_MB):
        raise PostaggerError(f"`max_size=` must be a number of MB above 0 and at most {_MAX_SIZE_MB}, not {max_size!r}")
    if keep_best and dev is None:
        raise PostaggerError("`keep_best=True` needs held-out data to score; give it with `dev=`")
    corpus_weights = None if weights is None else _validate_weights(weights)
    model = (
        Model.from_bytes(base.to_bytes()) if isinstance(base, Tagger) else None if base is None else open_model(base)
    )

    if model and templates is None:
        word_templates = model.tagger.templates
    else:
        word_templates = read_templates(templates or "default", WORD_ATTRIBUTES, encoding)
    if no_segmenter:
        character_templates: Sequence[Template] = []
    elif model and segmenter_templates is None:
        character_templates = model.segmenter.templates
    else:
        default_set = "accurate_segmenter" if "accurate" in list_sources(templates or ()) else "segmenter"
        character_templates = read_templates(segmenter_templates or default_set, CHARACTER_ATTRIBUTES, encoding)

    held_out = None if dev is None else validate_sentences(dev)
    corpora = _split_corpora(sentences, corpus_weights)
    if model:
        model.validate_for_adaptation()
        check_tags(model, chain.from_iterable(corpus.sentences for corpus in corpora))
        check_templates(model.tagger.templates, word_templates)
        if character_templates:
            check_templates(model.segmenter.templates, character_templates)
    max_bytes = None if max_size is None else max(int(max_size * BYTES_PER_MB), 1)
    trainer = Trainer(corpora, word_templates, character_templates, base=model, max_bytes=max_bytes)
    trainer.run(overrides, held_out, progress, keep_best)
    if held_out:
        trainer.record_scores(_get_name(dev), held_out)
    return Tagger(trainer.build_model())


def _validate_weights(weights: Any) -> list[float]:
    values: list[Any] = list(weights) if isinstance(weights, Iterable) else [None]
    if not all(isinstance(value, Real) and MIN_WEIGHT <= float(value) <= MAX_WEIGHT for value in values):
        raise PostaggerError(
            f"`weights=` must be a list of numbers from {MIN_WEIGHT} to {MAX_WEIGHT}, not {weights!r:.60}"
        )
    return list(map(float, values))


def _split_corpora(sentences: Any, weights: list[float] | None) -> list[WeightedCorpus]:
    if isinstance(sentences, Corpus) and sum(size for _, size in sentences.sources) == len(sentences) > 0:
        remaining = iter(sentences)
        named = [(name, list(islice(remaining, size))) for name, size in sentences.sources]
    elif weights is None or isinstance(sentences, Corpus | str) or not isinstance(sentences, Iterable):
        named = [(_get_name(sentences), sentences)]
    else:
        named = [(_get_name(corpus, f"corpus {number}"), corpus) for number, corpus in enumerate(sentences, 1)]
    if weights is not None and len(weights) != len(named):
        raise CorpusError(
            f"`weights=` has {len(weights)} values for {len(named):,} corpora; give one for each corpus, in order"
        )
    return [
        WeightedCorpus(name, validate_sentences(corpus), weight)
        for (name, corpus), weight in zip(named, weights or [1.0] * len(named), strict=True)
    ]


def _get_name(sentences: object, default: str = "sentences given in Python") -> str:
    return sentences.name if isinstance(sentences, Corpus) else default
