"""One `Dataset` gives the same rows as arrays and in SQL, wherever they are kept."""

import csv
import io
from fractions import Fraction

import pytest

from mathcore import tables
from mathcore.columns import Role
from mathcore.worked import answer_of, run
from webapp.datasets.examples import read_rows
from webapp.lessons.data_input import DataInput
from webapp.lessons.fields.table import TableField, from_text

ROWS = read_rows("customers")


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows([rows[0], *(row.values() for row in rows)])
    return text.getvalue()


@pytest.mark.parametrize("where", ["", "income!=low"])
@pytest.mark.parametrize("kept", ["typed", "built in", "stored"])
def test_arrays_and_questions_see_the_same_rows(owner, kept, where):
    query = {"data": [as_csv(ROWS)]} if kept == "typed" else {"table": ["customers"]}
    if kept == "stored":
        query = {"table": [owner.store(as_csv(ROWS)).rpartition("/")[2]]}
    expected = [row["student"] for row in ROWS if not where or row["income"] != "low"]
    with owner.client:
        owner.get("/tables")
        table = TableField().read(query | {"where": [where]})
        assert answer_of(table.select(["id", "student"])).texts("student") == expected
        found = tables.ask(table.source(), "student=yes").probability
        assert found == Fraction(expected.count("yes"), len(expected))


def test_a_question_sees_a_column_that_was_read_as_numbers(app):
    table = from_text({"data": ["mark\n3\n5\nabsent\n10\n12"]}).with_numbers(["mark"])
    with app.test_request_context():
        assert tables.ask(table.source(), "mark>4").probability == Fraction(3, 4)


def test_a_lesson_reads_the_complete_rows_of_its_roles_in_one_call():
    data = DataInput([Role("x", "Value"), Role("group", "Group", ["text"])])
    table = from_text({"data": ["pet,kg\ncat,4.5\ndog,\ndog,20\ncat,3"]})
    worked = run(data.read({"table": table, "x": [], "group": []}))
    picks, rows = worked.answer
    assert picks == {"x": ["kg"], "group": ["pet"]}
    assert (rows.values["kg"].tolist(), rows.texts("pet")) == ([4.5, 20, 3], ["cat", "dog", "cat"])
    assert "left out" in " ".join(worked.notices)
