"""Roots, minima, linear systems, linear programmes and annealing, one module to a method."""

from mathcore.optimise import annealing
from mathcore.optimise.conjugate import conjugate_gradient
from mathcore.optimise.minimise import minimise
from mathcore.optimise.newton import newton_root
from mathcore.optimise.simplex import linear_programme

__all__ = ["annealing", "conjugate_gradient", "linear_programme", "minimise", "newton_root"]
