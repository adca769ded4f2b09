"""Code for other tools."""

import math

import pytest

from mathcore import InputError
from mathcore import distributions as d
from mathcore.distributions.snippets import snippet, snippets
from tests.distributions.cases import MEMBERS


@pytest.mark.parametrize("member", MEMBERS, ids=repr)
@pytest.mark.parametrize("tool", ["mathcore", "scipy"])
def test_python_runs_and_agrees(member, tool):
    code = snippet(member, tool)
    if code is None:
        assert member.slug == "pearson"
        return
    names = {}
    exec("\n".join(code.setup), names)
    x = member.icdf(0.31)
    calls = [(name, at) for name in ("pdf", "cdf", "sf") for at in (x, x + 0.5, x - 50)]
    for name, at in (*calls, ("cdf", math.inf), ("icdf", 0.31), ("icdf", 0)):
        value = eval(code.expression(name, at), names)
        assert value == pytest.approx(getattr(member, name)(at), rel=1e-8), (name, at)


TRIALS = d.NegativeBinomial(3, 0.4, counts="trials")


@pytest.mark.parametrize(
    ("member", "tool", "function", "at", "expected"),
    [
        (d.Normal(100, variance=225), "r", "cdf", 130, "pnorm(130, mean = 100, sd = 15)"),
        (TRIALS, "r", "pdf", 5, "dnbinom(5 - 3, size = 3, prob = 0.4)"),
        (TRIALS, "r", "icdf", 0.5, "(qnbinom(0.5, size = 3, prob = 0.4) + 3)"),
        (TRIALS, "excel", "cdf", 5.5, "NEGBINOM.DIST((5 - 3), 3, 0.4, TRUE)"),
        (TRIALS, "excel", "cdf", 2, "0"),
        (TRIALS, "excel", "icdf", 0.5, None),
        (d.Binomial(20, 0.3), "excel", "pdf", 2.5, "0"),
        (d.Gamma(3, 2), "excel", "sf", 2, "(1 - GAMMA.DIST(2, 3, 1/2, TRUE))"),
        (d.ChiSquare(9), "excel", "sf", 19, "CHISQ.DIST.RT(19, 9)"),
        (d.Normal(1, 2), "excel", "sf", -3, "NORM.S.DIST((1 + 3)/2, TRUE)"),
    ],
)
def test_conventions(member, tool, function, at, expected):
    assert snippet(member, tool).expression(function, at) == expected


def test_a_tool_that_lacks_the_distribution_is_left_out():
    assert [code.tool for code in snippets(d.StudentT(4))] == ["mathcore", "scipy", "r", "excel"]
    assert [code.tool for code in snippets(d.StudentT(4.5))] == ["mathcore", "scipy", "r"]
    assert [code.tool for code in snippets(d.Pareto())] == ["mathcore", "scipy"]
    with pytest.raises(InputError):
        snippet(d.Pareto(), "abacus")
