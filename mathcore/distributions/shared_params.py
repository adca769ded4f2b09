"""Parameters, conventions and wording that several families share."""

import math

from mathcore.distributions.metadata import Alternative
from mathcore.errors import InputError
from mathcore.params import POSITIVE, REAL, Domain, Option, Param

# Whole numbers are exact in a float up to about 9e15.
MAX_COUNT = 1e15
COUNT = Domain(0, MAX_COUNT, whole=True)
POSITIVE_COUNT = Domain(1, MAX_COUNT, whole=True)
POSITIVE_PROBABILITY = Domain(0, 1, open_low=True)

LOCATION = Param("location", r"\mu", "Location", REAL, 0, (-10, 10))
SCALE = Param("scale", "s", "Scale", POSITIVE, 1, (0.1, 10))
RATE = Param("rate", r"\lambda", "Rate", POSITIVE, 1, (0.1, 5))
LOW = Param("low", "a", "Lower end", REAL, 0, (-10, 10))
HIGH = Param("high", "b", "Upper end", REAL, 1, (-10, 20))
FIRST_SHAPE = Param("a", r"\alpha", "First shape", POSITIVE, 2, (0.1, 20))
SECOND_SHAPE = Param("b", r"\beta", "Second shape", POSITIVE, 5, (0.1, 20))

COUNTS = Option("counts", "X counts", {"failures": "Failures only", "trials": "All trials"})


def reciprocal(
    name: str, symbol: str, label: str, *, of: str, typical: tuple[float, float] = (0.1, 10)
) -> Alternative:
    """A convention that is one over the canonical parameter, as scale is to rate."""
    return Alternative(
        Param(name, symbol, label, POSITIVE, typical=typical),
        of,
        rf"\frac{{1}}{{${name}}}",
        lambda value, _: 1 / value,
        lambda value, _: 1 / value,
    )


def variance_for_sigma(label: str, typical: tuple[float, float]) -> Alternative:
    return Alternative(
        Param("variance", r"\sigma^2", label, POSITIVE, typical=typical),
        "sigma",
        r"\sqrt{$variance}",
        lambda variance, _: math.sqrt(variance),
        lambda sigma, _: sigma * sigma,
    )


def multiple_of_scale(param: Param, factor: float, latex: str) -> Alternative:
    """A convention that is `factor` times the scale."""
    return Alternative(
        param, "scale", latex, lambda value, _: value / factor, lambda scale, _: scale * factor
    )


def sd_for_scale(factor: float, latex: str) -> Alternative:
    sd = Param("sd", r"\sigma", "Standard deviation", POSITIVE, typical=(0.1, 10))
    return multiple_of_scale(sd, factor, latex)


SCALE_FOR_RATE = reciprocal("scale", r"\theta", "Scale", of="rate")
RATE_FOR_SCALE = reciprocal("rate", "r", "Rate", of="scale", typical=(0.1, 5))


def check_ends(low: float, high: float) -> None:
    if not low < high:
        raise InputError(
            "high", f"The upper end must be greater than the lower end, {low:.16g}. Raise it."
        )
    if math.isinf(high - low):
        raise InputError("high", "The ends are too far apart to compute with. Bring them closer.")


def heavy_tail_note(name: str, value: float, per_order: float = 1) -> str:
    """Why moments are missing, where the moment of order r needs `value` > r × `per_order`."""
    missing = (
        "mean and every higher moment are",
        "variance and every higher moment are",
        "skewness and kurtosis are",
        "kurtosis is",
    )
    for order, moments in enumerate(missing, start=1):
        if value <= order * per_order:
            return (
                f"With {name} at most {order * per_order:g}, the tail is so heavy that the "
                f"{moments} infinite or undefined."
            )
    return ""


def johnson_params(location_label: str, scale_label: str) -> tuple[Param, ...]:
    return (
        Param("gamma", r"\gamma", "Skew parameter", REAL, 0, (-3, 3)),
        Param("delta", r"\delta", "Shape parameter", POSITIVE, 1, (0.3, 5)),
        Param("xi", r"\xi", location_label, REAL, 0, (-10, 10)),
        Param("lam", r"\lambda", scale_label, POSITIVE, 1, (0.1, 10)),
    )
