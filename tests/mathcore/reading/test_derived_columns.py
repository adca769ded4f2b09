"""Columns that are worked out from the others are told from those that only look so."""

import numpy as np
import pytest
from scipy import stats

from mathcore.reading.structure.derived_columns import derived_columns
from mathcore.reading.structure.identifiers import is_identifier

MARKS = {"Art": [62, 71, 55, 80, 43], "Maths": [68, 75, 61, 79, 70], "PE": [50, 58, 49, 90, 66]}
TOTAL = np.sum([*MARKS.values()], 0)


def kinds(table):
    return {name: found.kind for name, found in derived_columns(table).items()}


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("Total", TOTAL, "total"),
        ("Points", TOTAL, "total"),
        ("Overall", (TOTAL / 3).round(), "mean"),
        ("Overall", np.dot([0.5, 0.3, 0.2], [*MARKS.values()]), "mean"),
        ("Result", (TOTAL / 3).round(1), "mean"),
        ("%", (TOTAL / 3).round(1), "percentage"),
        ("Art share", np.round(MARKS["Art"] / TOTAL, 2), "percentage"),
        ("Rank", stats.rankdata(-TOTAL), "rank"),
    ],
)
def test_a_closing_column_is_derived(name, cells, kind):
    assert kinds(MARKS | {name: cells}) == {name: kind}


def test_several_at_once_on_either_side():
    table = {"Rank": stats.rankdata(-TOTAL), **MARKS, "Total": TOTAL, "Average": TOTAL / 3}
    found = derived_columns(table)
    assert [*found] == ["Rank", "Total", "Average"]
    assert str(found["Average"]) == "the mean of “Art”, “Maths” and “PE”"


@pytest.mark.parametrize(
    "table",
    [
        {"Poor": [3, 9], "Fair": [8, 4], "Average": [12, 20]},
        {"a": [1, 2, 3, 4, 5], "b": [2, 4, 6, 8, 10], "c": [3, 6, 9, 12, 15]},
        {"Low": [10, 20], "Middle": [20, 10], "High": [30, 30]},
        {"Before": [9, 7, 8, 5, 9], "After": [4, 6, 2, 3, 9], "Loss": [5, 1, 6, 2, 0]},
        MARKS | {"Attendance %": [90, 85, 99, 70, 95], "Position": [3, 1, 2, 5, 4]},
        {"Total": [], "a": [], "b": [], "%": [], "Rank": []},
        {"%": [1, 2]},
    ],
)
def test_a_heading_or_a_coincidence_alone_is_not_enough(table):
    assert kinds(table) == {}


@pytest.mark.parametrize("name", ["Zip", "ZIP code", "PLZ", "postcode", "Kundennr", "Artikel-Nr."])
def test_codes_are_not_measurements_even_if_they_repeat(name):
    assert is_identifier(name, [10115, 80331, 10115, 50667], ["sales", name])


def test_a_telephone_bill_is_not_a_telephone_number():
    assert is_identifier("phone", [5551234567, 5559876543], ["rent", "phone"])
    assert not is_identifier("phone", [45, 120, 60], ["rent", "phone"])
