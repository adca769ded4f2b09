"""The page that describes data, given as people type and paste them."""

import pytest

PATH = "/lessons/describe"


def reply(client, **query):
    return client.get(f"{PATH}.json", query_string=query).json


@pytest.mark.parametrize("box", ["values", "data"])
@pytest.mark.parametrize(
    ("text", "n", "mean"),
    [
        ("1 2 3 4\n5 6 7 8\n9 10", 10, 5.5),
        ("x f\n0 3\n1 1\n5 4", 8, 21 / 8),
        ("x\t0\t1\t5\nf\t3\t1\t4", 8, 21 / 8),
        ("x,p\n1,0.2\n2,0.3\n3,0.5", None, 2.3),
        ("Height Frequency\n150 <= h < 160 4\n160 <= h < 170 6", 10, 161),
        ("Class\t0-10\t10-20\t20-30\nf\t4\t9\t3", 16, 14.375),
        ("Marks;Students\n0-10;5\n10-20;15\nTotal;20", 20, 12.5),
        ("from,to,f\n0,10,3\n10,20,5\n20,40,2", 10, 15),
        ("Age,Percent\n0-9,20%\n10-19,50%\n20-29,30%", None, 16),
    ],
)
def test_each_layout_in_either_box(client, box, text, n, mean):
    found = reply(client, **{box: text})["answer"]
    assert (found["n"], found["mean"]) == (n, pytest.approx(mean))
    assert client.get(PATH, query_string={box: text}).status_code == 200


@pytest.mark.parametrize("box", ["values", "data"])
@pytest.mark.parametrize("text", ["A: 1 2 3\nB: 5 6 9 9", "g,y\nA,1\nA,3\nB,6\nB,9"])
def test_groups_side_by_side(client, box, text):
    groups = reply(client, **{box: text})["answer"]["groups"]
    assert [(each["name"], each["median"]) for each in groups] == [("A", 2), ("B", 7.5)]
    assert "The working for B" in client.get(PATH, query_string={box: text, "working": "B"}).text


def test_what_may_be_frequencies_is_asked_about(client):
    assert "column" in reply(client, data="goals,matches\n0,3\n1,9\n2,4")["errors"]


def test_categories_have_a_mode(client):
    assert reply(client, table="customers", column="income")["answer"]["modes"] == ["medium"]


def test_the_rule_behind_an_answer_is_named(client):
    query = {"values": "1 2 4 8 16 32 64", "check": "quartiles:3", "mine": "32"}
    assert reply(client, **query)["verdict"]["correct"]
    assert "without the middle value" in client.get(PATH, query_string=query).text
    assert not reply(client, **query | {"mine": "40"})["verdict"]["correct"]


@pytest.mark.parametrize("scale", ["", "log"])
@pytest.mark.parametrize(
    "values", ["5", "5 5 5", "1e-200 2e-200 5e-200", "1e100 -1e100 3", "0 0 0 0 0 0 1 900000"]
)
def test_awkward_samples_are_drawn(client, values, scale):
    page = client.get(PATH, query_string={"values": values, "scale": scale})
    assert page.text.count('class="plot"') == 5
    assert "nan" not in page.text.lower().replace("dominant", "")


@pytest.mark.parametrize("box", ["values", "data"])
def test_years_beside_a_measurement_only_name_its_rows(client, box):
    found = reply(
        client, **{box: "Year\tRainfall (mm)\n2016\t812\n2017\t745\n2018\t690\n2019\t901"}
    )
    assert found["answer"]["mean"] == 787
    assert "Not used: “Year”" in found["notices"][0]
