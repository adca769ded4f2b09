import pytest

PAGE = "/lessons/knn"
SIX = "1 3 a; 1 4 a; 2 4 a; 3 1 b; 4 1 b; 4 2 b"


@pytest.mark.parametrize("query", [{"points": SIX, "at": "3 2"}, {"points": f"{SIX}; (3, 2) ?"}])
def test_the_textbook_point(ask, query):
    answer = ask(PAGE, k="3", **query)["answer"]
    assert (answer["class"], answer["neighbours"]) == ("b", [4, 6, 5])
    assert answer["distances"] == pytest.approx([1, 1, 1.41421356])
    assert answer["votes"] == {"a": 0, "b": 3}


def test_a_tied_vote_goes_to_the_nearer_row(ask):
    result = ask(PAGE, points="0 0 a; 3 0 b; 2 0 ?", k="2")
    assert result["answer"]["class"] == "b"
    assert "tied" in result["steps"][2]["text"]


def test_table_rows_without_a_class_are_classified(ask):
    data = "u,v,kind\n1,1,p\n,2,p\n1,2,p\n8,9,q\n9,9,q\n2,1,\n9,7,"
    result = ask(PAGE, data=data, k="1")
    assert (result["answer"]["predicted"], result["answer"]["neighbours"]) == (["p", "q"], [5])
    assert any("left out" in notice for notice in result["notices"])


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"points": SIX, "k": "7"}, "k"),
        ({"points": SIX, "at": "1 2 3"}, "at"),
        ({"points": "1 2 a; 1 x a"}, "points"),
        ({"points": "1,500 2,500 a"}, "points"),
        ({"points": "1 2; 3 4"}, "points"),
        ({"points": "1e200 1 a", "k": "1"}, "points"),
        ({"points": "1 1 a;" * 501}, "points"),
        ({"k": "1"}, "points"),
        ({"data": "sky,play\nsun,yes\nsun,no\nrain,no"}, "table"),
    ],
)
def test_bad_input(refused, query, field):
    assert field in refused(PAGE, **query)
