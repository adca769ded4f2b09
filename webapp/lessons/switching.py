"""What a query keeps when a menu changes the form."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from mathcore.errors import InputError
from webapp.lessons.fields import Field, NumberField, Query
from webapp.lessons.fields.group import Group, fields_of
from webapp.lessons.fields.table import TableField
from webapp.lessons.fields.typed_data import NumbersField
from webapp.lessons.lesson import Lesson


def switched(old: Sequence[Group], new: Sequence[Group], query: Query, menus: set[str]) -> Query:
    """The query once these menus have changed, without what the new form cannot take."""
    heirs = {each.name: each for each in fields_of(new)}
    dropped: set[str] = set()
    for each in fields_of(old):
        heir = heirs.get(each.name)
        if isinstance(heir, TableField):
            dropped |= heir.dependants if "table" in menus else set()
        elif heir != each and each.name not in menus:
            is_kept = heir and "table" not in menus and _inherits(heir, each, query)
            dropped.update(() if is_kept else each.keys)
    return {key: texts for key, texts in query.items() if key not in dropped}


def with_recalled(lesson: Lesson[Any], kept: Query, recalled: Query) -> Query:
    """What the new form lacks, from what it held when the reader last left this choice."""
    merged = {**recalled, **kept}
    fields = list(fields_of(lesson.form(merged)))
    known = {key for each in fields for key in each.keys}
    for table in (each for each in fields if isinstance(each, TableField)):
        if table.text(merged) != table.text(recalled) or table.data(merged) != table.data(recalled):
            known -= table.dependants
    return {key: texts for key, texts in merged.items() if key in kept or key in known}


def _inherits(heir: Field, old: Field, query: Query) -> bool:
    """Whether the reader filled in the old field with something that suits the new one."""
    typed = " ".join(text for key in old.keys for text in query.get(key, ()))
    # Under another label a number means something else, as a mean and a difference of means do.
    is_renamed = isinstance(old, NumberField | NumbersField) and old.label != heir.label
    with suppress(InputError):
        if typed.split() != old.default.split() and not is_renamed:
            return heir.read(query) is not None
    return False
