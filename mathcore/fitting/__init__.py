"""Choosing a distribution's parameters: from data, or from a stated probability."""

from mathcore.fitting.likelihood import Candidate, Ranking, fit_distributions
from mathcore.fitting.matching import Match, match_probability

__all__ = ["Candidate", "Match", "Ranking", "fit_distributions", "match_probability"]
