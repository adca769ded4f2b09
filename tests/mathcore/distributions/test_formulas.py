"""The formulas that a reader sees give the numbers that the reader sees."""

import math
import re
from string import Template

import pytest
from scipy import special

from tests.mathcore.distributions.cases import MEMBERS

GROUP = r"\{([^{}]*)\}"
# LaTeX to Python. Each rule matches only innermost braces, and all repeat until nothing changes.
RULES = (
    (r"\\left|\\right|\\(?:operatorname|mathrm)\{(\w+)\}", lambda m: m[1] or ""),
    (r"\\begin\{cases\}(.*)& \\text\{if \}(.*)\\\\(.*)& .*cases\}", r"(\1 if \2 else \3)"),
    (r"\\frac" + GROUP * 2, r"((\1)/(\2))"),
    (r"\\binom" + GROUP * 2, r"binom(\1, \2)"),
    (r"\\sqrt" + GROUP, r"sqrt(\1)"),
    (r"\\sum_\{i=([^{}]*)\}\^" + GROUP + "(.*)", r"total(\1, \2, lambda i: \3)"),
    (r"I_" + GROUP + r"(?:\\left)?\(", r"incomplete_beta(\1, "),
    (r"(?<!\})\^" + GROUP, r"**(\1)"),
    (r"(?:(?<=[ (-])|^)" + GROUP, r"(\1)"),
)
FINISH = (
    (r"\\cdot", "*"),
    (r"\^", "**"),
    (r"\\le\b", "<="),
    (r"2\\pi", "2*pi"),
    (r"\\Phi\*\*\(-1\)", "ndtri"),
    (r"\\sinh\*\*\(-1\)", "asinh"),
    (r"\\gamma \*", "euler *"),
    (r"\\lceil(.*)\\rceil", r"ceil(\1)"),
    (r"\|([^|]*)\|", r"abs(\1)"),
    (r"(i|\((?:[^()]|\([^()]*\))*\))!", r"Gamma(\1 + 1)"),
    (r"\[", "("),
    (r"\]", ")"),
    (r"\\", ""),
)


def _gamma(a, z=None):
    return special.gamma(a) * (1 if z is None else special.gammaincc(a, z))


NAMES = {
    **vars(math),
    "ln": math.log,
    "arctan": math.atan,
    "sgn": lambda z: math.copysign(1, z),
    "euler": -special.digamma(1),
    "Phi": special.ndtr,
    "ndtri": special.ndtri,
    "B": special.beta,
    "Gamma": _gamma,
    "gamma": lambda a, z: special.gamma(a) * special.gammainc(a, z),
    "binom": special.binom,
    "incomplete_beta": lambda z, a, b: special.betainc(a, b, z),
    "total": lambda first, last, term: sum(map(term, range(int(first), int(last) + 1))),
    "i": 1j,
}


def evaluate(template, numbers):
    code, previous = Template(template).substitute({k: f"({v!r})" for k, v in numbers.items()}), ""
    while code != previous:
        previous = code
        for pattern, replacement in RULES:
            code = re.sub(pattern, replacement, code)
    for pattern, replacement in FINISH:
        code = re.sub(pattern, replacement, code)
    return eval(code, dict(NAMES))


@pytest.mark.parametrize("member", MEMBERS, ids=repr)
@pytest.mark.parametrize("q", [0.13, 0.71])
def test_formulas_evaluate_to_the_answers(member, q):
    x = member.icdf(q)
    expected = {name: getattr(member, name)(x) for name in ("pdf", "cdf", "sf")}
    expected |= {"icdf": x, "mean": member.mean, "variance": member.variance}
    for name, value in expected.items():
        template = getattr(member.formulas, name)
        if template and r"\int" not in template:
            found = evaluate(template, {**member.parameters, "x": x, "q": q})
            assert found == pytest.approx(value, rel=1e-9), name


@pytest.mark.parametrize("member", [m for m in MEMBERS if m.alternatives], ids=repr)
def test_conversions_evaluate_to_the_canonical_parameter(member):
    for alternative in member.alternatives:
        name = alternative.param.name
        found = evaluate(alternative.latex, {**member.parameters, name: member.value_of(name)})
        assert found == pytest.approx(member.parameters[alternative.replaces])
