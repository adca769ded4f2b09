"""Categories that have an order or codes, so that they can be compared and scored."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import sqlalchemy as sa

from mathcore.errors import quoted
from mathcore.grammar.questions import spell_column
from mathcore.reading.values.category_order import has_familiar_order, natural_order
from mathcore.tables.categories import category_text
from mathcore.tables.in_memory import MAX_CATEGORIES
from mathcore.tables.source import Column
from mathcore.tables.sql import Expression, bound
from mathcore.wording import listed

_MOST_NAMED = 12


def ranks(column: Column) -> Mapping[str, float]:
    """Each category's place, rising. Empty if their order is only that of the alphabet."""
    if column.ordered:
        return {label: place for place, label in enumerate(column.labels, 1)}
    if column.codes or not has_familiar_order(column.order):
        return column.codes
    labels = natural_order(column.order)
    distinct = list(dict.fromkeys(map(str.casefold, labels)))
    return {label: distinct.index(label.casefold()) + 1 for label in labels}


def ranked(cell: Expression, places: Mapping[str, float]) -> Expression:
    cases = [(cell == bound(label), bound(float(place))) for label, place in places.items()]
    return sa.cast(sa.case(*cases), sa.Double)


def scale_notice(name: str, places: Mapping[str, float]) -> str:
    pairs = [f"{category_text(place)} for {quoted(label)}" for label, place in places.items()]
    return f"{quoted(name)} counts as {listed(pairs[:_MOST_NAMED], total=len(pairs))}."


def way_to_numbers(column: Column) -> str:
    """What to say where ordered categories are given in place of numbers."""
    step = f"score = code({spell_column(column.name)})"
    return f"To score its categories, add the step {step}." if ranks(column) else ""


def merged(name: str, columns: Sequence[Column]) -> Column:
    """The column that holds the values of all these, with any codes or order that they share."""
    units = {column.unit for column in columns}
    found = Column(name, columns[0].kind, unit=units.pop() if len(units) == 1 else "")
    if not all(column.labels for column in columns):
        return found
    values = tuple(dict.fromkeys(label for column in columns for label in column.labels))
    codes = {label: code for column in columns for label, code in column.codes.items()}
    agree = all(c.codes and c.codes.items() <= codes.items() for c in columns)
    if agree and len(set(codes.values())) == len(codes) and not any(c.ordered for c in columns):
        values = tuple(sorted(values, key=codes.__getitem__))
        found = replace(found, codes={label: codes[label] for label in values})
    elif widest := next((c for c in columns if all(_within(x, c) for x in columns)), None):
        values, found = widest.labels, replace(found, ordered=widest.ordered)
    else:
        values = natural_order(values)
    return replace(found, order=values if len(values) <= MAX_CATEGORIES else (), values=values)


def _within(part: Column, whole: Column) -> bool:
    """Whether its categories come in the other's, in the same order."""
    rest = iter(whole.labels)
    return all(label in rest for label in part.labels)
