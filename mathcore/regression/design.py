"""The numbers that a linear model is fitted to."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from numbers import Rational
from typing import Any

import numpy as np

from mathcore.errors import InputError, quoted
from mathcore.numerics.arrays import Array, Data, as_array, check_paired, column_names, labels_of
from mathcore.numerics.decimals import Scaled, as_typed, crowded
from mathcore.params import as_names
from mathcore.regression.extended_precision import multiply
from mathcore.regression.model_frame import as_column, named_columns
from mathcore.wording import named
from mathcore.worked import short_repr

INTERCEPT = "intercept"
MAX_EXACT_ROWS = 500
MAX_TERMS = 1000
_TYPED_DIGITS = 14  # a float with more was computed, and so already rounded
_SMALLEST, _LARGEST = 1e-100, 1e100  # keeps every square and every ratio within a float


@dataclass(frozen=True, eq=False)
class Values:
    """A column of floats, with NaN where one is missing, and the fractions they stand for.

    A product keeps in `tail` what rounding took from its floats. A polynomial's columns are so
    alike that its fit hangs on those digits. So does a column of typed numbers that lie close.
    """

    floats: Array
    fractions: Array | None = None
    tail: Array | None = None
    complete: bool = False  # whether `tail` restores every digit, so that none is rounding

    @classmethod
    def of(cls, numbers: Any) -> "Values":
        """A short column is known exactly if each number is a fraction or looks typed."""
        floats = np.asarray(numbers, dtype=float)
        given, fractions = np.asarray(numbers), None
        if len(floats) <= MAX_EXACT_ROWS and np.isfinite(floats).all():
            cells = given.tolist()
            if all(isinstance(cell, Rational) or _looks_typed(float(cell)) for cell in cells):
                fractions = np.array(list(map(as_typed, cells)), dtype=object)
        long = given.dtype.kind in "iuO" and bool((np.abs(floats) >= 2**53).any())
        close = long or (given.dtype.kind not in "iub" and crowded(floats))
        tail = _remainders(given, floats) if close else None
        return cls(floats, fractions, tail, tail is not None)

    @classmethod
    def ones(cls, count: int) -> "Values":
        return cls.of(np.broadcast_to(1.0, count))

    def __mul__(self, other: "Values") -> "Values":
        floats, tail = multiply((self.floats, self.tail), (other.floats, other.tail))
        if self.fractions is None or other.fractions is None:
            return Values(floats, None, tail)
        return Values(floats, self.fractions * other.fractions, tail)

    def __pow__(self, exponent: int) -> "Values":
        if exponent == 1:
            return self
        half = self ** (exponent // 2)
        return half * half * self if exponent % 2 else half * half

    @property
    def best(self) -> Array:
        return self.floats if self.fractions is None else self.fractions


def _remainders(numbers: Array, floats: Array) -> Array | None:
    """What rounding to floats takes from these numbers, if they are known exactly."""
    if not np.isfinite(floats).all() or not (found := Scaled.of(numbers)).exact:
        return None
    if found.steps.dtype == object:
        return np.array([found[n] - Fraction(x) for n, x in enumerate(floats.tolist())], float)
    steps, unit = found.steps.astype(float), np.full(len(found), float(found.unit))
    lost = (found.steps - steps.astype(np.int64)).astype(float)
    rounded, tail = multiply((steps, lost), (unit, np.array(float(found.unit - Fraction(unit[0])))))
    return np.asarray(rounded - floats + (0 if tail is None else tail))


def _looks_typed(number: float) -> bool:
    whole = number.is_integer() and abs(number) < 2**53
    return whole or float(f"{number:.{_TYPED_DIGITS}g}") == number


@short_repr("terms", "n")
@dataclass(frozen=True, eq=False)
class Design:
    """The columns of X, one for each of `terms`, and Y. An intercept's ones come first."""

    terms: tuple[str, ...]
    columns: tuple[Values, ...]
    response: Values
    intercept: bool
    response_name: str = "y"
    fields: tuple[str, str] = ("x", "y")  # what an error about X, or about Y, names
    inputs: tuple[str, ...] = ()  # the columns that the terms are made from, if they have names
    coded: Callable[[Mapping[str, Any]], Array] | None = None  # rows of X, from those columns
    counts: Array | None = None  # how many cases each row stands for, if not one

    @property
    def rows(self) -> int:
        return len(self.response.floats)

    @cached_property
    def n(self) -> int:
        return self.rows if self.counts is None else int(self.counts.sum())

    @property
    def with_response(self) -> tuple[Values, ...]:
        return (*self.columns, self.response)

    @cached_property
    def matrix(self) -> Array:
        """X, in floats."""
        return np.array([column.floats for column in self.columns]).T

    @cached_property
    def fractions(self) -> Array:
        """X as exactly as it is known."""
        return np.array([column.best for column in self.columns]).T

    def new_rows(self, x: Any, field: str) -> Array:
        """New cases as rows of X without the intercept's 1, and with NaN for a missing value."""
        terms = self.terms[self.intercept :]
        wanted, given = self.inputs or terms, named_columns(x)
        if hasattr(type(x), "dtype") and not {*labels_of(x)} & {*wanted}:  # a column, not a case
            given = dict.fromkeys(column_names(x) or labels_of(x), x)
        if wanted and given and (self.inputs or given.keys() & wanted):
            if lacking := [name for name in wanted if name not in given]:
                mend = "Add it, or rename a column"
                raise InputError(field, f"This has no column for {named(lacking)}. {mend}.")
            x = {name: np.atleast_1d(as_column(given[name])) for name in wanted}
            if self.coded:
                try:
                    return self.coded(x)
                except InputError as error:
                    raise InputError(field, error.message) from None
        elif wanted != terms:
            cause = "Plain numbers could stand for the formula’s columns or for its terms"
            raise InputError(field, f"{cause}. Give a data frame or a dict with {named(wanted)}.")
        rows = as_array(x, field, None, least=0, allow_missing=True, exact=True)
        if rows.ndim < 2:
            rows = rows.reshape((-1, 1) if len(terms) == 1 else (1, -1))
        if rows.shape[1:] != (len(terms),):
            raise InputError(field, f"Give one value for each of the {len(terms)} predictors.")
        return rows

    def check_size(self, place: int, squares: float) -> None:
        """Refuse a column, the response being the last, whose sum of squares is out of range."""
        values = self.with_response[place].floats
        if _SMALLEST**2 <= squares <= _LARGEST**2 or not values.any():
            return
        name = quoted((*self.terms, self.response_name)[place])
        field = self.fields[place == len(self.terms)]
        size = "small" if np.abs(values).max() < 1 else "large"
        limits = f"a column’s length must lie between {_SMALLEST:g} and {_LARGEST:g}"
        raise InputError(field, f"{name} is too {size}: {limits}. Change its units.")


def design_of(x: Data, y: Data, intercept: bool = True, names: Sequence[str] = ()) -> Design:
    """X and Y for `least_squares`, from the `x`, `y`, `intercept` and `names` that `fit` takes.

    >>> design_of({"size": [5, 6, 4]}, [8, 10, 7])
    Design(terms=['intercept', 'size'], n=3)
    """
    if not isinstance(intercept, int | np.bool_) or intercept not in (0, 1):
        raise InputError("intercept", "Give True or False.")
    check_paired(x=x, y=y)
    table = as_array(x, "x", (1, 2), least=0, largest=1e300, exact=True)
    responses = as_array(y, "y", least=0, largest=1e300, exact=True)
    n, columns = len(table), np.atleast_2d(table.T)
    if len(responses) != n:
        mend = f"Give one response for each of x’s {n} rows"
        raise InputError("y", f"This has {len(responses)} values. {mend}.")
    if not n or not (size := len(columns) + intercept):
        raise InputError("x", "There is nothing to fit. Give at least one row and one column.")
    if size > MAX_TERMS:
        cause = f"This model has {size} coefficients, and the limit is {MAX_TERMS}"
        raise InputError("x", f"{cause}. Use fewer terms.")
    inputs = tuple(as_names(names) or column_names(x))
    labels = inputs or [f"x{k + 1}" for k in range(len(columns))]
    if len(labels) != len(columns):
        raise InputError("names", f"Give one name for each of x’s {len(columns)} columns.")
    terms = (*[INTERCEPT] * intercept, *labels)
    values = (*[Values.ones(n)] * intercept, *map(Values.of, columns))
    return Design(terms, values, Values.of(responses), bool(intercept), inputs=inputs)
