"""Tables made from data frames and mappings of columns."""

import random
from collections import Counter
from datetime import date, datetime
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from mathcore import InputError, tables
from mathcore.tables import ask, from_rows

DAY, MOMENT = date(2024, 1, 31), datetime(2024, 1, 31, 8, 30)
SIZES = ["small", "huge", "big"]


def cells(source):
    return source.fetch(source.select(*source.cells))


@pytest.mark.parametrize(
    ("column", "kind", "value"),
    [
        (pd.Series([2**60 + 1, None], dtype="Int64"), "number", 2**60 + 1),
        (pd.Series([0.1, np.nan]), "number", 0.1),
        (pd.Series([0.1, None], dtype="float32"), "number", 0.1),
        (pd.Series([0.1, None], dtype="Float32"), "number", 0.1),
        (pd.Series([0.1, None], dtype="float32[pyarrow]"), "number", 0.1),
        (pd.Series(["a", None], dtype="string"), "text", "a"),
        (pd.Series(["a", None], dtype="category"), "text", "a"),
        (pd.Series([True, None], dtype="boolean"), "text", "True"),
        (pd.to_datetime(pd.Series([DAY, None])), "date", DAY),
        (pd.Series([MOMENT, pd.NaT]), "date", MOMENT),
        (pl.Series([3, None]), "number", 3),
        (pl.Series([0.1, float("nan")], dtype=pl.Float32), "number", 0.1),
        (pl.Series(["a", None], dtype=pl.Categorical), "text", "a"),
        (pl.Series([False, None]), "text", "False"),
        (pl.Series([DAY, None]), "date", DAY),
        (pl.Series([MOMENT, None]), "date", MOMENT),
        (np.array([DAY, "NaT"], "datetime64[D]"), "date", DAY),
        (np.array([MOMENT, "NaT"], "datetime64[ns]"), "date", MOMENT),
        (np.ma.masked_array([7, 8], [False, True]), "number", 7),
        ([np.True_, pd.NA], "text", "True"),
    ],
)
def test_a_value_and_a_gap_come_through(column, kind, value):
    frames = {pd.Series: pd.DataFrame, pl.Series: pl.DataFrame}
    for rows in ({"x": column}, frames.get(type(column), dict)({"x": column})):
        source = from_rows(rows)
        assert (source.columns[0].kind, cells(source)) == (kind, [(value,), (None,)])


@pytest.mark.parametrize(
    ("column", "order"),
    [
        (pd.Categorical(SIZES[::-1], [*SIZES, "unused"], ordered=True), SIZES),
        (pd.Categorical(SIZES[::-1], SIZES), SIZES),
        (pd.Categorical(["high", "low", "medium"]), ["low", "medium", "high"]),
        (pd.cut([12, 3], [0, 5, 10, 20]), ["(0, 5]", "(10, 20]"]),
        (pl.Series(SIZES[::-1], dtype=pl.Enum(SIZES)), SIZES),
        (pl.Series(["high", "low", "medium"], dtype=pl.Categorical), ["low", "medium", "high"]),
    ],
)
def test_categories_keep_an_order_that_was_chosen(column, order):
    frame = (pl.DataFrame if isinstance(column, pl.Series) else pd.DataFrame)({"x": column})
    assert list(from_rows(frame).columns[0].order) == order
    last_first = from_rows(frame, orders={"x": order[-1:]}).columns[0].order
    assert (last_first[0], set(last_first)) == (order[-1], set(order))


@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_any_frame_gives_the_probabilities_of_its_rows(frame):
    chance = random.Random(5)
    values = {"a": ["p", "q", None], "b": [True, False, None], "c": [1, 2, 3]}
    columns = {name: chance.choices(each, k=200) for name, each in values.items()}
    counts = Counter(zip(columns["a"], columns["b"], strict=True))
    expected = Fraction(counts["p", True], counts["p", True] + counts["q", True])
    assert ask(from_rows(frame(columns)), "a=p | b=true").probability == expected
    assert cells(from_rows(frame(columns), ["c"])) == [(c,) for c in columns["c"]]


def test_a_named_index_is_a_column_and_labels_become_text():
    source = from_rows(pd.DataFrame([[1], [2]], pd.Index(["u", "v"], name="key")))
    assert [column.name for column in source.columns] == ["key", "0"]
    assert cells(source) == [("u", 1), ("v", 2)]


@pytest.mark.parametrize(
    ("arguments", "field", "words"),
    [
        ((5,), "rows", "Give a data frame"),
        (("a,b\n1,2",), "rows", "Give a data frame"),
        ((["ab", "cd"], ["x", "y"]), "rows", "Row 1 is a single value"),
        (([(1, 2)], "xy"), "rows", "2 values, not 1"),
        (({"x": 1},), "rows", "not a list"),
        (({"x": {0: "a"}},), "rows", "not a list"),
        (({"x": [1, 2], "y": [1]},), "rows", "has 1 value, and “x” has 2"),
        (({"x": [1]}, ["y"]), "names", "no column “y”"),
        (({"x": [1]}, None, {"y": ["a"]}), "orders", "no column “y”"),
        ((pd.DataFrame(),), "rows", "a name of its own"),
        ((pd.DataFrame([[1, 2]], columns=["x", "x"]),), "rows", "a name of its own"),
        ((pd.DataFrame({"x": pd.to_datetime([MOMENT], utc=True)}),), "rows", "time zones"),
        ((pl.DataFrame({"x": [[1, 2]]}),), "rows", "holds lists"),
        ((pl.LazyFrame({"x": [1]}),), "rows", "collect"),
    ],
)
def test_bad_input_names_its_cause(arguments, field, words):
    with pytest.raises(InputError, match=words) as error:
        from_rows(*arguments)
    assert error.value.field == field


PETS = {"kg": [3, 3, 20, 3], "fur type": ["a, b", "c", "c", "c"], "pet": ["cat"] * 2 + ["dog"] * 2}


@pytest.mark.parametrize("make", [dict, pd.DataFrame, pl.DataFrame])
def test_a_frame_serves_as_a_table_and_a_name_as_a_list(make):
    pets = make(PETS)
    assert ask(pets, "pet=cat | kg=3").probability == Fraction(2, 3)
    assert tables.filtered(pets, "kg=3").count() == 3
    assert tables.by_group(source=pets, by="pet", of="kg").answer.moments["dog",].mean == 11.5
    assert tables.grow(pets, "pet", "kg").answer.rules == {"kg<=11.5": "cat", "kg>11.5": "dog"}


@pytest.mark.parametrize("make", [dict, pd.Series, lambda case: pl.DataFrame([case])])
def test_a_case_may_be_given_by_name(make):
    found = tables.classify(PETS, "pet", make({"fur type": "a, b", "kg": 3}), smoothing=1).answer
    assert found.posteriors == [Fraction(3, 4), Fraction(1, 4)]  # 2/4 × 3/4 to 1/4 × 2/4
    with pytest.raises(InputError, match="case: There is no column “size”"):
        tables.classify(PETS, "pet", make({"size": 3}))
