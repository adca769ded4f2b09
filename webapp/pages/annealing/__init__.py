"""The lesson on simulated annealing."""

from webapp.pages.annealing.page import Annealing

LESSONS = [Annealing()]
