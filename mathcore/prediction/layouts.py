"""Recognising how a table holds baskets or ratings, from its headings and first rows."""

from collections.abc import Callable, Sequence

from mathcore.columns import Categories, ColumnHeading
from mathcore.columns.roles import Preview
from mathcore.reading.baskets import split_basket

BASKET_NAMES = ("basket", "order", "transaction", "invoice", "receipt", "tid")
ITEM_NAMES = ("item", "product", "description")
RATED_NAMES = ("item", "movie", "film", "product", "book", "song", "title")
RATING_NAMES = ("rating", "score", "stars")


def basket_layout(headings: Sequence[ColumnHeading], preview: Preview) -> str | None:
    """Gives "long" for an item to a row, "lists" or "attributes" for a basket, or else None."""
    items = [each for each in headings if each.is_called(ITEM_NAMES)]
    keys = [each for each in headings if each.is_called(BASKET_NAMES)]
    is_numbered = len(items) > 1 and all(each.kind == "text" for each in items)  # item 1, item 2…
    if is_numbered or _with_lists(item_columns(headings, preview, lists=True), preview):
        return "lists"
    if any(not each.identifier for each in keys) or (items and (keys or len(headings) == 2)):
        return "long"
    return None if len(headings) == 2 and not headings[0].identifier else "attributes"


def item_columns(headings: Sequence[ColumnHeading], preview: Preview, lists: bool) -> list[str]:
    """All but identifiers. Lists may well differ in every row, so there the cells must show it."""
    keys = [each.name for each in headings if each.identifier]
    kept = _with_lists(keys, preview) if lists and keys else set()
    return [each.name for each in headings if not each.identifier or each.name in kept] or keys


def _with_lists(names: Sequence[str], preview: Preview) -> set[object]:
    columns = zip(*preview(names), strict=True)
    return {name for name, *cells in columns if any(split_basket(str(x))[1:] for x in cells)}


def is_outline(orders: Categories) -> bool:
    """An export may write an order's number on its first line alone."""
    return bool(orders.codes[0] >= 0 and (orders.codes < 0).mean() > 0.2)


def rating_layout(
    headings: Sequence[ColumnHeading], read: Callable[[str], Categories]
) -> str | None:
    """Gives "long" if each row is one rating, "wide" if one person's, and None if in doubt."""
    kinds = [each.kind for each in headings]
    if any(each.is_called(RATING_NAMES) for each in headings) and kinds.count("number") < 5:
        has_items = any(each.is_called(RATED_NAMES) for each in headings)
        return "long" if has_items or "number" not in kinds[:2] else "wide"
    if kinds.count("text") > 1 and kinds.count("number") == 1:
        return "long"
    first = headings[0]
    if len(headings) not in (3, 4) or first.identifier or set(read(first.name).counts) <= {1}:
        return "wide"
    return "long" if "text" in kinds[:2] else None
