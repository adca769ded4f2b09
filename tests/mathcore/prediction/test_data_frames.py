"""Orders, visits and ratings, as pandas and Polars hold them."""

from collections import Counter
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pandas as pd
import polars as pl
import pytest

from mathcore import InputError
from mathcore.prediction import (
    Baskets,
    MarkovChain,
    SlopeOne,
    association_rules,
    beta_binomial,
    posterior,
)

FRAMES = [pd.DataFrame, lambda columns: pd.DataFrame(columns).convert_dtypes(), pl.DataFrame]
frames = pytest.mark.parametrize("frame", FRAMES, ids=["pandas", "nullable", "polars"])
COUNTS = {"a": 3, "b": 3, "c": 1, "ab": 2, "bc": 1}


def counts_of(baskets):
    return {"".join(sorted(items)): n for items, n in association_rules(baskets).itemsets.items()}


@frames
def test_lines_of_orders(frame):
    table = frame({"order": [1, 1, 1, 2, 3, 3, 4, 4, 5], "item": [*"abbabcab", None]})
    baskets = Baskets.from_pairs(table["order"], table["item"])
    assert (baskets.count, counts_of(baskets)) == (4, COUNTS)
    with pytest.raises(InputError, match="from_pairs"):
        association_rules(table)


@frames
def test_orders_that_are_named_once(frame):
    table = frame({"order": [1, None, 2, 3, None, None, 4, None], "item": [*"aba", None, *"bcab"]})
    assert counts_of(Baskets.from_pairs(table["order"], table["item"], fill_down=True)) == COUNTS
    with pytest.raises(InputError, match="missing"):
        Baskets.from_pairs(table["order"], table["item"])


@frames
@pytest.mark.parametrize(
    ("columns", "lists"),
    [
        ({"a": [1, 1, None, 1], "b": [True, False, True, True], "c": [None, None, "x", None]}, 0),
        ({"a": [2, 1, 0, 5], "b": [1, None, 3, 1], "c": [0, 0, 1, 0]}, 0),
        ({"first": ["a, b", "a", "b", "{b, a}"], "second": [None, None, "c", None]}, 1),
    ],
    ids=["ticks", "amounts", "lists"],
)
def test_a_basket_to_a_row(frame, columns, lists):
    assert counts_of(Baskets.from_columns(frame(columns), bool(lists))) == COUNTS


@frames
def test_other_cells_become_items_with_their_column(frame):
    baskets = Baskets.from_columns(frame({"age": [30, None, 41], "pet": ["no", "yes", "no"]}))
    assert baskets.items == ("age=30", "age=41", "pet=no", "pet=yes")


@frames
@pytest.mark.parametrize("endings", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_a_shuffled_log_with_gaps(frame, endings, seed):
    rng = np.random.default_rng(seed)
    pages = [[*"abc", None][at] for at in rng.integers(4, size=200)]
    who, minutes = rng.integers(7, size=200), rng.permutation(200)
    moves = Counter()
    for person in range(7):
        own = sorted(np.flatnonzero(who == person), key=minutes.__getitem__)
        moves.update(pairwise([pages[at] for at in own] + ["(left)"] * endings))
    times = np.datetime64("2020-01-01", "us") + minutes * np.timedelta64(1, "m")
    log = frame({"page": pages, "who": who, "at": times})
    chain = MarkovChain.from_visits(log["page"], log["who"], log["at"], endings)
    assert len(chain.states) == 3 + endings
    for start, row in zip(chain.states[:3], chain.matrix.rows, strict=False):
        total = sum(moves[start, end] for end in chain.states)
        assert list(row) == [Fraction(moves[start, end], total) for end in chain.states]


@pytest.mark.parametrize(
    "times", [["9:00", "10:00"], [1, None], [1, np.nan], pd.to_datetime(["2020-01-01", None]), [1]]
)
def test_times_that_give_no_order_are_refused(times):
    with pytest.raises(InputError, match="times"):
        MarkovChain.from_visits("ab", times=times)


def test_counted_moves_show_their_working():
    working = MarkovChain.from_visits.worked("aab")
    assert working.steps[0].title == "Count the moves"
    assert "“b”" in working.notices[0]


@frames
def test_a_grid_of_ratings(frame):
    grid = frame({"x": [5, 3, None], "y": [3, 4, 2], "z": [2, None, 5]})
    wanted = (2 * (2 + 0.5) + 1 * (5 + 3)) / 3
    assert SlopeOne.from_grid(grid, "ABC").predict("C") == {"x": pytest.approx(wanted)}
    with pytest.raises(InputError, match="3 names"):
        SlopeOne.from_grid(grid, "AB")


def test_a_pandas_index_names_the_people():
    grid = pd.DataFrame({"tea": [1, 2], "jam": [1.5, None]}, ["Ann", "Bo"])
    assert SlopeOne.from_grid(grid).predict("Bo") == {"jam": 2.5}


@frames
def test_columns_of_probabilities_and_counts(frame):
    table = frame({"prior": [0.5, 0.5], "seen": [0.75, 0.5], "won": [3, 4], "tried": [4, 6]})
    assert posterior(table["prior"], table["seen"]) == [Fraction(3, 5), Fraction(2, 5)]
    assert beta_binomial(1, 1, table["won"], table["tried"]).mean == Fraction(2, 3)
    chain = MarkovChain([[1, 0], [0.5, 0.5]])
    assert chain.forecast(table["prior"], 1) == [Fraction(3, 4), Fraction(1, 4)]
