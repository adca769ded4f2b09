"""A connected table's last digits and its identifiers."""

import statistics
from decimal import Decimal

import pytest
import sqlalchemy as sa

from tests.support.databases import Site
from tests.support.people import join


@pytest.mark.parametrize(
    ("kind", "lead"),
    [(sa.Double, 10**12), (sa.Numeric(20, 1), 10**12), (sa.Numeric(20, 1), 10**17)],
)
def test_spreads_keep_the_last_digit(site, outside, kind, lead):
    if outside.kind == "sqlite" and lead > 10**15:
        pytest.skip("SQLite holds decimals as floats")
    groups = {"a": "3457", "b": "126"}
    typed = {name: [Decimal(f"{lead}.{d}") for d in digits] for name, digits in groups.items()}
    rows = [(g, float(y) if kind is sa.Double else y) for g, ys in typed.items() for y in ys]
    table = site.publish(outside, outside.create({"g": sa.String(5), "y": kind}, rows))
    expected = [float(statistics.stdev(ys)) for ys in typed.values()]
    found = site.ask(table, "groups", by="g", of="y")["sds"]
    assert found == pytest.approx(expected, rel=1e-14, abs=0)


def test_an_admin_overrules_identifiers_and_that_outlasts_connecting_again(database_of, tmp_path):
    site, outside = Site(tmp_path), database_of("sqlite")
    rows = [(n, mark, "ab"[n % 2]) for n, mark in enumerate([91, 92, 93, 89, 90], 1)]
    types = {"subject": sa.Integer, "maths": sa.Integer, "y": sa.String(5)}
    table = site.publish(outside, outside.create(types, rows))
    assert site.ask(table, "information", target="y")["columns"] == ["maths"]
    join(site.app, "root", "admin").post(f"/tables/{table}/identifiers", identifiers="maths")
    site.publish(outside, table)
    assert site.ask(table, "information", target="y")["columns"] == ["subject"]
