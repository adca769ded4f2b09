"""Hypothesis tests and their confidence intervals."""

from webapp.pages.hypothesis_tests.page import HypothesisTests

LESSONS = [HypothesisTests()]
