"""The subjects, topics and courses that hold the lessons, in the order that lists give them."""

from enum import Enum, StrEnum


class Subject(Enum):
    """A link in the masthead, with an index page."""

    DISTRIBUTIONS = (
        "/distributions",
        "Distributions",
        "Densities, tail areas, quantiles and samples, with the event shaded and worked out.",
    )
    PROBABILITY = (
        "/probability",
        "Probability",
        "The rules of chance, and what they say about evidence and about what happens next.",
    )
    STATISTICS = (
        "/statistics",
        "Statistics",
        "Describe a sample, and find what it says about the population.",
    )
    MATRICES = (
        "/matrix",
        "Matrices",
        "Linear algebra, with each operation shown and the result checked.",
    )
    REGRESSION = (
        "/models",
        "Regression",
        "Fit a model to data, from the raw numbers to the tests and a prediction.",
    )
    DATA_MINING = (
        "/data-mining",
        "Data mining",
        "Classify rows, group them, and find what goes with what.",
    )
    ALGORITHMS = (
        "/algorithms",
        "Algorithms",
        "Roots, minima and best plans, found one move at a time.",
    )
    TABLES = (
        "/tables",
        "Tables",
        "Probability and information as counts of rows, with the SQL that does the counting.",
    )

    def __init__(self, path: str, title: str, intro: str) -> None:
        self.path, self.title, self.intro = path, title, intro


class Topic(Enum):
    """A heading in a subject's index. It shows once it has a lesson."""

    FITTING = Subject.DISTRIBUTIONS, "Tables and fitting"
    PROBABILITY = Subject.PROBABILITY, "Counting and events"
    RANDOM_VARIABLES = Subject.PROBABILITY, "Random variables and processes"
    DESCRIBING = Subject.STATISTICS, "Describing data"
    INFERENCE = Subject.STATISTICS, "Tests and intervals"
    SAMPLING = Subject.STATISTICS, "Sampling and simulation"
    MATRICES = Subject.MATRICES, "Matrices at work"
    REGRESSION = Subject.REGRESSION, "Fitting a regression"
    MODELS = Subject.REGRESSION, "Forecasts and other models"
    CLASSIFICATION = Subject.DATA_MINING, "Classifying"
    CLUSTERING = Subject.DATA_MINING, "Clusters and components"
    DATA_MINING = Subject.DATA_MINING, "Patterns and recommendations"
    OPTIMISATION = Subject.ALGORITHMS, "Optimisation and search"

    def __init__(self, subject: Subject, heading: str) -> None:
        self.subject, self.heading = subject, heading


class Course(StrEnum):
    """A path through the site, on the home page."""

    PROBABILITY = "A first course in probability"
    LINEAR_ALGEBRA = "Linear algebra"
    DATA_MINING = "Data mining"
