"""Spellings of one value are counted together, in each kind of database."""

import random
from collections import Counter
from fractions import Fraction

import pytest

from mathcore import tables
from mathcore.errors import AmbiguityError, InputError
from mathcore.worked import answer_of, run

EXAM = [("F", "Yes", 1), ("f", "yes", 2), ("F", "No", 3), ("M", "Yes", 4)]


def test_words_are_joined_and_symbols_asked_about_when_used(make):
    exam = make(EXAM, ["Sex", "Passed", "x"])
    for question in ("Passed=Yes", "Passed=yes", "Passed=YES", "Passed!=No", "not Passed!=yes"):
        assert tables.ask(exam, question).probability == Fraction(3, 4)
    assert tables.ask(exam, "Sex is missing").probability == 0
    with pytest.raises(AmbiguityError, match="“F” and “f” in “Sex”"):
        tables.ask(exam, "Passed=Yes | Sex=F")
    assert tables.ask(exam, "Passed=Yes | Sex=F", "ignored").probability == Fraction(2, 3)
    assert tables.ask(exam, "Passed=Yes | Sex=F", "matters").probability == Fraction(1, 2)
    with pytest.raises(InputError, match="letter_case"):
        tables.ask(exam, "x>1", "sometimes")
    assert sorted(answer_of(tables.browse(exam, sort="Sex")).cells) == sorted(EXAM)


def test_counts_agree_with_python(make):
    draw = random.Random(3)
    drinks = ["milk"] * 5 + ["Milk", "MILK.", "Tea", "Tea", "Tea", "tea", "rum", None]
    rows = [(draw.choice(drinks), draw.choice("ab"), draw.randrange(9)) for _ in range(200)]
    kept = {"m": "milk", "t": "Tea", "r": "rum"}
    expected = Counter((kept[d[0].lower()], g) for d, g, x in rows if d and x > 2)
    source, settings = make(rows, ["drink", "g", "x"]), tables.Settings("x>2")
    worked = run(tables.explore(source, settings, lambda s: tables.distribution(s, ["drink", "g"])))
    assert worked.answer.answer.cells == expected
    assert any("“Milk” as “milk”" in notice for notice in worked.notices)


def test_two_columns_are_compared_in_one_spelling(make):
    rows = [("Yes", "yes"), ("Yes", "yes"), ("yes", "yes"), ("no", "Yes"), ("No", "no")]
    assert tables.ask(make(rows, ["a", "b"]), "a = `b`").probability == Fraction(4, 5)


def test_a_column_with_hundreds_of_values(make):
    towns = make([(f"town {n}",) for n in range(298)] + [("Oslo",), ("oslo",)], ["town"])
    assert tables.ask(towns, "town=Oslo").probability == Fraction(2, 300)


def test_a_column_with_no_such_pair_is_read_as_stored(make):
    source = make([("F", "Yes"), ("M", "yes")], ["Sex", "Passed"])
    assert source.sql(source.columns[0]) is source.cells[0]
    assert not source.spelt
