"""Parameters as data: one description drives checking, form fields, docs and test inputs."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from typing import Any, SupportsFloat

from mathcore.errors import InputError


@dataclass(frozen=True)
class Domain:
    """The finite numbers between two ends."""

    low: float = -math.inf
    high: float = math.inf
    open_low: bool = False
    open_high: bool = False
    whole: bool = False

    def __contains__(self, value: float | Fraction) -> bool:
        return (
            math.isfinite(value)
            and (value > self.low if self.open_low else value >= self.low)
            and (value < self.high if self.open_high else value <= self.high)
            and (not self.whole or value == int(value))
        )

    def __str__(self) -> str:
        """
        >>> print(Domain(0, 1, open_low=True))
        a number greater than 0 and at most 1
        """
        ends = []
        if self.low > -math.inf:
            ends.append(f"{'greater than' if self.open_low else 'at least'} {_limit(self.low)}")
        if self.high < math.inf:
            ends.append(f"{'less than' if self.open_high else 'at most'} {_limit(self.high)}")
        noun = "a whole number" if self.whole else "a number" if ends else "a finite number"
        joint = " of " if ends and ends[0].startswith("at") else " "
        return noun + joint + " and ".join(ends) if ends else noun


def _limit(end: float) -> str:
    return f"{end:,.16g}" if abs(end) >= 10_000 else f"{end:.16g}"


REAL = Domain()
POSITIVE = Domain(0, open_low=True)
NON_NEGATIVE = Domain(0)
PROBABILITY = Domain(0, 1)


@dataclass(frozen=True)
class Param:
    """A numeric input. `symbol` is LaTeX; `typical` is a slider's range and limits nothing."""

    name: str
    symbol: str
    label: str
    domain: Domain
    default: float | None = None
    typical: tuple[float, float] | None = None

    def check(self, value: SupportsFloat) -> float:
        """The value as a float, or an error that names this parameter."""
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            raise InputError(self.name, f"{self.label} must be {self.domain}.") from None
        if number not in self.domain:
            raise InputError(self.name, f"{self.label} must be {self.domain}, not {number:.16g}.")
        # A typed 1.00000000000000000001 is 1 as a float. A typed 1e-15 is the bound 1e-15.
        if type(value) is Fraction and value not in self.domain and value != Fraction(repr(number)):
            raise InputError(self.name, f"{self.label} must be {self.domain}; this is not quite.")
        return number


@dataclass(frozen=True)
class Option:
    """An input that is one of a few words. `choices` maps each to its label, the default first."""

    name: str
    label: str
    choices: dict[str, str]

    @property
    def default(self) -> str:
        return next(iter(self.choices))

    def check(self, value: object) -> str:
        if not isinstance(value, str) or value not in self.choices:
            raise InputError(self.name, f"{self.label} must be one of: {', '.join(self.choices)}.")
        return value


def as_names(names: Any) -> list[str]:
    """A list of names, for which a lone name may stand. None and empty text name nothing."""
    if isinstance(names, str) or not isinstance(names, Iterable):
        return [] if names in (None, "") else [str(names)]
    return list(map(str, names))


def as_budget(budget: object) -> float:
    """A limit on work, which may be infinite."""
    if not isinstance(budget, Real):
        raise InputError("budget", "Give a number, or `math.inf` for no limit.")
    return float(budget)
