"""The names that a page itself gives to values, in its answer, facts, tables and steps."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from mathcore.equivalence.comparison import numeric
from mathcore.equivalence.typed import EQUALS
from mathcore.formatting.text import plain_text
from mathcore.worked import Formula, Step, Value
from webapp.lessons.blocks import Answer, Facts
from webapp.lessons.checking.notation import folded, spellings
from webapp.lessons.checking.places import ANSWER, Place, Places
from webapp.lessons.checking.shown import same_in_answer
from webapp.lessons.checking.targets import Target, plain


class Label(NamedTuple):
    """One that is not `is_sure` may only be an instance, as E is for a table's first cell."""

    name: str
    target: Target
    place: Place
    is_sure: bool = True


@dataclass(frozen=True)
class Labels:
    """Nothing is gathered until a reader uses a name that the lesson does not declare."""

    places: Places
    answers: Sequence[Target]

    def called(self, name: str) -> list[Label]:
        names = spellings(name)
        return [self._keyed(each) for each in self.all if folded(each.name) in names]

    def in_headline(self, name: str) -> list[Target]:
        place = self.places.of(ANSWER)
        labels = (x for x in self._of_answer(place) if x.target.is_number) if place else ()
        return [each.target for each in labels if folded(each.name) == folded(name)]

    def _keyed(self, label: Label) -> Label:
        """With the answer's own key for the value, which knows its slips and conventions."""
        return label._replace(target=same_in_answer(label.target, label.place, self.answers))

    @cached_property
    def all(self) -> list[Label]:
        found: list[Label] = []
        for place in filter(None, map(self.places.of, self.places.menu(None))):
            if place.key == ANSWER:
                found += self._of_answer(place)
            elif place.key.startswith("step-"):
                step = self.places.steps[int(place.key.removeprefix("step-")) - 1]
                found += self._of_step(step, place)
            shown = (*place.values, *place.lists)
            found += (Label(each.called, each, place) for each in shown if each.called)
        return found

    def _of_answer(self, place: Place) -> Iterator[Label]:
        for block in self.places.blocks():
            if isinstance(block, Answer):
                for formula in block.formulas:
                    yield from self._equations(formula, place)
            elif isinstance(block, Facts):
                for title, value in block.rows:
                    own = [x for x in (*place.values, *place.lists) if x.value is plain(value)]
                    for name in self._text(title).split(", ") if own else ():
                        yield _labelled(name, own[0], place)

    def _of_step(self, step: Step, place: Place) -> Iterator[Label]:
        for each in self._equations(Formula(step.latex, **step.values), place):
            is_symbol = len(folded(each.name).rstrip("0123456789")) == 1
            yield each._replace(is_sure=not (step.table or is_symbol))

    def _equations(self, formula: Formula, place: Place) -> Iterator[Label]:
        """Each side of SE = s/√n = 1.025 names the value at its end."""
        for equation in re.split(r"\s{3,}", self._text(formula)):
            *names, end = (side.strip(" ,") for side in EQUALS.split(equation))
            ends = end.removesuffix(" bits").strip(), end.removeprefix("(").removesuffix(")")
            shown = (*place.lists, *reversed(place.values)) if names else ()
            if own := next(
                (x for x in shown if not x.called and self._text(x.value) in ends), None
            ):
                yield from (_labelled(name, own, place) for name in names if name[:1].isalpha())

    def _text(self, value: Value) -> str:
        return plain_text(value, self.places.digits)


def _labelled(name: str, target: Target, place: Place) -> Label:
    return Label(name, replace(target, label=f"{name} in {place.label}"), place)


def distinct(labels: Sequence[Label], as_list: bool) -> list[Label]:
    """One for each value that a list, or else a single number, could be meant for."""
    if as_list:
        labels = [each for each in labels if not each.target.is_number] or labels
    else:
        labels = [x._replace(target=t) for x in labels for t in x.target.family() if t.is_number]
    found: dict[bytes, Label] = {}
    for each in sorted(labels, key=lambda each: not each.is_sure):
        found.setdefault(numeric(each.target.value).astype("complex64").tobytes(), each)
    return list(found.values())
