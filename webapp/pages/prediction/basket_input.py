"""Baskets from typed lines, or from a table in one of three layouts."""

from collections.abc import Sequence

import numpy as np

from mathcore.errors import InputError
from mathcore.prediction.baskets import Baskets
from mathcore.worked import Notice, Working
from webapp.fields import ChoiceField, ChoicesField, Field, Inputs, Query, TextField
from webapp.pages.prediction.forms import columns_for, split_names
from webapp.stored.dataset import Dataset
from webapp.stored.field import TableField

CLOTHES = "\n".join(
    ["t-shirt, shorts"] * 2
    + ["suit, black shoes"] * 2
    + ["socks, underwear"] * 3
    + ["t-shirt, socks"]
)
_MOST_CELLS, _MOST_DIFFERENT = 3_000_000, 150_000
_TICKS = {"1": True, "true": True, "x": True, "0": False, "false": False}
_TABLE = TableField(
    resets=["basket", "item", "columns"],
    default="customers",
    max_rows=1_000_000,
    hint="Up to a million rows and three million cells. "
    "Whole rows can hold up to 150,000 different values.",
)
_SOURCE = ChoiceField(
    "source",
    "Baskets come from",
    {
        "typed": "Lines that I type",
        "long": "A table: basket and item",
        "lists": "A table: a list in each row",
        "attributes": "A table: ticks or categories",
    },
    default="typed",
    reshapes=True,
)
_TYPED = TextField(
    "baskets",
    "Baskets",
    8,
    default=CLOTHES,
    hint="One to a line, with commas between items. These go into the link, so give private or "
    "long data as a table.",
)


def fields(query: Query) -> Sequence[Field]:
    source = _SOURCE.text(query)
    if source == "long":
        basket = _TABLE.column_menu(query, "basket", "Basket or order", "The first column")
        return _SOURCE, _TABLE, basket, _TABLE.column_menu(query, "item", "Item", "The next")
    if source in ("lists", "attributes"):
        names = _TABLE.column_choices(query)
        hint = "With none ticked, all but identifiers."
        return _SOURCE, _TABLE, ChoicesField("columns", "Columns", names, optional=True, hint=hint)
    return _SOURCE, _TYPED


def read(inputs: Inputs) -> Working[Baskets]:
    if inputs["source"] == "typed":
        lines = inputs["baskets"].replace("\t", ",").replace(";", ",").splitlines()
        return Baskets.of(filter(None, map(split_names, lines)))
    table: Dataset = inputs["table"]
    if inputs["source"] != "long":
        return (yield from _from_rows(table, inputs["columns"], inputs["source"] == "lists"))
    names = columns_for(table, {key: inputs[key] for key in ("basket", "item")})
    yield from map(Notice, table.notices(names))
    baskets, items = (table.categories(name, ordered=False) for name in names)
    if lost := np.count_nonzero((baskets.codes < 0) | (items.codes < 0)):
        yield Notice(f"Rows left out for lack of a basket or an item: {lost:,}.")
    return Baskets.from_codes(len(baskets.labels), baskets.codes, *items)


def _from_rows(table: Dataset, chosen: Sequence[str], as_lists: bool) -> Working[Baskets]:
    # A column of lists may well differ in every row, so there only numbers count as identifiers.
    keys = [c.name for c in table.columns if c.identifier and (c.kind != "text" or not as_lists)]
    names = chosen or [name for name in table.names() if name not in keys] or keys
    if len(names) * table.rows > _MOST_CELLS:
        raise InputError("columns", f"This passes {_MOST_CELLS:,} cells. Tick fewer columns.")
    if not chosen and (skipped := [key for key in keys if key not in names]):
        yield Notice(f"Left out as identifiers: {', '.join(skipped[:10])}.")
    yield from map(Notice, table.notices(names))
    places: dict[str, int] = {}
    holders, items, entries, different = [], [], 0, 0
    for name in names:
        codes, labels = table.categories(name, "columns", ordered=False)
        if (different := different + len(labels)) > _MOST_DIFFERENT:
            cause = f"These columns hold over {_MOST_DIFFERENT:,} different values."
            raise InputError("columns", f"{cause} Tick fewer, or give one item to a row.")
        held = [split_names(label) or () for label in labels] if as_lists else _held(name, labels)
        flat = [places.setdefault(item, len(places)) for each in held for item in each]
        lengths = np.array([*map(len, held), 0])  # the last is that of a missing cell
        sizes = lengths[codes]
        if (entries := entries + int(sizes.sum())) > _MOST_CELLS:
            raise InputError("where", f"This passes {_MOST_CELLS:,} items. Filter the rows.")
        shifts = np.repeat(lengths.cumsum()[codes] - sizes.cumsum(), sizes)
        items.append(np.array(flat, np.intp)[np.arange(len(shifts)) + shifts])
        holders.append(np.repeat(np.arange(table.rows), sizes))
    return Baskets.from_codes(table.rows, np.hstack(holders), np.hstack(items), tuple(places))


def _held(column: str, labels: Sequence[str]) -> Sequence[Sequence[str]]:
    """The item that each value stands for. In a column of ticks, an unticked cell is no item."""
    if all(label.lower() in _TICKS for label in labels):
        return [[column] * _TICKS[label.lower()] for label in labels]
    return [[f"{column}={label}"] for label in labels]
