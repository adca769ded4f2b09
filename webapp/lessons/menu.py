"""A page with a menu that picks the calculation. Each choice is a small lesson of its own."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple

from mathcore.answer_check import Alternative
from mathcore.worked import Calculation, Value
from webapp.lessons.blocks import Block
from webapp.lessons.checkable import Checkable
from webapp.lessons.fields import ChoiceField, Group, Inputs, Query
from webapp.lessons.lesson import Example, Lesson, Result
from webapp.render.links import Link


class Choice(Lesson[Result]):
    """It has its menu's path. Without an `intro`, its summary and the menu's intro stand in.

    A choice without examples is in the menu, but in no list or search.
    """

    menu: ClassVar[type["Menu"]]
    value: str  # of the menu's key in a URL
    label: str  # in the menu
    intro = ""
    examples: Sequence[Example] = ()

    def __init__(self) -> None:
        self.slug, self.section = f"{self.menu.slug}-{self.value}", self.menu.section
        picked = {self.menu.field.name: self.value}
        self.examples = [replace(each, query={**picked, **each.query}) for each in self.examples]

    @property
    def path(self) -> str:
        return f"/{self.section}/{self.menu.slug}"

    @property
    def card_link(self) -> Link:
        return Link(self.name, self.path, self.examples[0].query)


class _Solved(NamedTuple):
    choice: Choice[Any]
    result: Any


class Menu(Lesson[_Solved]):
    """Its choices are the `Choice` classes that name it, wherever they are in `webapp.pages`."""

    field: ChoiceField  # the key, label and default of the menu

    def offer(self, choices: Sequence[Choice[Any]]) -> None:
        self._by_value = {each.value: each for each in choices}
        labels = {each.value: each.label for each in choices}
        shared = (*self.field.shared, "digits")
        self.field = replace(self.field, choices=labels, reshapes=True, shared=shared)
        self.listed_choices = [each for each in choices if each.examples]
        self.examples = [example for each in choices for example in each.examples]

    def chosen(self, inputs: Inputs) -> Lesson[Any]:
        return self._by_value.get(inputs.get(self.field.name, ""), self)

    def picked(self, query: Query) -> Choice[Any]:
        """The default's form stands beside the error if the URL names no choice."""
        value = self.field.text(query).strip()
        return self._by_value.get(value) or self._by_value[self.field.default]

    def form(self, query: Query) -> Sequence[Group]:
        return [Group("", [self.field]), *self.picked(query).form(query)]

    def act(self, action: str, query: Query) -> Query:
        return self.picked(query).act(action, query)

    def solve(self, inputs: Inputs) -> Calculation[_Solved]:
        choice = self._by_value[inputs[self.field.name]]
        return _Solved(choice, (yield from choice.solve(inputs)))

    def answer(self, solved: _Solved) -> Mapping[str, Value]:
        return solved.choice.answer(solved.result)

    def more_checkable(
        self, solved: _Solved, inputs: Inputs
    ) -> Mapping[str, tuple[Checkable, Value]]:
        return solved.choice.more_checkable(solved.result, inputs)

    def slips(self, key: str, solved: _Solved, inputs: Inputs) -> Iterable[Alternative]:
        return solved.choice.slips(key, solved.result, inputs)

    def show(self, solved: _Solved, inputs: Inputs, query: Query) -> Iterable[Block]:
        return solved.choice.show(solved.result, inputs, query)
