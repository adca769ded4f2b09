import os
import threading

import pytest

from tests.support.sites import PETS
from webapp.views.tables import upload


def rows(guest, path):
    answer = guest.get(f"{path}/rows.json").json["answer"]
    return [answer["columns"], *answer["data"]]


def test_the_preview_says_how_the_file_was_read(owner):
    text = owner.get(owner.send("Sales\n\nland;n\nDE;NA\nNA;2,5\nFR;1\nTotal;3,5\n").location).text
    for words in (
        "3 rows, 2 columns",
        "Found: Semicolons",
        "starting “Sales”",
        "the totals row",
        "“NA” is read as missing",
        "“NA” is read as a value",
    ):
        assert words in text


def test_every_choice_can_be_changed(owner):
    choices = {"skip": "1", "header": "no", "footer": "keep", "rename-1": "grade"}
    choices |= {"type-2": "text", "missing-2": "-9", "type-3": "skip", "order-1": "z, Total"}
    path = owner.store("a,b,c\nx,1,1\nz,-9,1\nTotal,3,2\n", **choices)
    assert rows(owner, path) == [["grade", "column2"], ["x", "1"], ["z", None], ["Total", "3"]]
    assert "z, Total, x" in owner.get(f"{path}/about").text


def test_a_bad_choice_leaves_the_columns_there_to_mend(owner):
    response = owner.press(owner.send(PETS).location, "store", **{"order-1": "cat, emu"})
    assert response.status_code == 400
    assert "“emu” is not a category" in response.text
    assert 'value="cat, emu"' in response.text


def test_questions_must_be_answered(owner):
    draft = owner.send('café,amount\n01/02/2024,"1,234"\n'.encode("cp1252")).location
    page = owner.get(draft).text
    assert "not UTF-8" in page
    assert page.partition('name="encoding">')[2].split('"')[1] == "windows-1252"
    page = owner.press(draft, "store", encoding="windows-1252").text
    assert "the day or the month?" in page
    assert "thousands or decimals?" in page
    answers = {"encoding": "windows-1252", "dates": "month-first", "decimal": "point"}
    path = owner.press(draft, "store", **answers).request.path
    assert rows(owner, path) == [["café", "amount"], ["2024-01-02", 1234]]


def test_nothing_sent_and_an_empty_file_are_explained(owner):
    assert "Nothing was sent" in owner.client.post("/uploads").text
    assert "no rows" in owner.get(owner.send("").location).text


def test_a_discarded_upload_is_gone(owner, tmp_path):
    draft = owner.send(PETS).location
    owner.press(draft, "discard")
    assert owner.get(draft).status_code == 404
    assert not list(tmp_path.glob("site/uploads/*"))


def test_sending_the_form_twice_stores_one_table(site, owner):
    draft = owner.send(PETS).location
    form = {"do": "store", "csrf_token": owner.token(draft)}
    first, second = (owner.client.post(draft, data=form, follow_redirects=True) for _ in "12")
    assert first.request.path == second.request.path
    assert len(site.extensions["store"].entries()) == 1


def test_a_long_import_shows_progress_and_a_failed_one_stores_nothing(
    site, owner, monkeypatch, tmp_path
):
    go_on = threading.Event()

    def run_out_of_room(_):
        go_on.wait(60)
        raise OSError(28, "No space left on device")

    draft = owner.send(PETS).location
    monkeypatch.setattr(upload, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(os, "fsync", run_out_of_room)
    assert "<progress" in owner.press(draft, "store").text
    go_on.set()
    while "<progress" in (page := owner.get(draft).text):
        pass
    assert "No space left on device" in page
    assert not site.extensions["store"].entries()
    assert not list(tmp_path.glob("site/tables/*"))


def test_an_import_whose_process_died_can_be_tried_again(site, owner):
    draft = owner.send(PETS).location
    site.extensions["drafts"].update(draft.rpartition("/")[2], progress=0.5)
    assert "was interrupted" in owner.get(draft).text
    assert owner.press(draft, "store").request.path.startswith("/tables/")


@pytest.mark.parametrize("count", ["", "n"])
def test_the_csv_of_a_probability_holds_every_row_that_was_counted(owner, count):
    path = owner.store("x,n\n" + "".join(f"{x},2\n" for x in range(200)))
    query = {"q": "x>=150 | x>=80", "count": count}
    lines = owner.get(f"{path}.csv", query_string=query).text.splitlines()[1:]
    assert (len(lines), sum("✓" in line for line in lines)) == (120, 50)
    assert "The CSV holds all" in owner.get(path, query_string=query).text
