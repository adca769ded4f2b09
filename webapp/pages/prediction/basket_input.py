"""Baskets from typed lines, or from a table in one of three layouts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mathcore.columns import CATEGORY, Categories, Role
from mathcore.columns.roles import unused_notice
from mathcore.errors import AmbiguityError, Choice, InputError, quoted
from mathcore.prediction.baskets import Baskets
from mathcore.reading.baskets import TICKS, split_basket
from mathcore.reading.labels import NO_LABEL
from mathcore.reading.values.spellings import one_spelling, spelling_notices
from mathcore.wording import named
from mathcore.worked import Calculation, Notice
from webapp.datasets.dataset import Dataset
from webapp.lessons.data_input import DataInput, UnusedField
from webapp.lessons.fields import ChoiceField, Field, Inputs, Query
from webapp.lessons.fields.typed_data import BasketsField

CLOTHES = "\n".join(
    ["t-shirt, shorts"] * 2
    + ["suit, black shoes"] * 2
    + ["socks, underwear"] * 3
    + ["t-shirt, socks"]
)
_MOST_CELLS, _MOST_DIFFERENT = 3_000_000, 150_000
# In a table, yes and no stay categories, since a rule may be about either.
_TICKS = {word: TICKS[word] for word in ("1", "true", "x", "✓", "0", "false")}
_BASKET = Role(
    "basket",
    "Basket or order",
    CATEGORY,
    names=["basket", "order", "transaction", "invoice", "receipt", "tid"],
    identifiers=True,
)
_ITEM = Role("item", "Item", CATEGORY, names=["item", "product", "description"], identifiers=True)
_COLUMNS = Role("columns", "Columns", CATEGORY, most=1000)
_SOURCE = ChoiceField(
    "source",
    "A table holds",
    {
        "typed": "Decide from the data",
        "long": "A basket and an item in each row",
        "lists": "A list in each row",
        "attributes": "Ticks or categories",
    },
    default="typed",
    reshapes=True,
)
_NO_SOURCE = UnusedField("source", _SOURCE.label, ["source"])
_TYPED = BasketsField(
    "baskets",
    "Baskets",
    lines=8,
    default=CLOTHES,
    hint="One to a line, with commas between items. These go into the link, so give private or "
    "long data as a table.",
)
_DATA = DataInput(
    [_BASKET, _ITEM, _COLUMNS],
    [_TYPED],
    max_rows=1_000_000,
    hint="Up to a million rows and three million cells. "
    "Whole rows can hold up to 150,000 different values.",
)


def fields(query: Query) -> Sequence[Field]:
    source = _SOURCE.text(query) or "typed"
    data = _DATA if source == "typed" else replace(_DATA, default="customers")
    if (table := data.table.peek(query)) is None:
        return [*data.fields(query), _SOURCE if data.table.is_given(query) else _NO_SOURCE]
    layout = _layout(table) if source == "typed" else source
    if layout in ("lists", "attributes"):
        picks = {"columns": _item_columns(table, layout == "lists")}
        return [*replace(data, roles=[_COLUMNS]).fields(query, picks), _SOURCE]
    return [*replace(data, roles=[_BASKET, _ITEM]).fields(query), _SOURCE]


def read(inputs: Inputs) -> Calculation[Baskets]:
    table: Dataset | None = inputs["table"]
    if table is None:
        return Baskets.of(inputs["baskets"].baskets)
    layout = _layout(table) if inputs["source"] == "typed" else inputs["source"]
    if layout is None:
        choices = [Choice(_SOURCE.choices[key], {"source": key}) for key in ("long", "attributes")]
        question = "What does each row hold? Set source to long or attributes."
        raise AmbiguityError("source", question, choices, table.preview())
    if layout != "long":
        return (yield from _from_rows(table, inputs["columns"], layout == "lists"))
    picks = yield from replace(_DATA, roles=[_BASKET, _ITEM]).choose(inputs)
    (basket,), (item,) = picks.values()
    gaps = table.categories(basket, ordered=False).codes < 0
    # An export may write an order's number on its first line alone.
    is_outline = not gaps[0] and gaps.mean() > 0.2
    may_lack = [basket] if is_outline else []
    rows = yield from table.complete_rows(
        (), [basket, item], "item", may_lack=may_lack, ordered=False
    )
    holders, names = rows.categories[basket]
    if is_outline:
        yield Notice(f"A row with no {quoted(basket)} is counted with the one above it.")
        holders = holders[np.maximum.accumulate(np.where(holders < 0, 0, np.arange(len(holders))))]
    return Baskets.from_codes(len(names), holders, *rows.categories[item])


def _layout(table: Dataset) -> str | None:
    """How the table holds its baskets, if that is plain."""
    headings = table.headings()
    _, *rows = table.preview(_item_columns(table, as_lists=True))
    if any(len(split_basket(cell)) > 1 for row in rows for cell in row):
        return "lists"
    items = [each for each in headings if each.is_called(_ITEM.names)]
    if len(items) > 1 and all(each.kind == "text" for each in items):
        return "lists"  # item 1, item 2 and so on
    keys = [each for each in headings if each.is_called(_BASKET.names)]
    if (
        any(not each.identifier for each in keys)
        or (keys and items)
        or (items and len(headings) == 2)
    ):
        return "long"
    return None if len(headings) == 2 and not headings[0].identifier else "attributes"


def _item_columns(table: Dataset, as_lists: bool) -> list[str]:
    """All but identifiers. Lists may well differ in every row, so there the cells must show it."""
    keys = [each.name for each in table.columns if each.identifier]
    if as_lists and keys:
        shown, *rows = table.preview(keys)
        pairs = (pair for row in rows for pair in zip(shown, row, strict=True))
        lists = {name for name, cell in pairs if len(split_basket(cell)) > 1}
        keys = [key for key in keys if key not in lists]
    return [name for name in table.names() if name not in keys] or keys


def _from_rows(table: Dataset, chosen: Sequence[str], as_lists: bool) -> Calculation[Baskets]:
    names = chosen or _item_columns(table, as_lists)
    if len(names) * table.rows > _MOST_CELLS:
        raise InputError("columns", f"This passes {_MOST_CELLS:,} cells. Tick fewer columns.")
    if not chosen:
        rest = unused_notice([each for each in table.headings() if each.name not in names])
        yield Notice(f"Each row is a basket, with items from {named(names)}. {rest}".strip())
    yield from map(Notice, table.notices(names, labels=names))
    are_amounts = not as_lists and _are_amounts(table, names)
    if are_amounts:
        yield Notice("Each column is an item, which a basket holds if its amount is not 0.")
    places: dict[str, int] = {}
    holders, items, entries, different = [], [], 0, 0
    for name in names:
        codes, labels = yield from table.labels(name, "columns", ordered=False)
        if (different := different + len(labels)) > _MOST_DIFFERENT:
            cause = f"These columns hold over {_MOST_DIFFERENT:,} different values."
            raise InputError("columns", f"{cause} Tick fewer, or give one item to a row.")
        held = list(map(split_basket, labels)) if as_lists else _held(name, labels, are_amounts)
        flat = [places.setdefault(item, len(places)) for each in held for item in each]
        lengths = np.array([*map(len, held), 0])  # the last is that of a missing cell
        sizes = lengths[codes]
        if (entries := entries + int(sizes.sum())) > _MOST_CELLS:
            raise InputError("where", f"This passes {_MOST_CELLS:,} items. Filter the rows.")
        shifts = np.repeat(lengths.cumsum()[codes] - sizes.cumsum(), sizes)
        items.append(np.array(flat, np.intp)[np.arange(len(shifts)) + shifts])
        holders.append(np.repeat(np.arange(table.rows), sizes))
    counts = np.bincount(np.hstack(items), minlength=len(places))
    commonest = sorted(places, key=lambda item: -counts[places[item]])
    spellings = one_spelling(commonest) if as_lists else {}
    yield from map(Notice, spelling_notices(spellings))
    found = Categories(np.hstack(items), tuple(places)).respelt(
        {**spellings, **dict.fromkeys(NO_LABEL)}
    )
    return Baskets.from_codes(table.rows, np.hstack(holders), *found)


def _are_amounts(table: Dataset, names: Sequence[str]) -> bool:
    """Whether these are columns of quantities bought: numbers, with many a 0 or gap, and some 2."""
    if not set(names) <= set(table.names("number")):
        return False
    cells = np.nan_to_num(table.matrix(names))
    return bool(cells.min() == 0 and cells.max() > 1 and (cells == 0).mean() >= 0.2)


def _held(column: str, labels: Sequence[str], are_amounts: bool) -> Sequence[Sequence[str]]:
    """The item that each value stands for. In a column of ticks, an unticked cell is no item."""
    if are_amounts:
        return [[column] * bool(float(label)) for label in labels]
    if all(label.lower() in _TICKS for label in labels):
        return [[column] * _TICKS[label.lower()] for label in labels]
    return [[f"{column}={label}"] for label in labels]
