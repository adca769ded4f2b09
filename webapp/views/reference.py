"""`/reference`: each page's keys, answer keys and parts, read from its form and its examples."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from flask import Flask, abort, render_template

from mathcore.errors import InputError
from webapp.accounts.permissions import Permission, needs
from webapp.lessons import catalogue
from webapp.lessons.data_input import UnusedField
from webapp.lessons.fields import ChoiceField, Field, Query, fields_of
from webapp.lessons.fields.table import DATA_KEYS, TableField
from webapp.lessons.lesson import Lesson
from webapp.lessons.submission import Submission, as_query
from webapp.lessons.view import SolvedPage
from webapp.server.caching import cached

# A form shows some fields only without a table, and others only with one.
_SOURCES: tuple[Query, ...] = ({}, {"data": [""]}, {"table": ["customers"]})
_LIMIT = re.compile(r"(?:Up to|At most) ([\d,]+)(?: rows| numbers)?\. ?")
Chosen = tuple[tuple[str, str], ...]  # the keys of menus, each with its choice


class Key(NamedTuple):
    names: tuple[str, ...]
    label: str
    takes: str
    hint: str
    default: str
    choices: tuple[tuple[str, str], ...]
    instead_of: str  # the key that gives the same parameter in its usual convention


class Reference(NamedTuple):
    keys: dict[Chosen, list[Key]]
    outputs: dict[str, list[str]]  # the names of its "answer" keys, "charts" and "tables"


@cache
def reference_of(lesson: Lesson[Any]) -> Reference:
    keys: dict[Chosen, list[Key]] = {(): []}
    for chosen, key in _keys(lesson, {}):
        keys.setdefault(chosen, []).append(key)
    outputs: dict[str, list[str]] = {"answer": [], "charts": [], "tables": []}
    for query in [*(example.query for example in lesson.examples), *map(dict, keys)]:
        if (submission := Submission.of(lesson, as_query(query))).errors:
            continue  # a choice may need more input than its defaults
        with suppress(InputError):
            report = SolvedPage.of(submission)
            outputs["answer"] += lesson.answer(report.worked.answer)
            outputs["charts"] += report.charts
            outputs["tables"] += (name for name in report.tables if not name.startswith("step-"))
    return Reference(keys, {kind: list(dict.fromkeys(names)) for kind, names in outputs.items()})


def _keys(lesson: Lesson[Any], query: Query) -> list[tuple[Chosen, Key]]:
    """Each key with the choices that bring it. A menu is left out if all its choices do."""
    fields = _fields(lesson, query)
    menus = (each for each in fields if isinstance(each, ChoiceField) and each.reshapes)
    if not (menu := next((each for each in menus if each.name not in query), None)):
        return [((), key) for each in fields for key in _conventions(lesson, query, each)]
    under = {choice: _keys(lesson, {**query, menu.name: [choice]}) for choice in menu.choices}
    first, *others = under.values()
    shared = [item for item in first if all(item in other for other in others)]
    return shared + [
        (((menu.name, choice), *chosen), key)
        for choice, items in under.items()
        for chosen, key in items
        if (chosen, key) not in shared
    ]


def _fields(lesson: Lesson[Any], query: Query) -> list[Field]:
    found: dict[str, Field] = {}
    groups = [group for source in _SOURCES for group in lesson.form({**source, **query})]
    for each in fields_of(groups):
        if each.name not in found or isinstance(found[each.name], UnusedField):
            found[each.name] = each
        elif isinstance(each, ChoiceField) and each.default != found[each.name].default:
            hint = f"Beside the key table or data, it is {each.default}."
            found[each.name] = replace(found[each.name], hint=hint)
    return list(found.values())


def _conventions(lesson: Lesson[Any], query: Query, field: Field) -> Iterator[Key]:
    """The field's key, and those of the fields that its buttons put in its place."""
    yield _key(field)
    for name in field.actions:
        switched = fields_of(lesson.form({**query, name: ["1"]}))
        yield from (_key(each, field.name) for each in switched if each.name == name)


def _key(field: Field, instead_of: str = "") -> Key:
    names = ("table", "data") if isinstance(field, TableField) else tuple(field.keys)
    choices = tuple(field.choices.items()) if isinstance(field, ChoiceField) else ()
    takes = re.sub(r"(?<![\d.,])\d{4,}", lambda digits: f"{int(digits[0]):,}", field.takes)
    # A form's hint may repeat the limit, which is given here already.
    limits = set(re.findall(r"\d+", takes.replace(",", "")))
    hint = _LIMIT.sub(lambda said: said[0] * (said[1].replace(",", "") not in limits), field.hint)
    return Key(names, field.label, takes, hint, field.default, choices, instead_of)


def register(app: Flask) -> None:
    app.add_url_rule("/reference", "reference_index", cached(index), strict_slashes=False)
    app.add_url_rule("/reference/<path:page>", "reference", cached(lesson_reference))


@needs(Permission.READ)
def index() -> str:
    return render_template("reference_index.html", options=DATA_KEYS[1:])


@needs(Permission.READ)
def lesson_reference(page: str) -> str:
    path = re.sub(r"^/tables/[^/]+", "/tables/customers", f"/{page}")  # all tables have its pages
    lesson = next((each for each in catalogue.lessons() if each.path == path), None) or abort(404)
    return render_template("reference.html", lesson=lesson, reference=reference_of(lesson))
