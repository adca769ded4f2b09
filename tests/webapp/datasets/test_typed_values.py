import math

import pytest

SALES = (
    "cut,price,share,city\n"
    '12%,$5.50,0.12,"Paris, TX"\n50%,$0.30,0.5,Oslo\n7%,$7,0.07,NA\n7%,$1,0.07,Oslo\n'
)


@pytest.fixture
def sales(owner):
    path = owner.store(SALES)
    return lambda view="", **query: owner.get(f"{path}{view}.json", query_string=query).json


def test_a_number_may_carry_the_unit_of_its_column(sales):
    expected = {"cut>10%": 2, "cut>10": 2, "cut in (7 %, 50%)": 3, "5% < cut <= 12%": 3}
    expected |= {"price>$5": 2, "price>-$1": 4, "share>10%": 2, "share=7%": 2}
    assert {q: sales(q=q)["answer"]["numerator"] for q in expected} == expected
    joint = sales("/joint", columns="cut", bins="cut: 10% 20%", where="cut<50%")["answer"]
    assert (joint["bins"], joint["counts"]) == ({"cut": [10, 20]}, [2, 1])


def test_a_prediction_may_carry_the_unit_of_its_column(ask):
    model = {"data": "cut,y\n10%,1\n20%,2.5\n30%,3\n", "formula": "y ~ cut"}
    with_sign, without = (ask("/regression", new=new, **model) for new in ("cut=15%", "cut=15"))
    assert with_sign["answer"] == without["answer"]


def test_a_word_for_a_gap_leads_to_the_test_for_one(sales):
    assert "write city is missing" in sales(q="city=NA")["notices"][0]


def test_a_question_that_cannot_be_read_gets_the_mend_for_its_fault(sales):
    mends = {
        "city=Paris, TN": "Quote a value",
        "I(city, cut)": "semicolon",
        "H(cut | city=Oslo)": "row filter",
    }
    for question, mend in mends.items():
        assert mend in sales(q=question)["errors"]["q"]


PEOPLE = (
    "2019,2020,2nd_test,1st_test,income,Weight (kg),R&D,city\n"
    "4,5,50,40,900,0.4,1,Oslo\n6,3,70,80,1200,0.6,0,Rome\n7,9,45,45,2500,2.8,1,Oslo\n"
)


@pytest.fixture
def people(owner):
    path = owner.store(PEOPLE)
    return lambda **query: owner.get(f"{path}.json", query_string=query).json


def test_names_and_values_are_read_as_people_write_them(people):
    expected = {"2019 > 5": 2, "5 < 2019 < 7": 1, "2nd_test >= 50": 2, "2nd_test > 1st_test": 1}
    expected |= {"income > 1,200": 1, "income >= $1,200.00": 2, "Weight (kg) > 0,5": 2}
    expected |= {"Weight (kg) > 18.2/sqrt(45)": 1, "income => 1200": 2, "900 =< income =< 1200": 2}
    expected |= {"income>900,2019=7": 1, "2019 in (4,6)": 2, "income in (1,200, 2,500)": 2}
    expected |= {"city=oslo": 2, "city in ['ROME', 'x']": 1, "2019 in [4, 7)": 2, "P[city=Rome]": 1}
    assert {q: people(q=q)["answer"]["numerator"] for q in expected} == expected
    assert people(q="H(2019,2020)")["answer"]["bits"] == pytest.approx(math.log2(3))


def test_each_reinterpretation_is_named(people):
    for where, words in {"income > 1,200": "read as 1200", "city=oslo": "read as “Oslo”"}.items():
        assert words in people(q="2019 > 5", where=where)["notices"][0]


@pytest.mark.parametrize(
    ("question", "expected"),
    [("2019 > 2020", [1, 0]), ("income > 9,000", [0, 3]), ("2019 in [4, 7]", [3, 2])],
)
def test_two_readings_get_a_question(owner, people, question, expected):
    offered = people(q=question)["choices"]["q"]
    assert [owner.get(each["url"]).json["answer"]["numerator"] for each in offered] == expected


def test_a_name_that_cannot_stand_bare_is_shown_in_backticks(people):
    assert "`R&D`" in people(q="R&D = 1")["errors"]["q"]
