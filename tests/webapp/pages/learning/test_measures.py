import pytest

from mathcore.learning.distances import compare
from webapp.lessons import catalogue


@pytest.mark.parametrize("labels", ["A A B B B C C", "a b,a b, c,c,c,d,d"])
def test_the_textbook_gini(ask, labels):
    assert ask("/lessons/spread", labels=labels)["exact"]["gini"] == "32/49"


def test_typed_decimals_are_exact(ask):
    answer = ask("/lessons/distances", a="0.1 0.2 0.3", b="1 1 -1")["answer"]
    assert answer["cosine"] == 0
    assert ask("/lessons/spread", values="1 2 4")["exact"]["sample_variance"] == "7/3"


def test_what_is_undefined_says_why(ask):
    result = ask("/lessons/distances", a="0 0", b="0 0")
    assert [result["answer"][key] for key in ("cosine", "pearson", "tanimoto")] == [None] * 3
    assert "no direction" in result["steps"][2]["text"]
    assert compare([0.1] * 7, range(7)).pearson is None
    assert ask("/lessons/spread", values="5")["answer"]["sample_variance"] is None


def test_weights_too_small_for_a_float_still_give_a_mean(ask):
    result = ask("/lessons/spread", values="1 2 3", centre="1e30", width="1")
    assert result["answer"]["weighted_mean"] == 3


def test_columns_of_a_table(ask):
    data = "p,q,kind\n1,4,u\n2,6,u\n,1,v\n3,3,"
    assert ask("/lessons/distances", data=data, columns=["p", "q"])["answer"]["manhattan"] == 7
    assert ask("/lessons/spread", data=data, column="p")["answer"]["mean"] == 2
    assert ask("/lessons/spread", data=data, column="kind")["exact"]["gini"] == "4/9"


@pytest.mark.parametrize(
    ("slug", "query", "field"),
    [
        ("distances", {"a": "1 2", "b": "1"}, "b"),
        ("distances", {"a": "1 2"}, "b"),
        ("distances", {"a": "1e200", "b": "1"}, "a"),
        ("distances", {"table": "customers"}, "table"),
        ("spread", {"values": "1 x"}, "values"),
        ("spread", {"labels": ",,"}, "values"),
        ("spread", {"values": "1", "width": "0"}, "width"),
    ],
)
def test_bad_input(refused, slug, query, field):
    assert field in refused(f"/lessons/{slug}", **query)


AWKWARD = [
    ("knn", {"points": "1 1 <b>$x", "k": "1"}),
    ("knn", {"points": "1 1 a; 1 1 b; 1 1", "k": "2", "weights": "distance", "scale": "range"}),
    ("knn", {"points": "1e60 -1e60 a; 0 1e-300 b; 1 1", "k": "1", "scale": "standard"}),
    ("knn", {"points": "0 0 a; 1e-59 0 b; 1e60 1", "k": "1", "scale": "standard"}),
    ("knn", {"data": "<b>,kind\n1,p\n5,p\n9,q", "k": "1", "at": "7"}),
    ("k-means", {"points": "1 1", "k": "1"}),
    ("k-means", {"points": "1 0; 1 1e-200; 1 2e-200; 2 2", "k": "2"}),
    ("k-means", {"points": "0 0; 1e-59 0; 1e-70 0", "k": "2", "scale": "range"}),
    ("k-means", {"data": "<b>\n1\n5\n9\n9", "k": "2", "init": "random"}),
    ("k-means", {"table": "zarthan", "scale": "standard"}),
    ("nmf", {"v": "5", "rank": "1"}),
    ("nmf", {"v": "1e60 0; 0 1e-300", "tolerance": "0"}),
    ("nmf", {"data": "<b>,q\n1,5\n7,2", "rounds": "1"}),
    ("distances", {"a": "1", "b": "-1e60"}),
    ("distances", {"a": "1:100", "b": "100:1"}),
    ("spread", {"values": "-1e60 1e60 0", "width": "1e-60", "centre": "1e60"}),
    ("spread", {"values": "7", "labels": "<b>"}),
    ("spread", {"labels": " ".join(map(str, range(40)))}),
]


@pytest.mark.parametrize(("slug", "query"), AWKWARD)
def test_awkward_input_draws_its_first_and_last_steps(client, ask, slug, query):
    count = len(ask(f"/lessons/{slug}", **query)["steps"])
    for step in {"", min(count, 1) or "", count or ""}:
        page = client.get(f"/lessons/{slug}", query_string=query | {"step": step})
        assert page.status_code == 200
        assert "<b>" not in page.text
        assert "nan" not in page.text.lower().split()


@pytest.mark.parametrize("slug", ["knn", "k-means", "nmf", "distances", "spread"])
def test_the_picture_follows_the_steps(client, ask, slug):
    path = next(each.path for each in catalogue.lessons() if each.slug == slug)
    steps = range(1, len(ask(path)["steps"]) + 1)
    assert len({client.get(f"{path}.svg?step={step}").data for step in steps}) >= 3
