"""The topics and courses that a lesson can place itself in, in the order that lists give them."""

from enum import StrEnum


class Topic(StrEnum):
    """A heading in the index of lessons."""

    PROBABILITY = "Probability and inference"
    MODELS = "Models and prediction"
    DATA_MINING = "Data mining"
    OPTIMISATION = "Optimisation and algorithms"


class Course(StrEnum):
    """A path through the site, on the home page."""

    PROBABILITY = "A first course in probability"
    LINEAR_ALGEBRA = "Linear algebra"
    DATA_MINING = "Data mining"
