from fractions import Fraction

import pytest

from mathcore import InputError
from mathcore.params import Domain, Param

TOLERANCE = Param("tolerance", "", "Tolerance", Domain(1e-15, 0.3))


@pytest.mark.parametrize("text", ["1e-15", "0.3"])
def test_a_typed_bound_is_within_its_domain(text):
    assert TOLERANCE.check(Fraction(text)) == float(text)


@pytest.mark.parametrize("value", [Fraction("0.300000000000000000001"), 0, float("nan"), "x", None])
def test_anything_else_is_refused_by_name(value):
    with pytest.raises(InputError, match="tolerance: Tolerance must be a number of at least 1e-15"):
        TOLERANCE.check(value)


def test_long_limits_have_separators():
    assert str(Domain(1000, 1e6)) == "a number of at least 1000 and at most 1,000,000"
