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
        "city=Paris, TX": "Quote a value",
        "price>1,000": "write numbers as",
        "I(city, cut)": "semicolon",
        "H(cut | city=Oslo)": "row filter",
    }
    for question, mend in mends.items():
        assert mend in sales(q=question)["errors"]["q"]
