"""The lesson on simulated annealing."""

from webapp.pages.optimisation.annealing.page import Annealing

LESSONS = [Annealing()]
