"""A short table's tree takes a query for each box, and is the tree that a long one would get."""

import numpy as np
import pytest
import sqlalchemy as sa

from mathcore.tables import from_rows, grow


def survey(rows, columns):
    chance = np.random.default_rng(1)
    cells = chance.integers(4, size=(columns, rows)).astype(object)
    cells[::2] = np.array(list("abcd"))[cells[::2].astype(int)]
    cells[chance.random(cells.shape) < 0.1] = None
    return from_rows({f"q{n}": each.tolist() for n, each in enumerate(cells)})


def test_queries_do_not_grow_with_boxes_times_columns():
    table, sent = survey(100, 38), []
    sa.event.listen(table.connection, "before_cursor_execute", lambda *_: sent.append(1))
    tree = grow(table, "q0").answer
    assert 20 < len(tree.nodes) < len(sent) < 2 * len(tree.nodes) + 10


@pytest.mark.parametrize("numbers", ["thresholds", "bins"])
def test_a_query_for_each_column_gives_the_same_tree(monkeypatch, numbers):
    table = survey(60, 6)
    together = grow(table, "q0", numbers=numbers).answer
    monkeypatch.setattr("mathcore.tables.tree._FEW_ROWS", 0)
    apart = grow(table, "q0", numbers=numbers).answer
    assert apart.rules == together.rules
    assert apart.correct == pytest.approx(together.correct)
