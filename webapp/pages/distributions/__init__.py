"""A page for each family of distributions."""

from mathcore import distributions
from webapp.pages.distributions.family import FamilyPage
from webapp.pages.distributions.pearson import PearsonPage

LESSONS = [*map(FamilyPage, distributions.families()), PearsonPage()]
