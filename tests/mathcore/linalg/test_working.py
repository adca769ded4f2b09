from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest

from mathcore import InputError, Matrix
from mathcore.linalg import SingularError, checked
from mathcore.linalg.elimination import ROW_OPERATION
from mathcore.linalg.slips import determinant_slips
from mathcore.worked import run

A = Matrix([[2, 1], [1, 3]])


@pytest.mark.parametrize(
    "name", ["det", "inverse", "rref", "lu", "qr", "cholesky", "eig", "svd", "rank", "norm", "cond"]
)
def test_each_method_shows_its_working(name):
    method = getattr(A, name)
    working = method.worked()
    assert repr(working.answer) == repr(method())
    assert len(repr(working)) < 340
    assert not any("$" in step.title + step.text + step.latex for step in working.steps)


def test_a_singular_system_raises_but_keeps_its_working():
    singular = Matrix([[1, 2], [2, 4]])
    with pytest.raises(SingularError, match="infinitely many"):
        singular.solve([1, 2])
    assert singular.solve.worked([1, 2]).outcome == "underdetermined"


def test_each_slip_names_a_step_by_its_key():
    a = Matrix([[0, 1], [2, 3]])
    keys = {step.key for step in run(checked.determinant(a)).steps} - {"", ROW_OPERATION}
    assert {slip.step for slip in determinant_slips(a)} == keys


@pytest.mark.parametrize("library", [pd, pl])
def test_a_frame_is_a_matrix_and_a_series_a_column(library):
    a = Matrix(library.DataFrame({"x": [2, 1], "y": [1, 3]}))
    assert a.solve(library.Series([1, 2])).entries() == [Fraction(1, 5), Fraction(3, 5)]


def test_a_masked_entry_is_not_read_as_a_number():
    with pytest.raises(InputError, match="b: Item 2 is missing"):
        A.solve(np.ma.array([1, 2], mask=[False, True]))
