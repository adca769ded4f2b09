"""Hypothesis tests and confidence intervals, worked."""

from mathcore.inference.counts import goodness_of_fit, independence
from mathcore.inference.decision import Hypothesis, TestResult
from mathcore.inference.means import anova, one_mean, paired, two_means
from mathcore.inference.proportions import one_proportion, two_proportions
from mathcore.inference.samples import Sample

__all__ = [
    "Hypothesis",
    "Sample",
    "TestResult",
    "anova",
    "goodness_of_fit",
    "independence",
    "one_mean",
    "one_proportion",
    "paired",
    "two_means",
    "two_proportions",
]
