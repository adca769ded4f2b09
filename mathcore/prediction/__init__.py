"""Predicting from counts: Markov chains, Bayes' rule, Slope One and association rules."""

from mathcore.prediction.apriori import association_rules
from mathcore.prediction.bayes import posterior
from mathcore.prediction.chain import MarkovChain
from mathcore.prediction.proportion import beta_binomial
from mathcore.prediction.slope_one import SlopeOne

__all__ = ["MarkovChain", "SlopeOne", "association_rules", "beta_binomial", "posterior"]
