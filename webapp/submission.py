"""A URL's query, checked against a lesson's form."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from mathcore.errors import InputError, quoted
from mathcore.params import Domain
from webapp.fields import (
    ChoiceField,
    Field,
    Group,
    NumberField,
    Query,
    TextField,
    builders_of,
    fields_of,
)
from webapp.lesson import Lesson
from webapp.links import QueryText
from webapp.render.numbers import DEFAULT_DIGITS
from webapp.stored.field import TableField

DIGITS = NumberField("digits", "Digits", Domain(1, 17, whole=True), optional=True)
_DISPLAY = (
    DIGITS,
    NumberField("step", "Step", Domain(1, whole=True), optional=True),
    TextField("part", "Part", optional=True),
    TextField("mine", "My answer", optional=True),
    TextField("check", "What to check", optional=True),
    ChoiceField("view", "View", {"projector": "Projector", "embed": "Embed"}, optional=True),
)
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
    redirect: Query | None = None  # where a builder or a button leads

    @classmethod
    def of(cls, lesson: Lesson[Any], raw: Query) -> "Submission":
        query = {key: texts for key, texts in raw.items() if not key.startswith(_TRACKING)}
        if query.keys() <= _DISPLAY_KEYS:
            query = as_query(lesson.examples[0].query) | query
        action = query.pop("do", None)
        groups = lesson.form(query)
        built = _reshaped(lesson, groups, _built(groups, query))
        if built != query:
            groups = lesson.form(built)
        submission = cls(lesson, built, groups)
        submission._read()
        if action and not submission.errors:
            try:
                submission.redirect = lesson.act(action[-1], submission.permalink)
            except InputError as error:
                submission.reject(error)
        elif built != query:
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

    def reject(self, error: InputError) -> None:
        self.errors.setdefault(error.field, error.message)

    def _read(self) -> None:
        for each in self.fields:
            try:
                self.inputs[each.name] = each.read(self.query)
            except InputError as error:
                self.reject(error)
        # Ignoring `sd=15` would give a confident answer to another question.
        known = [key for each in self.fields for key in each.keys]
        for key in [key for key in self.query if key not in known and any(self.query[key])][:10]:
            near = get_close_matches(key[:40], known, 1)
            mend = f"Did you mean {near[0]}?" if near else f"It has: {', '.join(known)}."
            self.reject(InputError(key, f"This page has no field {quoted(key)}. {mend}"))


def _reshaped(lesson: Lesson[Any], groups: Sequence[Group], query: Query) -> Query:
    """The query without the fields of a choice that the reader has just moved away from."""
    fields = list(fields_of(groups))
    kept = {key: texts for key, texts in query.items() if not key.startswith("was_")}
    before = {key.removeprefix("was_"): texts for key, texts in query.items() if key not in kept}
    for each in fields:
        if isinstance(each, TableField) and before.get("table") not in (None, kept.get("table")):
            kept = {key: texts for key, texts in kept.items() if key not in each.dependants}
    if any(kept.get(name) != texts for name, texts in before.items()):
        for old in fields_of(lesson.form(kept | before)):
            if old not in fields and not (
                old.name in before and old.name in (f.name for f in fields)
            ):
                kept = {key: texts for key, texts in kept.items() if key not in old.keys}
    return kept


def _built(groups: Sequence[Group], query: Query) -> Query:
    """The query with each builder's controls replaced by the text that they spell."""
    result = dict(query)
    for builder in builders_of(groups):
        keys = {each.name for each in fields_of(builder.groups)}
        if keys & query.keys() and [text := builder.spelt(query)] != query.get(builder.name):
            result[builder.target] = [text]
        for key in (builder.name, *keys):
            result.pop(key, None)
    return result
