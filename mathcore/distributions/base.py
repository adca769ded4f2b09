"""What every distribution can do, built on the few formulas that each family supplies."""

import math
from abc import ABC, abstractmethod
from collections.abc import Container
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from mathcore.distributions.inputs import Seed, check_sampling, elementwise
from mathcore.distributions.metadata import GLOSSARY, Alternative, Excel, Formulas, Moments
from mathcore.distributions.special.arrays import TINY, Kernel, Values, branch, patch, pick
from mathcore.errors import InputError, quoted
from mathcore.params import Option, Param


class Distribution(ABC):
    """A family with its parameters chosen. Treat an instance as immutable.

    Families extend `Continuous` or `Discrete`. Their underscored formulas see only points inside
    the support, and run with NumPy's warnings off.

    Each function of a value `x` or a probability `q` gives a float for a number, and an array for
    a list, an array or a column. A moment is `math.inf` if infinite and None if undefined, and
    `moment_note` says why.

    Args:
        values: The canonical parameters, in the order of `params`. One left out has its default.
        named: Parameters by name, in any of the family's `conventions()`, and its options.

    >>> from mathcore.distributions import Binomial, Normal
    >>> iq = Normal(100, variance=225)
    >>> iq, iq.cdf(100), round(iq.isf(0.025), 1), iq.value_of("variance")
    (Normal(mu=100.0, sigma=15.0), 0.5, 129.4, 225.0)
    >>> heads = Binomial(2, 0.5)
    >>> heads.pdf([0, 1]), heads.icdf([0.5, 1]), heads.sample(4, seed=1)
    (array([0.25, 0.5 ]), array([1., 2.]), array([1, 2, 0, 2]))
    """

    slug: ClassVar[str]  # for a family, the name of its file
    title: ClassVar[str]  # by default, the name of its class
    story: ClassVar[str]
    synonyms: ClassVar[str] = ""  # other names and uses, split by commas
    courses: ClassVar[dict[str, int]] = {}  # its place in each course that teaches it
    discrete: ClassVar[bool]
    params: ClassVar[tuple[Param, ...]]
    alternatives: ClassVar[tuple[Alternative, ...]] = ()
    options: ClassVar[tuple[Option, ...]] = ()
    examples: ClassVar[dict[str, dict[str, str]]] = {}  # by title
    related: ClassVar[dict[str, str]] = {}
    in_scipy: ClassVar[str] = ""  # a call in `scipy.stats`, as a template
    in_r: ClassVar[str] = ""  # a call without its d, p or q and its first argument
    in_excel: ClassVar[Excel | None] = None

    support = -math.inf, math.inf
    shift: float = 0.0  # what an option has added to the variable of R's convention

    def __init_subclass__(cls) -> None:
        if file := cls.__module__.partition("mathcore.distributions.families.")[2]:
            cls.slug, cls.title = file.replace("_", "-"), vars(cls).get("title", cls.__name__)

    def __init__(self, *values: Any, **named: Any) -> None:
        for name in named:
            self.keyword(name)
        self._name_positional(values, named)
        replaced = self.alternatives_among(named)
        for param in self.params:
            setattr(self, param.name, param.check(named.pop(param.name, param.default)))
        for option in self.options:
            setattr(self, option.name, option.check(named.pop(option.name, option.default)))
        for alternative in replaced.values():
            self._convert(alternative, named.pop(alternative.param.name))
        try:
            self._prepare()
        except InputError as error:
            if error.field not in replaced:
                raise
            raise InputError(replaced[error.field].param.name, error.message) from None
        self.support = self._support()

    @classmethod
    def conventions(cls) -> list[list[Param]]:
        """For each parameter, the ways to give it, the canonical one first."""
        return [
            [param, *(other.param for other in cls.alternatives if other.replaces == param.name)]
            for param in cls.params
        ]

    def _name_positional(self, values: tuple[Any, ...], named: dict[str, Any]) -> None:
        if len(values) > len(self.params):
            names = ", ".join(param.name for param in self.params)
            raise InputError("parameters", f"Too many values. {self.title} takes only: {names}.")
        for param, value in zip(self.params, values, strict=False):
            if param.name in named:
                raise InputError(param.name, f"{param.label} is given twice. Give it once.")
            named[param.name] = value

    @classmethod
    def alternatives_among(cls, named: Container[str]) -> dict[str, Alternative]:
        chosen: dict[str, Alternative] = {}
        for alternative in cls.alternatives:
            name, target = alternative.param.name, alternative.replaces
            if name not in named:
                continue
            if target in named or target in chosen:
                rival = chosen[target].param.name if target in chosen else target
                raise InputError(
                    name, f"Both {rival} and {name} set the same parameter. Give only one of them."
                )
            chosen[target] = alternative
        return chosen

    def _convert(self, alternative: Alternative, given: Any) -> None:
        param = alternative.param
        target = next(each for each in self.params if each.name == alternative.replaces)
        value = float(alternative.to_canonical(param.check(given), self))
        if value not in target.domain:
            raise InputError(
                param.name,
                f"This value makes {target.name} {value:.16g}, but that must be {target.domain}. "
                "Choose a less extreme value.",
            )
        setattr(self, target.name, value)

    @classmethod
    def keyword(cls, name: str) -> Param | Option:
        """What the constructor takes by this `name`."""
        inputs: list[Param | Option] = [*cls.params, *(each.param for each in cls.alternatives)]
        if name not in (known := {each.name: each for each in [*inputs, *cls.options]}):
            cause = f"{cls.title} has no parameter {quoted(str(name))}"
            raise InputError(name, f"{cause}. It takes: {', '.join(known)}.")
        return known[name]

    @property
    def parameters(self) -> dict[str, float]:
        """The canonical parameters."""
        return {param.name: getattr(self, param.name) for param in self.params}

    @property
    def choices(self) -> dict[str, str]:
        """The options that are not at their defaults."""
        chosen = ((option, getattr(self, option.name)) for option in self.options)
        return {option.name: word for option, word in chosen if word != option.default}

    def value_of(self, name: str) -> float:
        """A parameter's value in any convention, by the `name` that the constructor takes."""
        if name in self.parameters:
            return self.parameters[name]
        for alternative in self.alternatives:
            if alternative.param.name == name:
                value = np.float64(self.parameters[alternative.replaces])
                with np.errstate(all="ignore"):
                    return float(alternative.from_canonical(value, self))
        raise InputError(name, f"{self.keyword(name).label} is an option, and has no number.")

    def __repr__(self) -> str:
        given = {**self.parameters, **self.choices}
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in given.items())})"

    @elementwise("x")
    def pdf(self, x: Values) -> Values:
        """The density at x; for a discrete family, P(X = x)."""
        return self._density(x, log=False)

    @elementwise("x")
    def logpdf(self, x: Values) -> Values:
        """The logarithm of `pdf(x)`, accurate also where that is too small for a float."""
        return self._density(x, log=True)

    @elementwise("x")
    def cdf(self, x: Values) -> Values:
        """P(X ≤ x)."""
        return self._tail_anywhere(x, False)

    @elementwise("x")
    def sf(self, x: Values) -> Values:
        """P(X > x), computed directly and not as 1 − cdf."""
        return self._tail_anywhere(x, True)

    @elementwise("x")
    def logcdf(self, x: Values) -> Values:
        """The logarithm of `cdf(x)`, accurate also where that is too small for a float."""
        return self._log_tail_anywhere(x, False)

    @elementwise("x")
    def logsf(self, x: Values) -> Values:
        """The logarithm of `sf(x)`, accurate also where that is too small for a float."""
        return self._log_tail_anywhere(x, True)

    @elementwise("q")
    def icdf(self, q: Values) -> Values:
        """The quantile: the smallest x with cdf(x) ≥ q; at 0 and 1, the ends of the support."""
        return self._quantile_anywhere(q, False)

    @elementwise("q")
    def isf(self, q: Values) -> Values:
        """The smallest x with sf(x) ≤ q; at 1 and 0, the ends of the support."""
        return self._quantile_anywhere(q, True)

    def sample(self, size: int, seed: Seed = None) -> NDArray[Any]:
        """`size` independent draws. One `seed` gives the same; a NumPy generator carries on."""
        check_sampling(size, seed)
        with np.errstate(all="ignore"):
            draws: NDArray[Any] = self._sample(np.random.default_rng(seed), size)
        return draws

    @cached_property
    def _summary(self) -> Moments:
        low, high = self.support
        if low == high:
            return Moments(low, 0.0, None, None, 0.0)
        with np.errstate(all="ignore"):
            moments = Moments(*(None if m is None else float(m) for m in self._moments()))
        if moments.sd is None and moments.variance is not None:
            return moments._replace(sd=math.sqrt(moments.variance))
        return moments

    @property
    def mean(self) -> float | None:
        return self._summary.mean

    @property
    def variance(self) -> float | None:
        return self._summary.variance

    @property
    def sd(self) -> float | None:
        return self._summary.sd

    @property
    def skewness(self) -> float | None:
        return self._summary.skewness

    @property
    def excess_kurtosis(self) -> float | None:
        """The kurtosis less 3, so 0 for a normal distribution."""
        return self._summary.excess_kurtosis

    @property
    def median(self) -> float:
        return self.icdf(0.5)

    @property
    def peak(self) -> float | None:
        """The mode, or None where there is no single one."""
        low, high = self.support
        with np.errstate(all="ignore"):
            peak = low if low == high else self._peak()
        return None if peak is None else float(peak)

    @property
    def table_size(self) -> int:
        """How many masses must be worked out before the first answer; 0 for most families."""
        return 0

    @property
    def moment_note(self) -> str:
        """Why a moment is undefined or infinite; "" if none is."""
        if self.support[0] == self.support[1]:
            return "Only one value is possible, so skewness and kurtosis are undefined."
        if note := self._moment_note():
            return note
        if math.inf in (abs(moment or 0) for moment in self._summary):
            return "Every moment is finite, but those shown as infinite are too large to compute."
        return ""

    @property
    def formulas(self) -> Formulas:
        own, names = self._formulas(), ", ".join(f"${name}" for name in self.parameters)
        line = r"$x \ge 0" if self.support[0] == 0 else r"-\infty < $x < \infty"
        terms = (text for symbol, text in GLOSSARY.items() if symbol in own.cdf + own.sf)
        return replace(
            own,
            cdf=own.cdf or f"1 - {own.sf}",
            sf=own.sf or f"1 - {own.cdf}",
            mean="" if self.mean is None or math.isinf(self.mean) else own.mean,
            variance="" if self.variance in (None, math.inf) else own.variance,
            notation=own.notation or rf"\operatorname{{{type(self).__name__}}}({names})",
            support=own.support or line,
            glossary=own.glossary or " ".join(terms),
        )

    def approximations(self) -> dict[str, "Distribution"]:
        """Simpler distributions that stand in for this one, by label."""
        from mathcore.distributions.families.normal import Normal  # which extends this class

        found = self._approximations()
        mean, sd = self.mean, self.sd
        if isinstance(self, Normal) or mean is None or not sd or not math.isfinite(abs(mean) + sd):
            return found
        return {"Normal with the same mean and variance": Normal(mean, sd), **found}

    def _tail_anywhere(self, x: Values, upper: bool) -> Values:
        return self._over_support(self._tail_inside, x, upper, (1.0, 0.0) if upper else (0.0, 1.0))

    def _tail_inside(self, x: Values, upper: bool) -> Values:
        return self._tail(x, upper)

    def _log_tail_anywhere(self, x: Values, upper: bool) -> Values:
        outside = (0.0, -math.inf) if upper else (-math.inf, 0.0)
        return self._over_support(self._log_tail, x, upper, outside)

    def _log_tail(self, x: Values, upper: bool) -> Values:
        tail = self._tail(x, upper)
        logs = patch(np.log(tail), tail > 0.9, lambda x: np.log1p(-self._tail(x, not upper)), x)
        return patch(logs, tail < TINY, self._log_far_tail, x, upper) + 0.0

    def _quantile_anywhere(self, q: Values, upper: bool) -> Values:
        low, high = self.support
        least, most = q.min(), q.max()
        if least < 0 or most > 1:
            wrong = least if least < 0 else most
            raise InputError("q", f"A probability must be between 0 and 1, not {wrong:.16g}.")
        if least > 0 and most < 1 and low < high:
            return self._quantiles(q, upper)
        return branch(
            (q > 0) & (q < 1) & (low < high),
            lambda q: self._quantiles(q, upper),
            lambda q: pick((q == 0) == upper, high, low),
            q,
        )

    def _reached(self, x: Values, target: Values, upper: bool) -> Values:
        """Whether x is at or above the quantile whose upper or lower tail is `target`."""
        gap = self._tail_anywhere(x, upper) - target
        gap = patch(gap, target < TINY, self._log_gap, x, target, upper)
        return gap <= 0 if upper else gap >= 0

    def _log_gap(self, x: Values, target: Values, upper: bool) -> Values:
        return self._log_tail_anywhere(x, upper) - np.log(target)

    def _sample(self, rng: np.random.Generator, size: int) -> Values:
        return self._draw(rng, size)

    # Supplied by `Continuous` and `Discrete`.

    @abstractmethod
    def _density(self, x: Values, log: bool) -> Values: ...

    @abstractmethod
    def _over_support(
        self, kernel: Kernel, x: Values, upper: bool, outside: tuple[float, float]
    ) -> Values:
        """`kernel(x, upper)` within the support, and the `outside` values below and above it."""

    @abstractmethod
    def _quantiles(self, q: Values, upper: bool) -> Values: ...

    # Supplied by each family.

    def _prepare(self) -> None:  # noqa: B027 (optional)
        """Check rules that span parameters, and work out constants."""

    def _support(self) -> tuple[float, float]:
        """Overridden where it depends on the parameters."""
        return self.support

    def _logpdf(self, x: Values) -> Values:
        """A family supplies this, `_pdf` or both."""
        return np.log(self._pdf(x))

    def _pdf(self, x: Values) -> Values:
        return np.exp(self._logpdf(x))

    @abstractmethod
    def _tail(self, x: Values, upper: bool) -> Values:
        """P(X > x) if `upper`, else P(X ≤ x)."""

    def _log_far_tail(self, x: Values, upper: bool) -> Values:
        """The logarithm of a tail too small for a float."""
        return np.log(self._tail(x, upper))

    def _draw(self, rng: np.random.Generator, size: int) -> Values:
        return self.icdf(np.maximum(rng.random(size), 2.0**-54))

    @abstractmethod
    def _moments(self) -> Moments: ...

    @abstractmethod
    def _peak(self) -> float | None: ...

    def _moment_note(self) -> str:
        return ""

    @abstractmethod
    def _formulas(self) -> Formulas: ...

    def _approximations(self) -> dict[str, "Distribution"]:
        return {}


def check_distribution(distribution: object) -> None:
    if not isinstance(distribution, Distribution):
        raise InputError("distribution", "Give a family with its parameters, such as Normal(0, 1).")
