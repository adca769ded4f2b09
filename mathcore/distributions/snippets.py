"""The same calculation as code for SciPy, R and Excel, each in its own convention."""

import math
import re
from abc import ABC, abstractmethod
from decimal import ROUND_DOWN, Context
from string import Template
from typing import ClassVar, Literal, SupportsFloat, get_args

from mathcore.distributions.base import Distribution, check_distribution
from mathcore.distributions.metadata import Excel
from mathcore.errors import InputError

__all__ = ["Snippet", "snippet"]

Function = Literal["pdf", "cdf", "sf", "icdf"]

_MIRRORED: dict[Function, Function] = {"pdf": "pdf", "cdf": "sf", "sf": "cdf"}
_EXCEL_DIGITS = Context(15, ROUND_DOWN)  # it drops any more that are typed
_EXCEL_SIZES = 1e-307, 1e307  # that it can hold, and their reciprocals too
_EXCEL_MOST_WHOLE = 1e10  # its limit on degrees of freedom
_LOST_BESIDE_ONE = 1e-9  # 1 − this keeps only seven of its digits


class Snippet(ABC):
    """One distribution in one tool. Every expression is safe as an operand of + − × ÷."""

    tool: ClassVar[str]
    title: ClassVar[str]
    infinity = 'float("inf")'
    form = "print({})"  # of a line that shows a value

    def __init__(self, distribution: Distribution) -> None:
        self.distribution = distribution

    @property
    def available(self) -> bool:
        """Whether the tool has this family, with these parameters."""
        return True

    @property
    def setup(self) -> tuple[str, ...]:
        """The lines that come before any expression."""
        return ()

    @abstractmethod
    def _call(self, function: Function, at: float) -> str | None: ...

    def expression(self, function: Function, at: SupportsFloat) -> str | None:
        """The code for one value, or None where the tool has no such function."""
        if function not in (known := get_args(Function)):
            raise InputError("function", f"The function must be one of: {', '.join(known)}.")
        return self._call(function, float(at))

    def statement(self, expression: str) -> str:
        """The line that shows an expression's value."""
        return self.form.format(expression)

    def _number(self, value: float) -> str:
        if math.isinf(value):
            return self.infinity if value > 0 else f"-{self.infinity}"
        return str(int(value)) if value.is_integer() and abs(value) < 1e16 else repr(value)

    def _fill(self, template: str, **others: str) -> str:
        numbers = {name: self._number(v) for name, v in self.distribution.parameters.items()}
        code = Template(template).substitute(numbers, **others)
        return re.sub(r"- -(?=\d)", "+ ", code)

    def _unshifted(self, x: float) -> str:
        """x as a count of failures, written so that the reader sees the conversion."""
        shift = self.distribution.shift
        return f"{self._number(x)} - {self._number(shift)}" if shift else self._number(x)

    def _shifted(self, quantile: str) -> str:
        shift = self.distribution.shift
        return f"({quantile} + {self._number(shift)})" if shift else quantile


class _Mathcore(Snippet):
    tool = "mathcore"
    title = "Python (mathcore)"

    @property
    def setup(self) -> tuple[str, ...]:
        family = type(self.distribution)
        module = family.__module__.partition(".families.")[0]  # the package exports those
        given = [f"{name}=${name}" for name in self.distribution.parameters]
        given += [f'{name}="{word}"' for name, word in self.distribution.choices.items()]
        call = self._fill(f"{family.__name__}({', '.join(given)})")
        return f"from {module} import {family.__name__}", f"X = {call}"

    def _call(self, function: Function, at: float) -> str:
        return f"X.{function}({self._number(at)})"


class _Scipy(Snippet):
    tool = "scipy"
    title = "Python (SciPy)"

    @property
    def available(self) -> bool:
        low, high = self.distribution.support
        # SciPy answers NaN or warns for several distributions with only one possible value.
        return bool(self.distribution.in_scipy) and low < high

    @property
    def setup(self) -> tuple[str, ...]:
        call = self._fill(self.distribution.in_scipy)
        imports = ("import math",) if "math." in call else ()
        return *imports, "from scipy import stats", f"X = stats.{call}"

    def _call(self, function: Function, at: float) -> str:
        discrete = self.distribution.discrete
        if function == "icdf":
            # A discrete ppf(0) is one below the support.
            call = "X.support()[0]" if discrete and at == 0 else f"X.ppf({self._number(at)})"
            return self._shifted(call)
        if discrete and function != "pdf" and math.isfinite(at):
            at = float(math.floor(at))  # the hypergeometric's tails are NaN between steps
        name = "pmf" if discrete and function == "pdf" else function
        return f"X.{name}({self._unshifted(at)})"


class _R(Snippet):
    tool = "r"
    title = "R"
    infinity = "Inf"
    form = "{}"

    @property
    def available(self) -> bool:
        return bool(self.distribution.in_r)

    def _call(self, function: Function, at: float) -> str:
        name, arguments = self._fill(self.distribution.in_r).removesuffix(")").split("(", 1)
        if function == "icdf":
            return self._shifted(f"q{name}({self._number(at)}, {arguments})")
        side = ", lower.tail = FALSE" if function == "sf" else ""
        letter = "d" if function == "pdf" else "p"
        return f"{letter}{name}({self._unshifted(at)}, {arguments}{side})"


class _Excel(Snippet):
    tool = "excel"
    title = "Excel"
    infinity = ""  # it has none: an infinite x lies outside the support, and is never written
    form = "={}"

    @property
    def available(self) -> bool:
        excel, (low, high) = self.distribution.in_excel, self.distribution.support
        parameters = self.distribution.parameters
        if excel is None or low == high:
            return False
        whole = (parameters[name] for name in excel.whole)
        suit = all(each.is_integer() and each < _EXCEL_MOST_WHOLE for each in whole)
        return suit and all(map(_fits_excel, parameters.values()))

    def _call(self, function: Function, at: float) -> str | None:
        excel = self.distribution.in_excel
        assert excel is not None
        if function == "icdf":
            known = excel.icdf and 0 < at < 1 and self._survives_typing(function, at)
            return self._fill(excel.icdf, q=self._number(at)) if known else None
        if self._is_out_of_reach(function, at):
            value = getattr(self.distribution, function)(at)
            return self._number(value) if _fits_excel(value) else None
        at = float(math.floor(at)) if self.distribution.discrete else at
        if excel.mirrored and at < 0:
            function, at = _MIRRORED[function], -at
        return self._formula(excel, function, at) if self._survives_typing(function, at) else None

    def _formula(self, excel: Excel, function: Function, at: float) -> str | None:
        x = f"({self._unshifted(at)})" if self.distribution.shift else self._number(at)
        call = self._fill(excel.dist, x=x, cumulative="FALSE" if function == "pdf" else "TRUE")
        if function != "sf":
            return call
        numbers = {**self.distribution.parameters, "x": at}
        from_one = (numbers[name] for name in re.findall(r"\b1 - \$(\w+)", excel.sf))
        if excel.sf and min(from_one, default=1) >= _LOST_BESIDE_ONE:
            return self._fill(excel.sf, x=x)
        return f"(1 - {call})" if self.distribution.sf(at) >= _LOST_BESIDE_ONE else None

    def _survives_typing(self, function: Function, at: float) -> bool:
        """Whether Excel can hold the answer, and finds it from the digits that it keeps."""
        given = self.distribution
        value = getattr(given, function)(at)
        if not (_fits_excel(at) and abs(value) <= _EXCEL_SIZES[1]):
            return False
        kept = {name: _as_excel_reads(number) for name, number in given.parameters.items()}
        try:
            read = given if kept == given.parameters else type(given)(**kept, **given.choices)
        except InputError:
            return False
        found = getattr(read, function)(_as_excel_reads(at))
        return math.isclose(found, value, rel_tol=1e-7, abs_tol=_EXCEL_SIZES[0])

    def _is_out_of_reach(self, function: Function, x: float) -> bool:
        """Excel gives #NUM! outside the support, and takes the mass at 2.5 for that at 2."""
        low, high = self.distribution.support
        if not self.distribution.discrete:
            # So far out that even the tail's logarithm overflows, the formula would too.
            tails = self.distribution.logcdf, self.distribution.logsf
            return not low < x < high or any(tail(x) < -_EXCEL_SIZES[1] for tail in tails)
        if function == "pdf":
            return not (low <= x <= high and x.is_integer())
        return not low <= x < high


def _fits_excel(number: float) -> bool:
    return number == 0 or _EXCEL_SIZES[0] <= abs(number) <= _EXCEL_SIZES[1]


def _as_excel_reads(number: float) -> float:
    return float(_EXCEL_DIGITS.create_decimal(repr(number)))


_WRITERS: dict[str, type[Snippet]] = {each.tool: each for each in (_Mathcore, _Scipy, _R, _Excel)}


def snippet(distribution: Distribution, tool: str) -> Snippet | None:
    """The writer of a `distribution` in a `tool`: "mathcore", "scipy", "r" or "excel".

    None where that tool lacks it.

    >>> from mathcore.distributions import Gamma
    >>> snippet(Gamma(shape=3, scale=2), "r").expression("sf", 2)
    'pgamma(2, shape = 3, rate = 0.5, lower.tail = FALSE)'
    """
    check_distribution(distribution)
    if not isinstance(tool, str) or tool not in _WRITERS:
        raise InputError("tool", f"The tool must be one of: {', '.join(_WRITERS)}.")
    writer = _WRITERS[tool](distribution)
    return writer if writer.available else None


def snippets(distribution: Distribution) -> list[Snippet]:
    """A writer for every tool that has the distribution."""
    return [writer for tool in _WRITERS if (writer := snippet(distribution, tool))]
