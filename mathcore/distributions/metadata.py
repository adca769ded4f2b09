"""How a family states its conventions, examples, formulas, moments and names in other tools."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from mathcore.params import Param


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


@dataclass(frozen=True)
class Example:
    """A textbook case, as the text of a URL's query."""

    title: str
    query: dict[str, str]


def example(title: str, event: str, at: str, probs: str, **parameters: object) -> Example:
    given = {name: str(value) for name, value in parameters.items()}
    return Example(title, {**given, "event": event, "at": at, "probs": probs})


@dataclass(frozen=True)
class Formulas:
    """LaTeX templates in `$x`, `$q` and the canonical parameters; "" where there is none."""

    notation: str
    support: str
    pdf: str
    cdf: str
    sf: str
    mean: str = ""
    variance: str = ""
    icdf: str = ""
    glossary: str = ""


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


@dataclass(frozen=True)
class Tools:
    """How other tools spell a family, as templates; empty where a tool lacks it.

    `scipy` is a call in `scipy.stats`; `r` is a call without its d, p or q and its first argument.
    """

    scipy: str = ""
    r: str = ""
    excel: Excel | None = None
