"""Baskets from typed lines, or from a table in one of three layouts."""

from collections.abc import Sequence
from dataclasses import replace

from mathcore.columns import CATEGORY, Role
from mathcore.columns.roles import unused_notice
from mathcore.columns.rows import missing_rows_notice
from mathcore.errors import AmbiguityError, Choice, InputError, quoted
from mathcore.prediction import Baskets, layouts
from mathcore.wording import named
from mathcore.worked import Calculation, Notice
from webapp.datasets.dataset import Dataset
from webapp.lessons.data_input import DataInput, UnusedField
from webapp.lessons.fields import ChoiceField, Field, Inputs, Query
from webapp.lessons.fields.typed_data import BasketsField

CLOTHES = "t-shirt, shorts\n" * 2 + "suit, black shoes\n" * 2
CLOTHES += "socks, underwear\n" * 3 + "t-shirt, socks"
_MOST_CELLS, _MOST_DIFFERENT = 3_000_000, 150_000
_BASKET = Role("basket", "Basket or order", CATEGORY, names=layouts.BASKET_NAMES, identifiers=True)
_ITEM = Role("item", "Item", CATEGORY, names=layouts.ITEM_NAMES, identifiers=True)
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
    layout = _layout(table, source)
    if layout in ("lists", "attributes"):
        picks = {
            "columns": layouts.item_columns(table.headings(), table.preview, layout == "lists")
        }
        return [*replace(data, roles=[_COLUMNS]).fields(query, picks), _SOURCE]
    return [*replace(data, roles=[_BASKET, _ITEM]).fields(query), _SOURCE]


def read(inputs: Inputs) -> Calculation[Baskets]:
    table: Dataset | None = inputs["table"]
    if table is None:
        return Baskets.of(inputs["baskets"].baskets)
    if not (layout := _layout(table, inputs["source"])):
        choices = [Choice(_SOURCE.choices[key], {"source": key}) for key in ("long", "attributes")]
        question = "What does each row hold? Set source to long or attributes."
        raise AmbiguityError("source", question, choices, table.preview())
    if layout != "long":
        return (yield from _from_rows(table, inputs["columns"], layout == "lists"))
    (basket,), (item,) = (yield from replace(_DATA, roles=[_BASKET, _ITEM]).choose(inputs)).values()
    is_outline = layouts.is_outline(table.categories(basket, ordered=False))
    # In an outline, a row with no item may still be the one that names its order.
    both, may_lack = [basket, item], [basket, item] if is_outline else []
    rows = yield from table.complete_rows((), both, "item", may_lack=may_lack, ordered=False)
    if len(gaps := rows.numbers[rows.categories[item].codes < 0]):
        yield missing_rows_notice(gaps, table.rows, [item])
    if is_outline:
        yield Notice(f"A row with no {quoted(basket)} is counted with the one above it.")
    return Baskets.from_pairs(rows.categories[basket], rows.categories[item], is_outline)


def _layout(table: Dataset, source: str) -> str | None:
    return layouts.basket_layout(table.headings(), table.preview) if source == "typed" else source


def _from_rows(table: Dataset, chosen: Sequence[str], lists: bool) -> Calculation[Baskets]:
    names = chosen or layouts.item_columns(table.headings(), table.preview, lists)
    if len(names) * table.rows > _MOST_CELLS:
        raise InputError("columns", f"This passes {_MOST_CELLS:,} cells. Tick fewer columns.")
    if not chosen:
        rest = unused_notice([each for each in table.headings() if each.name not in names])
        yield Notice(f"Each row is a basket, with items from {named(names)}. {rest}".strip())
    yield from map(Notice, table.notices(names, labels=names))
    columns, different = {}, 0
    for name in names:
        columns[name] = yield from table.labels(name, "columns", ordered=False)
        if (different := different + len(columns[name].labels)) > _MOST_DIFFERENT:
            cause = f"These columns hold over {_MOST_DIFFERENT:,} different values."
            raise InputError("columns", f"{cause} Tick fewer, or give one item to a row.")
    amounts = None if set(names) <= set(table.names("number")) else False
    return (yield from Baskets.from_columns.worked(columns, lists, amounts, _MOST_CELLS))
