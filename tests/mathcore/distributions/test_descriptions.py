"""What each family says about itself: conventions, links and formulas."""

import math
import re
import sys
from dataclasses import asdict
from fractions import Fraction
from string import Template

import pytest
from latex2mathml.converter import convert

from mathcore import InputError, distributions
from mathcore.distributions import Gamma, Geometric, NegativeBinomial, Normal
from tests.mathcore.distributions.cases import EXAMPLES, FAMILIES, MEMBERS


def test_families_are_found_by_slug_and_by_name():
    assert len({family.slug for family in FAMILIES}) == len(FAMILIES) >= 30
    for family in FAMILIES:
        assert distributions.get(family.slug) is getattr(distributions, family.__name__) is family
    with pytest.raises(InputError, match="no distribution called"):
        distributions.get("gauss")
    assert not hasattr(distributions, "Gauss")


@pytest.mark.parametrize("family", FAMILIES)
def test_description_is_complete(family):
    assert family().parameters == {param.name: param.default for param in family.params}
    for param in (*family.params, *(each.param for each in family.alternatives)):
        assert param.label[0].isupper()
        assert all(end in param.domain for end in param.typical)
    assert 2 <= len(family.examples) <= 3
    for example in family.examples.values():
        assert {"event", "at", "probs", *family().parameters} <= set(example)
    assert family.related
    assert all(distributions.get(slug) is not family for slug in family.related)


@pytest.mark.parametrize("member", MEMBERS, ids=repr)
def test_formulas_use_known_placeholders_and_convert(member):
    numbers = dict.fromkeys((*member.parameters, "x", "q"), "2")
    templates = asdict(member.formulas)
    del templates["glossary"]
    assert all(templates[name] for name in ("notation", "support", "pdf", "cdf", "sf"))
    assert bool(templates["mean"]) == (member.mean not in (None, math.inf))
    for template in filter(None, templates.values()):
        latex = Template(template).substitute(numbers)
        assert not re.search(r"2\s+2", latex), "two numbers side by side"
        assert "\\" not in convert(latex), "an unknown command"


@pytest.mark.parametrize("member", [m for m in EXAMPLES if m.alternatives], ids=repr)
def test_every_convention_gives_the_same_distribution(member):
    for alternative in member.alternatives:
        name = alternative.param.name
        given = {**member.parameters, name: member.value_of(name)}
        with pytest.raises(InputError, match="only one") as refusal:
            type(member)(**given)
        assert refusal.value.field == name
        del given[alternative.replaces]
        assert type(member)(**given).parameters == pytest.approx(member.parameters)
        assert set(Template(alternative.latex).get_identifiers()) <= set(given)
        if name in ("sd", "median", "mean") and not member.shift:
            assert member.value_of(name) == pytest.approx(getattr(member, name))


@pytest.mark.parametrize(("family", "given"), [(Geometric, (0.2,)), (NegativeBinomial, (3, 0.4))])
def test_counting_trials_shifts_everything(family, given):
    failures, trials = family(*given), family(*given, counts="trials")
    shift = trials.support[0]
    assert trials.mean == failures.mean + shift
    assert trials.pdf([shift - 1, shift + 2]).tolist() == failures.pdf([-1, 2]).tolist()
    assert trials.isf(0.01) == failures.isf(0.01) + shift
    assert trials.formulas.pdf != failures.formulas.pdf


@pytest.mark.parametrize(
    ("slug", "given", "field"),
    [
        ("normal", {"sigma": -1}, "sigma"),
        ("normal", {"variance": 0}, "variance"),
        ("normal", {"variance": 1, "precision": 1}, "precision"),
        ("normal", {"mu": math.nan}, "mu"),
        ("normal", {"mu": "many"}, "mu"),
        ("normal", {"sd": 1}, "sd"),
        ("gamma", {"scale": 5e-324}, "scale"),
        ("binomial", {"n": 2.5}, "n"),
        ("binomial", {"n": 1e300}, "n"),
        ("uniform", {"low": 1, "high": 1}, "high"),
        ("uniform", {"low": -1e308, "high": 1e308}, "high"),
        ("uniform", {"low": 1e30, "width": 1}, "width"),
        ("discrete-uniform", {"low": 2, "high": 1}, "high"),
        ("triangle", {"low": 0, "high": 1, "mode": 2}, "mode"),
        ("hypergeometric", {"m": 2, "n": 2, "k": 5}, "k"),
        ("hypergeometric", {"m": 5, "total": 4, "k": 1}, "total"),
        ("geometric", {"counts": "both"}, "counts"),
        ("negative-binomial", {"k": 2.5, "counts": "trials"}, "k"),
        ("johnson-sb", {"xi": 1e30, "lam": 1}, "lam"),
    ],
)
def test_bad_parameters_name_the_field(slug, given, field):
    with pytest.raises(InputError) as refusal:
        distributions.get(slug)(**given)
    assert refusal.value.field == field


@pytest.mark.parametrize(
    "call",
    [
        lambda: Normal(0, 1, 2),
        lambda: Normal(0, mu=1),
        lambda: Normal().cdf(math.nan),
        lambda: Normal().pdf([1, None]),
        lambda: Normal().pdf("1"),
        lambda: Normal().pdf([1, [2, 3]]),
        lambda: Normal().sf(1j),
        lambda: Normal().sf([1, 10**400]),
        lambda: Normal().icdf(1.5),
        lambda: Normal().isf([0.5, -0.1]),
        lambda: Normal().sample(-1),
        lambda: Normal().sample(2.5),
        lambda: Normal().sample(3, seed=-1),
        lambda: Normal().value_of("rate"),
    ],
)
def test_bad_arguments_are_refused(call):
    with pytest.raises(InputError):
        call()


def test_fractions_are_accepted():
    assert Gamma(Fraction(1), scale=Fraction(1, 2)).sf(Fraction(1, 2)) == pytest.approx(1 / math.e)


def test_the_largest_float_is_accepted():
    assert Normal().cdf([-sys.float_info.max, sys.float_info.max]).tolist() == [0, 1]
