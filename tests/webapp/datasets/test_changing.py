"""Changing a stored table's columns, and clearing what is left of uploads."""

import datetime as dt
import random
import sqlite3
import time
from contextlib import closing

import pytest

from tests.support.sites import PETS, Guest
from tests.support.stored_tables import changing, columns, replacing, stored
from webapp.datasets.parquet import column_changes, drafts
from webapp.db.models.tables import utc_now

MARKS = """who,mark,grade,day
ann,60,good,45322
bob,-999,poor,45323
cy,ill,none,45324
di,070,fair,45325
"""


def test_losses_are_counted_before_anything_changes_and_the_changes_are_remembered(site, owner):
    path = owner.store(MARKS)
    before, draft = stored(site), changing(owner, path)
    form = {"type-2": "number", "missing-2": "-999", "rename-2": "score", "place-2": "1"}
    form |= {"missing-3": "none", "order-3": "good, poor", "type-4": "date", "type-1": "skip"}
    page = owner.press(draft, "store", **form).text
    for words in (
        "“mark” loses 2 cells: “-999”, “ill”",
        "“070” becomes “70”",
        "“who” is removed, with its 4 cells",
        "cannot be undone",
    ):
        assert words in page
    assert stored(site) == before
    assert owner.press(draft, "store", **form).request.path == path
    expected = {
        "score": [60, None, None, 70],
        "grade": ["good", "poor", None, "fair"],
        "day": [dt.date(2024, 1, 31) + dt.timedelta(n) for n in range(4)],
    }
    for _ in range(2):
        assert list(stored(site).items()) == list(expected.items())
        assert [each.missing for each in columns(site).values()] == [2, 1, 0]
        assert columns(site)["grade"].categories == ["good", "poor", "fair"]
        assert owner.get(f"{path}/columns").status_code == 200
        assert owner.press(replacing(owner, path, MARKS), "store").request.path == path


def test_other_columns_stay_the_same_to_the_last_bit(site, owner, monkeypatch, tmp_path):
    monkeypatch.setattr(column_changes, "_BATCH_CELLS", 200)
    draw = random.Random(3)
    rows = [
        (draw.random(), draw.choice("abc"), draw.choice([1, 2, 9]), 2**60 + n) for n in range(300)
    ]
    path = owner.store("x,k,n,big\n" + "\n".join(",".join(map(str, row)) for row in rows))
    before, draft = stored(site), changing(owner, path)
    form = {"type-3": "text", "missing-3": "9", "missing-2": "c", "place-1": "4"}
    assert "first 50 rows" in owner.press(draft, "preview", **form).text
    nines = before["n"].count(9)
    assert f"“n” loses {nines} cells" in owner.press(draft, "store", **form).text
    owner.press(draft, "store", **form)
    assert list(stored(site)) == ["k", "n", "big", "x"]
    assert stored(site) == before | {
        "n": [None if n == 9 else str(n) for n in before["n"]],
        "k": [None if k == "c" else k for k in before["k"]],
    }
    assert len(list(tmp_path.glob("site/tables/*"))) == 1
    assert owner.get(f"{path}.json", query_string={"q": "k=a"}).status_code == 200


def test_a_change_that_loses_nothing_is_made_at_once(site, owner):
    path = owner.store()
    form = {"rename-1": "size", "rename-2": "pet", "type-3": "text"}
    assert owner.press(changing(owner, path), "store", **form).request.path == path
    owner.press(changing(owner, path), "store", **{"type-3": "number"})
    assert (stored(site)["size"][0], stored(site)["kg"]) == ("cat", [4, 30.5, None, 3.5])
    owner.press(replacing(owner, path, PETS), "store")
    assert stored(site)["size"][0] == "cat"


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ({"rename-1": "KG"}, "Two columns would be named"),
        ({"place-1": "9"}, "from 1 to 3"),
        ({"order-1": "emu"}, "not a category"),
        ({"type-1": "colour"}, "not a choice"),
        ({f"type-{n}": "skip" for n in (1, 2, 3)}, "Keep at least one"),
    ],
)
def test_a_bad_change_is_explained(site, owner, form, words):
    path = owner.store()
    before, response = stored(site), owner.press(changing(owner, path), "store", **form)
    assert (response.status_code, words in response.text) == (400, True)
    assert stored(site) == before


def test_a_doubtful_date_is_asked_about_and_the_answer_kept(site, owner):
    path = owner.store("day,n\n01/02/2024,1\n03/04/2024,2", **{"type-1": "text"})
    draft = changing(owner, path)
    assert "the day or the month?" in owner.press(draft, "store", **{"type-1": "date"}).text
    owner.press(draft, "preview", dates="month-first")
    owner.press(draft, "store")
    assert stored(site)["day"][0] == dt.date(2024, 1, 2)
    owner.press(replacing(owner, path, "day,n\n05/06/2024,1\n03/04/2024,2"), "store")
    assert stored(site)["day"][0] == dt.date(2024, 5, 6)


def test_a_change_cannot_pass_the_quota(site, owner, make_site):
    path = owner.store()
    before, guest = stored(site), Guest(make_site(guest_mb=0))
    guest.client.set_cookie("workings", owner.client.get_cookie("workings").value)
    assert "0 MB" in guest.press(changing(guest, path), "store", **{"rename-1": "a"}).text
    assert stored(site) == before


def aged(site, guest):
    draft = guest.send(PETS).location
    site.extensions["drafts"].update(draft.rpartition("/")[2], created=utc_now() - dt.timedelta(2))
    return draft


def test_an_old_upload_does_not_open_and_goes_at_start_up(site, owner, make_site, tmp_path):
    assert owner.get(aged(site, owner)).status_code == 404
    fresh = owner.send(PETS).location
    aged(site, owner)
    (tmp_path / "site/uploads/orphan").write_text(PETS)
    make_site()
    assert [path.name for path in tmp_path.glob("site/uploads/*")] == [fresh.rpartition("/")[2]]


def test_an_old_upload_goes_though_nobody_visits(make_site, monkeypatch, tmp_path):
    monkeypatch.setattr(drafts, "_SWEEP_SECONDS", 0.01)
    site = make_site()
    aged(site, Guest(site))
    for _ in range(3000):
        if not (left := list(tmp_path.glob("site/uploads/*"))):
            break
        time.sleep(0.01)
    assert not left


def test_a_deleted_table_leaves_no_row_and_no_upload(site, owner, tmp_path):
    path = owner.store(title="Secret", **{"order-1": "dog, cat"})
    owner.get(replacing(owner, path, PETS))
    owner.get(changing(owner, path))
    site.extensions["store"].delete(path.rpartition("/")[2])
    with closing(sqlite3.connect(tmp_path / "site/workings.db")) as database:
        rows = "".join(database.iterdump()).lower()
    assert not [word for word in ("secret", "dog", '"kg"') if word in rows]
    assert not list(tmp_path.glob("site/uploads/*"))
