import numpy as np
import pytest

PAGE = "/lessons/k-means"
SIX = "1 3; 1 4; 2 4; 3 1; 4 1; 4 2"


def test_the_textbook_run(ask):
    result = ask(PAGE, points=SIX, centres="1 3; 1 4", k="2")
    moves = [step["table"]["rows"] for step in result["steps"] if "recentre" in step["title"]]
    assert [row[2:] for row in moves[0]] == [[3, 1.75], [1.5, 4]]
    answer = result["answer"]
    assert np.ravel(answer["centres"]) == pytest.approx([11 / 3, 4 / 3, 4 / 3, 11 / 3])
    assert answer["squared_error"] == pytest.approx(8 / 3)
    assert (answer["clusters"], answer["best_k"]) == ([2, 2, 2, 1, 1, 1], 2)


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"points": "1 1; 1 1; 2 2", "k": "3"}, "k"),
        ({"points": SIX, "centres": "1 2 3"}, "centres"),
        ({"points": "1 1", "centres": "1 2; 3 4"}, "centres"),
        ({"points": "1 2 a"}, "points"),
    ],
)
def test_bad_input(refused, query, field):
    assert field in refused(PAGE, **query)


def test_a_few_points_have_their_centres_in_fractions(ask):
    reply = ask("/lessons/k-means", points="1 3;1 4;2 4;3 1;4 1;4 2", centres="1 3; 1 4", k=2)
    assert reply["exact"]["centres"] == [["11/3", "4/3"], ["4/3", "11/3"]]
    assert reply["exact"]["squared_error"] == "8/3"
    assert any(r"\frac{11}{3}" in step["latex"] for step in reply["steps"])
