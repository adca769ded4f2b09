"""The exact loops against LAPACK and mpmath, and LAPACK's path against the exact loops."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
import scipy.linalg
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose

from mathcore import Matrix
from mathcore.linalg import NotPositiveDefiniteError, SingularError, systems
from mathcore.worked import answer_of, run

sides = st.integers(1, 5)
any_shape = arrays(int, st.tuples(sides, sides), elements=st.integers(-4, 4))
square = arrays(int, sides.map(lambda n: (n, n)), elements=st.integers(-4, 4))
quick = settings(max_examples=60)


def close(got, want, tolerance=1e-11):
    assert_allclose(np.asarray(got), np.asarray(want), atol=tolerance, rtol=tolerance)


@quick
@given(square)
def test_determinant_and_inverse(array):
    exact, rounded = Matrix(array), Matrix(array * 1.0)
    assert exact.det() == round(np.linalg.det(array)) == exact.lu().det()
    assert rounded.det() == pytest.approx(exact.det(), abs=0, rel=1e-10)
    if exact.det():
        assert exact @ exact.inverse() == Matrix.identity(len(array))
        close(rounded.inverse(), exact.inverse())


@quick
@given(any_shape, st.data())
def test_systems_of_every_shape_and_rank(array, data):
    b = data.draw(arrays(int, len(array), elements=st.integers(-2, 2)))
    exact, rounded = Matrix(array), Matrix(array * 1.0)
    rank = np.linalg.matrix_rank(array)
    assert exact.rank() == rounded.rank() == rank
    close(rounded.rref(), exact.rref())
    for found in (exact.solutions(b), rounded.solutions(b)):
        assert found.consistent == (np.linalg.matrix_rank(np.c_[array, b]) == rank)
        close((array @ found.x).T, [array @ np.linalg.lstsq(array, b)[0]])
        if rank < array.shape[1]:
            assert found.null_space.rank() == array.shape[1] - rank
            close(array @ found.null_space, 0)


@quick
@given(any_shape, st.booleans())
def test_factors_multiply_back(array, full):
    a = Matrix(array)
    lower, upper, p = a.lu()
    assert p @ a == lower @ upper
    assert not np.triu(lower, 1).any()
    assert not np.tril(upper, -1).any()
    assert abs(np.asarray(lower)).max() == 1
    q, r = a.qr(full)
    close(q @ r, array)
    close(q.T @ q, np.eye(q.shape[1]))
    assert not np.tril(r, -1).any()
    assert (np.diag(r) >= 0).all()
    svd = a.svd(full)
    close(svd.U @ svd.S @ svd.V.T, array)
    close(svd.singular_values, scipy.linalg.svd(array, lapack_driver="gesvd")[1])


@quick
@given(any_shape, st.booleans())
def test_cholesky_matches_lapack(array, exact):
    definite = array.T @ array + np.eye(array.shape[1], dtype=int)
    factors = Matrix(definite, exact=exact).cholesky()
    close(factors.L, np.linalg.cholesky(definite))
    close(factors.solve(definite[0]).T, np.eye(len(definite))[:1])


@quick
@given(square, st.booleans())
def test_eigenpairs(array, symmetric):
    array = array + array.T if symmetric else array
    values, vectors = Matrix(array).eig()
    close(array @ vectors, np.asarray(vectors) * values, 1e-7)
    close(np.linalg.norm(vectors, axis=0), 1)
    close(np.poly(values), np.poly(array), 1e-7)
    assert (np.diff(abs(values)) <= 0).all()
    if symmetric:
        close(vectors.T @ vectors, np.eye(len(array)))


def test_repeated_and_complex_eigenvalues():
    jordan = Matrix([[5, 4, 2, 1], [0, 1, -1, -1], [-1, -1, 3, 0], [1, 1, -1, 2]]).eig()
    assert (jordan.values.tolist(), jordan.defective) == ([4, 4, 2, 1], True)
    mixer = Matrix([[1, 2, 0], [0, 1, 3], [1, 0, 1]])
    triple = mixer @ Matrix([[3, 1, 0], [0, 3, 1], [0, 0, 3]]) @ mixer.inverse()
    assert triple.eig().values.tolist() == [3, 3, 3]
    assert Matrix.identity(3).eig().defective is False
    assert Matrix([[0, -1], [1, 0]]).eig().values.tolist() == [1j, -1j]


@pytest.mark.parametrize("shape", [(60, 60), (70, 40), (40, 70)])
def test_large_matrices(shape):
    array = np.random.default_rng(3).standard_normal(shape)
    a = Matrix(array)
    lu, qr, svd = a.lu(), a.qr(), a.svd()
    close(lu.L @ lu.U, lu.P @ a)
    close(qr.Q @ qr.R, array)
    assert (np.diag(qr.R) > 0).all()
    close(svd.approximation(min(shape)), array)
    root = (a @ a.T + Matrix.identity(shape[0])).cholesky().L
    close(root, np.linalg.cholesky(array @ array.T + np.eye(shape[0])))
    if shape[0] >= shape[1]:
        for solver in (a, qr):
            close(solver.solve(array[:, 3]).T, np.eye(shape[1])[3:4])


def test_a_large_whole_number_matrix_says_that_it_goes_to_lapack():
    array = np.random.default_rng(4).integers(-9, 9, (60, 60))
    worked = run(systems.determinant(Matrix(array)))
    assert "LAPACK" in worked.method
    assert worked.answer == pytest.approx(np.linalg.det(array))


def test_complex_matrices():
    array = np.array([[1 + 2j, 3], [4j, 5 - 1j]])
    a = Matrix(array.tolist())
    close(a.inverse(), np.linalg.inv(array))
    close(a.det(), np.linalg.det(array))
    close(a.qr().Q @ a.qr().R, array)
    close(a.svd().approximation(2), array)
    close((a @ a.H).cholesky().L, np.linalg.cholesky(array @ array.conj().T))


@pytest.mark.parametrize("scale", [1e-300, 1e-160, 1e160, 1e300])
def test_scale_does_not_make_a_matrix_singular(scale):
    array = np.array([[4.0, 2, 2], [2, 5, 3], [2, 3, 6]])
    a = Matrix(array * scale)
    close(a.inverse() * scale, np.linalg.inv(array))
    close(a.qr().R / scale, abs(np.linalg.qr(array).R))
    close(a.cholesky().L / scale**0.5, np.linalg.cholesky(array))
    close([a.cond(), a.rank(), a.norm() / scale], [np.linalg.cond(array), 3, np.linalg.norm(array)])
    det = answer_of(systems.determinant(a))
    close(float(Fraction(det) / Fraction(scale) ** 3), 64)
    with pytest.raises(SingularError, match="working precision"):
        Matrix(np.arange(1, 10).reshape(3, 3) / 10 * scale).inverse()


def test_units_of_rows_and_columns_do_not_matter():
    array = np.random.default_rng(5).standard_normal((4, 4))
    rows, columns = np.c_[[1e-120, 1, 1e90, 1e30]], np.array([1e100, 1e-100, 1, 1e20])
    a = Matrix(rows * array * columns)
    assert a.rank() == 4
    close(np.asarray(a.inverse()) * np.c_[columns] * rows.T, np.linalg.inv(array))
    close(a.det() / 1e20, np.linalg.det(array))
    close(np.asarray(a.solve(rows * array[:, :1])) * np.c_[columns], np.eye(4, 1))
    for solver in (Matrix(array[:, :3] * columns[:3]), Matrix(array[:, :3] * columns[:3]).qr()):
        close(np.asarray(solver.solve(array[:, 1])).T * columns[:3], [[0, 1, 0]])


@pytest.mark.parametrize("size", [2, 3, 10, 60])
def test_rounding_does_not_hide_a_singular_matrix(size):
    chance = np.random.default_rng(size)
    for _ in range(20):
        left, right = chance.standard_normal((2, size, size - 1))
        assert Matrix(left @ right.T).det() == 0
        with pytest.raises(SingularError):
            Matrix(left @ right.T).solve(np.ones(size))
        with pytest.raises(SingularError):
            Matrix(left @ right.T).qr().solve(np.ones(size))
        with pytest.raises(NotPositiveDefiniteError):
            Matrix(left @ left.T).cholesky()


def test_definiteness_of_an_exact_matrix_is_decided_exactly():
    with pytest.raises(NotPositiveDefiniteError):
        Matrix([[0.1, 0.3], [0.3, 0.9]]).cholesky()
    assert Matrix([[1, 1], [1, 1 + Fraction(1, 10**40)]]).cholesky().L[1, 1] == Fraction(1, 10**20)


def test_the_condition_of_an_exact_matrix_keeps_its_digits():
    hilbert = Matrix([Fraction(1, i + j + 1) for j in range(14)] for i in range(14))
    with mpmath.workdps(50):
        values = mpmath.svd_r(mpmath.hilbert(14), compute_uv=False)
        assert hilbert.cond() == pytest.approx(float(max(values) / min(values)), rel=1e-13)


@pytest.mark.parametrize("method", ["lu", "qr"])
def test_factors_solve_equations_of_wildly_unlike_sizes(method):
    chance, x = np.random.default_rng(3), np.arange(1.0, 6)
    for _ in range(40):
        a = chance.normal(size=(5, 5)) * 10.0 ** chance.integers(-30, 30, (5, 1))
        assert getattr(Matrix(a), method)().solve(a @ x).entries() == pytest.approx(x, rel=1e-9)
    # Partial pivoting is misled by this one, and gives (0, 1).
    misleading = getattr(Matrix(np.array([[1, 1e20], [1, 1]])), method)()
    assert misleading.solve([1e20, 2]).entries() == pytest.approx([1, 1])


@pytest.mark.parametrize("method", ["lu", "qr"])
def test_factors_of_ordinary_matrices_do_the_solving_themselves(method):
    chance = np.random.default_rng(4)
    for _ in range(200):
        a, x = chance.integers(-2, 3, (4, 4)) * 1.0, chance.integers(-1, 2, 4) * 1.0
        if np.linalg.matrix_rank(a) == 4:
            worked = run(getattr(Matrix(a), method)().solve.worked(Matrix.column(a @ x)))
            assert worked.steps[-1].title.endswith("backwards")


def test_qr_of_a_nearly_singular_typed_matrix_still_solves(ask):
    reply = ask("/matrix/qr", a="1 1; 1 1.00000000000000000001", b="2; 2.00000000000000000001")
    assert (reply["outcome"], reply["answer"]["x"]) == ("ok", [1, 1])
