"""The data of an evaluation and of a comparison, which the renderers read."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from postagger.evaluation.confusions import Confusion, TagScore
from postagger.evaluation.metrics import SCORE_TITLES, Bin, Difference, Interval
from postagger.evaluation.model_info import ModelInfo
from postagger.evaluation.segmentation_errors import SegmentationError
from postagger.evaluation.word_differences import WordDifference


@dataclass(frozen=True, repr=False)
class EvaluationResult:
    """Scores are fractions. A score is None if its denominator is 0, or if it needs a model and there is none."""

    name: str  # of the model or the predictions
    model: ModelInfo | None  # None for predictions
    corpus: str  # name
    sentences: int
    tokens: int
    oov_tokens: int | None
    accuracy: float | None
    seen_accuracy: float | None
    oov_accuracy: float | None
    baseline_accuracy: float | None
    segmentation_f1: float
    joint_f1: float
    intervals: dict[str, Interval | None]  # 95%, for each of those six scores
    calibration_error: float | None  # of `Token.prob`, on gold words
    confidence_calibration_error: float | None  # of `Token.confidence`, on raw text
    warnings: list[str]
    calibration: list[Bin]
    confidence_calibration: list[Bin]
    per_tag: dict[str, TagScore]
    confusion_counts: dict[tuple[str, str], int]  # of each wrong (gold, predicted)
    confusions: list[Confusion]
    segmentation_error_counts: dict[str, int]  # by kind
    segmentation_errors: list[SegmentationError]
    training: dict[str, Any]  # from the model card, not validated
    folds: Sequence[EvaluationResult]

    def headline(self) -> dict[str, Any]:
        """Return the scalar scores and the token count, by name."""
        names = *SCORE_TITLES, "calibration_error", "confidence_calibration_error", "tokens"
        return {name: getattr(self, name) for name in names}

    def to_dict(self) -> dict[str, Any]:
        """Return what `eval --json` prints, using only JSON types."""
        names = (field.name for field in fields(self) if field.name not in ("confusion_counts", "training", "folds"))
        values = {name: _to_json_types(getattr(self, name)) for name in names}
        return self.headline() | values | {"folds": [fold.headline() for fold in self.folds]}


@dataclass(frozen=True, repr=False)
class ComparisonResult:
    """Two evaluations on one corpus. Differences are the second minus the first."""

    reports: tuple[EvaluationResult, EvaluationResult]
    differences: dict[str, Difference]  # by the name of the score
    words: list[WordDifference]
    warnings: list[str]  # of both reports, each prefixed with the report's name

    def to_dict(self) -> dict[str, Any]:
        """Return what `eval --json` prints for a comparison, using only JSON types."""
        return {
            "names": [report.name for report in self.reports],
            "differences": _to_json_types(self.differences),
            "warnings": list(self.warnings),
            "words": _to_json_types(self.words),
            "reports": [report.to_dict() for report in self.reports],
        }


def _to_json_types(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: _to_json_types(item) for key, item in value.items()}
    return list(map(_to_json_types, value)) if isinstance(value, list | tuple) else value
