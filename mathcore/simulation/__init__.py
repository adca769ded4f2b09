"""Seeded simulations: sampling distributions, and structural models."""

from mathcore.simulation.sampling import study_means
from mathcore.simulation.structural import simulate

__all__ = ["simulate", "study_means"]
