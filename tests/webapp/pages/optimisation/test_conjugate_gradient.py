import pytest

PAGE = "/lessons/conjugate-gradient"


def test_the_textbook_system(ask):
    result = ask(PAGE, a="4 1; 1 3", b="1 2")
    assert result["exact"]["iterates"][1:] == [["1/4", "1/2"], ["1/11", "7/11"]]
    assert result["answer"]["steepest_descent_iterations"] > 10


def test_outcomes(ask):
    result = ask(PAGE, a="1 2; 2 1", b="1 0")
    assert (result["outcome"], result["answer"]["x"]) == ("not-positive-definite", None)
    assert ask(PAGE, iterations=1)["outcome"] == "not-converged"
    assert ask(PAGE, b="0 0")["answer"]["x"] == [0, 0]


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"a": "1 2; 3 4"}, "a"),
        ({"a": "1 2 3; 4 5 6"}, "a"),
        ({"b": "1 2 3"}, "b"),
        ({"b": "1e-200 0"}, "b"),
        ({"start": "1"}, "start"),
        ({"problem": "own", "a": "1 2; 2 1"}, "a"),
        ({"problem": "own", "a": "0 0; 0 0"}, "a"),
        ({"problem": "arrow", "size": "2000"}, "size"),
    ],
)
def test_bad_input(refused, query, field):
    assert field in refused(PAGE, **query)
