"""Textbook values."""

import pytest

from mathcore.distributions import (
    Binomial,
    ChiSquare,
    F,
    Gamma,
    Geometric,
    Hypergeometric,
    NegativeBinomial,
    Normal,
    Poisson,
    StudentT,
)


@pytest.mark.parametrize(
    ("function", "at", "expected"),
    [
        (Binomial(20, 0.3).pdf, 6, 0.1916389828),
        (Binomial(20, 0.3).cdf, [5, 5.5, 6], [0.4163708294, 0.4163708294, 0.6080098122]),
        (Binomial(20, 0.3).sf, [6, 5], [0.3919901878, 0.5836291706]),
        (Binomial(20, 0.3).icdf, 0.95, 9),
        (Normal().cdf, [-1, 0, 1, 1.96], [0.1586552539, 0.5, 0.8413447461, 0.9750021049]),
        (Normal().sf, 10, 7.619853024e-24),
        (StudentT(1).icdf, 0.975, 12.7062047362),
        (StudentT(5).icdf, 0.975, 2.5705818356),
        (StudentT(10).icdf, 0.975, 2.2281388520),
        (StudentT(30).icdf, 0.975, 2.0422724563),
        (ChiSquare(9).icdf, [0.025, 0.975], [2.7003895000, 19.0227677986]),
        (F(3, 20).icdf, 0.95, 3.0983912121),
        (Poisson(14.5).sf, 20, 0.0637842570),
        (Poisson(14.5).icdf, [0.9, 0.95, 0.99], [19, 21, 24]),
        (Hypergeometric(20, 480, 50).cdf, 1, 0.3865061035),
        (Gamma(3, rate=2).cdf, 2, 0.7618966944),
        (Gamma(3, scale=2).cdf, 2, 0.0803013971),
        (Geometric(0.2).cdf, 3, 0.5904),
        (Geometric(0.2, counts="trials").cdf, 3, 0.488),
        (NegativeBinomial(3, 0.4).pdf, 5, 0.10450944),
        (NegativeBinomial(3, 0.4, counts="trials").pdf, 5, 0.13824),
        (Normal(100, sigma=15).sf, 130, 0.0227501319),
        (Normal(100, variance=15).sf, 130, 4.742868786e-15),
    ],
)
def test_known_answer(function, at, expected):
    assert function(at) == pytest.approx(expected, rel=3e-9, abs=0)


def test_normal_approximation_to_a_binomial():
    normal = Binomial(20, 0.3).approximations()["Normal with the same mean and variance"]
    assert normal.cdf([6.5, 6]) == pytest.approx([0.5963749160, 0.5], rel=1e-9)
