"""A URL's query, checked against a lesson's form."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qs

from mathcore.errors import AmbiguityError, InputError, did_you_mean, quoted
from mathcore.formatting.numbers import DEFAULT_DIGITS
from mathcore.params import Domain
from mathcore.reading.values.numbers import form_of, thousands_question
from mathcore.reading.values.units import measure_of, same_unit
from mathcore.worked import Formula
from webapp.lessons.fields import ChoiceField, DataField, Field, NumberField, Query, TextField
from webapp.lessons.fields.grid import GridField
from webapp.lessons.fields.group import Group, builders_of, fields_of
from webapp.lessons.fields.matrix import MatrixGrid
from webapp.lessons.fields.paste import KEY as PASTE
from webapp.lessons.fields.paste import Paste
from webapp.lessons.fields.steps import StepsField
from webapp.lessons.fields.table import TableField
from webapp.lessons.lesson import Lesson
from webapp.lessons.menu import Menu
from webapp.lessons.switching import switched, with_recalled
from webapp.render.links import Link, QueryText

DIGITS = NumberField("digits", "Digits", Domain(1, 17, whole=True), optional=True)
_DISPLAY = (
    DIGITS,
    NumberField("step", "Step", Domain(1, whole=True), optional=True),
    TextField("part", "Part", optional=True),
    TextField("mine", "My answer", optional=True),
    TextField("check", "What to check", optional=True),
    ChoiceField("view", "View", {"projector": "Projector", "embed": "Embed"}, optional=True),
)
_LONG_QUERY = 4000
_MOST_PASTES = 8  # that can wait for one reply
_DISPLAY_KEYS = {each.name for each in _DISPLAY}
# Added to links by mail programs, social sites and script libraries.
_TRACKING = ("utm_", "fbclid", "gclid", "msclkid", "mc_", "_")


def as_query(text: QueryText) -> dict[str, Sequence[str]]:
    return {key: [value] if isinstance(value, str) else value for key, value in text.items()}


@dataclass
class Submission:
    lesson: Lesson[Any]
    query: Query
    groups: Sequence[Group]
    inputs: dict[str, Any] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    questions: dict[str, AmbiguityError] = field(default_factory=dict)  # those errors that ask
    notices: list[str] = field(default_factory=list)  # on how the fields were read
    redirect: Query | None = None  # where a builder or a button leads

    @classmethod
    def of(cls, lesson: Lesson[Any], raw: Query) -> "Submission":
        query = {key: texts for key, texts in raw.items() if not key.startswith(_TRACKING)}
        if query.keys() <= _DISPLAY_KEYS:
            query = as_query(lesson.examples[0].query) | query
        action, pastes = query.pop("do", None), query.pop(PASTE, ())
        recalled = parse_qs(query.pop("recall", [""])[-1], keep_blank_values=True)
        now = {key: texts for key, texts in query.items() if not key.startswith("was_")}
        before = {key.removeprefix("was_"): query[key] for key in query if key not in now}
        lesson = lesson.for_query(now)
        groups = lesson.form(now | before)  # as it was drawn
        built = _built(groups, now)
        if changed := {name for name, texts in before.items() if now.get(name) != texts}:
            built = switched(groups, lesson.form(built), built, changed)
            if recalled:
                built = with_recalled(lesson, built, recalled)
            elif isinstance(lesson, Menu) and lesson.field.name in changed:
                built = _on_example(lesson, now | before, built)
        if built != query:
            groups = lesson.form(built)
        submission = cls(lesson, built, groups)
        for sent in pastes[:_MOST_PASTES]:
            submission._paste(sent)
        # What is said about a paste would be lost in a redirect.
        stays = bool(submission.errors or submission.notices)
        submission._read()
        if action and not submission.errors:
            try:
                submission.redirect = lesson.act(action[-1], submission.permalink)
            except InputError as error:
                submission.reject(error)
        elif submission.query != query and not stays:
            submission.redirect = submission.permalink
        return submission

    @property
    def fields(self) -> list[Field]:
        return [*fields_of(self.groups), *_DISPLAY]

    @property
    def digits(self) -> int:
        return self.inputs.get("digits") or DEFAULT_DIGITS

    @property
    def view(self) -> str:
        return self.inputs.get("view") or ""

    @property
    def permalink(self) -> Query:
        """The query without what makes no difference."""
        idle = {each.name for each in self.fields if each.optional and not each.default}
        kept = {key: texts for key, texts in self.query.items() if any(texts) or key not in idle}
        # With nothing left, the link would open the example instead.
        query = self.query if kept.keys() <= _DISPLAY_KEYS else kept
        return {key: texts for key, texts in query.items() if key != "part"}

    @property
    def is_long(self) -> bool:
        """Whether the link is too long to repeat under every step."""
        return sum(len(text) for texts in self.query.values() for text in texts) > _LONG_QUERY

    def reject(self, error: InputError) -> None:
        if isinstance(error, AmbiguityError) and error.field not in self.errors:
            self.questions[error.field] = error
            self.errors[error.field] = error.question
        self.errors.setdefault(error.field, error.message)

    def choices(self, name: str, suffix: str = "") -> list[Link]:
        """This page again, under each answer to the question about a field."""
        path = self.lesson.path + (suffix and f".{suffix}")
        return [
            Link(choice.label, path, {**self.permalink, **choice.changes})
            for choice in self.questions[name].choices
        ]

    @property
    def arithmetic(self) -> list[Formula]:
        """The new columns, and the number fields that took working out, to be shown back."""
        numbers = filter(None, (each.arithmetic(self.query) for each in self._number_fields))
        boxes = (each for each in fields_of(self.groups) if isinstance(each, StepsField))
        return [*(formula for each in boxes for formula in each.formulas(self.query)), *numbers]

    @property
    def _number_fields(self) -> list[NumberField]:
        return [each for each in fields_of(self.groups) if isinstance(each, NumberField)]

    def _check_units(self) -> None:
        """Units are dropped, so a mean in metres cannot stand beside a spread in centimetres."""
        first: dict[str, tuple[str, str]] = {}
        for each in self._number_fields:
            if measure := measure_of(unit := each.unit(self.query)):
                label, other = first.setdefault(measure, (each.label, unit))
                if not same_unit(unit, other):
                    cause = f"{each.label} is in {unit}, but {label} is in {other}."
                    self.reject(InputError(each.name, f"{cause} Give both in one unit."))

    def _check_points(self) -> None:
        """Someone who writes 0,2 in one field may mean thousands by 25.000 in another."""
        texts = {each.name: each.text(self.query).strip() for each in self._number_fields}
        if doubts := [name for name, text in texts.items() if form_of(text).doubt == "."]:
            shown = [text for name, text in texts.items() if form_of(text).marks == ("comma",)]
            # Nobody pads two numbers to three decimals, as in 25.000 and 1.500.
            is_padded = len(doubts) > 1 and all(texts[name].endswith("00") for name in doubts)
            for name in doubts if shown or is_padded else ():
                self.reject(thousands_question(texts[name], name))

    def _paste(self, sent: str) -> None:
        parts = (each for group in self.groups for each in group.fields)
        grids = [each for each in parts if isinstance(each, GridField | MatrixGrid)]
        try:
            paste = Paste.of(sent)
            grid = next((each for each in grids if paste.box in each.boxes), None)
            if grid is None:
                raise InputError(PASTE, f"This page has no grid with a box {quoted(paste.box)}.")
            changes, notices = grid.pasted(paste, self.query)
        except InputError as error:
            self.reject(error)
            return
        self._change(changes, notices)
        for each in builders_of(self.groups):
            if isinstance(each, MatrixGrid) and each.leader and isinstance(grid, MatrixGrid):
                self._change(*each.led(grid))

    def _change(self, changes: Query, notices: Sequence[str]) -> None:
        self.query = {**self.query, **changes}
        self.groups = self.lesson.form(self.query)
        self.notices += notices

    def _read(self) -> None:
        filled = (each for each in self.fields if each.text(self.query))
        boxes = [each for each in filled if isinstance(each, DataField)]
        for each in self.fields:
            try:
                self.inputs[each.name], notices = each.reading(self.query)
            except InputError as error:
                self.reject(error)
            else:
                lead = f"{each.label}: " * (each in boxes and len(boxes) > 1)
                self.notices += (lead + notice for notice in notices)
        self._check_units()
        self._check_points()
        # Ignoring `sd=15` would give a confident answer to another question.
        known = [key for each in self.fields for key in each.keys]
        for key in [key for key in self.query if key not in known and any(self.query[key])][:10]:
            mend = did_you_mean(key, known) or f"It has: {', '.join(known)}."
            self.reject(InputError(key, f"This page has no field {quoted(key)}. {mend}"))


def _on_example(menu: Menu, before: Query, kept: Query) -> Query:
    """The new choice on the whole of its example, unless what the reader brings is in the way."""
    fields, choice = list(fields_of(menu.form(kept))), menu.field.name
    # A table goes along, to be tried another way. The other figures of an example stay behind.
    table = {key for each in fields if isinstance(each, TableField) for key in each.keys}
    for left in (as_query(each.query) for each in menu.picked(before).examples):
        if all(kept.get(key, texts) == texts for key, texts in left.items() if key != choice):
            kept = {key: kept[key] for key in kept if key in {choice, *table} or key not in left}
    idle = {key for each in fields if each.text(kept) == each.default for key in each.keys}
    brought = {key for key in kept if any(kept[key])} - (idle - table) - {choice}
    for example in (as_query(each.query) for each in menu.picked(kept).examples[:1]):
        form = fields_of(menu.form({**kept, **example}))
        known = _DISPLAY_KEYS.union(*(each.keys for each in form))
        if brought.isdisjoint(example) and brought | example.keys() <= known:
            return {key: kept[key] for key in kept if key in known} | example
    return kept


def _built(groups: Sequence[Group], query: Query) -> Query:
    """The query with each builder's controls replaced by the text that they spell."""
    result = dict(query)
    for builder in builders_of(groups):
        if (text := builder.spelt(query)) is not None:
            result[builder.target] = [text]
        for key in builder.keys:
            result.pop(key, None)
    return result
