"""Something to open each page on, for a table that nobody has written examples for."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

from mathcore.grammar.questions import spell_column
from mathcore.reading.points import UNKNOWN
from mathcore.tables import Column, Source
from mathcore.tables.categories import MISSING, Bin
from mathcore.tables.sql import bound
from webapp.lessons.lesson import Example

_FEW_CATEGORIES = 12
_FACTS = 3


def question_about(template: str, *columns: Column) -> str:
    return template.format(*(spell_column(column.name) for column in columns))


def _by_usefulness(source: Source) -> list[list[Column]]:
    """Columns with few categories, those that can be binned, and all but the identifiers."""
    plain = [column for column in source.columns if not column.identifier] or [*source.columns]
    few = [column for column in plain if 1 < len(column.order) <= _FEW_CATEGORIES]
    return [few, [column for column in plain if column.kind != "text"], plain]


def _others(source: Source, target: Column) -> list[Column]:
    ranked = dict.fromkeys(chain(*_by_usefulness(source)))
    rest = [column for column in source.columns if column != target]
    return [column for column in ranked if column != target] or rest[:1] or [target]


def _first_row(source: Source, target: Column) -> Mapping[Column, Any]:
    """The first whose class is known."""
    known = source.present([target])
    if UNKNOWN in target.order:
        known.append(source.cell(target) != bound(UNKNOWN))
    rows = source.fetch(source.select(*source.cells).where(*known).limit(1))
    return dict(zip(source.columns, rows[0], strict=True)) if rows else {}


def _test(column: Column, row: Mapping[Column, Any]) -> str:
    value = next((each for each in column.order if each != UNKNOWN), row.get(column))
    if value is None:
        return column.spell(MISSING)
    return column.spell(value if column.kind == "text" else Bin(None, value))


def example_case(source: Source, target: Column, row: Mapping[Column, Any] | None = None) -> str:
    """Facts from one real row, so that naive Bayes cannot rule out every class."""
    row = _first_row(source, target) if row is None else row
    others = _others(source, target)
    facts = [column.spell(row[column]) for column in others if row.get(column) is not None]
    return ", ".join(facts[:_FACTS]) or others[0].spell(MISSING)


def suggest_examples(source: Source, named: str = "", count: str = "") -> dict[str, list[Example]]:
    """Columns with few categories come first. The target is the one `named`, or else their last."""
    few, binnable, plain = _by_usefulness(source)
    target = next((c for c in plain if c.name == named), (few or binnable or plain)[-1])
    other, row = _others(source, target)[0], _first_row(source, target)
    conditional = {"q": f"{_test(target, row)} | {_test(other, row)}"}
    pair, about = {"down": other.name, "across": target.name}, {"target": target.name}
    measures = (c.name for c in plain if c.kind == "number" and c.name not in (target.name, count))
    case = example_case(source, target, row)
    return {
        "": [
            Example("A probability", conditional),
            Example("An entropy", {"q": question_about("H({})", target)}),
        ],
        "rows": [Example("Every row", {"where": ""})],
        "columns": [Example("The first columns", {"columns": ""})],
        "groups": [Example(f"By {target.name}", {"by": target.name, "of": next(measures, "")})],
        "cross": [Example("Two columns", pair)],
        "chi-square": [Example("Two columns", pair)],
        "joint": [Example("Two columns", {"columns": [other.name, target.name]})],
        "information": [Example(f"What predicts {target.name}?", about)],
        "bayes": [Example("A question reversed", conditional)],
        "naive-bayes": [Example(f"Predict {target.name}", about | {"case": case})],
        "tree": [Example(f"Predict {target.name}", about)],
    }
