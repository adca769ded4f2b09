"""Linear regression by least squares."""

from mathcore.regression.analysis import Analysis, analyse, fit_formula
from mathcore.regression.design import design_of
from mathcore.regression.diagnostics import Diagnostics
from mathcore.regression.model import Fit
from mathcore.regression.normal_equations import UndeterminedError, fit, least_squares
from mathcore.regression.prediction import Prediction, predict

__all__ = [
    "Analysis",
    "Diagnostics",
    "Fit",
    "Prediction",
    "UndeterminedError",
    "analyse",
    "design_of",
    "fit",
    "fit_formula",
    "least_squares",
    "predict",
]
