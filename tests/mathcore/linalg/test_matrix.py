import pickle
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mathcore import InputError, Matrix
from mathcore.linalg import NotPositiveDefiniteError, SingularError, checked

HALF = Fraction(1, 2)


def test_known_lu_determinant_and_solution():
    a = Matrix([[2, 1, 1], [4, -6, 0], [-2, 7, 2]])
    lu = a.lu()
    assert lu.P.rows == ((0, 1, 0), (1, 0, 0), (0, 0, 1))
    assert lu.L.rows == ((1, 0, 0), (HALF, 1, 0), (-HALF, 1, 1))
    assert lu.U.rows == ((4, -6, 0), (0, 4, 1), (0, 0, 1))
    assert a.det() == lu.det() == -16
    assert a.solve([5, -2, 9]).entries() == lu.solve([5, -2, 9]).entries() == [1, 1, 2]


def test_known_cholesky():
    factor = Matrix([[4, 2, 2], [2, 5, 3], [2, 3, 6]]).cholesky().L
    assert factor.rows == ((2, 0, 0), (1, 2, 0), (1, 1, 2))
    with pytest.raises(NotPositiveDefiniteError, match="column 2"):
        Matrix([[1, 2], [2, 1]]).cholesky()


def test_known_qr_and_singular_values():
    a = Matrix([[3, 0], [4, 5]])
    assert_allclose(a.qr().Q, [[0.6, -0.8], [0.8, 0.6]], rtol=1e-15)
    assert_allclose(a.qr().R, [[5, 4], [0, 3]], rtol=1e-15)
    assert_allclose(a.svd().singular_values, [6.7082039325, 2.2360679775], rtol=1e-10)


@pytest.mark.parametrize("kind", [list, np.array])
def test_known_tenths_are_singular(kind):
    a = Matrix(kind([[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]]))
    assert (a.det(), a.rank(), a.cond()) == (0, 2, np.inf)
    with pytest.raises(SingularError, match="rank is 2") as caught:
        a.inverse()
    assert caught.value.dependent == 2


def test_known_magic_square():
    a = Matrix.magic(4)
    assert (a.trace(), a.eig().values[0], a.rank()) == (34, 34, 3)


@pytest.mark.parametrize("n", [1, *range(3, 35)])
def test_magic_squares_are_magic(n):
    a = np.asarray(Matrix.magic(n))
    assert sorted(a.flat) == list(range(1, n * n + 1))
    assert {*a.sum(0), *a.sum(1), a.trace(), a[::-1].trace()} == {n * (n * n + 1) / 2}


def test_arithmetic_is_exact_and_chains():
    a = Matrix([[2, 1], [1, 3]])
    assert (a.T @ a).inverse().det() == Fraction(1, 25)
    assert (a * a).rows == ((4, 1), (1, 9))
    assert (1 - a / 2).rows == ((0, HALF), (HALF, -HALF))
    assert (0.1 * a)[1, 1] == Fraction(3, 10)
    assert a.power(-2) @ a @ a == a.power(0) == Matrix.identity(2)
    assert (a @ [1, 2]).entries() == ([1, 2] @ a).entries() == [4, 7]
    assert [a.norm(1), a.norm(np.inf), a.norm()] == [4, 4, 15**0.5]


def test_submatrices():
    a = Matrix.magic(4)
    assert a[1:3, :2].rows == ((5, 11), (9, 7))
    assert a[[0, 3], [0, 3]].rows == ((16, 13), (4, 1))
    assert (a[-1].shape, a[:, 0].shape, a[-1, -1]) == ((1, 4), (4, 1), 1)


def test_what_is_held_exactly():
    tall = np.random.default_rng(1).random((3000, 3))
    assert Matrix([[0.1, 2]]).is_exact
    assert Matrix(np.eye(3, dtype=int)).is_exact
    assert Matrix(tall, exact=True)[0, 0] == Fraction(str(tall[0, 0]))
    assert not any(each.is_exact for each in (Matrix(tall), Matrix(tall.tolist())))
    assert not Matrix.identity(1000).is_exact


def test_it_is_immutable_and_passes_to_and_from_numpy():
    source = np.eye(2)
    a = Matrix(source)
    source[0, 0] = a.to_numpy()[0, 0] = 5
    assert a == Matrix.identity(2) == pickle.loads(pickle.dumps(a))
    assert hash(a) == hash(Matrix.identity(2))
    with pytest.raises(ValueError, match="read-only"):
        np.asarray(a)[0, 0] = 5
    assert np.shares_memory(np.asarray(Matrix.wrap(source)), source)
    assert source.flags.writeable
    assert isinstance(source @ a, Matrix)
    assert Matrix.random(3, 2, seed=1) == Matrix.random(3, 2, seed=1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Matrix([[1, 2], [3]]), "Row 2 has 1 entry"),
        (lambda: Matrix([1, 2]), "rows of numbers"),
        (lambda: Matrix([]), "empty"),
        (lambda: Matrix([[np.nan]]), "NaN"),
        (lambda: Matrix(np.array([[1, np.inf]])), "Row 1, column 2 is infinite"),
        (lambda: Matrix([["x"]]), "the text “x”"),
        (lambda: Matrix([[1, 2]]).det(), "square"),
        (lambda: Matrix([[1, 2]]) @ Matrix([[1, 2]]), "1 × 2 and 1 × 2"),
        (lambda: Matrix([[1, 2]]) + Matrix([[1]]), "one size"),
        (lambda: Matrix([[1]]) / 0, "by zero"),
        (lambda: Matrix(np.eye(2)) / 0, "by zero"),
        (lambda: Matrix(np.eye(2) * 1e200).power(2), "1.8e308"),
        (lambda: Matrix([[1, 2]]).solve([1]), "infinitely many"),
        (lambda: Matrix([[1, 2], [2, 4]]).solve([1, 1]), "no solution"),
        (lambda: Matrix([[1, 2], [2, 4]]).lu().solve([1, 1]), "singular"),
        (lambda: Matrix([[1, 2], [2, 4]]).qr().solve([1, 1]), "singular"),
        (lambda: Matrix([[1, 2], [3, 4]]).cholesky(), "not symmetric"),
        (lambda: Matrix.magic(2), "order 2"),
        (lambda: Matrix.identity(0), "at least 1"),
    ],
)
def test_errors_say_why(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_two_stars_give_the_matrix_power():
    assert Matrix([[1, 2], [3, 4]]) ** 2 == Matrix([[7, 10], [15, 22]])


def test_checked_methods_take_lists():
    assert checked.solution([[2, 0], [0, 4]], b=[2, 8]).answer.result.x == Matrix([[1], [2]])
