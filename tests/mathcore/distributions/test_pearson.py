"""Pearson's system. The battery also runs on a member of every type."""

from string import Template

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mathcore import InputError
from mathcore.distributions import pearson
from mathcore.distributions.snippets import snippet
from mathcore.worked import answer_of, run
from tests.mathcore.distributions import oracle
from tests.mathcore.distributions.cases import PEARSON_SHAPES


def _moments(member):
    return member.mean, member.variance, member.skewness, member.excess_kurtosis + 3


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("kind", PEARSON_SHAPES)
def test_moments_choose_the_type(kind, sign):
    skewness, kurtosis = PEARSON_SHAPES[kind]
    asked = (-2, 9, sign * skewness, kurtosis)
    worked = run(pearson.choose(*asked))
    assert worked.method.split()[2] == kind
    assert _moments(worked.answer) == pytest.approx(asked, rel=1e-12)
    for step in worked.steps:
        Template(step.text + step.latex).substitute(step.values)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.floats(-8, 8), st.floats(0.001, 200))
def test_any_possible_moments_are_matched(skewness, room):
    asked = (1, 2, skewness, skewness**2 + 1 + room)
    member = answer_of(pearson.choose(*asked))
    assert _moments(member) == pytest.approx(asked, rel=1e-8, abs=1e-7)


@pytest.mark.parametrize(
    ("asked", "field"),
    [
        ((0, 0, 0, 3), "variance"),
        ((1e30, 1, 0, 2), "variance"),
        ((0, 1, 0, 0), "kurtosis"),
        ((0, 1, 2, 5), "kurtosis"),
    ],
)
def test_impossible_moments_are_refused(asked, field):
    with pytest.raises(InputError) as refusal:
        answer_of(pearson.choose(*asked))
    assert refusal.value.field == field


@pytest.mark.parametrize(("skewness", "kurtosis"), [(0.5, 4), (-1.5, 7.72), (2, 60), (0.05, 3.01)])
def test_type_iv_against_mpmath(skewness, kurtosis):
    member = answer_of(pearson.choose(0, 1, skewness, kurtosis))
    parameters = map(oracle.mp.mpf, member.parameters.values())
    m, nu, location, scale = parameters
    for q, upper in ((0.4, False), (1e-7, False), (1e-60, True)):
        x = member.isf(q) if upper else member.icdf(q)
        with oracle.mp.workdps(20):
            expected = [float(v) for v in oracle.pearson_iv(x, m, nu, location, scale)]
        assert expected[1 + upper] == pytest.approx(q, rel=1e-10, abs=0)
        assert member.pdf(x) == pytest.approx(expected[0], rel=1e-10, abs=0)


@pytest.mark.parametrize("kind", list(PEARSON_SHAPES)[1:])
def test_a_type_is_imported_as_released_pages_show(kind):
    member = pearson.choose(0, 1, *PEARSON_SHAPES[kind]).answer
    module = "pearson_iv" if kind == "IV" else "pearson_types"
    setup = snippet(member, "mathcore").setup
    assert setup[0] == f"from mathcore.distributions.shapes.{module} import Pearson{kind}"
    names = {}
    exec("\n".join(setup), names)
    assert names["X"].parameters == member.parameters
