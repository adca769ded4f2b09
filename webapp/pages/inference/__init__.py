"""Hypothesis tests and their confidence intervals."""
