"""A case to classify: what is known of it, column by column."""

from typing import Any

from mathcore.errors import InputError, quoted
from mathcore.grammar.questions import AllOf, Condition, Missing
from mathcore.numerics.arrays import labels_of
from mathcore.tables.categories import MISSING
from mathcore.tables.conditions import ConditionReader, Criterion
from mathcore.tables.parsing import read_event
from mathcore.tables.source import Column, Source, as_source


def _spelt(source: Source, case: Any) -> Any:
    """A case given by name, as it would be typed."""
    if not (hasattr(case, "columns") or labels_of(case)):
        return case
    row = as_source(case if hasattr(case, "columns") else [dict(case.items())], "case")
    rows = row.fetch(row.select(*row.cells).limit(2))
    if len(rows) != 1:
        raise InputError("case", "Give one case.")
    cells = (MISSING if cell is None else cell for cell in rows[0])
    return ", ".join(map(Column.spell, source.named(row.names, "case"), cells))


def read_case(source: Source, case: Any, target: Column) -> tuple[ConditionReader, list[Criterion]]:
    """One fact for each column, however many tests name it. A gap is skipped, unless kept."""
    event = read_event(source, _spelt(source, case), "case", "List what is known of the case")
    reader = ConditionReader(source, "case", event)
    tests: dict[frozenset[Column], list[Condition]] = {}
    for part in event.parts if isinstance(event, AllOf) else [event]:
        if source.keep_missing or not isinstance(part, Missing):
            tests.setdefault(reader.read(part).columns, []).append(part)
    if any(target in columns for columns in tests):
        cause = f"{quoted(target.name)} is what is being predicted"
        raise InputError("case", f"{cause}. Take it out of the case, or change the target.")
    joined = (parts[0] if len(set(parts)) == 1 else AllOf(tuple(parts)) for parts in tests.values())
    return reader, list(map(reader.read, joined))
