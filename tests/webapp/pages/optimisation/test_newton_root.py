import math

import pytest

PAGE = "/lessons/newton-root"


def test_the_square_root_of_two(ask, client):
    result = ask(PAGE, f="x^2 - 2", start="1")
    assert result["exact"]["iterates"][1:5] == ["3/2", "17/12", "577/408", "665857/470832"]
    assert result["answer"]["root"] == math.sqrt(2)
    assert result["answer"]["order"] == pytest.approx(2, abs=0.05)
    assert "<mn>470832</mn>" in client.get(PAGE).text


def test_only_an_exact_root_is_given_as_a_fraction(ask):
    assert ask(PAGE, f="3x - 1")["exact"]["root"] == "1/3"
    assert "root" not in ask(PAGE, f="x^2 - 2")["exact"]


def test_a_cycle_is_told(ask):
    result = ask(PAGE, f="x^3 - 2x + 2", start="0")
    assert (result["outcome"], result["answer"]["iterates"]) == ("cycle", [0, 1, 0])
    assert result["answer"]["root"] is None
    assert "repeat" in result["steps"][-1]["text"]


@pytest.mark.parametrize("f", ["x + y", "7", "foo(x)", "x +", "x @ 2", "sin(x, 2)"])
def test_bad_functions(refused, f):
    assert "f" in refused(PAGE, f=f)
