"""The numbers and matrices that a page shows in its answer, its steps and its tables.

A place has the key `answer`, `step-3` or `table-NAME`, and `step-3:2` is its second value. The page
carries no keys: a click sends what it saw, as `step-3@0.25@1` for the step's first 0.25, or
`step-3@[2]` and `step-3@[2]@0.25@1` for its second matrix and an entry of that.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice, takewhile
from typing import Any

from mathcore.answer_check import Claim
from mathcore.errors import InputError
from mathcore.formatting.template import Slot, split
from mathcore.formatting.text import plain_text
from mathcore.steps import Grid, Marked
from mathcore.worked import Formula, Step, Table, Value
from webapp.charts import Chart
from webapp.lessons.blocks import Answer, Block, Facts, Listing, Prose
from webapp.lessons.checking.targets import MOST_ENTRIES, Target, is_number, plain
from webapp.render.abridge import thinned

ANSWER = "answer"
_PLACE = re.compile(r"answer|step-[1-9][0-9]{0,6}|(?:table|chart)-[^:@]+")
_CLICK = re.compile(r"(?:@\[(?P<matrix>[0-9]{1,4})\])?(?:@(?P<text>[^@]+)@(?P<nth>[0-9]{1,6}))?")
_FIRST_STEPS, _LAST_STEPS = 24, 6  # in the menu

_Named = tuple[str, Value]


@dataclass(frozen=True)
class Place:
    """`values` are in the order shown. `lists` are a table's columns and rows, and the like."""

    key: str
    label: str
    values: Sequence[Target]
    lists: Sequence[Target]
    step_key: str = ""

    def everything(self) -> Iterator[Target]:
        for each in self.values:
            yield from each.family()
        yield from self.lists

    def find(self, key: str) -> Target | None:
        click = _CLICK.fullmatch(key.removeprefix(self.key))
        if not click or not click[0]:
            return next((each for each in self.everything() if each.key == key), None)
        among: Iterable[Target] = self.values
        if click["matrix"]:
            matrices = [each for each in self.values if not each.is_number]
            if not 0 < (number := int(click["matrix"])) <= len(matrices):
                return None
            if not click["text"]:
                return matrices[number - 1]
            among = matrices[number - 1].entries()
        try:
            seen = Claim.read(click["text"])
        except InputError:
            return None
        if fitting := _showing(seen, among):
            return fitting[min(int(click["nth"]), len(fitting)) - 1]
        # It is part of the wording, as the 2 of 2π is.
        return Target(key, f"{click['text']} in {self.label}", seen.value)


def _showing(seen: Claim, targets: Iterable[Target]) -> list[Target]:
    """The page drops digits only from long numbers, so 0.5 is not how it shows 0.52."""
    numbers = [each for each in targets if each.is_number]
    close = replace(seen, tolerance=min(seen.tolerance, abs(seen.value or Fraction(0)) / 10**5))
    # A sign may be set apart from its number, and so are the two parts of a complex one.
    for claim, sign in ((close, 1), (close, -1), (seen, 1)):
        if found := [x for x in numbers if any(map(claim.fits, _parts(x.value, sign)))]:
            return found
    return []


def _parts(number: Any, sign: int) -> Sequence[Any]:
    if isinstance(number, complex):
        return number.real, abs(number.imag)
    return (number if sign > 0 else -number,)


@dataclass(frozen=True)
class Places:
    """Nothing here is worked out until a reader asks, and `blocks` are made only then."""

    steps: Sequence[Step]
    blocks: Callable[[], Iterable[Block]]
    digits: int

    def menu(self, picked_step: int | None) -> dict[str, str]:
        labels = {ANSWER: "the answer"}
        for each in self.blocks():
            if isinstance(each, Listing):
                labels[f"table-{each.name}"] = f"“{each.title}”"
        for number in range(1, len(self.steps) + 1):
            if not _FIRST_STEPS < number <= len(self.steps) - _LAST_STEPS or number == picked_step:
                labels[f"step-{number}"] = f"step {number}"
        return labels

    def of(self, key: str) -> Place | None:
        """The place that a key starts with."""
        place = re.split("[:@]", key)[0]
        if not _PLACE.fullmatch(place):
            return None
        if place == ANSWER:
            stated = (value for block in self.blocks() for value in _in_block(block))
            return self._place(place, "the answer", stated)
        kind, _, name = place.partition("-")
        if kind == "step" and int(name) <= len(self.steps):
            step = self.steps[int(name) - 1]
            shown = _in_templates(step.values, step.text, step.latex)
            return replace(self._place(place, f"step {name}", shown, step.table), step_key=step.key)
        for block in self.blocks():
            if isinstance(block, Listing) and (kind, name) == ("table", block.name):
                return self._place(place, f"“{block.title}”", _in_block(block.note), block.table)
            if isinstance(block, Chart) and (kind, name) == ("chart", block.name):
                return self._place(place, f"“{block.title}”", (), thinned(block.data))
        return None

    def _place(
        self, key: str, label: str, shown: Iterable[_Named], table: Table | None = None
    ) -> Place:
        values: list[Target] = []
        lists: list[Target] = []
        matrices = 0
        for name, value in islice(shown, MOST_ENTRIES):
            if isinstance(value, list | tuple):
                text = f"list ({self._text(value)}) in {label}"
                lists.append(Target(f"{key}:list-{len(lists) + 1}", text, value))
                continue
            matrices += isinstance(value, Grid)
            title = f"matrix {name}" if name.isupper() else f"matrix {matrices}".removesuffix(" 1")
            title = title if isinstance(value, Grid) else self._text(value)
            values.append(Target(f"{key}:{len(values) + 1}", f"{title} in {label}", value))
        if table:
            self._add_table(Place(key, label, values, lists), table, values, lists)
        return Place(key, label, values, lists)

    def _add_table(
        self, place: Place, table: Table, values: list[Target], lists: list[Target]
    ) -> None:
        most = MOST_ENTRIES // (len(table.columns) or 1)
        body = [list(map(plain, row)) for row in table.rows[:most]]
        rows = [*body, list(map(plain, table.total))] if table.total else body
        names = [
            f"row {i}" if is_number(row[0]) or row[0] == "" else self._text(row[0])
            for i, row in enumerate(rows, 1)
        ]
        headings = [self._text(each) or f"column {j}" for j, each in enumerate(table.columns, 1)]
        columns = {}
        for j, heading in enumerate(headings):
            if filled := [i for i, row in enumerate(body) if j < len(row) and is_number(row[j])]:
                key, label = f"{place.key}:column-{j + 1}", f"column “{heading}” in {place.label}"
                cells = [body[i][j] for i in filled]
                columns[j] = Target(
                    key, label, cells, names=[names[i] for i in filled], called=heading
                )
        lists += columns.values()
        for i, (name, row) in enumerate(zip(names, rows, strict=True)):
            # A rule's row is known by both of its sides.
            sides = takewhile(lambda cell: not is_number(cell) and cell is not None, row)
            case = " → ".join(plain_text(cell, self.digits) for cell in sides) or name
            for j, (heading, cell) in enumerate(zip(headings, row, strict=False)):
                for at, (_, value) in enumerate(_in_value("", cell)):
                    key = f"{place.key}:{i + 1},{j + 1}" + f",{at + 1}" * bool(at)
                    label = f"{heading} ({case if len(case) <= 60 else name}) in {place.label}"
                    if not isinstance(value, list | tuple):
                        called = f"{heading}({case})"
                        values.append(
                            Target(key, label, value, whole=columns.get(j), called=called)
                        )
            if len(cells := [cell for cell in row if is_number(cell)]) > 1:
                lists.append(Target(f"{place.key}:row-{i + 1}", f"{name} in {place.label}", cells))
        if len(columns) > 1 and len({len(each.value) for each in columns.values()}) == 1:
            grid = list(zip(*(each.value for each in columns.values()), strict=True))
            lists.append(Target(f"{place.key}:table", f"table in {place.label}", grid))

    def _text(self, value: Value) -> str:
        text = plain_text(value, self.digits)
        return text if len(text) <= 40 else f"{text[:39]}…"


def _in_block(block: Block | None) -> Iterator[_Named]:
    if isinstance(block, Answer):
        yield from _in_value("", [*block.as_read, *block.formulas])
        yield from _in_block(block.meaning)
    elif isinstance(block, Prose):
        yield from _in_templates(block.values, block.text)
    elif isinstance(block, Facts):
        for row in block.rows:
            for value in row:
                yield from _in_value("", value)


def _in_templates(values: Mapping[str, Value], *templates: str) -> Iterator[_Named]:
    for template in templates:
        for part in split(template):
            if isinstance(part, Slot):
                yield from _in_value(part.name, values[part.name])


def _in_value(name: str, value: Value) -> Iterator[_Named]:
    value = plain(value.matrix if isinstance(value, Marked) else value)
    if isinstance(value, Grid) or is_number(value):
        yield name, value
    elif isinstance(value, Formula):
        yield from _in_templates(value.values, value.latex)
    elif isinstance(value, list | tuple):
        if len(value) > 1 and all(is_number(plain(each)) for each in value):
            yield name, value
        for each in value:
            yield from _in_value(name, each)
