import math
from fractions import Fraction
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathcore import InputError
from mathcore.classics import from_roman, longest_increasing, maximum, roman, to_roman
from mathcore.worked import run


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
