import pytest
from scipy import stats

from mathcore import distributions
from mathcore.events import plot_range

BINOMIAL = {"n": 20, "p": 0.3}


@pytest.mark.parametrize(
    ("slug", "parameters", "event", "expected"),
    [
        ("binomial", BINOMIAL, "X = 6", 0.1916389828),
        ("binomial", BINOMIAL, "X < 6", 0.4163708294),
        ("binomial", BINOMIAL, "X <= 5.5", 0.4163708294),
        ("binomial", BINOMIAL, "X <= 6", 0.6080098122),
        ("binomial", BINOMIAL, "X > 6", 0.3919901878),
        ("binomial", BINOMIAL, "X >= 6", 0.5836291706),
        ("binomial", BINOMIAL, "4 <= X <= 8", 0.7795817326),
        ("binomial", BINOMIAL, "4 < X < 8", 0.5347640185),
        ("normal", {}, "P(Z > 10)", 7.619853024e-24),
        ("poisson", {"lam": 14.5}, "X > 20", 0.0637842570),
        ("hypergeometric", {"m": 20, "n": 480, "k": 50}, "X <= 1", 0.3865061035),
        ("gamma", {"shape": 3, "rate": 2}, "X <= 2", 0.7618966944),
        ("gamma", {"shape": 3, "scale": 2}, "X <= 2", 0.0803013971),
        ("gamma", {"shape": 3, "rate": "", "scale": 2}, "X <= 2", 0.0803013971),
        ("geometric", {"p": 0.2}, "X <= 3", 0.5904),
        ("geometric", {"p": 0.2, "counts": "trials"}, "X <= 3", 0.488),
        ("negative-binomial", {"k": 3, "p": 0.4}, "X = 5", 0.10450944),
        ("negative-binomial", {"k": 3, "p": 0.4, "counts": "trials"}, "X = 5", 0.13824),
        ("normal", {"mu": 100, "sigma": 15}, "X > 130", 0.0227501319),
        ("normal", {"mu": 100, "variance": 15}, "X > 130", 4.742868786e-15),
    ],
)
def test_known_events(ask, slug, parameters, event, expected):
    answer = ask(f"/distributions/{slug}", event=event, **parameters)["answer"]
    assert answer["probability"] == pytest.approx(expected, rel=3e-9, abs=0)


@pytest.mark.parametrize(
    ("slug", "query", "expected"),
    [
        ("binomial", BINOMIAL | {"probs": "0.95"}, [9]),
        ("t", {"df": 1, "probs": "0.975"}, [12.7062047362]),
        ("t", {"df": 5, "probs": "0.975"}, [2.5705818356]),
        ("t", {"df": 10, "probs": "97.5%"}, [2.2281388520]),
        ("t", {"df": 30, "probs": "0.975"}, [2.0422724563]),
        ("chi-square", {"df": 9, "probs": "0.025 0.975"}, [2.7003895000, 19.0227677986]),
        ("f", {"df1": 3, "df2": 20, "probs": "0.95"}, [3.0983912121]),
        ("poisson", {"lam": 14.5, "probs": "0.9, 0.95, 0.99"}, [19, 21, 24]),
        ("normal", {"probs": "0.99999999999999999999"}, [stats.norm.isf(1e-20)]),
    ],
)
def test_known_quantiles(ask, slug, query, expected):
    assert ask(f"/distributions/{slug}", **query)["answer"]["icdf"] == pytest.approx(
        expected, 1e-10
    )


def test_known_values(ask):
    answer = ask("/distributions/normal", at="-1, 0, 1, 1.96")["answer"]
    assert answer["cdf"] == pytest.approx([0.1586552539, 0.5, 0.8413447461, 0.9750021049], 1e-9)


def test_json_spells_out_what_it_cannot_hold(ask):
    assert ask("/distributions/normal", probs="0 1")["answer"]["icdf"] == ["-inf", "inf"]
    assert ask("/distributions/cauchy")["answer"]["mean"] is None
    assert ask("/distributions/normal", event="X>40")["exact"]["probability"].startswith(
        "3.6558935"
    )


def test_a_tiny_probability_is_never_shown_as_zero(client):
    assert "3.65589 × 10⁻³⁵⁰" in client.get("/distributions/normal?at=40").text


def test_a_seed_repeats_its_sample(ask):
    first, again, other = (
        ask("/distributions/gamma", draws=20, seed=seed)["answer"]["sample"] for seed in (0, 0, 1)
    )
    assert first == again != other


@pytest.mark.parametrize(
    ("slug", "query", "field"),
    [
        ("normal", {"sigma": "-1"}, "sigma"),
        ("normal", {"sigma": ""}, "sigma"),
        ("normal", {"mu": "nan"}, "mu"),
        ("normal", {"mu": "1e999"}, "mu"),
        ("normal", {"mu": "1,000"}, "mu"),
        ("normal", {"mu": ["1", "2"]}, "mu"),
        ("normal", {"sd": "15"}, "sd"),
        ("normal", {"sigma": "1", "variance": "4"}, "variance"),
        ("normal", {"at": "0:1e9"}, "at"),
        ("normal", {"probs": "0.5 2"}, "probs"),
        ("normal", {"probs": "1.00000000000000000001"}, "probs"),
        ("normal", {"event": "X <"}, "event"),
        ("normal", {"draws": "1e9"}, "draws"),
        ("normal", {"digits": "99"}, "digits"),
        ("normal", {"step": "99"}, "step"),
        ("binomial", {"n": "2.5"}, "n"),
        ("geometric", {"counts": "tries"}, "counts"),
    ],
)
def test_bad_input(refused, slug, query, field):
    assert list(refused(f"/distributions/{slug}", **query)) == [field]


@pytest.mark.parametrize(
    ("slug", "parameters", "oracle"),
    [
        ("cauchy", {"location": 0, "scale": 1}, stats.cauchy()),
        ("gamma", {"shape": 0.1, "rate": 1}, stats.gamma(0.1)),
        ("binomial", {"n": 10**6, "p": 0.5}, stats.binom(10**6, 0.5)),
        ("normal", {"mu": 1e6, "sigma": 1e-3}, stats.norm(1e6, 1e-3)),
    ],
)
def test_the_plotted_range_shows_the_shape(slug, parameters, oracle):
    low, high = plot_range.central_range(distributions.get(slug)(**parameters))
    assert oracle.cdf(high) - oracle.cdf(low) > 0.9
    assert oracle.ppf(0.9) - oracle.ppf(0.1) > (high - low) / 4
