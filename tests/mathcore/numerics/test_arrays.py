import datetime
import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

from mathcore import InputError, Matrix
from mathcore.numerics.arrays import as_array, by_label, check_paired, column_names, labels_of

DECIMALS = [Decimal(1), Decimal(2), Decimal(3)]
COLUMNS = {"a": [1, 3], "b": [2.0, 4.0]}
DAY = datetime.date(2020, 1, 1)


def kind(value):
    return type(value).__name__


@pytest.mark.parametrize(
    "values",
    [
        (1, 2.0, Fraction(3)),
        range(1, 4),
        iter([True, 2, np.int8(3)]),
        {"a": 1, "b": 2, "c": 3}.values(),
        DECIMALS,
        np.array([1, 2, 3], "float32"),
        np.ma.array([1, 2, 3], mask=False),
        [[1], [2], [3]],
        Matrix.column([1, 2, 3]),
        pd.Series([1, 2, 3], ["columns", "get_columns", "toarray"], dtype="Int64"),
        pd.Series([1, 2, 3], dtype="category"),
        pd.Series(DECIMALS),
        pd.DataFrame({"a": [1, 2, 3]}),
        pl.Series([1, 2, 3]),
        pl.Series(DECIMALS),
        pa.chunked_array([[1], [2, 3]]),
    ],
    ids=kind,
)
def test_lists_of_every_kind(values):
    found = as_array(values, "x")
    assert (type(found), found.dtype, found.tolist()) == (np.ndarray, float, [1, 2, 3])


@pytest.mark.parametrize(
    "values",
    [
        COLUMNS,
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS).convert_dtypes(),
        pl.DataFrame(COLUMNS),
        pl.DataFrame(COLUMNS).cast({"a": pl.Decimal(5, 1)}),
        pa.table(COLUMNS),
    ],
    ids=kind,
)
def test_frames_keep_their_rows_and_names(values):
    assert as_array(values, "x", 2).tolist() == [[1, 2], [3, 4]]
    assert column_names(values) == ["a", "b"]


def test_rows_may_be_of_any_kind_too():
    rows = (iter([1, 2]), range(3, 5), pd.Series([5, 6]), pl.Series([7, 8]))
    assert as_array(iter(rows), "x", 2).tolist() == [[1, 2], [3, 4], [5, 6], [7, 8]]
    assert as_array(pd.Series([[1, 2], [3, 4]]), "x", 2).tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    "values",
    [
        [1, None],
        [1, math.nan],
        [Fraction(1), Decimal("sNaN")],
        [1, np.ma.masked],
        np.ma.array([1, 2], mask=[False, True]),
        pd.Series([1, None], dtype="Int64"),
        pd.Series([True, None], dtype="boolean"),
        pl.Series([1, None]),
        pl.Series([Decimal(1), None]),
    ],
    ids=kind,
)
@pytest.mark.parametrize("exact", [False, True])
def test_missing_values_are_refused_or_become_nan(values, exact):
    with pytest.raises(InputError, match="x: Item 2 is missing"):
        as_array(values, "x", exact=exact)
    first, second = as_array(values, "x", allow_missing=True, exact=exact)
    assert first == 1
    assert second.is_nan() if isinstance(second, Decimal) else math.isnan(second)


@pytest.mark.parametrize(
    ("values", "dimensions", "message"),
    [
        (5, 1, "Give a list of numbers, not a number"),
        (None, 1, "not None"),
        ("123", 1, "not the text “123”"),
        ([1, 2], 2, "Give rows of numbers, not a list of numbers"),
        (np.ones((2, 2, 2)), (1, 2), "not an array of 3 dimensions"),
        ([], 1, "empty"),
        ([], 2, "empty"),
        ([[]], 2, "empty"),
        (pd.DataFrame(), 2, "empty"),
        (pl.DataFrame(), 2, "empty"),
        ({1, 2}, 1, "no order"),
        ([{0: 5, 1: 6}], 2, "not as a mapping"),
        ({"a": [1], "b": [1, 2]}, 2, "equally long"),
        ([[1, 2], [3]], 2, "Row 2 has 1 entry, but row 1 has 2"),
        ([[1, 2], 3], 2, "Row 2 is a single value"),
        ([[1, [2]], [3, 4]], 2, "lists themselves"),
        ([1, "2"], 1, "Item 2 is the text “2”"),
        ([1, 2j], 1, "Item 2 is the complex number 2j"),
        ([1, -math.inf], 1, "Item 2 is infinite"),
        ([1, 10**400], 1, "Item 2 passes 1.8e308 in size"),
        ([[1, 2], np.ma.array([3, 4], mask=[0, 1])], 2, "Row 2, column 2 is missing"),
        (np.array([1], "M8[ns]"), 1, "Item 1 is a date"),
        (pd.DataFrame({"a": [1], "<b>": ["x"]}), 2, "Row 1, column “<b>” is the text “x”"),
        (pd.DataFrame({"a": [1], "b": np.array([1], "M8[ns]")}), 2, "column “b” is .* datetime"),
        (pl.DataFrame({"a": [1.0], "b": [DAY]}), 2, "column “b” is .* date"),
        (scipy.sparse.eye_array(2), 2, "sparse"),
    ],
    ids=kind,
)
def test_errors_give_the_place_and_the_cause(values, dimensions, message):
    with pytest.raises(InputError, match=message) as error:
        as_array(values, "x", dimensions)
    assert error.value.field == "x"


def test_limits_and_allowances():
    with pytest.raises(InputError, match="at least 3 values, not 2"):
        as_array([1, 2], "x", least=3)
    with pytest.raises(InputError, match="Item 2 passes 1e60"):
        as_array([None, -1e61], "x", largest=1e60, allow_missing=True)
    assert as_array([], "x", least=0).shape == (0,)
    assert as_array(math.inf, "x", None, allow_infinite=True).shape == ()
    assert as_array([Fraction(1, 2), 1j], "x", allow_complex=True).tolist() == [0.5, 1j]


@given(
    st.lists(
        st.integers(-(10**400), 10**400)
        | st.integers(-(2**64), 2**64)
        | st.fractions()
        | st.floats(allow_nan=False, allow_infinity=False)
        | st.decimals(allow_nan=False, allow_infinity=False),
        min_size=1,
    )
)
@settings(max_examples=200, derandomize=True, deadline=None)
def test_exact_rounds_nothing(numbers):
    found = as_array(numbers, "x", exact=True).tolist()
    assert list(map(Fraction, found)) == list(map(Fraction, numbers))


def test_exact_keeps_a_matrix_and_long_integers_beside_floats():
    assert as_array(Matrix([[Fraction(1, 3)]]), "x", 2, exact=True)[0, 0] == Fraction(1, 3)
    frame = pl.DataFrame({"a": [2**60 + 1], "b": [0.5]})
    assert as_array(frame, "x", 2, exact=True).tolist() == [[2**60 + 1, 0.5]]


def test_floats_are_not_copied_and_the_callers_objects_are_not_changed():
    floats, objects = np.ones(3), np.array([[1, None]], object)
    assert np.shares_memory(as_array(floats, "x"), floats)
    as_array(objects, "x", 2, allow_missing=True)
    assert objects[0, 1] is None


def test_the_largest_float_is_taken_beside_an_infinity():
    values = [np.finfo(float).max, -math.inf]
    assert as_array(values, "x", allow_infinite=True).tolist() == values
    with pytest.raises(InputError, match="Item 1 passes"):
        as_array([10**400, math.inf], "x", allow_infinite=True)


@pytest.mark.parametrize("kind", [dict, pd.Series])
def test_labelled_values_are_matched_by_name(kind):
    values = kind({"b": 70, "a": 30})
    assert labels_of(values) == ["b", "a"]
    assert by_label(values, "x", ["a", "b"]) == [30, 70]
    assert by_label(values, "x") == [70, 30]
    with pytest.raises(InputError, match="x: “b” is unknown"):
        by_label(values, "x", ["a", "c"])
    with pytest.raises(InputError, match="x: There is no value for “c”"):
        by_label(values, "x", ["a", "b", "c"])


def test_row_numbers_are_not_labels_but_counted_values_are():
    throws = pd.Series([6, 1, 6], name="face")
    assert labels_of(throws[::-1]) == []
    assert by_label(throws, "x", ["a", "b", "c"]) is throws
    assert by_label(throws.value_counts(), "x", [1, 6]) == [1, 2]


def test_a_frames_rows_are_matched_by_name_and_a_repeated_label_is_refused():
    frame = pd.DataFrame({"n": [1, 2]}, index=["b", "a"])
    assert by_label(frame, "x", "ab")["n"].tolist() == [2, 1]
    with pytest.raises(InputError, match="“a” appears twice"):
        by_label(pd.Series([1, 2], ["a", "a"]), "x", ["a"])


def test_only_indexes_that_differ_in_order_alone_cannot_be_paired():
    x = pd.Series([1, 2, 4, 8])
    check_paired(x=x, same=x.to_frame(), plain=[1, 2, 3, 4], absent=None)
    check_paired(x=x[:2], y=x[2:])
    check_paired(x=x[1:], lag=x[:-1])
    with pytest.raises(InputError, match="y: Its index has the labels of `x` in another order"):
        check_paired(x=x.to_frame(), weights=None, y=x[::-1])
