"""Answers with their working.

An algorithm is a generator that yields steps and returns its answer. `run` drains it into a
`Worked`; `answer_of` drains the same generator and keeps nothing.

Sentences and formulas are templates: `$name` or `${name}` stands for a raw value, which a renderer
rounds and escapes. Users' text therefore goes in as a value, never into the template itself.
"""

from collections import deque
from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from string import Template
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

from mathcore.numerics.floats import as_float

if TYPE_CHECKING:
    from mathcore.distributions import Distribution

Answer = TypeVar("Answer")

# A value is one of: int, float, Fraction, Tiny (below the range of a float), str (text),
# None (undefined), Formula, TailArea, a list or tuple of values, or a Matrix.
Value: TypeAlias = object

MAX_STORED_STEPS = 400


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


@dataclass(frozen=True)
class TailArea:
    """A p-value that remembers which event of which distribution it is the probability of."""

    probability: float
    distribution: "Distribution"
    event: str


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


Calculation: TypeAlias = Generator[Step | Notice, None, Answer]


@dataclass(frozen=True)
class Worked(Generic[Answer]):
    answer: Answer
    steps: tuple[Step, ...]
    notices: tuple[str, ...]
    method: str
    outcome: str


def run(working: Calculation[Answer], max_steps: int = MAX_STORED_STEPS) -> Worked[Answer]:
    """Drain a calculation. Of a very long one, keep the first and last steps."""
    first: list[Step] = []
    last: deque[Step] = deque(maxlen=max_steps // 2)
    notices: dict[str, None] = {}
    count, method, outcome = 0, "", "ok"
    while True:
        try:
            item = next(working)
        except StopIteration as finished:
            answer: Answer = finished.value
            break
        if isinstance(item, Notice):
            notices[item.text] = None
            continue
        count += 1
        method, outcome = item.method or method, item.outcome or outcome
        (first if len(first) < max_steps // 2 else last).append(item)
    if omitted := count - len(first) - len(last):
        text = "The calculation went on in the same way for $omitted more steps."
        first.append(Step("Steps left out", text, values={"omitted": omitted}))
    return Worked(answer, (*first, *last), tuple(notices), method, outcome)


def answer_of(working: Calculation[Answer]) -> Answer:
    """Drain a calculation for its answer alone."""
    return run(working, max_steps=0).answer
