"""Labelled scales and missing codes, from the file to the answer."""

from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from tests.support.stored_tables import changing, columns, stored
from webapp.datasets.importing import Options, read_bytes

DRAW = np.random.default_rng(2)
LABELS = {0: "Not at all", 1: "Hardly", 2: "A bit", 5: "Wholly", 9: "Refused"}
CODES = pd.DataFrame(DRAW.choice(list(LABELS), (60, 3)), columns=["q1", "q2", "q3"])
ITEMS = CODES.where(CODES != 9)


@pytest.fixture
def survey(owner, tmp_path):
    labels, missing = dict.fromkeys(CODES, LABELS), {name: [9] for name in CODES}
    pyreadstat.write_sav(
        CODES, tmp_path / "f", variable_value_labels=labels, missing_ranges=missing
    )
    return owner.store((tmp_path / "f").read_bytes())


def rows(guest, path, **query):
    reply = guest.get(f"{path}/rows.json", query_string=query)
    assert reply.status_code == 200, reply.text
    return reply.json["answer"]


def change(guest, path, form):
    guest.press(draft := changing(guest, path), "store", **form)
    assert guest.press(draft, "store", **form).request.path == path


def test_the_codes_behind_labels_serve_in_formulas_and_filters(owner, survey):
    for formula, expected in {
        "mean(q1..q3, skipna = true)": ITEMS.mean(axis=1),
        "5 - q2": 5 - ITEMS.q2,
        "coalesce(q1, 3)": ITEMS.q1.fillna(3),
        "recode(q1, 5 = 3)": ITEMS.q1.replace(5, 3),
    }.items():
        found = [row[-1] for row in rows(owner, survey, derive=f"s = {formula}")["data"]]
        np.testing.assert_allclose(np.array(found, float), expected[: len(found)])
    for where, met in {
        'q1 >= "A bit"': ITEMS.q1 >= 2,
        "q1 < 3": ITEMS.q1 < 3,
        "q1 = 5": ITEMS.q1 == 5,
        "q1 > q2": ITEMS.q1 > ITEMS.q2,
        "mean(q1..q3) > 2": ITEMS.sum(axis=1, skipna=False) > 6,
    }.items():
        assert rows(owner, survey, where=where)["matching"] == met.sum()
    long = rows(owner, survey, derive="stack q1..q3 as item, r", where="r > 1")
    assert long["matching"] == (ITEMS > 1).sum(axis=None)
    assert "code(q1)" in owner.get(f"{survey}/groups.json?by=q2&of=q1").json["errors"]["of"]


def test_a_labelled_column_becomes_its_codes(site, owner, survey):
    change(owner, survey, {"type-1": "number"})
    np.testing.assert_array_equal(np.array(stored(site)["q1"], float), ITEMS.q1)


def test_a_saved_table_keeps_codes_and_rankings(owner, survey):
    step = 'half = cut(q1, [1], labels = ["wee", "great"])'
    page = "/uploads/prepared?" + urlencode({"table": survey.rpartition("/")[2], "derive": step})
    draft = owner.client.post(
        page, data={"csrf_token": owner.token(page), "title": "Saved"}
    ).location
    saved = owner.get(draft, follow_redirects=True).request.path
    met = (ITEMS.q1 > 1) & (ITEMS.q2 < 3)
    assert rows(owner, saved, where="half > wee, q2 < 3")["matching"] == met.sum()


def test_a_private_table_is_joined_by_its_name_without_the_secret_part(owner):
    left, right = owner.store("k,a\n1,2\n3,4\n"), owner.store("k,a\n1,5\n7,6\n")
    address = right.rpartition("/")[2]
    name = address.rpartition("-")[0].replace("-", "_")
    found = rows(owner, left, derive=f"join {address} on k")
    assert found["columns"] == ["k", "a", f"a_{name}", f"in_{name}"]


def test_declaring_a_missing_code_ends_its_note(site, owner):
    path = owner.store("g,age\n" + "".join(f"a,{x}\n" for x in [*range(18, 90), 999, 999, 20]))
    assert "no answer" in owner.get(f"{path}/columns").text
    change(owner, path, {"missing-2": "999"})
    assert list(columns(site)["age"].notes) == ["“999” is read as missing (2 cells)."]


@pytest.mark.parametrize("method", ["spearman", "kendall"])
def test_rank_correlations_take_ordered_categories(client, method):
    words = np.array(["never", "rarely", "often", "always"])
    places = pd.DataFrame(DRAW.integers(0, 4, (30, 2)), columns=["a", "b"])
    data = places.map(words.__getitem__).assign(pet=["cat", "dog"] * 15).to_csv(index=False)
    query = {"data": data, "method": method, "where": "a != never", "columns": ["a", "b"]}
    reply = client.get("/lessons/correlation.json", query_string=query)
    assert reply.json["answer"]["r"] == pytest.approx(places[places.a > 0].corr(method).a.b)
    for change in ({"columns": ["a", "pet"]}, {"method": "pearson"}):
        reply = client.get("/lessons/correlation.json", query_string=query | change)
        assert "holds text" in reply.json["errors"]["columns"]


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([*range(18, 90), 999, 999], ["999"]),
        ([*np.linspace(0, 5000.5, 30), -99, -99], ["-99"]),
        ([1, 2, 3, 4, 5] * 6 + [9, 9, -1, -1], ["-1", "9"]),
        ([*range(100)] * 2, []),
        ([*range(10)] * 4, []),
        ([*range(-9, 30)] * 2, []),
        ([-1, 0, 1] * 20, []),
    ],
)
def test_a_likely_missing_code_is_noted(values, codes):
    text = "g,x\n" + "".join(f"a,{value}\n" for value in values)
    notes = read_bytes(text.encode(), Options())[0].columns[1].notes
    assert [note.split()[0] for note in notes if "no answer" in note] == codes
