import pytest
from scipy import stats

from tests.support.answers import sentence

LINE = "/lessons/least-squares"
EXPECTED = stats.linregress([1, 2, 4, 7], [5, 7, 8, 15])


@pytest.mark.parametrize(
    "query",
    [
        {"data": "hours,score\n1,5\n2,7\n4,8\n7,15"},
        {"data": "y,x\n5,1\n7,2\n8,4\nabsent,5\n15,7"},
        {"data": "id,name,hours,score\n1,A,1,5\n2,B,2,7\n3,C,4,8\n4,D,7,15"},
        {"x": "hours\tscore\n1\t5\n2\t7\n4\t8\n7\t15"},
        {"x": "(1, 5), (2, 7), (4, 8), (7, 15)", "y": ""},
    ],
)
def test_the_line_takes_a_table_or_both_columns_in_one_box(ask, query):
    assert ask(LINE, **query)["answer"]["best_slope"] == pytest.approx(EXPECTED.slope)


def test_the_line_asks_among_three_columns_and_its_buttons_work(client, choices):
    assert len(choices(LINE, table="zarthan")) == 6
    query = {"data": "x,y\n1,10%\n2,30%\n3,50%", "left": "20%", "do": "best"}
    reply = client.get(f"{LINE}.json", query_string=query, follow_redirects=True)
    assert reply.json["answer"]["sse"] == 0


def test_a_stray_word_does_not_turn_numbers_into_categories(ask):
    reply = ask("/regression", data="x,y\n1,5\n2,7\nabsent,9\n4,8\n7,15", formula="y ~ x")
    assert reply["answer"]["coefficients"] == pytest.approx([EXPECTED.intercept, EXPECTED.slope])
    assert "“absent” in row 3" in " ".join(reply["notices"])


@pytest.mark.parametrize("formula", ["y ~ k", "y ~ ."])
@pytest.mark.parametrize("odd", ["2+", "K"])
def test_a_column_that_may_be_categories_is_asked_about(choices, formula, odd):
    data = f"y,k\n1,0\n3,1\n4,{odd}\n6,1\n9,0\n7,1"
    answers = choices("/regression", data=data, formula=formula).values()
    assert [each["answer"]["terms"][1:] for each in answers] == [["k"], ["k[1]", f"k[{odd}]"]]


def test_a_default_formula_is_plainly_said(ask, client):
    assert "No formula was given" in ask("/regression", table="zarthan")["notices"][0]
    assert "Or explain" in client.get("/regression?table=zarthan").text
    assert not ask("/regression", table="zarthan", formula="sales ~ income").get("notices")


def test_the_coefficients_are_put_in_words(client):
    zarthan = sentence(client, "/regression", table="zarthan", digits=3)
    assert "Each extra unit of population goes with 0.496 more sales." in zarthan
    data = "y,g,x\n5,a,1\n7,a,2\n1,b,4\n3,b,3"
    assert "For g = b, y is 4 lower than for a." in sentence(
        client, "/regression", data=data, formula="y ~ g"
    )
    curve = sentence(client, "/regression", data=data, formula="y ~ x + I(x^2)")
    assert curve.startswith("This explains y by x. From")
