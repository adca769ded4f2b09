"""Checks the reader's own answer against any number, list or matrix of a page."""

from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from mathcore.answer_check import Alternative, Claim, Slip, Verdict, judge
from mathcore.equivalence.typed import named_parts
from mathcore.errors import InputError, quoted
from mathcore.formatting.numbers import DEFAULT_DIGITS
from mathcore.worked import Step, Worked
from webapp.lessons.blocks import Block
from webapp.lessons.checkable import Known
from webapp.lessons.checking.labels import Labels
from webapp.lessons.checking.lists import Alternatives, Mark
from webapp.lessons.checking.marking import Marker, first_right, nearest_fit
from webapp.lessons.checking.places import ANSWER, Place, Places
from webapp.lessons.checking.shown import same_in_answer, with_freedom
from webapp.lessons.checking.targets import (
    Target,
    answer_targets,
    listed,
    numbers_among,
    numbers_in,
)
from webapp.lessons.checking.words import with_words
from webapp.lessons.fields import Inputs
from webapp.lessons.lesson import Lesson

__all__ = ["AnswerCheck", "numbers_in"]

_MOST_OF_A_PLACE = 200  # in the menu


@dataclass(frozen=True)
class AnswerCheck:
    """`key` is the value in question; `verdict` is None until the reader types an answer."""

    choices: Mapping[str, str]  # the label of each key of the answer that the menu offers
    key: str
    right: Any
    verdict: Verdict | None
    steps: Sequence[Step]
    differences: Sequence[str] = ()
    note: str = ""
    subject: str = ""  # what the differences are from, if the reader did not say
    candidates: Sequence[Target] = ()  # to pick from, if what the reader meant is not sure
    places: Places | None = None
    place: Place | None = None  # the step or table that the reader chose, or chose from

    @classmethod
    def of(
        cls,
        lesson: Lesson[Any],
        worked: Worked[Any],
        inputs: Inputs,
        blocks: Callable[[], Iterable[Block]] = tuple,
        *,
        strict: bool = False,
    ) -> "AnswerCheck":
        """If `strict`, a question has said which entry it wants, so no other will do."""
        answer = lesson.answer(worked.answer)
        targets = answer_targets(
            lesson, answer, inputs, lesson.more_checkable(worked.answer, inputs)
        )
        known_values = ChainMap(dict(answer), dict(inputs))
        digits = inputs.get("digits") or DEFAULT_DIGITS
        places = Places(worked.steps, blocks, digits)
        choices = _labels(targets)
        asked = inputs["check"] or ("" if targets else ANSWER)
        chosen, place = _find(asked, targets, places)
        if not (chosen or (place and place.key == asked)):
            if inputs["mine"]:
                known = ", ".join([*choices, ANSWER, "step-1"])
                cause = f"This result has no {quoted(asked)}"
                raise InputError("mine", f"{cause}. Check one of: {known}.")
            chosen, place = (targets[0], None) if targets else (None, places.of(ANSWER))
        if chosen and not place:
            choices.setdefault(chosen.key, chosen.label)
        key, right = (chosen.key, chosen.value) if chosen else (place.key if place else "", None)
        check = cls(choices, key, right, None, worked.steps, places=places, place=place)
        if not (text := inputs["mine"]):
            return check

        offered, keys = numbers_among(targets), {each.key for each in targets}

        labels = Labels(places, targets)

        def alternatives(target: Target) -> Iterable[Alternative]:
            is_offered = not target.whole or target.rules.has_slips or target.key in offered
            is_known = is_offered and target.key.partition(":")[0] in keys
            return lesson.slips(target.key, worked.answer, inputs) if is_known else ()

        def mark_numbers(text: str) -> Mark:
            if chosen is None:
                assert place is not None
                if inputs["check"] or not named_parts(text)[0].name:
                    return _anywhere(text, place, targets, known_values, alternatives)
                # The page has no headline, so a name can only be one of its labels.
                anything = Target(ANSWER, "anything in the answer", None)
                return Marker([], anything, False, known_values, alternatives, labels).mark(text)
            own = with_freedom(chosen, place, targets, known_values) if place else chosen
            among = [own.whole or own] if place else targets
            marker = Marker(among, own, bool(asked), known_values, alternatives, labels)
            return Mark(marker.judged(Claim.read(text), [own])) if strict else marker.mark(text)

        outcomes = () if strict else lesson.chosen(inputs).outcomes
        mark = with_words(text, outcomes, known_values, mark_numbers)
        return replace(check, **mark._asdict())

    @property
    def place_choices(self) -> dict[str, str]:
        """The values of the chosen step or table, each once."""
        if not self.place:
            return {}
        labels: dict[str, str] = {}
        for each in (*self.place.lists, *self.place.values):
            labels.setdefault(each.label, each.key)
        found = {key: label for label, key in list(labels.items())[:_MOST_OF_A_PLACE]}
        picked = self.place.find(self.key)
        if picked:
            found = {key: label for key, label in found.items() if label != picked.label}
        return ({picked.key: picked.label} if picked else {}) | found

    @property
    def remarks(self) -> dict[str, Any]:
        """What JSON adds to the verdict."""
        found: dict[str, Any] = {"differences": list(self.differences)}
        found |= {"note": self.note, "subject": self.subject}
        found["candidates"] = [{"check": x.key, "label": x.label} for x in self.candidates]
        return {key: value for key, value in found.items() if value}

    def step_of(self, slip: Alternative) -> int | None:
        """The number of the step that a slip belongs beside."""
        keys = [step.key for step in self.steps]
        return keys.index(slip.step) + 1 if slip.step and slip.step in keys else None

    def beside(self, number: int) -> list[Slip]:
        slips = self.verdict.slips if self.verdict else ()
        return [slip for slip in slips if self.step_of(slip) == number]


def _labels(targets: Sequence[Target]) -> dict[str, str]:
    offered = list(listed(targets))
    labels = {each.key: each.label for each in offered}
    # A headline that is picked from a list is offered under the name of its entry.
    for each in offered[1:] if offered and not isinstance(offered[0].value, int) else ():
        if each.whole and each.value is offered[0].value:
            labels[offered[0].key] = labels.pop(each.key)
            break
    return labels


def _find(
    key: str, targets: Sequence[Target], places: Places
) -> tuple[Target | None, Place | None]:
    if not key:
        return targets[0], None
    for target in targets:
        if target.key == key.partition(":")[0]:
            return next((each for each in target.family() if each.key == key), None), None
    place = places.of(key)
    if not (place and (found := place.find(key))):
        return None, place
    same = same_in_answer(found, place, targets)
    return same, place if same is found else None


def _anywhere(
    text: str, place: Place, targets: Sequence[Target], known: Known, alternatives: Alternatives
) -> Mark:
    """Against everything in a step or a table."""
    values = list(place.everything())
    lists = [same_in_answer(each, place, targets) for each in values if not each.is_number]
    lists = [with_freedom(each, place, targets, known) for each in lists]
    numbers = [each for each in values if each.is_number]
    shown = Target(place.key, f"numbers in {place.label}", [each.value for each in numbers])
    missing = (
        f"Nothing in {place.label} has that value. Choose the one that you mean from the menu."
    )
    if not (numbers or lists):
        return Mark(
            Verdict(False), note=f"There is no number in {place.label}. Choose another place."
        )
    # A part of a table, such as one group's quartiles, may be a list of the answer.
    scopes = [(lists or [shown], (lists or [shown])[0]), *((targets, x) for x in targets[:1])]
    as_lists = [partial(Marker(*each, False, known, alternatives).mark, text) for each in scopes]
    try:
        claim = Claim.read(text)
    except InputError:
        return first_right(as_lists)
    if found := nearest_fit(claim, numbers):
        return Mark(Verdict(True, entry=found.label))
    values_shown = {each.value for each in numbers}
    for each in (x for x in targets if x.is_number and x.value in values_shown):
        if (verdict := judge(claim, each.value, alternatives(each))).correct:
            return Mark(replace(verdict, entry=each.label))
    may_be_two = "," in text  # as (5,5) is
    return first_right([lambda: Mark(Verdict(False), note=missing), *as_lists * may_be_two])
