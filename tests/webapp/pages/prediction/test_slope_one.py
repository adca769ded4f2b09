import pytest

PAGE = "/lessons/slope-one"


@pytest.mark.parametrize(
    ("data", "user"),
    [
        ("who,x,y,z\nA,5,3,2\nB,3,4,\nC,,2,5", "c"),
        ("x,y,z,w,v\n5,3,2,1,1\n5,6,,,\n,2,5,,", "3"),
        ("who,what,r\nA,x,5\nA,y,3\nA,z,2\nB,x,3\nB,y,4\nC,y,1\nC,y,3\nC,z,5", "C"),
    ],
)
def test_each_layout_gives_the_worked_answer(ask, data, user):
    answer = ask(PAGE, data=data, user=user)["answer"]
    predicted = dict(zip(answer["items"], answer["predictions"], strict=True))
    assert predicted["x"] == pytest.approx((2 * (2 + 0.5) + 1 * (5 + 3)) / 3)
    x, y = map(answer["compared"].index, "xy")
    assert (answer["differences"][x][y], answer["counts"][x][y]) == (0.5, 2)


@pytest.mark.parametrize("data", ["who,x,y\nA,1,2\nB,3,4", "who,x,y\nA,1,\nB,,4"])
def test_nothing_to_predict_is_an_outcome(ask, client, data):
    assert ask(PAGE, data=data)["outcome"] == "undefined"
    assert client.get(PAGE, query_string={"data": data}).status_code == 200


def test_bad_input_is_named(refused):
    data = "who,x,y\nAnn,1,\nBo,3,4"
    assert "“Ann”" in refused(PAGE, data=data, user="Anne")["user"]
    assert "has rated" in refused(PAGE, data=data, item="x")["item"]
    assert "too few" in refused(PAGE, data="a,b\nx,1\ny,2", layout="long")["table"]
