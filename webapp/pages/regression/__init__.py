"""Regression on any table, and the Zarthan Company as its first example."""

from webapp.pages.regression.general import Regression
from webapp.pages.regression.zarthan import Zarthan

LESSONS = [Regression(), Zarthan()]
