"""A page for each family of distributions."""

from mathcore import distributions
from webapp.pages.distribution.family import FamilyPage
from webapp.pages.distribution.pearson import PearsonPage

LESSONS = [*map(FamilyPage, distributions.families()), PearsonPage()]
