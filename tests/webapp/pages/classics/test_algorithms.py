import pytest

PAGE = "/lessons/classic-algorithms"


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("IC", "99 is written XCIX"),
        ("IIX", "not a standard"),
        ("MMMM", "stop at 3999"),
        ("ABC", "not a Roman numeral"),
        ("I" * 500, "up to 30"),
        ("0", "at least 1"),
        ("4000", "at most 3999"),
        ("2.5", "whole"),
    ],
)
def test_bad_numerals_and_numbers(refused, value, words):
    assert words in refused(PAGE, algorithm="roman", value=value)["value"]


def test_the_page_answers(ask, refused):
    links = ask(PAGE, algorithm="links", numbers="3 1 2 2 5")["answer"]
    assert (links["length"], links["values"]) == (3, [1, 2, 5])
    largest = ask(PAGE, algorithm="maximum", numbers="-3 -1/2 -7")["answer"]
    assert largest == {"maximum": -0.5, "place": 2, "comparisons": 2, "depth": 2}
    for value in ("1994", "mcmxciv"):
        answer = ask(PAGE, algorithm="roman", value=value)["answer"]
        assert answer == {"number": 1994, "numeral": "MCMXCIV"}
    assert "too long" in refused(PAGE, algorithm="links", numbers="1:1001:1")["numbers"]


@pytest.mark.parametrize(
    "query",
    [
        {"algorithm": "links", "numbers": "2 3 1"},
        {"algorithm": "links", "numbers": "7"},
        {"algorithm": "maximum", "numbers": "7"},
        {"algorithm": "maximum", "numbers": "1:18:1"},
        {"algorithm": "roman", "value": "14"},
        {"algorithm": "roman", "value": "XIV"},
    ],
)
def test_every_step_has_its_picture(client, ask, query):
    for step in range(1, len(ask(PAGE, **query)["steps"]) + 1):
        assert 'id="chart-step-' in client.get(PAGE, query_string={**query, "step": step}).text
