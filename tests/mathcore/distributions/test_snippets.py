"""Code for other tools."""

import math
import random
import re
from decimal import ROUND_DOWN, Context

import pytest
from scipy import stats

from mathcore import InputError
from mathcore import distributions as d
from mathcore.distributions.snippets import snippet, snippets
from mathcore.events import read_event
from mathcore.events.snippets import code_snippets
from mathcore.events.summary import Questions
from tests.mathcore.distributions.cases import FAMILIES, MEMBERS, random_member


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


def _whole(*numbers, least=0, below=math.inf):
    return all(n == int(n) and least <= n < below for n in numbers)


# The arguments that Microsoft's reference accepts for each distribution, with no truncation.
EXCEL_DOMAINS = {
    "NORM": lambda x, mean, sd: sd > 0,
    "NORM.S": lambda x: True,
    "LOGNORM": lambda x, mean, sd: x > 0 and sd > 0,
    "BINOM": lambda x, n, p: _whole(x, n) and x <= n and 0 <= p <= 1,
    "POISSON": lambda x, mean: _whole(x) and mean >= 0,
    "NEGBINOM": lambda x, k, p: _whole(x) and _whole(k, least=1) and 0 <= p <= 1,
    "HYPGEOM": lambda x, k, m, total: (
        _whole(k, m, least=1, below=total + 1)
        and _whole(x, least=max(0, k - total + m), below=min(k, m) + 1)
    ),
    "EXPON": lambda x, rate: x >= 0 and rate > 0,
    "GAMMA": lambda x, alpha, beta: x >= 0 and min(alpha, beta) > 0,
    "WEIBULL": lambda x, alpha, beta: x >= 0 and min(alpha, beta) > 0,
    "BETA": lambda x, a, b: 0 <= x <= 1 and min(a, b) > 0,
    "CHISQ": lambda x, df: x >= 0 and _whole(df, least=1, below=1e10),
    "T": lambda x, df: x >= 0 and _whole(df, least=1),
    "F": lambda x, *dfs: x >= 0 and _whole(*dfs, least=1, below=1e10),
}


def _excel_call(name, kind, first, *rest):
    family = EXCEL_FAMILIES[name]
    if (name, kind) == ("BINOM", "INV"):
        return family(first, rest[0]).ppf(rest[1])
    if kind == "INV":
        return family(*rest).ppf(first)
    parameters = rest[:-1] if kind == "DIST" else rest
    assert EXCEL_DOMAINS[name](first, *parameters), "#NUM!"
    member = family(*parameters)
    if kind == "DIST.RT":
        return member.sf(first)
    return (member.cdf if rest[-1] else getattr(member, "pmf", None) or member.pdf)(first)


def _typed(match):
    number = float(Context(15, ROUND_DOWN).create_decimal(match[0]))
    assert number == 0 or 2.2251e-308 <= number < 1e308
    return repr(int(number) if number.is_integer() and number < 1e15 else number)


def in_excel(formula):
    code = re.sub(r"\d[\d.]*(e[-+]\d+)?", _typed, formula).replace("^", "**")
    code = re.sub(r"([A-Z.]+?)\.(DIST\.RT|DIST|INV)\(", r'call("\1", "\2", ', code)
    names = {"TRUE": 1, "FALSE": 0, "LN": math.log, "EXP": math.exp, "SQRT": math.sqrt}
    return eval(code, {"call": _excel_call, **names})


@pytest.mark.parametrize("member", [m for m in MEMBERS if m.in_excel], ids=repr)
def test_excel_formulas_agree_on_a_model_of_excel(member):
    x = member.icdf(0.61)
    for name, at in (("pdf", x), ("cdf", x + 0.1), ("sf", x + 0.1), ("icdf", 0.61)):
        if formula := snippet(member, "excel").expression(name, at):
            assert in_excel(formula) == pytest.approx(getattr(member, name)(at), rel=1e-9), formula
        else:
            assert name == "icdf"


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # SciPy's, far out in a tail
@pytest.mark.parametrize("family", [f for f in FAMILIES if f.in_excel], ids=lambda f: f.slug)
def test_excel_formulas_keep_to_what_excel_accepts(family):
    draw, checked = random.Random(family.slug), 0
    members = [random_member(family, draw, decades) for decades in (1, 2, 4)]
    for member in [family(), *members]:
        code = snippet(member, "excel")
        inside = [member.icdf(q) for q in (1e-12, 0.2, 0.7, 1 - 1e-12)]
        places = [*inside, *member.support, -1e308, -2.5, 0, 1e-320, 1e-20, 2.5, 1e200]
        for name, at in ((name, at) for name in ("pdf", "cdf", "sf") for at in places if code):
            if formula := code.expression(name, at):
                expected, checked = getattr(member, name)(at), checked + 1
                found = in_excel(formula)
                # SciPy, which stands in for Excel, gives up or underflows at the farthest places.
                if not (abs(at) == 1e200 and (math.isnan(found) or found == 0)):
                    assert found == pytest.approx(expected, rel=1e-5, abs=1e-290), formula
    assert checked > 20


def test_no_program_divides_by_a_condition_that_underflows():
    code = code_snippets(d.Normal(0, 1), Questions(event=read_event("X > 51 given X > 50")))
    assert "Excel" not in code
    assert not any("the event" in each for each in code.values())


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
        (d.StudentT(9), "excel", "sf", -2, "T.DIST(2, 9, TRUE)"),
        (d.StudentT(9), "excel", "cdf", -2, "T.DIST.RT(2, 9)"),
        (d.ChiSquare(9), "excel", "sf", -2, "1"),
        (d.Gamma(3, 2), "excel", "sf", 50, None),
        (d.Beta(0.01, 1), "excel", "sf", 1e-20, "(1 - BETA.DIST(1e-20, 0.01, 1, TRUE))"),
        (d.Normal(0, 1), "excel", "icdf", 1 - 1e-16, None),
        (d.Normal(1, 2), "excel", "sf", -3, "NORM.S.DIST((1 + 3)/2, TRUE)"),
    ],
)
def test_conventions(member, tool, function, at, expected):
    assert snippet(member, tool).expression(function, at) == expected


def test_a_tool_that_lacks_the_distribution_is_left_out():
    assert [code.tool for code in snippets(d.StudentT(4))] == ["mathcore", "scipy", "r", "excel"]
    assert [code.tool for code in snippets(d.StudentT(4.5))] == ["mathcore", "scipy", "r"]
    assert snippet(d.ChiSquare(1e11), "excel") is None
    assert [code.tool for code in snippets(d.Pareto())] == ["mathcore", "scipy"]
    with pytest.raises(InputError):
        snippet(d.Pareto(), "abacus")
