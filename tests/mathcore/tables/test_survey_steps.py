"""What a survey needs of filters and steps, against pandas."""

import numpy as np
import pandas as pd
import pytest

from mathcore.errors import InputError
from mathcore.tables import Settings, ask, explore, filtered, from_rows, prepare
from mathcore.tables.browsing import browse

DRAW = np.random.default_rng(4)


def gappy(values):
    return pd.Series(values).where(DRAW.random(len(values)) > 0.2)


FRAME = pd.DataFrame({name: gappy(DRAW.integers(1, 6, 80)) for name in ("a", "b", "c", "weight")})
FRAME["g"] = gappy(DRAW.choice(["north", "south", "west"], 80))
TABLE = from_rows(FRAME)
a, b, c, _, g = (column for _, column in FRAME.convert_dtypes().items())


def rows_of(source):
    return pd.DataFrame(source.fetch(source.select(*source.cells)), columns=source.names)


def made(formula, table=TABLE):
    return rows_of(prepare(table, f"new = {formula}")).new.astype(float)


@pytest.mark.parametrize(
    ("where", "met"),
    [
        ("a>3 or b>3", (a > 3) | (b > 3)),
        ("g=north or a!=2", (g == "north") | (a != 2)),
        ("not (a>3, b<c)", ~((a > 3) & (b < c))),
        ("not (a>3 or b>3) or c=1", ~((a > 3) | (b > 3)) | (c == 1)),
        ("g not in (north, west) or a+b>7", (g == "south") | (a + b > 7)),
        ("c>1, (not (1<a<4) or b is missing)", (c > 1) & (~((a > 1) & (a < 4)) | b.isna())),
    ],
)
def test_a_filter_keeps_every_row_that_meets_it(where, met):
    assert filtered(TABLE, where).count() == met.sum()
    text = explore(TABLE, Settings(where=where), browse).answer.filter
    assert filtered(TABLE, f"{text}, a is missing").count() == (met & a.isna()).sum()


def test_only_a_question_leaves_out_a_row_that_meets_it_with_a_gap():
    whole, met = a.notna() & b.notna(), ((a > 3) | (b > 3)).fillna(False)
    assert ask(TABLE, "a>3 or b>3").numerator == (met & whole).sum()
    assert filtered.worked(TABLE, "a>3 or b>3").notices[0].startswith(f"{(~met & ~whole).sum()} of")


@pytest.mark.parametrize("name", ["mean", "median", "sd", "sum", "min", "max"])
@pytest.mark.parametrize(("by", "keys"), [("g", "g"), ('"g"', "g"), ("[g, b]", ["g", "b"])])
def test_a_figure_for_each_group(name, by, keys):
    groups = FRAME.groupby(keys).a
    expected = groups.transform(name.replace("sd", "std")).where(groups.transform("count") > 0)
    np.testing.assert_allclose(made(f"{name}(a, by={by})"), expected)


@pytest.mark.parametrize(
    ("formula", "word"),
    [
        ("mean(a, group=g)", "no option “group”"),
        ("mean(a, weight=weight)", "no option “weight”"),
        ("a.mean(weight=weight)", "no option “weight”"),
        ("mean(over=g, a)", "no option “over”"),
        ("coalesce(a, value=g)", "no option “value”"),
        ("ifelse(a > 1, yes=g, no=g)", "no option “yes”"),
        ('recode(g, "north" = "n", default = "x")', "“default” is not an option"),
        ("mean(by=g)", "here has 0"),
        ("mean(a, b, by=g)", "takes one column"),
        ("mean(a..zz)", "a column at each end"),
    ],
)
def test_an_unknown_option_is_never_a_test(formula, word):
    with pytest.raises(InputError, match=word):
        made(formula)


def test_tests_can_still_be_counted():
    np.testing.assert_allclose(made("sum(a = 1, b = 1)"), made("(a = 1) + (b = 1)"))
    np.testing.assert_allclose(made("sum(c, b == 1)"), made("c + (b = 1)"))


@pytest.mark.parametrize("columns", ["a..c", "a:c", "A to C", "`a` .. `c`", "a, b...c"])
def test_a_range_of_columns(columns):
    expected = FRAME[["a", "b", "c"]].mean(axis=1)
    np.testing.assert_allclose(made(f"mean({columns}, na.rm = TRUE)"), expected)


SCALES = from_rows(
    {
        "view": ["agree", "strongly disagree", "neutral", None, "strongly agree"],
        "later": ["neutral", "agree", "neutral", "agree", "agree"],
        "band": ["5-9", "10-14", "15+", "5-9", "<5"],
        "rank": ["major", "private", "captain", "major", "private"],
        "city": ["Oslo", "Bern", "Rome", "Oslo", "Rome"],
        "x": [1, 20, 3, 40, 5],
    },
    orders={"rank": ["private", "captain", "major"]},
)


@pytest.mark.parametrize(
    ("test", "rows"),
    [
        ('view >= "Agree"', [1, 5]),
        ('not ("neutral" < view)', [20, 3]),
        ('view > "strongly agree"', []),
        ("view > later", [1, 5]),
        ('band < "10-14"', [1, 40, 5]),
        ('rank > "private"', [1, 3, 40]),
        ('size > "wee"', [20, 40]),
        ("code(rank) = 2", [3]),
    ],
)
def test_ordered_categories_are_compared_by_their_order(test, rows):
    table = prepare(SCALES, ['size = cut(x, [10], labels = ["wee", "great"])', f"met = {test}"])
    for where in (test, "met=yes", explore(table, Settings(where=test), browse).answer.filter):
        assert list(rows_of(filtered(table, where)).x) == rows


@pytest.mark.parametrize("formula", ['city > "Bern"', "code(city)", "city > rank", "view + 1"])
def test_no_order_or_score_is_made_up(formula):
    with pytest.raises(InputError, match=r"order|cannot be compared"):
        made(formula, SCALES)


WIDE = pd.DataFrame(
    DRAW.integers(0, 99, (4, 5)), columns=["k", "s_2021", "bmi_2022", "s_2022", "bmi_2021"]
).assign(k=range(4))


def test_repeated_measures_are_stacked_side_by_side():
    found = rows_of(prepare(from_rows(WIDE), "stack s_*; bmi_* as year, s, bmi"))
    long = pd.wide_to_long(WIDE, ["s", "bmi"], "k", "year", sep="_").sort_index().reset_index()
    assert found.sort_values(["k", "year"]).to_dict("list") == long.to_dict("list")


def test_a_second_stack_says_that_it_crosses_the_first():
    worked = prepare.worked(from_rows(WIDE), ["stack s_* as year, s", "stack bmi_*"])
    assert set(rows_of(worked.answer).year) == {2021, 2022}
    assert "stacked before" in worked.notices[0]


def test_measures_of_different_occasions_are_refused():
    with pytest.raises(InputError, match="same occasions"):
        prepare(from_rows(WIDE.rename(columns={"bmi_2021": "bmi_2023"})), "stack s_*; bmi_*")
