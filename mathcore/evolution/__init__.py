"""Genetic programming: evolve a formula that fits data."""

from mathcore.evolution.interpreter import UndefinedError
from mathcore.evolution.result import Evolved
from mathcore.evolution.search import evolve, evolving
from mathcore.evolution.settings import Settings

__all__ = ["Evolved", "Settings", "UndefinedError", "evolve", "evolving"]
