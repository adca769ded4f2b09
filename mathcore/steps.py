"""Steps, and the formulas, tables and other values that they hold.

Sentences and formulas are templates: `$name` or `${name}` stands for a raw value, which a format
rounds and escapes. Users' text therefore goes in as a value, never into the template itself.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from string import Template
from typing import TYPE_CHECKING, Any, TypeAlias

from mathcore.numerics.floats import as_float

if TYPE_CHECKING:
    from numpy.typing import NDArray

# A value is one of: int, float, Fraction, Tiny (below the range of a float), str (text),
# None (undefined), Formula, TailArea, a list or tuple of values, or a Matrix.
Value: TypeAlias = object


class Formula:
    r"""A LaTeX template with its values; itself a value, so formulas nest.

    >>> Formula(r"\frac{$hits}{$rows}", hits=6, rows=9).values
    {'hits': 6, 'rows': 9}
    """

    __slots__ = ("latex", "values")

    def __init__(self, latex: str, /, **values: Value) -> None:
        self.latex = latex
        self.values = values

    def __repr__(self) -> str:
        return f"Formula({self.latex!r}, **{self.values!r})"

    @staticmethod
    def join(separator: str, parts: Iterable[Value]) -> "Formula":
        """The parts with LaTeX between them, such as the terms of a sum."""
        values = {f"part{index}": part for index, part in enumerate(parts)}
        return Formula(f" {separator} ".join(f"${name}" for name in values), **values)

    @staticmethod
    def chain(*sides: Value) -> "Formula":
        """The sides joined by equals signs, without any that would only repeat another.

        >>> Formula.chain(Formula("E(X)"), Formula("$mu", mu=3), 3.0).latex
        '$part0 = $part1'
        """
        return Formula.join("=", {_spelling(side): side for side in sides}.values())


def _spelling(value: Value) -> str:
    if isinstance(value, Formula):
        spelt = {name: _spelling(part) for name, part in value.values.items()}
        return Template(value.latex).safe_substitute(spelt)
    return repr(as_float(value) if isinstance(value, int | float | Fraction) else value)


class Wrapper:
    """A value that carries something more, which a format is free to ignore."""

    def unwrap(self) -> Value:
        raise NotImplementedError


def unwrapped(value: Value) -> Value:
    return value.unwrap() if isinstance(value, Wrapper) else value


@dataclass(frozen=True)
class TailArea(Wrapper):
    """A p-value that remembers which event of which distribution it is the probability of."""

    probability: float
    distribution: Any  # a `Distribution`, which is built on this module
    event: str

    def unwrap(self) -> float:
        return self.probability


class Grid:
    """All that a format needs of a `Matrix`, so that it need not load the linear algebra."""

    __slots__ = ()

    @property
    def array(self) -> "NDArray[Any]":
        raise NotImplementedError


@dataclass(frozen=True)
class Marked:
    """A matrix in a step, with its pivot picked out and a bar before the column `bar`."""

    matrix: Grid
    pivot: tuple[int, int] | None = None
    bar: int | None = None


@dataclass(frozen=True)
class Table:
    """Labelled rows of values. An empty string is an empty cell; `total` is a closing row."""

    columns: Sequence[Value]
    rows: Sequence[Sequence[Value]]
    total: Sequence[Value] | None = None


@dataclass(frozen=True)
class Step:
    """One move of a calculation. `text` is plain prose; it and `latex` share `values`."""

    title: str
    text: str
    latex: str = ""
    values: Mapping[str, Value] = field(default_factory=dict)
    table: Table | None = None
    code: str = ""
    method: str = ""  # set by the step that chooses how the answer is found
    outcome: str = ""  # set by the step that finds there is no ordinary answer
    state: Any = None  # a copy of where the algorithm stands after this step, for drawing
    key: str = ""  # names the step for a `Slip`, whatever its title says


@dataclass(frozen=True)
class Notice:
    """Something that the reader should know about the answer, in finished plain text."""

    text: str
