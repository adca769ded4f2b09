from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mathcore import AmbiguityError, InputError
from mathcore.regression.analysis import analyse
from mathcore.regression.formula import read_formula
from mathcore.regression.model_frame import FrameColumns
from mathcore.worked import run

NAMES = ["y", "x", "a", "b", "ab", "a+b", "exp", "x_1", "2019", "2020", "2nd_test", "5k", "m²"]
FRAME = FrameColumns({name: [1, 2, 3] for name in [*NAMES, "net pay", "Weight (kg)"]}).headings


@pytest.mark.parametrize(
    ("formula", "terms"),
    [
        ("y ~ 2019 + 2nd_test + 5k", ["2019", "2nd_test", "5k"]),
        ("2020 ~ x:2019", ["x:2019"]),
        ("y ~ I(2020 - 2019)", ["I(`2020` - `2019`)"]),
        ("net pay ~ Weight (kg) + m²", ["Weight (kg)", "m²"]),
        ('y ~ "net pay"', ["net pay"]),
        ("y ~ x² + √x + 5k²", ["I(x^2)", "sqrt(x)", "I(`5k`^2)"]),
        ("y ~ ab + a+b", ["ab", "a", "b"]),
        ("y ~ exp + exp(x)", ["exp", "exp(x)"]),
        ("y ~ x₁ + ln x + lna", ["x_1", "ln(x)", "ln(a)"]),
        ("y ~ 1/x + (x-3)² + I(x(x-1))", ["I(1/x)", "I((x - 3)^2)", "I(x*(x - 1))"]),
    ],
)
def test_names_and_notation(formula, terms):
    model = read_formula(formula, FRAME)
    assert [":".join(factor.name for factor in term) for term in model.terms[1:]] == terms


@pytest.mark.parametrize(
    ("formula", "words"), [("y ~ ax", "no column"), ("y ~ a b", "backticks"), ("y ~ 3rd", "`2nd`")]
)
def test_names_are_never_products(formula, words):
    with pytest.raises(InputError, match=words):
        read_formula(formula, FRAME)


def test_a_number_in_arithmetic_may_be_a_column():
    with pytest.raises(AmbiguityError) as caught:
        read_formula("y ~ I(x - 2019)", FRAME)
    models = [read_formula(each.changes["formula"], FRAME) for each in caught.value.choices]
    assert [model.factors[0].name for model in models] == ["I(x - `2019`)", "I(x - 2019)"]


def cells_without(*empty, levels=("abc", "uvw")):
    cells = [cell for cell in product(*levels) if "".join(cell) not in empty] * 3
    table = dict(zip("mbk", zip(*cells, strict=True), strict=False))
    draw = np.random.default_rng(4)
    return table | {name: draw.integers(0, 50, len(cells)) for name in "yx"}, cells


@pytest.mark.parametrize("formula", ["y ~ m * b", "y ~ m:b", "y ~ 0 + m:b", "y ~ b + m:b"])
@pytest.mark.parametrize("empty", [["bv"], ["au"], ["av"], ["bu"], ["au", "bv", "cw"]])
def test_an_empty_pair_leaves_the_cell_means(formula, empty):
    table, cells = cells_without(*empty)
    worked = run(analyse(table, formula))
    groups = table["y"].reshape(3, -1)
    assert len(worked.answer.fit.terms) == len(set(cells))
    assert_allclose(float(worked.answer.fit.sums["sse"]), 3 * groups.var(axis=0).sum())
    assert f"m is “{empty[0][0]}” and b is “{empty[0][1]}”" in " ".join(worked.notices)


@pytest.mark.parametrize(
    ("empty", "dropped"), [("bv", "m[b]:b[v]"), ("au", "m[c]:b[w]"), ("av", "m[c]:b[v]")]
)
def test_the_last_term_that_others_span_is_the_one_left_out(empty, dropped):
    worked = run(analyse(cells_without(empty)[0], "y ~ m * b"))
    assert dropped not in worked.answer.fit.terms
    assert dropped in " ".join(worked.notices)


def test_three_factors_and_slopes():
    table, cells = cells_without("aup", "bvp", "bvq", levels=("abc", "uv", "pq"))
    assert len(run(analyse(table, "y ~ m*b*k")).answer.fit.terms) == len(set(cells))
    table, cells = cells_without("av")
    assert len(run(analyse(table, "y ~ m*b*x")).answer.fit.terms) == 2 * len(set(cells))


def test_an_empty_pair_is_not_predicted():
    frame = cells_without("bv")[0]
    assert len(run(analyse(frame, "y ~ m + b", new="m=b, b=v")).answer.cases) == 1
    assert len(run(analyse(frame, "y ~ m * b", new="m=b, b=u")).answer.cases) == 1
    with pytest.raises(InputError, match="cannot predict"):
        run(analyse(frame, "y ~ m * b", new="m=b, b=v"))
