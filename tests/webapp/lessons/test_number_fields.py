import pytest

NORMAL, BINOMIAL = "/distributions/normal", "/distributions/binomial"


@pytest.mark.parametrize("text", ["σ = 8", "sigma=8", "SD = 8", "s = 16/2", "8 kg", "√64"])
def test_a_field_may_hold_its_own_name_and_a_unit(ask, text):
    assert ask(NORMAL, mu="70 kg", sigma=text)["answer"]["variance"] == 64


@pytest.mark.parametrize("text", ["σ² = 64", "var=64", "8 cm"])
def test_another_quantity_or_unit_is_refused(refused, text):
    assert refused(NORMAL, mu="1.7 m", sigma=text).keys() == {"sigma"}


@pytest.mark.parametrize("text", ["7 in 20", "7 out of 20", "p = .35", "35 %", "1 - 0,65"])
def test_a_probability(ask, text):
    assert ask(BINOMIAL, n=20, p=text)["answer"]["mean"] == pytest.approx(7)


@pytest.mark.parametrize("text", ["1,500", "1.500", "1 500", "1.5k"])
def test_a_count_has_no_decimals(ask, text):
    assert ask(BINOMIAL, n=text, p="0.2")["answer"]["mean"] == 300


@pytest.mark.parametrize(
    ("path", "query", "means"),
    [
        (BINOMIAL, {"n": "1,000", "p": "0.2"}, {"1000": 200, "1": 0.2}),
        (BINOMIAL, {"n": "1.000", "p": "0.2"}, {"1000": 200, "1": 0.2}),
        (NORMAL, {"mu": "25.125", "sigma": "0,5"}, {"25125": 25125, "25.1250": 25.125}),
        (NORMAL, {"mu": "(12)"}, {"12": 12, "-12": -12}),
    ],
)
def test_each_button_gives_its_reading(choices, path, query, means):
    found = choices(path, **query)
    assert {label: reply["answer"]["mean"] for label, reply in found.items()} == means


def test_a_point_is_a_decimal_point_unless_something_shows_otherwise(ask):
    assert ask(NORMAL, mu="25.125", sigma="1.500")["answer"]["mean"] == 25.125


def test_arithmetic_is_shown_back(client):
    page = client.get(NORMAL, query_string={"sigma": "18.2/sqrt(45)"}).text
    shown = page.partition('class="as-read"')[2].partition("</section>")[0]
    assert "<msqrt>" in shown
    assert "2.7131" in shown
