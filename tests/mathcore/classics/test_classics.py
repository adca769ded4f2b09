import math
from fractions import Fraction
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathcore import InputError
from mathcore.classics import from_roman, longest_increasing, maximum, roman, to_roman
from mathcore.worked import run

PAGE = "/lessons/classic-algorithms"


def rising(values):
    return all(a < b for a, b in pairwise(values))


@given(st.lists(st.integers(-5, 9), min_size=1, max_size=10))
def test_the_chain_is_as_long_as_any_found_by_brute_force(numbers):
    chain = longest_increasing(numbers)
    assert rising(chain.places)
    assert rising([numbers[place] for place in chain.places])
    assert not any(map(rising, combinations(numbers, len(chain.places) + 1)))


@given(st.lists(st.integers(-9, 9) | st.floats(allow_nan=False), min_size=1, max_size=70))
def test_halving_finds_the_first_maximum(numbers):
    found = maximum(numbers)
    assert found.place == numbers.index(max(numbers))
    assert found.comparisons == len(numbers) - 1
    assert found.depth == math.ceil(math.log2(len(numbers)))
    for span, place in found.winners.items():
        assert numbers[place] == max(numbers[span.start : span.stop])


def test_numbers_too_close_for_floats_are_told_apart():
    numbers = [Fraction(1), 1 + Fraction(1, 10**30)]
    assert maximum(numbers).place == 1
    assert longest_increasing(numbers).values == numbers


@pytest.mark.parametrize("function", [maximum, longest_increasing])
@pytest.mark.parametrize("numbers", [[], [1, math.nan], ["1"]])
def test_what_has_no_order_is_refused(function, numbers):
    with pytest.raises(InputError, match="numbers"):
        function(numbers)


def test_every_numeral_agrees_with_spelling_digit_by_digit():
    shapes = ["", "a", "aa", "aaa", "ab", "b", "ba", "baa", "baaa", "ac"]
    for number in range(1, 4000):
        digits = zip(f"{number:04}", ["M??", "CDM", "XLC", "IVX"], strict=True)
        numeral = "".join(shapes[int(d)].translate(str.maketrans("abc", s)) for d, s in digits)
        assert (to_roman(number), from_roman(numeral)) == (numeral, number)


def test_other_spellings():
    assert from_roman(" xiv ") == 14
    assert from_roman("Ⅻ") == 12
    clock = run(roman.read_numeral("IIII"))
    assert clock.answer.number == 4
    assert "4 is written IV" in clock.notices[0]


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
