import pytest

from mathcore.optimise.programme import read_programme
from mathcore.optimise.region import corners

PAGE = "/lessons/linear-programming"
WORKSHOP = "Maximise 3x + 5y; x <= 4, 2y <= 12, 3x + 2y <= 18, x, y >= 0"


def test_the_textbook_programme(ask):
    answer = ask(PAGE, programme=WORKSHOP)["answer"]
    assert (answer["value"], answer["x"], answer["shadow_prices"]) == (36, [2, 6], [0, 1.5, 1])
    assert answer["ranges"] == [[2, "inf"], [6, 18], [12, 24]]
    assert ask(PAGE, programme=WORKSHOP + "; x + y >= 9")["outcome"] == "infeasible"
    assert ask(PAGE, programme="max 3x + 5y; x <= 4")["outcome"] == "unbounded"
    assert set(corners(read_programme(WORKSHOP))) == {(0, 0), (4, 0), (4, 3), (2, 6), (0, 6)}


def test_ties_are_noticed(ask):
    assert "not unique" in ask(PAGE, programme="max x + y; x + y <= 1")["notices"][0]
    assert not ask(PAGE, programme="max x; x <= 1; x free")["notices"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x <= 4", "objective"),
        ("max x*y", "not linear"),
        ("max x; x < 4", "strict"),
        ("max x; x <= 1,000", "ambiguous"),
        ("max x; x/0 <= 1", "zero"),
        ("max x; int x", "not a constraint"),
        ("max x; y free", "used nowhere"),
        ("max 1e300x", "digits"),
        ("max 5", "variables"),
    ],
)
def test_bad_programmes(refused, text, words):
    assert words in refused(PAGE, programme=text)["programme"]


@pytest.mark.parametrize(
    ("objective", "variables"),
    [
        ("45 chairs + 80 tables + 62.5 desks", ["chairs", "desks", "tables"]),
        ("2y + x", ["x", "y"]),
        ("x10 + x2", ["x2", "x10"]),
    ],
)
def test_variables_are_sorted_and_corners_name_them(ask, objective, variables):
    result = ask(PAGE, programme=f"max {objective}; {' + '.join(sorted(variables))} <= 4")
    assert result["answer"]["variables"] == variables
    corner = next(step["latex"] for step in result["steps"] if "next corner" in step["latex"])
    assert corner.count("=") == len(variables) + 1
