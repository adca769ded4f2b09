"""Distributions of several variables. Variables are numbered from 0."""

from mathcore.multivariate.bivariate import BivariateNormal
from mathcore.multivariate.multinomial import Multinomial
from mathcore.multivariate.normal import MultivariateNormal

__all__ = ["BivariateNormal", "Multinomial", "MultivariateNormal"]
