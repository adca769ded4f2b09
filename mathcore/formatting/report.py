"""Steps with their numbers in place, and a whole working as plain text or Markdown."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from textwrap import indent
from typing import Any

from mathcore.errors import counted
from mathcore.formatting import markdown
from mathcore.formatting.latex import math_mode, portable_words
from mathcore.formatting.numbers import Number
from mathcore.formatting.reprs import MOST_ITEMS, brief, brief_key, shown_parts
from mathcore.formatting.text import plain_sentence, plain_text
from mathcore.formatting.totals import printed_table
from mathcore.steps import Formula, Grid, Step, Table, Value, unwrapped

# How many are shown from the start and from the end, when there are more than both together.
_STEPS = 20, 10
_CELLS = 15, 5
_DEEPEST = 4  # of results within results
_LONG_DENOMINATORS = range(100, 1000)  # a decimal says more; `round_number` sees to longer ones


@dataclass(frozen=True, repr=False)
class FormattedStep:
    """A step as it is read. `template` is the step as it was yielded."""

    template: Step
    digits: int

    @property
    def title(self) -> str:
        return plain_sentence(self.template.title, self.values, self.digits)

    @property
    def text(self) -> str:
        return plain_sentence(self.template.text, self.values, self.digits)

    @property
    def latex(self) -> str:
        """The formula, for the maths mode of pdflatex, KaTeX or MathJax; empty if there is none."""
        return math_mode(self._formula, self.digits, portable_words)

    @property
    def table(self) -> Table | None:
        """With every cell as text."""
        table = self._table
        return table and _map_rows(table, lambda row: [plain_text(x, self.digits) for x in row])

    @property
    def code(self) -> str:
        """Such as the SQL that was run."""
        return self.template.code

    @property
    def values(self) -> Mapping[str, Value]:
        """What the text and the formula hold, unrounded."""
        return self.template.values

    @property
    def _formula(self) -> Formula:
        return Formula(self.template.latex, **self.values)

    @property
    def _table(self) -> Table | None:
        return self.template.table and printed_table(self.template.table, self.digits)

    def __repr__(self) -> str:
        return f"<Step {brief(self.title)}>"

    def __str__(self) -> str:
        table = self._table and _aligned(_abridged(self._table), self.digits)
        parts = self.text, plain_text(self._formula, self.digits).strip(), table, self.code
        return "\n".join([self.title, *(indent(part, "   ") for part in parts if part)])

    def _repr_markdown_(self, number: str = "") -> str:
        step, digits = self.template, self.digits
        parts = (
            f"#### {number}{markdown.sentence(step.title, step.values, digits)}",
            markdown.sentence(step.text, step.values, digits),
            step.latex and f"${markdown.inline(self._formula, digits)}$",
            markdown.table(_abridged(self._table), digits) if self._table else "",
            step.code and markdown.code(step.code),
        )
        return "\n\n".join(filter(None, parts))


class Report:
    """A `Worked`: its answer, its notices and as many steps as anyone would scroll through."""

    def __init__(self, worked: Any, digits: int) -> None:
        self.answer, self.notices, self.digits = worked.answer, worked.notices, digits
        self.steps = tuple(FormattedStep(step, digits) for step in worked.steps)
        self.heading = "Answer" if worked.outcome == "ok" else f"Answer ({worked.outcome})"

    def text(self) -> str:
        (_, _, whole), *parts = self._outline("", self.answer, plain_text)
        lines = [f"{self.heading}: {whole}"]
        lines += [f"{'   ' * depth}{name} = {part}" for depth, name, part in parts]
        lines += [f"Note: {notice}" for notice in self.notices]
        return "\n\n".join(["\n".join(lines), *self._steps(lambda step, n: f"{n}{step}")])

    def markdown(self) -> str:
        (_, _, whole), *parts = self._outline("", self.answer, markdown.inline)
        blocks = (
            f"**{self.heading}:** {whole}",
            "\n".join(f"{'    ' * (n - 1)}- {markdown.escape(k)} = {x}" for n, k, x in parts),
            *(f"> {markdown.escape(notice.strip())}" for notice in self.notices),
            *self._steps(FormattedStep._repr_markdown_),
        )
        return "\n\n".join(filter(None, blocks))

    def _outline(
        self, name: str, value: Any, write: Callable[[Value, int], str], depth: int = 0
    ) -> Iterator[tuple[int, str, str]]:
        """The depth, name and text of each line. A result that needs more than one is opened."""
        value = _readable(value)
        if isinstance(value, Number | complex | Grid | Formula | str | None):
            yield depth, name, write(str(value) if isinstance(value, bool) else value, self.digits)
            return
        line, (title, parts) = brief(value, digits=self.digits), _parts(value, self.digits)
        # A long line, or one with gaps, long fractions or parts that do not apply.
        opened = not depth or len(line) > 100 or re.search(r"…\)|=None|=\[\]|/\d{3}", line)
        parts = parts if opened and depth < _DEEPEST else []
        yield depth, name, write(title if parts else line, self.digits)
        for label, part in parts:
            yield from self._outline(label, part, write, depth + 1)

    def _steps(self, write: Callable[[FormattedStep, str], str]) -> Iterator[str]:
        gap = f"… {len(self.steps) - sum(_STEPS)} more steps are in .steps …"
        for number in _ends(range(1, len(self.steps) + 1), _STEPS, 0):
            yield write(self.steps[number - 1], f"{number}. ") if number else gap


def _readable(value: Any) -> Any:
    value = unwrapped(value)
    if isinstance(value, Fraction) and value.denominator in _LONG_DENOMINATORS:
        return float(value) if abs(value) < 100 else value
    if type(value) is dict:
        return {key: _readable(x) for key, x in value.items()}
    if type(value) in (list, tuple):
        return [*map(_readable, value[:MOST_ITEMS]), *value[MOST_ITEMS:]]
    return getattr(value, "message", str(value)) if isinstance(value, Exception) else value


def _parts(value: Any, digits: int) -> tuple[str, list[tuple[str, Any]]]:
    """A title, and the parts of a result that apply or the first of a collection of results."""
    if parts := [*shown_parts(value).items()]:
        # If the first is missing, that is itself the answer.
        rest = [(k, x) for k, x in parts[1:] if x is not None and brief(x) not in ("[]", "{}")]
        return type(value).__name__, [parts[0], *rest]
    if not isinstance(value, Mapping | list | tuple):
        return "", []
    first = [*islice(value.items() if isinstance(value, Mapping) else enumerate(value), MOST_ITEMS)]
    parts = [(f"[{brief_key(key, digits)}]", x) for key, x in first if shown_parts(first[0][1])]
    return f"the first {MOST_ITEMS} of " * (len(value) > MOST_ITEMS) + counted(
        len(value), "result"
    ), parts


def _ends(items: Sequence[Any], kept: tuple[int, int], gap: Any) -> list[Any]:
    first, last = kept
    return [*items[:first], gap, *items[-last:]] if len(items) > first + last + 1 else [*items]


def _map_rows(table: Table, change: Callable[[Sequence[Value]], Sequence[Value]]) -> Table:
    rows = [change(row) for row in table.rows]
    return Table(change(table.columns), rows, table.total and change(table.total))


def _abridged(table: Table) -> Table:
    rows = _ends(table.rows, _CELLS, ["⋮"] * len(table.columns))
    return _map_rows(Table(table.columns, rows, table.total), lambda row: _ends(row, _CELLS, "…"))


def _aligned(table: Table, digits: int) -> str:
    rows = [table.columns, *table.rows, *([table.total] if table.total else [])]
    cells = [[" ".join(plain_text(cell, digits).split()) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=False)]
    return "\n".join("  ".join(map(str.rjust, row, widths)).rstrip() for row in cells)
