"""Predicting from counts: Markov chains, Bayes' rule, Slope One and association rules."""

from mathcore.prediction.apriori import association_rules
from mathcore.prediction.baskets import Baskets
from mathcore.prediction.bayes import diagnose, posterior
from mathcore.prediction.beta_posterior import beta_binomial
from mathcore.prediction.chain_analysis import analyse_chain
from mathcore.prediction.markov_chain import MarkovChain
from mathcore.prediction.slope_one import SlopeOne, recommend

__all__ = [
    "Baskets",
    "MarkovChain",
    "SlopeOne",
    "analyse_chain",
    "association_rules",
    "beta_binomial",
    "diagnose",
    "posterior",
    "recommend",
]
