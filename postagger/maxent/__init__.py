"""Maximum-entropy classification, independent of Chinese and of tagging."""

lazy from postagger.maxent.classifier import Expectation, MaxEnt
lazy from postagger.maxent.constraints import maximum_entropy
lazy from postagger.maxent.options import Iteration

__all__ = ["Expectation", "Iteration", "MaxEnt", "maximum_entropy"]
