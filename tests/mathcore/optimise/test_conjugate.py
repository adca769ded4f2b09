import numpy as np
import pytest
from scipy.sparse.linalg import cg, spsolve

from mathcore.optimise.conjugate import conjugate_gradient
from mathcore.optimise.sparse_systems import ORDERING, PATTERN, Factor, example_matrix, reuse_factor
from mathcore.worked import answer_of


@pytest.mark.parametrize("steepest", [False, True])
def test_random_systems_agree_with_lapack(steepest):
    random = np.random.default_rng(1)
    for size in (1, 2, 3, 5, 8, 9, 30):
        m, b = random.integers(-3, 4, (size, size)), random.integers(-9, 9, size)
        a = m @ m.T + size * np.eye(size, dtype=int)
        found = conjugate_gradient(a, b, random.integers(-3, 3, size), steepest=steepest)
        assert found.outcome == "ok"
        assert found.x.astype(float) == pytest.approx(np.linalg.solve(a, b), abs=1e-8)


def test_sparse_iterates_are_scipys():
    a, b, theirs = example_matrix("grid", 400), np.sin(np.arange(400.0)), []
    cg(a, b, rtol=1e-10, callback=lambda x: theirs.append(np.linalg.norm(b - a @ x)))
    assert conjugate_gradient(a, b).residuals[1:30] == pytest.approx(theirs[:29])


@pytest.mark.parametrize("pattern", PATTERN.choices)
def test_fill_in_is_that_of_a_dense_cholesky_factor(pattern):
    a = example_matrix(pattern, 40)
    dense = a.toarray()
    expected = np.count_nonzero(np.linalg.cholesky(dense)) - np.count_nonzero(np.tril(dense))
    assert Factor(a, "natural").fill_in == expected
    for ordering in ORDERING.choices:
        factor = Factor(a, ordering)
        assert factor.entries == factor.kept.nnz + factor.fill_in
        assert dense @ factor.solve(np.ones(40)) == pytest.approx(np.ones(40))
    assert Factor(a, "minimum-degree").fill_in < expected


@pytest.mark.parametrize("pattern", PATTERN.choices)
def test_a_reused_factor_solves_each_changed_system_sooner(pattern):
    result, again = (answer_of(reuse_factor(example_matrix(pattern, 100))) for _ in range(2))
    assert result.reused[0].iterations == 1
    assert result.reused[-1].iterations > 1
    assert (result.reused[-1].x == again.reused[-1].x).all()
    for plain, reused in zip(result.plain, result.reused, strict=True):
        assert reused.x == pytest.approx(spsolve(plain.a, plain.b), abs=1e-7)
        assert reused.iterations < plain.iterations
