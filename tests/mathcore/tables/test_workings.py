"""Calculations on a table, as someone at a notebook meets them."""

import pytest

from mathcore import InputError, tables
from mathcore.worked import MAX_STORED_STEPS

PETS = {"pet": ["cat", "cat", "dog", "dog"], "home": ["flat"] * 3 + ["farm"], "kg": [3, 5, 9, 9]}


@pytest.mark.parametrize(
    ("calculate", "arguments", "shown"),
    [
        (tables.work_out, ["pet=dog | home=flat"], "denominator = 3"),
        (tables.ask.worked, ["H(pet)"], "bits = 1"),
        (tables.reverse, ["pet=dog | home=flat"], "posterior = 0.5"),
        (tables.browse, ["kg>4"], "matching = 3"),
        (tables.profile, ["kg"], "distinct = 3"),
        (tables.distribution, [["pet"]], "total = 4"),
        (tables.by_group, [["pet"], "kg"], "mean=4"),
        (tables.cross_table, ["pet", "home"], "'flat': 3"),
        (tables.chi_square, ["pet", "home"], "df = 1"),
        (tables.ranking, ["pet"], "name='kg', bits=1"),
        (tables.classify, ["pet", "home=farm"], "best = ['dog']"),
        (tables.grow, ["pet"], "'kg>7': 'dog'"),
    ],
)
def test_a_working_shows_its_answer_after_the_connection_has_closed(calculate, arguments, shown):
    source = tables.from_rows(PETS)
    working = calculate(source, *arguments)
    source.connection.close()
    assert shown in str(working).partition("\n\n")[0]
    assert len(repr(working)) < 350


def test_a_long_tree_is_finished_before_its_connection_can_close():
    identifiers = [f"part{n}_id" for n in range(MAX_STORED_STEPS + 1)]
    source = tables.from_rows({name: ["a1", "b2", "c3", "d4"] for name in identifiers} | PETS)
    working = tables.grow(source, "pet")
    source.connection.close()
    assert len(working.notices) == len(identifiers)
    assert working.answer.rules == {"kg<=7": "cat", "kg>7": "dog"}
    assert working.steps[-1].title == "Split box 1 by kg"


@pytest.mark.parametrize("calculate", [tables.distribution, tables.by_group])
@pytest.mark.parametrize("names", ["", []])
def test_at_least_one_column_is_named(calculate, names):
    with pytest.raises(InputError, match="at least one column"):
        calculate(tables.from_rows(PETS), names)
