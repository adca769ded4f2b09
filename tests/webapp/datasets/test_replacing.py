"""A newer file is read as the table was, and nothing is lost or changed in silence."""

import datetime as dt
import random
import re

import pytest

from tests.support.sites import Guest
from tests.support.stored_tables import columns, replacing, stored
from tests.support.workbooks import workbook
from webapp.datasets.importing.formats import delimited_text as text_grid
from webapp.db.models.tables import TABLES

WEATHER = "zip,temp,sky,who\n10001,60,sun,ann\n10002,-999,rain,bob\n10003,70,fog,cy\n"
CHOSEN = ["--missing=temp=-999", "--type=zip=text", "--type=who=skip", "--rename=temp=degrees"]
CHOSEN += ["--order=sky=sun,fog,rain", "--role=temp=data"]


def saved_workbook(path, **sheets):
    workbook(**sheets).save(path)
    return path.read_bytes()


@pytest.fixture
def load(site, workings, tmp_path):
    def load(content, *options, fails=False):
        path = tmp_path / "file"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return workings("import", path, "--name=t", "--public", "--replace", *options, fails=fails)

    return load


def forget(site):
    """Makes the table one that the first release stored."""
    store = site.extensions["store"]
    record = store.find()
    del record.description["recipe"]
    store.update(record.slug, description=record.description)


def test_every_choice_outlasts_any_order_of_columns_and_any_title(site, load):
    load(WEATHER, *CHOSEN)
    cells = {"zip": ["20001", "20002", "20003"], "temp": ["-999.0", "NA", "66"]}
    cells |= {"sky": ["rain", "sun", "sun"], "who": ["di", "ed", "flo"]}
    draw = random.Random(1)
    for _ in range(12):
        names = draw.sample(list(cells), 4)
        rows = [names, *zip(*(cells[name] for name in names), strict=True)]
        mark = draw.choice(",\t|")
        load("Weather\n" * draw.randrange(4) + "\n".join(map(mark.join, rows)))
        assert list(stored(site).items()) == [
            ("zip", cells["zip"]),
            ("degrees", [None, None, 66]),
            ("sky", cells["sky"]),
        ]
        assert (columns(site)["degrees"].missing, columns(site)["degrees"].role) == (2, "data")
        assert columns(site)["sky"].categories == ["sun", "rain"]
    load(WEATHER)
    assert columns(site)["sky"].categories == ["sun", "fog", "rain"]


def test_new_and_gone_columns_are_named_and_choices_wait_for_a_return(site, load):
    load(WEATHER, *CHOSEN)
    said = load("wind,zip,who\n3,1,x\n4,2,y\n", "--type=wind=number")
    assert all(each in said for each in ("“degrees” is gone", "“sky” is gone", "“wind” is new"))
    load("zip,wind\n1,3\n2,4\n")
    load(WEATHER)
    assert stored(site).keys() == {"zip", "degrees", "sky"}
    assert stored(site)["degrees"] == [60, None, 70]


def test_options_given_now_outrank_the_old_ones_and_are_kept(site, load):
    load(WEATHER, *CHOSEN)
    load(WEATHER, "--missing=temp=60", "--type=zip=number")
    load(WEATHER)
    assert (stored(site)["degrees"], stored(site)["zip"][0]) == ([None, -999, 70], 10001)


@pytest.mark.parametrize(
    ("first", "options", "second", "mend"),
    [
        ("a,b\nx,1\ny,2\nz,3", [], "a,b\nx,1\ny,about 2\nz,3", "--type b=number"),
        ("a,b\nx,1\ny,ill\nz,3", ["--type=b=number"], "a,b\nx,1\ny,90+\nz,3", "--type b=text"),
        ("a,b\nx,1 kg\ny,2 kg", [], "a,b\nx,1 lb\ny,2 lb", "--type b=number"),
        ("a,b\nx,-9\ny,2", ["--missing=b=-9"], "a,c\nx,-9\ny,2", "--rename c=b"),
        ("a,b\nx,-9\ny,2", ["--missing=b=-9"], "a,b,c\nx,1,-9\ny,2,3", "--missing c=-9"),
        ("n,mail\n1,x\n2,y", ["--type=mail=skip"], "post,n\nx,1\ny,2", "--type post=skip"),
        ("a,b\nx,1\ny,2\nAll,3", ["--footer=last"], "a,b\nx,1\ny,2\nz,5", "--footer keep"),
        ("a,b\nx,1\ny,2\nz,5", ["--footer=keep"], "a,b\nx,1\ny,2\nTotal,3", "--footer last"),
        ("a,b\nx,1\ny,2", [], "c,d\nx,1\ny,2", "--accept-changes"),
        ("1,2,7\n3,4,8", [], "1,2,3,9\n3,4,5,9", "--accept-changes"),
        (
            "a,n\n01/02/2024,1\n13/02/2024,2",
            [],
            "a,n,b\n01/02/2024,1,02/13/2024\n03/02/2024,2,02/14/2024",
            "--dates month-first",
        ),
    ],
)
def test_the_command_stops_and_names_an_option_that_works(site, load, first, options, second, mend):
    load(first, *options)
    before = stored(site)
    assert mend in load(second, fails=True)
    assert stored(site) == before
    load(second, *mend.split())
    load(second)  # the answer is kept


def test_cells_that_were_lost_on_purpose_are_not_asked_about_again(site, load):
    load("a,b\nx,1\ny,ill\nz,3", "--type=b=number")
    load("a,b\nx,ill\ny,ill\nz,4")
    assert stored(site)["b"] == [None, None, 4]


def test_a_first_na_is_missing_in_a_file_with_subtotals_too(site, load):
    load("a,b\nx,-9\ny,2", "--missing=b=-9")
    load("a,b\nx,1\ny,2\nSubtotal,3\nz,NA\nv,4\nw,5\nSubtotal,9")
    assert stored(site)["b"] == [1, 2, None, 4, 5]


def test_codes_stay_text_when_no_leading_zero_shows_it(site, load):
    load("zip,n\n02134,1\n10001,2")
    load("zip,n\n10001,1\n10002,2")
    assert stored(site)["zip"] == ["10001", "10002"]


def test_an_old_encoding_answers_the_question_but_is_not_forced(site, load):
    load("town,n\nŁódź,1\nx,2".encode("cp1250"), "--encoding=windows-1250")
    for town, encoding in [("Plzeň", "utf-8"), ("Oslo", "ascii"), ("Győr", "cp1250")]:
        load(f"town,n\n{town},1\nx,2".encode(encoding))
        assert stored(site)["town"][0] == town


def test_decimals_and_dates_are_read_as_before_unless_another_program_wrote_them(site, load):
    load("day;n\n31/01/2024;1,5\n01/02/2024;2")
    load("day;n\n01/02/2024;1.234\n03/02/2024;2")
    assert stored(site) == {"day": [dt.date(2024, 2, 1), dt.date(2024, 2, 3)], "n": [1234, 2]}
    load("day,n\n2024-01-01,1.234\n2024-01-02,2")
    assert stored(site)["n"] == [1.234, 2]


def test_the_top_of_the_table_is_found_by_its_names(site, load):
    load("made,by\nme,now\nid,1,2\na,5,6\nb,7,8", "--skip=2", "--header=yes")
    for title in ("", "made,by\n", "made,by\nme,now\nfor,you\n"):
        load(f"{title}id,1,2\nc,1,2\nd,3,4\ne,5,6")
        assert stored(site) == {"id": ["c", "d", "e"], "1": [1, 3, 5], "2": [2, 4, 6]}


def test_rows_are_not_skipped_blindly_where_there_are_no_names(site, load):
    load("run|7\nby|me\n1|2\n3|4\n5|6", "--skip=2", "--header=no")
    load("run|8\nby|you\n7|8\n9|1")
    assert stored(site)["column1"] == [7, 9]
    assert "--skip" in load("run|9\n1|2\n3|4\n5|6", fails=True)


def test_the_sheet_is_found_by_its_name_or_its_columns(site, load, tmp_path):
    def book(**sheets):
        return saved_workbook(tmp_path / "book.xlsx", **sheets)

    def marks(first):
        return [["who", "mark"], ["a", first], ["b", 2], ["c", 3]]

    costs = [["item", "cost"], ["x", 1], ["y", 2], ["z", 3]]
    load(book(Costs=costs, May=marks(10)), "--sheet=May")
    assert "“May” is read" in load(book(June=marks(0), May=marks(11)))
    assert stored(site)["mark"][0] == 11
    assert "“June” is read" in load(book(Costs=costs, June=marks(12)))
    assert stored(site)["mark"][0] == 12
    assert "--sheet" in load(book(July=marks(13), August=marks(14)), fails=True)
    load("who,mark\na,15\nb,2")
    assert stored(site)["mark"][0] == 15


def test_a_table_takes_its_own_download_and_then_its_usual_file(site, load, owner):
    load(WEATHER, *CHOSEN)
    before = stored(site)
    for content in (
        *(owner.get(f"/tables/t/download.{e}").data for e in ("csv", "parquet")),
        WEATHER,
    ):
        load(content)
        assert stored(site) == before


def test_an_old_table_recovers_what_its_notes_say_and_asks_about_the_rest(site, load):
    load(WEATHER, *CHOSEN)
    forget(site)
    said = load(WEATHER, fails=True)
    assert "--rename temp=degrees" in said
    assert "--type who=skip" in said
    before = stored(site)
    load(WEATHER, "--rename=temp=degrees", "--type=who=skip")
    assert stored(site) == before
    assert columns(site)["sky"].categories == ["sun", "fog", "rain"]


def test_the_browser_starts_from_the_old_choices_and_shows_what_differs(site, owner):
    path = owner.store(WEATHER, **{"missing-2": "-999", "rename-2": "degrees", "type-1": "text"})
    draft = replacing(owner, path, "temp,zip,wind\n-999,1,4\n64,2,5\n66,3,6\n")
    page = owner.get(draft).text
    assert re.search(r'name="missing-1"[^>]* value="-999"', page)
    assert all(each in page for each in ("“sky” is gone", "“wind” is new", "will have 3"))
    assert owner.press(draft, "store").request.path == path
    assert stored(site) == {"zip": ["1", "2", "3"], "degrees": [None, 64, 66], "wind": [4, 5, 6]}
    draft = replacing(owner, path, "temp,zip\n-999,1\n64,2\n")
    assert "no longer" in owner.press(draft, "store", **{"missing-1": ""}).text
    owner.press(draft, "store")
    assert stored(site)["degrees"] == [-999, 64]


def test_a_column_that_is_given_an_old_name_is_read_as_that_was(site, owner):
    path = owner.store("a,b\nx,-9\ny,2", **{"missing-2": "-9"})
    owner.press(replacing(owner, path, "a,c\nx,1\ny,-9"), "store", **{"rename-2": "b"})
    assert stored(site)["b"] == [1, None]


def test_old_choices_hold_after_a_question_or_another_sheet(site, owner, tmp_path):
    path = owner.store("é,1,2\nx,-9,1\ny,2,3", header="yes", **{"missing-2": "-9"})
    draft = replacing(owner, path, "by,me,now\né,1,2\nx,4,1\ny,-9,3".encode("cp1252"))
    owner.press(draft, "preview", encoding="windows-1252")
    owner.press(draft, "store")
    assert stored(site)["1"] == [4, None]
    one, two = [["é", "2"], ["x", 1], ["y", 2]], [["z", "1"], ["x", -9], ["y", 5]]
    draft = replacing(owner, path, saved_workbook(tmp_path / "book.xlsx", One=one, Two=two))
    owner.press(draft, "preview", sheet="Two")
    owner.press(draft, "store")
    assert stored(site)["1"] == [None, 5]


def test_a_replacement_starts_again_if_the_table_has_changed_since(site, owner):
    path = owner.store("a,b\nx,-9\ny,2")
    late, token = replacing(owner, path, "a,b\nx,-9\ny,3"), owner.token(f"{path}/about")
    owner.get(late)
    owner.press(replacing(owner, path, "a,b\nx,-9\ny,2"), "store", **{"missing-2": "-9"})
    form = {"do": "store", "csrf_token": token, "missing-2": ""}
    assert "changed meanwhile" in owner.client.post(late, data=form).text
    owner.press(late, "store")
    assert stored(site)["b"] == [None, 3]


def test_a_preview_closes_when_the_table_changes_hands(site, owner):
    path = owner.store()
    draft = replacing(owner, path, "a\n1")
    site.extensions["store"].update(path.rpartition("/")[2], TABLES.c.owner != "", owner="other")
    assert owner.get(draft).status_code == 404


@pytest.mark.parametrize(
    ("early", "late", "cell", "kind"),
    [
        ("5", "about 7", "“about 7” in data row 301", "text"),
        ("2024-01-31", "soon", "“soon” in data row 301", "text"),
        ("", "7", "“7” in data row 301", "number"),
        ("", "2024-01-31", "“2024-01-31” in data row 301", "date"),
    ],
)
def test_a_cell_past_the_preview_never_changes_a_type_unseen(
    site, owner, monkeypatch, early, late, cell, kind
):
    monkeypatch.setattr(text_grid, "CHUNK_BYTES", 512)
    draft = owner.send("n,x\n" + f"1,{early}\n" * 300 + f"1,{late}\n").location
    assert "so far" in owner.get(draft).text
    assert cell in owner.press(draft, "store").text
    assert not site.extensions["store"].entries()
    owner.press(draft, "store")
    assert columns(site)["x"].kind == kind


def test_a_loss_past_the_preview_is_shown_before_replacing(site, owner, monkeypatch):
    monkeypatch.setattr(text_grid, "CHUNK_BYTES", 512)
    path = owner.store("n,x\n1,2\n3,4", **{"type-2": "number"})
    draft = replacing(owner, path, "n,x\n" + "1,5\n" * 300 + "1,90+\n")
    assert "would lose 1 cell: “90+”" in owner.press(draft, "store").text
    assert len(stored(site)["x"]) == 2
    assert owner.press(draft, "store").request.path == path


def test_corrections_outlast_a_look_at_another_sheet(site, owner, tmp_path):
    one, two = [["a", "b"], ["x", -9], ["y", 2]], [["b", "c"], [-9, 1], [3, -9]]
    draft = owner.send(saved_workbook(tmp_path / "book.xlsx", One=one, Two=two)).location
    page = owner.press(draft, "preview", sheet="Two", **{"missing-2": "-9", "rename-1": "A"}).text
    assert re.search(r'name="missing-1"[^>]* value="-9"', page)
    owner.press(draft, "preview", sheet="One", **{"missing-1": "-9", "rename-1": ""})
    owner.press(draft, "store")
    assert stored(site) == {"A": ["x", "y"], "b": [None, 2]}


def test_numbered_headings_do_not_catch_another_column_s_choice(site, load, make_site):
    content = "student,1,2,3\ns1,5,7,9\ns2,4,6,8\n"
    load(content, "--header=yes", "--type=1=skip", "--rename=#3=two")
    assert list(stored(site)) == ["student", "two", "3"]
    guest = Guest(other := make_site("other"))
    guest.store(content, header="yes", **{"type-1": "skip", "rename-3": "two"})
    assert list(stored(other)) == ["1", "two", "3"]
    query = {"data": content, "read_header": "yes", "read_type": ["1=text", "#4=text"]}
    assert guest.get("/lessons/test-total.json", query_string=query).json["answer"] == {"2": [7, 6]}


MARKS = [["who", "mark"], ["a", 1], ["b", 2], ["c", 3]]


def test_a_new_sheet_that_fits_is_asked_about_unless_the_old_one_was_chosen(
    site, load, owner, tmp_path
):
    def book(*months):
        return saved_workbook(tmp_path / "book.xlsx", **dict.fromkeys(months, MARKS), Info=[["x"]])

    load(book("Jan"))
    load(book("Jan"))
    said = load(book("Jan", "Feb"), fails=True)
    assert "“Feb” would fit as well" in said
    assert "--sheet" in said
    load(book("Jan", "Feb"), "--sheet=Feb")
    assert "new sheet" not in load(book("Jan", "Feb"))
    said = load(book("Jan", "Feb", "Mar"))
    assert "1 new sheet, “Mar”" in said
    assert "“Feb” is read" in said
    path = owner.store(book("Jan"))
    draft = replacing(owner, path, book("Jan", "Feb"))
    assert "“Feb” would fit as well" in owner.get(draft).text
    assert "would fit as well" not in owner.press(draft, "preview", sheet="Feb").text


def test_a_missing_value_spelt_another_way_in_text_is_asked_about(site, load):
    load("id;code\na;1\nb;-999\nc;2", "--type=code=text", "--missing=code=-999,99")
    newer = "id;code\na;-999.0\nb;-999,00\nc;099\nd;-9990"
    said = load(newer, fails=True)
    mend = 'code=-999,99,"-999,00",-999.0'
    assert f"--missing '{mend}'" in said
    load(newer, f"--missing={mend}")
    assert stored(site)["code"] == [None, None, "099", "-9990"]


def test_a_change_to_or_from_percentages_warns_of_the_scale(load, tmp_path):
    text = "who,share\na,95%\nb,80%"
    book = saved_workbook(tmp_path / "book.xlsx", One=[["who", "share"], ["a", 0.95], ["b", 0.8]])
    load(text)
    assert "0.95" in load(book, fails=True)
    load(book, "--type=share=number")
    assert "hundredfold" in load(text, fails=True)


def test_a_request_to_confirm_is_not_headed_as_a_fault(owner):
    draft = replacing(owner, owner.store("a,b\nx,1\ny,2"), "a,b\nx,1\ny,2")
    page = owner.press(draft, "store", **{"type-2": "text"}).text
    assert "Confirm these changes" in page
    assert "cannot be stored" not in page
