"""A page for each family of distributions."""

from mathcore import distributions
from webapp.pages.distribution.page import FamilyPage

LESSONS = [FamilyPage(family) for family in distributions.families()]
