"""Rows in memory, against counting by brute force."""

import operator
from collections import Counter
from datetime import date, datetime

import mpmath
import pytest
import sqlalchemy as sa
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import entropy

from mathcore import InputError
from mathcore.grammar.questions import spell_column, spell_value
from mathcore.reading.values.category_order import natural_order
from mathcore.tables import ask, browse, counts, cross_table, from_rows, work_out
from mathcore.worked import answer_of, run

AWKWARD = ["<b>", "$x$", "=1+1", 'a"b', "it's", "`", "a b", "or", "%(x)s", ":x", "?", "A", "a", "1"]
DAYS = [date(2023, 12, 31), date(2024, 1, 1), date(2024, 2, 29)]
POOLS = [[*AWKWARD, "", " a", "<=30", "<= 30"], [-1, 0, 2, 10], [-0.5, 0.1, 2.0, 1e22], DAYS]
RELATIONS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, ">=": operator.ge}


@st.composite
def tables(draw):
    names = draw(st.lists(st.sampled_from(AWKWARD), min_size=4, max_size=4, unique=True))
    cells = [st.sampled_from([*pool, None]) for pool in POOLS]
    return names, [
        tuple(pool[0] for pool in POOLS),
        *draw(st.lists(st.tuples(*cells), max_size=25)),
    ]


@st.composite
def conditions(draw, names, depth=2):
    """Typed text, its meaning, the columns it compares and those it tests for missing."""
    shape = draw(st.sampled_from(["compare", "in", "missing", *["not", "or", "and"] * bool(depth)]))
    if shape == "not":
        text, holds, *columns = draw(conditions(names, depth - 1))
        return f"not ({text})", lambda row: not holds(row), *columns
    if shape in ("or", "and"):
        a, b = (draw(conditions(names, depth - 1)) for _ in range(2))
        join = any if shape == "or" else all
        text = f"({a[0]} {shape} {b[0]})"
        return text, lambda row: join([a[1](row), b[1](row)]), a[2] | b[2], a[3] | b[3]
    i = draw(st.integers(0, 3))
    name, values = spell_column(names[i]), [draw(st.sampled_from(POOLS[i])) for _ in range(2)]
    first, second = (spell_value(str(value)) for value in values)
    if shape == "missing":
        return f"{name} is missing", lambda row: row[i] is None, set(), {i}
    if shape == "in":
        return f"{name} in ({first}, {second})", lambda row: row[i] in values, {i}, set()
    sign = draw(st.sampled_from(list(RELATIONS)[: 4 if i else 2]))
    text = f"{name}{sign}{first}"
    return text, lambda row: row[i] is not None and RELATIONS[sign](row[i], values[0]), {i}, set()


@settings(max_examples=30)
@given(tables(), st.data())
def test_probabilities_and_the_filters_that_link_to_them(make, table, data):
    names, rows = table
    event, condition = (data.draw(conditions(names)) for _ in range(2))
    needed = (event[2] | condition[2]) - event[3] - condition[3]
    kept = [row for row in rows if all(row[i] is not None for i in needed)]
    in_play = list(filter(condition[1], kept))
    expected = (sum(map(event[1], in_play)), len(in_play))

    source = make(rows, names).with_letter_case("matters")
    chance = ask(source, f"{event[0]} | {condition[0]}")
    assert (chance.numerator, chance.denominator) == expected
    assert chance.left_out == len(rows) - len(kept)
    filters = chance.filter(chance.given, chance.event), chance.filter(chance.given)
    assert tuple(answer_of(browse(source, text)).matching for text in filters) == expected


@settings(max_examples=30)
@given(tables(), st.permutations(range(4)), st.sampled_from([2, counts.MAX_GROUPS]))
def test_entropies_are_whole_even_when_groups_are_cut(make, table, places, cap):
    names, rows = table
    a, b, c = places[:3]
    kept = [row for row in rows if None not in (row[a], row[b], row[c])]

    def h(*columns):
        return entropy(list(Counter(tuple(r[i] for i in columns) for r in kept).values()), base=2)

    expected = {
        "H({}, {}, {})": h(a, b, c),
        "H({} | {}, {})": h(a, b, c) - h(b, c),
        "I({}; {} | {})": h(a, c) + h(b, c) - h(c) - h(a, b, c),
    }
    source = make(rows, names).with_letter_case("matters")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counts, "MAX_GROUPS", cap)
        for question, bits in expected.items():
            result = ask(source, question.format(*(spell_column(names[i]) for i in (a, b, c))))
            assert result.bits == pytest.approx(bits, abs=1e-12)
            assert result.left_out == len(rows) - len(kept)


def test_a_large_cross_table_is_cut_with_a_notice_and_true_cells(make, monkeypatch):
    monkeypatch.setattr(counts, "MAX_GROUPS", 500)
    rows = [(f"a{i % 101}", f"b{i % 13 if i % 2 else 0}") for i in range(1500)]
    worked = run(cross_table(make(rows, ["a", "b"]), "a", "b"))
    table, truth = worked.answer, Counter(rows)
    assert table.counts.cut
    assert "40 commonest of the 101" in worked.notices[0]
    assert table.count(None, None) == len(rows)
    assert all(
        table.count(a, b) == truth[a, b] for a in table.row_totals for b in table.column_totals
    )


def test_combinations_are_not_joined_strings(make):
    assert ask(make([("1", "11"), ("11", "1")], ["a", "b"]), "H(a, b)").bits == 1


def test_gains_near_zero_are_exact():
    independent = [(a, b) for a in "xxy" for b in "pqqqqrr"]
    assert ask(from_rows(independent, ["a", "b"]), "I(a; b)").bits == 0
    cells = {(0, 0): 1000, (0, 1): 1001, (1, 0): 999, (1, 1): 1000}
    down, across = (2001, 1999), (1999, 2001)
    with mpmath.workdps(50):
        logs = {
            k: mpmath.log(mpmath.mpf(n * 4000) / down[k[0]] / across[k[1]], 2)
            for k, n in cells.items()
        }
        true = float(sum(cells[k] * logs[k] for k in cells) / 4000)
    bits = ask(from_rows(Counter(cells).elements(), ["a", "b"]), "I(a; b)").bits
    assert bits == pytest.approx(true, rel=1e-15, abs=0)


def test_a_probability_is_one_query_with_bound_values():
    source, seen = from_rows([("it's", 1), ("b", None), ("b", 3)], ["t", "x"]), []
    sa.event.listen(source.connection, "before_cursor_execute", lambda *call: seen.append(call[2]))
    worked = run(work_out(source, 't="it\'s" | x < 5'))
    assert len(seen) == 1
    assert "it's" not in seen[0]
    assert worked.notices[0].startswith("1 of 3 rows is left out")


def test_a_day_takes_in_all_its_times(make):
    source = make([(datetime(2024, 1, day, 9),) for day in (1, 2, 3)], ["at"])
    assert ask(source, "at <= 2024-01-02").numerator == 2
    assert ask(source, "at < 2024-01-02 09:00").numerator == 1
    with pytest.raises(InputError, match="year-month-day"):
        ask(source, "at < 01/02/2024")


def test_columns_compare_with_each_other(make):
    assert ask(make([(1, 2), (3, 2), (0, float("nan"))], ["x", "y"]), "x < y").probability == 0.5


@pytest.mark.parametrize("question", ["a=1", "H(a)", "I(a; b)"])
def test_an_empty_table_is_undefined(make, question):
    assert run(work_out(make([], ["a", "b"]), question)).outcome == "undefined"


@pytest.mark.parametrize(
    "order",
    [
        ("<=30", "31..40", ">40"),
        ("Low", "Medium", "High"),
        ("q2", "Q10"),
        ("<5", "5-9", "10+", "n/a"),
    ],
)
def test_natural_order(order):
    assert natural_order(reversed(order)) == order
