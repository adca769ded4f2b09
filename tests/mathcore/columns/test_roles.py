import random

import pytest

from mathcore.columns import CATEGORY, ColumnHeading, Role, choose
from mathcore.errors import AmbiguityError, InputError
from mathcore.worked import answer_of, run

VALUE = Role("value", "Value")
ALL = Role("columns", "Columns", most=5)
CLASS = Role("class", "Class", CATEGORY, names=["class"])
TIME = Role("time", "Time", ("date", "number"), names=["year"], identifiers=True, without="(row)")
RATINGS = [
    Role("users", "People", CATEGORY, names=["user"], identifiers=True),
    Role("items", "Items", CATEGORY, names=["item"]),
    Role("rating", "Rating", names=["rating"]),
]


def table(text):
    """`a b:text c:id` is a number, a text column and an identifier."""
    parts = (word.partition(":")[::2] for word in text.split())
    return [
        ColumnHeading(name, "number" if kind in ("", "id") else kind, kind == "id")
        for name, kind in parts
    ]


@pytest.mark.parametrize(
    ("roles", "columns", "expected"),
    [
        ([VALUE], "n:id kg name:text", "kg"),
        ([VALUE], "n:id name:text", "n"),
        ([ALL, CLASS], "n:id a size:text b", "a b size"),
        ([ALL, CLASS], "a Class b note:text", "a b Class"),
        ([TIME, VALUE], "sales year", "year sales"),
        ([TIME, VALUE], "week:id crop", "week crop"),
        ([TIME, VALUE], "crop", "crop"),
        ([TIME, VALUE], "crop day:date", "day crop"),
        (RATINGS, "rating itemId when:date user_id", "user_id itemId rating"),
        (RATINGS, "a:text b:text c", "a b c"),
        ([VALUE, Role("s", "Session", CATEGORY, without="-", only_by_name=True)], "a b:text", "a"),
    ],
)
def test_the_one_way_is_taken(roles, columns, expected):
    picks = answer_of(choose(roles, table(columns)))
    assert [name for names in picks.values() for name in names] == expected.split()


@pytest.mark.parametrize(
    ("roles", "columns", "count"),
    [
        ([VALUE], "a b", 2),
        ([Role("pair", "Pair", count=2)], "a b c", 3),
        ([ALL, CLASS], "a b c", 3),
        ([ALL, CLASS], "a b:text c:text", 2),
        ([TIME, VALUE], "day:date a b", 2),
        ([VALUE], " ".join(f"c{n}" for n in range(1000)), 8),
    ],
)
def test_several_ways_get_a_question_that_each_choice_settles(roles, columns, count):
    with pytest.raises(AmbiguityError) as asked:
        answer_of(choose(roles, table(columns), preview=lambda names: [names]))
    assert len(asked.value.choices) == count
    assert asked.value.rows
    answers = [answer_of(choose(roles, table(columns), c.changes)) for c in asked.value.choices]
    assert len(set(map(str, answers))) == count


def test_the_order_of_named_columns_makes_no_difference():
    columns = table("user:text item:text rating day:date age")
    for seed in range(20):
        random.Random(seed).shuffle(columns)
        picks = answer_of(choose(RATINGS, columns))
        assert picks == {"users": ["user"], "items": ["item"], "rating": ["rating"]}


def test_what_is_passed_over_is_named_and_an_identifier_can_be_chosen():
    columns = table("n:id a b note:text")
    (notice,) = run(choose([ALL], columns)).notices
    assert "“n” (it only identifies the rows) and “note” (text)" in notice
    worked = run(choose([ALL], columns, {"columns": ["n", "a"]}))
    assert (worked.answer, worked.notices) == ({"columns": ["n", "a"]}, ())


@pytest.mark.parametrize(
    ("roles", "columns", "given", "message"),
    [
        ([VALUE], "a:text", {}, "table: “Value” needs 1 column of numbers"),
        ([TIME, VALUE], "a b", {"time": ["a"], "value": ["a"]}, "value: “a” is chosen for “Time”"),
        ([ALL], "a b c d e f", {}, "columns: 6 columns suit"),
    ],
)
def test_impossible_picks_are_refused(roles, columns, given, message):
    with pytest.raises(InputError, match=message):
        answer_of(choose(roles, table(columns), given))
