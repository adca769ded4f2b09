"""Form fields. Each reads its part of the URL into a checked value."""

from webapp.lessons.fields.base import Field, Inputs, Query, TextField
from webapp.lessons.fields.choice import ChoiceField, ChoicesField
from webapp.lessons.fields.group import Builder, Group, builders_of, fields_of
from webapp.lessons.fields.number import SEED, NumberField, Quantity, QuantityField, ShareField
from webapp.lessons.fields.typed_data import DataField, NumbersField

__all__ = [
    "SEED",
    "Builder",
    "ChoiceField",
    "ChoicesField",
    "DataField",
    "Field",
    "Group",
    "Inputs",
    "NumberField",
    "NumbersField",
    "Quantity",
    "QuantityField",
    "Query",
    "ShareField",
    "TextField",
    "builders_of",
    "fields_of",
]
