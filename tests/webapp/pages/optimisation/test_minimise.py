import pytest


@pytest.mark.parametrize("method", ["newton", "trust-region"])
def test_rosenbrock(ask, method):
    result = ask("/lessons/minimise", f="(1-x)^2 + 100(y-x^2)^2", start="-1.2 1", method=method)
    assert result["outcome"] == "ok"
    assert result["answer"]["x"] == pytest.approx([1, 1])
    assert result["answer"]["iterations"] < 35


@pytest.mark.parametrize(("f", "start"), [("x^2 + y^2", "1"), ("ln(x)", "-1"), ("x^2", "1e30")])
def test_bad_starts(refused, f, start):
    assert "start" in refused("/lessons/minimise", f=f, start=start)
