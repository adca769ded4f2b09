import random
import re
from fractions import Fraction
from string import Template

from mathcore.algebra.sums import abridged, signed_sum


def spelt(formula):
    parts = {k: spelt(v) if hasattr(v, "latex") else v for k, v in formula.values.items()}
    return Template(formula.latex).substitute(parts)


def test_a_signed_sum_has_the_value_of_its_terms_and_nothing_needless():
    rng = random.Random(1)
    for _ in range(500):
        coefficients = [Fraction(rng.randint(-3, 3), rng.randint(1, 2)) for _ in range(4)]
        at = {name: Fraction(rng.randint(-50, 50), 7) for name in "xyz"}
        wanted = sum(c * x for c, x in zip(coefficients, [*at.values(), 1], strict=True))
        for tidy in (True, False):
            text = spelt(signed_sum(coefficients, "xyz", times="*", tidy=tidy))
            assert eval(re.sub(r"\d+", r"F(\g<0>)", text), {"F": Fraction}, at) == wanted
            assert not re.search(r"^ *\+|[-+] *[-+]", text)
            if tidy:
                assert text == "0" or not re.search(r"\b0|\b1 \*", text)
            else:
                assert text.count("*") == 3


def test_long_sums_end_in_dots():
    assert spelt(signed_sum([-1, 0, -2, 3], most=2)) == r"-1 - 2 + \cdots"
    assert spelt(signed_sum([-1, 0, -2, 0], most=2)) == "-1 - 2"
    assert spelt(abridged("+", [1, 2, 3], 2)) == r"1 + 2 + \cdots"
    assert spelt(abridged("+", [1, 2], 2)) == "1 + 2"
