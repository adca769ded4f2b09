"""Code for other tools."""

import math
import re

import pytest
from scipy import stats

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


# Excel's arguments after the first, in its order.
EXCEL_FAMILIES = {
    "NORM": stats.norm,
    "NORM.S": stats.norm,
    "LOGNORM": lambda mean, sd: stats.lognorm(sd, scale=math.exp(mean)),
    "BINOM": stats.binom,
    "POISSON": stats.poisson,
    "NEGBINOM": stats.nbinom,
    "HYPGEOM": lambda drawn, white, total: stats.hypergeom(total, white, drawn),
    "EXPON": lambda rate: stats.expon(scale=1 / rate),
    "GAMMA": lambda alpha, beta: stats.gamma(alpha, scale=beta),
    "WEIBULL": lambda alpha, beta: stats.weibull_min(alpha, scale=beta),
    "BETA": stats.beta,
    "CHISQ": stats.chi2,
    "T": stats.t,
    "F": stats.f,
}


def _excel_call(name, kind, first, *rest):
    family = EXCEL_FAMILIES[name]
    if (name, kind) == ("BINOM", "INV"):
        return family(first, rest[0]).ppf(rest[1])
    if kind != "DIST":
        return family(*rest).ppf(first) if kind == "INV" else family(*rest).sf(first)
    member = family(*rest[:-1])
    return (member.cdf if rest[-1] else getattr(member, "pmf", None) or member.pdf)(first)


@pytest.mark.parametrize("member", [m for m in MEMBERS if m.tools.excel], ids=repr)
def test_excel_formulas_agree_on_a_model_of_excel(member):
    names = {
        "call": _excel_call,
        "TRUE": 1,
        "FALSE": 0,
        "LN": math.log,
        "EXP": math.exp,
        "SQRT": math.sqrt,
    }
    x = member.icdf(0.61)
    for name, at in (("pdf", x), ("cdf", x + 0.1), ("sf", x + 0.1), ("icdf", 0.61)):
        if formula := snippet(member, "excel").expression(name, at):
            code = re.sub(r"([A-Z.]+?)\.(DIST\.RT|DIST|INV)\(", r'call("\1", "\2", ', formula)
            value = eval(code.replace("^", "**"), names)
            assert value == pytest.approx(getattr(member, name)(at), rel=1e-9), formula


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
