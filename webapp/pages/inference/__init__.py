"""Hypothesis tests and their confidence intervals."""

from webapp.pages.inference.page import HypothesisTests

LESSONS = [HypothesisTests()]
