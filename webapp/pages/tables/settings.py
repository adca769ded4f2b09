"""The fields that every page has, which change what is counted."""

from collections.abc import Mapping, Sequence
from typing import Any

from mathcore.columns.count_layouts import NO_COUNT
from mathcore.tables import Settings, Source
from mathcore.tables.settings import MISSING_RULE
from mathcore.tables.spellings import CASE_RULE
from webapp.datasets.dataset import Dataset
from webapp.lessons.fields import ChoiceField, ChoicesField, Group, Inputs, Query, TextField, steps
from webapp.pages.tables.value_picker import bin_picker

KEYS = ("where", "missing", "count", "bins", CASE_RULE.name)
FILTER = TextField(
    "where",
    "Filter",
    optional=True,
    hint="A comma means “and”. Also: or, not, !=, <, in (a, b) and is missing.",
)
_BINS = TextField(
    "bins",
    "Bins",
    optional=True,
    hint="A column and its rule, such as “age: width 5; pay: frequency 4; size: 10 20 50”.",
)
_CAPITALS = ChoiceField(CASE_RULE.name, CASE_RULE.label, CASE_RULE.choices, optional=True)
_ROLES = {"as_data": "Take as data", "as_identifier": "Take as identifiers"}


def settings_group(source: Source, query: Query, with_filter: bool) -> Group:
    numbers = {column.name: column.name for column in source.columns if column.kind == "number"}
    choices = {"": "Not chosen", NO_COUNT: "None: each row counts once", **numbers}
    hint = "For data that is already tallied."
    count = ChoiceField("count", "Count column", choices, optional=True, hint=hint)
    filters, picker = [FILTER] * with_filter, bin_picker(source, _BINS.text(query))
    title = "Filter, missing values and bins" if with_filter else "Counting"
    rules = ChoiceField.of(MISSING_RULE), count, _CAPITALS, _BINS
    return Group(title, [*filters, *rules, *picker], folded=True)


def settings_of(inputs: Inputs, histograms: bool) -> Settings:
    texts: dict[str, Any] = {key: inputs[key] or "" for key in KEYS} | roles_of(inputs)
    return Settings(histograms=histograms, **texts)


def roles_group(source: Source, query: Query) -> Group:
    """For the pages that leave identifiers out unasked."""
    names = {name: name for name in source.names}
    fields = [ChoicesField(key, label, names, optional=True) for key, label in _ROLES.items()]
    return Group("Identifiers", fields, folded=not any(any(query.get(key, ())) for key in _ROLES))


def roles_of(inputs: Inputs) -> dict[str, list[str]]:
    return {key: inputs[key] for key in _ROLES if inputs.get(key)}


def steps_of(table: Dataset) -> dict[str, Sequence[str]]:
    """What a link needs to lead to the table as it is prepared."""
    return {key: table.query[key] for key in steps.KEYS if key in table.query}


def changed_settings(query: Mapping[str, str]) -> dict[str, str]:
    """The settings in a query that differ from the usual."""
    texts = {key: query.get(key, "").strip() for key in KEYS}
    return {key: text for key, text in texts.items() if text and text != getattr(Settings, key)}
