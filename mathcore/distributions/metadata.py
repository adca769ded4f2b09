"""How a family states its conventions, examples, formulas, moments and names in other tools."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from mathcore.params import Param

GLOSSARY = {
    r"\Phi": "Φ is the CDF of the standard normal distribution, and Φ⁻¹ is its inverse.",
    r"\gamma(": "Γ(a) is the gamma function, equal to (a − 1)! for whole a; γ(a, z) and Γ(a, z) "
    "are the parts of its integral below and above z.",
    "I_{": "B(a, b) is the beta function, Γ(a)Γ(b)/Γ(a + b), and I with subscript z is the "
    "regularised incomplete beta function: the share of B’s integral that lies below z.",
}


@dataclass(frozen=True)
class Alternative:
    """Another convention for the canonical parameter that it `replaces`.

    `latex` gives the canonical value from the given ones. Each converter takes the value and the
    distribution, from which it may read the other parameters.
    """

    param: Param
    replaces: str
    latex: str
    to_canonical: Callable[[float, Any], float]
    from_canonical: Callable[[float, Any], float]


def example(event: str, at: str, probs: str, **parameters: object) -> dict[str, str]:
    """A textbook case, as the text of a URL's query."""
    given = {name: str(value) for name, value in parameters.items()}
    return {**given, "event": event, "at": at, "probs": probs}


@dataclass(frozen=True)
class Formulas:
    """LaTeX templates in `$x`, `$q` and the canonical parameters; "" where there is none.

    A family may leave out one tail, which is 1 less the other; a notation that is its class's name;
    a support that is the whole line or x ≥ 0; and the meaning of the symbols in `GLOSSARY`.
    """

    pdf: str
    cdf: str = ""
    sf: str = ""
    mean: str = ""
    variance: str = ""
    icdf: str = ""
    notation: str = ""
    support: str = ""
    glossary: str = ""


def summed(mass: str, first: str, last: str) -> str:
    """A tail's formula, from that of one mass."""
    return rf"\sum_{{i={first}}}^{{{last}}} " + mass.replace("$x", "i")


class Moments(NamedTuple):
    """None is undefined. `sd` is given where the variance could overflow and the sd not."""

    mean: float | None
    variance: float | None
    skewness: float | None
    excess_kurtosis: float | None
    sd: float | None = None


@dataclass(frozen=True)
class Excel:
    """Worksheet formulas. `dist` is the density or the CDF, as `$cumulative` says.

    Excel cuts the fraction off the parameters named in `whole`, so it is left out if they have one.
    With `mirrored`, a negative x is written by symmetry: Microsoft lists it as an error.
    """

    dist: str
    sf: str = ""
    icdf: str = ""
    whole: tuple[str, ...] = ()
    mirrored: bool = False
