"""Simulated annealing beside hill climbing and random search, and three problems to try them on."""

from mathcore.optimise.annealing.flights import Flight, Flights
from mathcore.optimise.annealing.network import Network
from mathcore.optimise.annealing.rooms import Rooms
from mathcore.optimise.annealing.search import Problem, anneal

__all__ = ["Flight", "Flights", "Network", "Problem", "Rooms", "anneal"]
