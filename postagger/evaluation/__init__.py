"""Scores taggers against an annotated corpus, and compares them."""

lazy from postagger.evaluation.api import accuracy, compare_taggers, evaluate, evaluate_predictions, segmentation_f1
lazy from postagger.evaluation.report import Comparison, Report

__all__ = ["Comparison", "Report", "accuracy", "compare_taggers", "evaluate", "evaluate_predictions", "segmentation_f1"]
