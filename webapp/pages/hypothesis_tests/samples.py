"""The samples of a test, taken from a table's columns or from one column split into groups."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mathcore.errors import InputError, quoted
from mathcore.expressions import Numbers
from mathcore.worked import Notice, Working
from webapp.fields import ChoiceField, ChoicesField, Field, Inputs, Query, TextField
from webapp.stored.dataset import Dataset
from webapp.stored.field import TableField

MAX_GROUPS = 50
TABLE = TableField(default="zarthan", resets=["columns", "column", "group", "success"])


def _choices(table: Dataset | None, *kinds: str) -> dict[str, str]:
    return {name: name for name in table.names(*kinds)} if table else {}


def _group_field(table: Dataset | None, unsplit: str) -> ChoiceField:
    return ChoiceField("group", "Split by", {"": unsplit, **_choices(table)}, optional=True)


def measurement_fields(query: Query, grouped: bool) -> list[Field]:
    table = TABLE.peek(query)
    hint = "If none is ticked, the first that suit are used."
    columns = ChoicesField(
        "columns", "Columns", _choices(table, "number"), optional=True, hint=hint
    )
    return [TABLE, columns, *[_group_field(table, "Nothing: a column is a sample")] * grouped]


def outcome_fields(query: Query, grouped: bool) -> list[Field]:
    table = TABLE.peek(query)
    fields: list[Field] = [
        TABLE,
        ChoiceField("column", "Outcome", {"": "The last column", **_choices(table)}, optional=True),
        TextField(
            "success", "The value that is a success", optional=True, hint="If empty, the last."
        ),
    ]
    return fields + [_group_field(table, "The first other column")] * grouped


def _chosen(inputs: Inputs, count: int | None) -> list[str]:
    """The ticked columns, or the first `count` measurements (all of them for None)."""
    table: Dataset = inputs["table"]
    suitable = table.measurements()
    if len(suitable) < (count or 2):  # then a column of 1, 2, 3 must be data, not row numbers
        suitable = table.names("number")
    names: list[str] = inputs["columns"] or suitable[:count]
    if len(names) != (count or max(len(names), 2)) or len(names) > MAX_GROUPS:
        wanted = {1: "one number column", 2: "two number columns"}.get(
            count or 0, f"from 2 to {MAX_GROUPS} number columns"
        )
        raise InputError("columns", f"This test needs {wanted}, not {len(names)}.")
    return names


def complete_rows(inputs: Inputs, count: int) -> Working[dict[str, Numbers]]:
    names = _chosen(inputs, count)
    matrix = yield from inputs["table"].complete(names, "columns")
    return dict(zip(names, matrix.T, strict=True))


def measurements(inputs: Inputs, count: int | None) -> Working[dict[str, Numbers]]:
    """`count` named samples, or two or more for None."""
    table: Dataset = inputs["table"]
    if not inputs.get("group"):
        samples = {}
        for name in _chosen(inputs, count):
            samples[name] = (yield from table.complete([name], "columns"))[:, 0]
        return samples
    (name,) = _chosen(inputs, 1)
    values = table.numbers(name, "columns")
    groups = yield from _groups(table, [name, inputs["group"]], ~np.isnan(values), count)
    return {label: values[rows] for label, rows in groups.items()}


def outcomes(inputs: Inputs, count: int) -> Working[list[tuple[int, int]]]:
    """Successes and trials, for each of `count` samples."""
    table: Dataset = inputs["table"]
    name = inputs["column"] or table.columns[-1].name
    codes, labels = table.categories(name, "column")
    success = inputs["success"] or (labels[-1] if labels else "")
    if success not in labels:
        known = ", ".join(map(quoted, labels[:8]))
        raise InputError(
            "success", f"{quoted(success)} never occurs in {quoted(name)}. It holds {known}."
        )
    names = [name]
    if count > 1:
        others = (other for other in table.names() if other != name)
        names.append(inputs["group"] or next(others, name))
    groups = yield from _groups(table, names, codes >= 0, count)
    order = f" Sample 1 is {quoted(next(iter(groups)))} in {quoted(names[-1])}." * (count > 1)
    yield Notice(f"A success is {quoted(success)} in {quoted(name)}.{order}")
    hits = codes == list(labels).index(success)
    return [(int(hits[rows].sum()), int(rows.sum())) for rows in groups.values()]


def _groups(
    table: Dataset, names: Sequence[str], present: NDArray[np.bool_], count: int | None
) -> Working[dict[str, NDArray[np.bool_]]]:
    """The usable rows, split by the second of `names` if there is one."""
    yield from map(Notice, table.notices(names))
    labels: Sequence[str]
    if len(names) == 1:
        codes, labels = np.zeros(table.rows, dtype=int), ("",)
    else:
        codes, labels = table.categories(names[1], "group")
    present = present & (codes >= 0)
    if left_out := table.rows - int(present.sum()):
        yield Notice(f"{left_out:,} of {table.rows:,} rows lack a value, and are left out.")
    used = np.unique(codes[present])
    if len(used) != (count or min(max(len(used), 2), MAX_GROUPS)):
        wanted = count or f"2 to {MAX_GROUPS}"
        cause = f"This test needs {wanted} groups, and {quoted(names[-1])} makes {len(used)}"
        raise InputError("group", f"{cause}. Choose another column, or filter the rows.")
    return {labels[code]: present & (codes == code) for code in used}
