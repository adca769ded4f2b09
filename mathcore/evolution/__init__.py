"""Genetic programming: evolve a formula that fits data."""

from mathcore.evolution.interpreter import UndefinedError, execute
from mathcore.evolution.nodes import KINDS, Node, Program
from mathcore.evolution.result import Evolved
from mathcore.evolution.search import evolve, evolving
from mathcore.evolution.settings import Settings

__all__ = [
    "KINDS",
    "Evolved",
    "Node",
    "Program",
    "Settings",
    "UndefinedError",
    "evolve",
    "evolving",
    "execute",
]
