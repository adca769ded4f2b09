"""Values that hold the words and signs of questions."""

from dataclasses import replace

import pytest

from mathcore import InputError
from mathcore.tables import work_out

VALUES = ["Accident & Emergency", "Obstetrics and Gynaecology", "Paris, TX", "A | B", "Age > 65"]
VALUES += ['5" pipe', "this or that", "Ear, Nose & Throat (ENT)", "x=y"]
ROWS = [(value, paid) for value in [*VALUES, "Accident"] for paid in ("yes", "no", "no")]
ROWS += [("Accident, paid=no", "yes")]


@pytest.fixture(params=["listed", "unlisted"])
def source(request, make):
    source = make(ROWS, ["dept", "paid"])
    dept, paid = source.columns
    order = tuple(dict(ROWS)) if request.param == "listed" else ()
    return replace(source, columns=(replace(dept, order=order), paid), origin=source)


def counted(source, question):
    return work_out(source, question).answer.probability * len(ROWS)


@pytest.mark.parametrize("value", VALUES)
def test_a_value_of_the_column_needs_no_quotes(source, value):
    expected = {"dept={}": 3, "P(dept = {})": 3, "dept!={}": 28, "dept={} and paid=no": 2}
    expected |= {"paid=yes, (dept={} or dept=Accident & Emergency)": 1 + (value != VALUES[0])}
    assert {q: counted(source, q.format(value)) for q in expected} == expected
    assert work_out(source, f"paid=no | dept={value}").answer.probability * 3 == 2


def test_nor_does_one_in_a_list(source):
    assert counted(source, "dept in (Accident & Emergency, this or that, Accident)") == 9


def test_what_makes_sense_as_typed_is_read_as_typed(source):
    assert counted(source, "dept=Accident, paid=no") == 2
    assert counted(source, "dept=Paris, TX or dept=Accident, paid=no") == 5
    assert counted(source, 'dept="Accident, paid=no"') == 1


@pytest.mark.parametrize(
    ("question", "words"),
    [("paid=Paris, TX", "Quote a value"), ("dept=Paris, TX, pad=no", "no column “pad”")],
)
def test_a_fault_elsewhere_is_still_named(source, question, words):
    with pytest.raises(InputError, match=words):
        work_out(source, question)
