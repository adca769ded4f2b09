import random

import pytest

from mathcore.tables import from_rows
from webapp.datasets.importing import Options, read_bytes

FIVE = [1, 2, 3, 4, 5]


def judged(name, values, first=True, **options):
    """The verdict on a column beside two others, on which a file and `from_rows` must agree."""
    names = [name, "left", "right"] if first else ["left", "right", name]
    rows = [[value, 0.5, 1.5] if first else [0.5, 1.5, value] for value in values]
    lines = [",".join("" if cell is None else str(cell) for cell in row) for row in [names, *rows]]
    reading, _ = read_bytes("\n".join(lines).encode(), Options(header="yes", **options))
    column = reading.columns[0 if first else -1]
    if not options:
        in_memory = from_rows(rows, [each.name for each in reading.columns])
        assert in_memory.find(column.name).identifier == column.identifier
    return column.identifier


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, FIVE) for name in ("subject", "#", "No.", "Row", "index", "plot", "Trial", "")),
        *((name, FIVE) for name in ("Sample", "S.No", "Schüler", "widget", "n", "Students")),
        *((name, [907, 112, 530]) for name in ("id", "Student No.", "customerID", "order_number")),
        ("participant", [14, 3, 27, 9]),
        ("Unnamed: 0", [7, 2, 40]),
        ("", [0, 1, 2]),
        ("student", [101, 102, 103, 104]),
        ("student", [2001, 2002, 2003]),
        ("patient", [3, 1, 2, 5, 4]),
        ("patient", [3, 7, 12, 15, 21]),
        ("employee", [48213, 19007, 77341]),
        ("subject", [1, 2]),
        ("id", [4, 9, None, 2]),
        ("id", [*range(50, 90), 50]),
        ("widget", random.Random(1).sample(range(1, 41), 40)),
        ("name", ["Ann", "Bo", "Cy"]),
        ("Day", ["D1", "D2", "D3", "D4", "D5"]),
        ("TID", ["T100", "T200", "T300"]),
        ("plot", ["a", "b", "c"]),
        ("city", ["Oslo", "Rome", "Bern", "Riga", "Kyiv"]),
    ],
)
def test_a_name_or_a_count_of_the_rows_is_evidence(name, values):
    assert judged(name, values)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, [91, 92, 93, 89, 90]) for name in ("B", "marks", "maths", "student", "sample")),
        *((name, FIVE) for name in ("x", "t", "dose", "hours", "Week", "A", "group 1", "Trial 1")),
        *((name, FIVE) for name in ("number of pets", "fertiliser (kg)", "tablets", "before")),
        *((name, [2019, 2020, 2021, 2022]) for name in ("year", "season", "")),
        ("age", [25, 21, 30, 22, 28, 33, 24, 27, 31, 29, 23, 26]),
        ("season", range(1950, 2024)),
        ("history", [89, 90, 91, 92, 93]),
        ("history", [3, 1, 2, 5, 4]),
        ("damage", [0, 1, 2, 3, 4]),
        ("no", [20, 32, 41]),
        ("index", [100, 104, 109, 115]),
        ("paid", [120, 80, 95]),
        ("patient", [132, 120, 141, 128]),
        ("subject", [1, 1, 2, 2, 3, 3]),
        ("id", [0.5, 1.5, 2.5]),
        ("colour", ["red", "green", "blue", "pink", "grey"]),
        ("outlook", ["sunny", "rain", "overcast"]),
        ("group", ["A", "B", "C"]),
    ],
)
def test_values_that_happen_not_to_repeat_are_data(name, values):
    assert not judged(name, values)


def test_a_short_count_is_evidence_only_in_the_first_column():
    assert not judged("widget", FIVE, first=False)
    assert judged("widget", range(1, 13), first=False)
    assert judged("subject", FIVE, first=False)


def test_the_reader_overrules_it_both_ways():
    assert not judged("subject", FIVE, role={"subject": "data"})
    assert judged("dose", FIVE, role={"1": "identifier"})
