"""The numbers, lists and matrices of a lesson's answer that a reader can check, by key."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, islice
from typing import Any, TypeAlias

import numpy as np

from mathcore.formatting.numbers import Number
from mathcore.formatting.text import plain_text
from mathcore.steps import Grid, unwrapped
from mathcore.worked import Value
from webapp.lessons.checkable import Checkable, Entries, Interval
from webapp.lessons.fields import Inputs
from webapp.lessons.lesson import Lesson

MOST_LISTED = 16
MOST_ENTRIES = 10_000
_PLAIN = Entries("")


@dataclass(frozen=True)
class Target:
    """One number, or a list or matrix. An entry has a `place` and a `name` in its `whole`."""

    key: str
    label: str
    value: Any
    said: Checkable = _PLAIN
    names: Sequence[Value] = ()  # of its entries
    whole: "Target | None" = None
    place: tuple[int, ...] = ()
    name: str = ""
    called: str = ""  # by the headings of the table that shows it

    @property
    def is_number(self) -> bool:
        return self.value is None or is_number(self.value)

    @property
    def rules(self) -> Entries:
        return self.said if isinstance(self.said, Entries) else _PLAIN

    def entries(self, most: int = MOST_ENTRIES) -> Iterator["Target"]:
        """Of a list, the first so many. A matrix with more than that gives none."""
        if self.is_number:
            return
        is_interval = isinstance(self.said, Interval)
        stem = self.said.label if self.said.label and not self.whole else self.label
        if _is_matrix(self.value) and not is_interval:
            rows = self.value.array if isinstance(self.value, Grid) else self.value
            if len(rows) * len(rows[0]) <= most:
                for i, row in enumerate(rows):
                    for j, item in enumerate(row):
                        yield from self._entry(stem, f"{i + 1},{j + 1}", item, (i, j))
            return
        names = ("lower", "upper") if is_interval and not _is_matrix(self.value) else self.names
        named = zip(names or count(1), self.value, strict=False)
        for at, (name, item) in enumerate(islice(named, max(most, len(self.names[:64])))):
            yield from self._entry(stem, str(name), item, (at,))

    def _entry(self, stem: str, name: str, item: Any, place: tuple[int, ...]) -> Iterator["Target"]:
        item = plain(item)
        if is_number(item) or _is_list(item):
            key, label = f"{self.key}:{name}", f"{stem} ({name})"
            label = (self.rules.entry.replace("{}", name) or label) + _of(self.said)
            yield Target(key, label, item, self.said, whole=self, place=place, name=name)

    def family(self, most: int = MOST_ENTRIES) -> Iterator["Target"]:
        yield self
        for entry in self.entries(most):
            yield from entry.family(most)


Numbers: TypeAlias = dict[str, Target]


def plain(value: Value) -> Any:
    value = unwrapped(value)
    value = value.item() if isinstance(value, np.generic) else value
    return value.real if isinstance(value, complex) and not value.imag else value


def is_number(value: Value) -> bool:
    return isinstance(value, Number | complex) and not isinstance(value, bool)


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple | np.ndarray) and len(value) > 0


def _is_list(value: Any) -> bool:
    return _is_sequence(value) and any(is_number(unwrapped(each)) for each in value[:MOST_LISTED])


def _is_matrix(value: Any) -> bool:
    if isinstance(value, Grid):
        return True
    is_nested = _is_sequence(value) and all(map(_is_list, value[:MOST_LISTED]))
    return is_nested and len(set(map(len, value))) == 1


def answer_targets(
    lesson: Lesson[Any],
    answer: Mapping[str, Value],
    inputs: Inputs,
    more: Mapping[str, tuple[Checkable, Value]] | None = None,
) -> list[Target]:
    """What the lesson declares, the headline first, and whatever else the link names."""
    declared = {}
    for key, said in lesson.chosen(inputs).checkable.items():
        each = Checkable(said) if isinstance(said, str) else said
        if not each.unless_typed or inputs.get(key) is None:
            declared[key] = each
    declared |= {key: said for key, (said, _) in (more or {}).items()}
    answer = {**answer, **{key: value for key, (_, value) in (more or {}).items()}}
    if asked := (inputs["check"] or "").partition(":")[0]:
        declared.setdefault(asked, Checkable(asked.replace("_", " ")))
    found = [_target(key, said, answer) for key, said in declared.items() if key in answer]
    # What is usually one number is no headline when it is a list.
    targets = sorted(filter(None, found), key=lambda x: not (x.is_number or x.rules is x.said))
    # “Undefined” can be checked where it is the result, not where a number just does not apply.
    if all(each.value is None for each in targets):
        return targets
    return [each for each in targets if each.value is not None or each.said.may_be_undefined]


def _target(key: str, said: Checkable, answer: Mapping[str, Any]) -> Target | None:
    value = plain(answer[key])
    if not isinstance(said, Entries) and isinstance(value, list) and len(value) == 1:
        value = plain(value[0])
    if value is None or is_number(value):
        return Target(key, said.label + _of(said), value, said)
    rules = said if isinstance(said, Entries) else _PLAIN
    names = answer.get(rules.names)
    if isinstance(value, Mapping):
        names, value = list(value), list(value.values())
    if not (_is_list(value) or _is_matrix(value)):
        return None
    label = said.label
    is_plural = _is_matrix(value) == isinstance(said, Interval)
    if rules is said and is_plural:
        label += "s"
    names = [] if names is None else [_name(each) for each in names[:MOST_ENTRIES]]
    return Target(key, (rules.whole or label) + _of(said), value, said, names)


def _of(said: Checkable) -> str:
    return f" of {said.group}" * bool(said.group)


def _name(value: Value) -> str:
    return plain_text(value, 6) if isinstance(value, list | tuple) else str(value)


def listed(targets: Sequence[Target]) -> Iterator[Target]:
    """Those that the menu offers."""
    for target in targets:
        if not target.said.in_menu:
            continue
        yield target
        if target.rules is target.said and target.rules.listed:
            yield from target.entries(MOST_LISTED)


def numbers_among(targets: Sequence[Target]) -> Numbers:
    real = (each for each in listed(targets) if not isinstance(each.value, complex))
    return {each.key: each for each in real if each.is_number}


def numbers_in(lesson: Lesson[Any], answer: Mapping[str, Value], inputs: Inputs) -> Numbers:
    """The single real numbers that the menu offers, by their keys, the headline one first."""
    return numbers_among(answer_targets(lesson, answer, inputs))
