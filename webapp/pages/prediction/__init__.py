"""Lessons that predict from counts."""

from webapp.pages.prediction.bayes_rule import Bayes
from webapp.pages.prediction.markov_chain import MarkovChainLesson
from webapp.pages.prediction.ratings import SlopeOneLesson
from webapp.pages.prediction.rules import AssociationRules

LESSONS = [MarkovChainLesson(), Bayes(), SlopeOneLesson(), AssociationRules()]
