"""Pages for distributions of several variables."""

from webapp.pages.distributions.multivariate.kinds import (
    BivariatePage,
    MultinomialPage,
    MultivariatePage,
)

LESSONS = [BivariatePage(), MultivariatePage(), MultinomialPage()]
