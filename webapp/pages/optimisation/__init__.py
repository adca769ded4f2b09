"""Lessons on roots, minima, linear systems and linear programmes."""

from webapp.pages.optimisation.conjugate_gradient import ConjugateGradient
from webapp.pages.optimisation.linear_programming import LinearProgramming
from webapp.pages.optimisation.minimise import Minimise
from webapp.pages.optimisation.newton_root import NewtonRoot

LESSONS = [NewtonRoot(), Minimise(), ConjugateGradient(), LinearProgramming()]
