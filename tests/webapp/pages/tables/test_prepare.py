"""The Prepare tab, and the steps on their way through tabs, lessons and exports."""

import html
import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pandas as pd
import pytest

from tests.support.databases import Site
from webapp.lessons import catalogue
from webapp.pages.tables.base import views

SHOP = (
    "pet,size,net pay,kg,likes,born\n"
    "cat,S,10,4,tea; milk,2024-01-31\n"
    "dog,L,30,30.5,milk,2023-07-04\n"
    "dog,M,20,,,2024-02-29\n"
    "hen,S,5,0,tea,2022-12-25\n"
)
PRICES = "pet,price\ncat,3\ndog,7\nyak,90\n"


@pytest.fixture
def shop(owner):
    return owner.store(SHOP)


def columns_of(guest, path, **query):
    reply = guest.get(f"{path}/rows.json", query_string=query)
    assert reply.status_code == 200, reply.text
    answer = reply.json["answer"]
    return dict(zip(answer["columns"], map(list, zip(*answer["data"], strict=True)), strict=True))


def added(guest, path, kind, **controls):
    reply = guest.get(f"{path}/prepare", query_string={"kind": kind, "do": kind, **controls})
    assert reply.status_code == 302, re.findall(r'class="error".*', reply.text)
    return parse_qs(urlsplit(reply.location).query)["derive"]


def links(page):
    found = re.findall(r'<a href="([^"]+)"[^>]*>([^<]+)</a>', page.text)
    return {html.unescape(label): html.unescape(url) for url, label in found}


def test_each_kind_of_step_is_made_with_controls_alone(owner, shop):
    prices = owner.store(PRICES).removeprefix("/tables/")
    pay = {"column": "net pay"}
    for kind, controls, name, cells in [
        ("arithmetic", pay | {"second": "kg"}, "net_pay_per_kg", [2.5, 30 / 30.5, None, None]),
        (
            "arithmetic",
            pay | {"sign": "-", "number": "-0,5", "name": "x"},
            "x",
            [10.5, 30.5, 20.5, 5.5],
        ),
        (
            "function",
            pay | {"function": "centred"},
            "net_pay_centred",
            [-6.25, 13.75, 3.75, -11.25],
        ),
        (
            "condition",
            {"column": "kg", "relation": ">", "value": "3"},
            "kg_test",
            ["yes", "yes", None, "no"],
        ),
        (
            "condition",
            {"column": "pet", "value": "dog", "then": "1", "otherwise": "0"},
            "pet_test",
            [0, 1, 1, 0],
        ),
        (
            "bins",
            pay | {"how": "edges", "edges": "10"},
            "net_pay_bin",
            ["≤ 10", "> 10", "> 10", "≤ 10"],
        ),
        (
            "bins",
            pay | {"how": "count", "edges": "2", "labels": "lo, hi"},
            "net_pay_bin",
            ["lo", "hi", "hi", "lo"],
        ),
        (
            "date",
            {"piece": "weekday"},
            "born_weekday",
            ["Wednesday", "Tuesday", "Thursday", "Sunday"],
        ),
        (
            "recode",
            {"column": "pet", "to_0_0": 'a "pet"', "to_0_1": 'a "pet"'},
            "pet_recoded",
            [*['a "pet"'] * 3, "hen"],
        ),
        (
            "recode",
            {"column": "pet", "to_0_0": "1.5", "to_0_1": "2", "to_0_2": "missing"},
            "pet_recoded",
            [1.5, 2, 2, None],
        ),
        ("split", {}, "likes_tea", ["yes", "no", None, "yes"]),
        ("stack", {"columns": ["net pay", "kg"]}, "value", [10, 4, 30, 30.5, 20, None, 5, 0]),
        ("join", {"other": prices}, "price", [3, 7, 7, None]),
        ("join", {"other": prices, "unmatched": "drop"}, "price", [3, 7, 7]),
    ]:
        steps = added(owner, shop, kind, **controls)
        assert columns_of(owner, shop, derive=steps)[name] == cells, steps
    assert list(columns_of(owner, shop)) == SHOP.split("\n")[0].split(",")


def test_a_step_that_fails_is_not_added_and_keeps_what_was_typed(owner, shop):
    query = {"kind": "stack", "do": "stack", "columns": ["pet", "kg"], "names_to": "my name"}
    page = owner.get(f"{shop}/prepare", query_string=query)
    assert page.status_code == 400
    assert "“pet” and “kg” hold different kinds" in page.text
    assert 'value="my name"' in page.text


def test_steps_are_listed_undone_and_carried(owner, shop):
    steps = ["double = 2 * kg", "heavy = kg > 3"]
    page = owner.get(f"{shop}/prepare", query_string={"derive": steps})
    found = links(page)
    assert parse_qs(urlsplit(found["Undo step 1"]).query)["derive"] == steps[1:]
    assert "as it is stored" in owner.get(found["Undo all steps"]).text
    for label in [*(each.tab for each in views().values()), "Regression", "CSV"]:
        assert parse_qs(urlsplit(found[label]).query)["derive"] == steps, label
    for tab in views().values():
        reply = owner.get(found[tab.tab])
        assert reply.status_code == 200, tab
        assert 'aria-label="Read as"' in reply.text, tab
        onward = (url for url in links(reply).values() if url.startswith(f"{shop}/rows?"))
        assert all("derive=" in url for url in onward), tab
    rows = owner.get(f"{shop}/rows.csv", query_string={"derive": "\r\n".join(steps)}).text
    assert rows.splitlines()[1].endswith(",8.0,yes")


def test_a_prepared_table_is_saved_as_a_new_one(owner, stranger, shop):
    steps = ['band = cut(net pay, [5, 10], labels = ["Total", "NA", "007"])', "r = net pay / kg"]
    query = {"derive": steps, "where": "pet != cat"}
    address = links(owner.get(f"{shop}/prepare", query_string=query))["Save as a new table"]
    form = {"title": "Ready", "csrf_token": owner.token(address)}
    assert stranger.get(address).status_code == 404
    saved = owner.client.post(address, data=form, follow_redirects=True).request.path
    assert saved.startswith("/tables/ready")
    assert columns_of(owner, saved) == columns_of(owner, shop, **query)
    assert columns_of(owner, saved, sort="band")["band"] == ["Total", "007", "007"]
    assert stranger.get(f"{saved}/rows").status_code == 404


def test_a_joined_table_is_as_private_as_any(owner, stranger):
    private = owner.store("age,secret\n<=30,swordfish\n").removeprefix("/tables/")

    def joined(guest, name):
        return guest.get("/tables/customers/rows", query_string={"derive": f"join {name} on age"})

    mine = joined(owner, private)
    assert "swordfish" in mine.text
    assert "no-store" in mine.headers["Cache-Control"]
    assert "page=" not in mine.text  # no offer of a link that carries the data
    for name in (private, "no-such-table"):
        theirs = joined(stranger, name)
        assert (theirs.status_code, "swordfish" in theirs.text) == (400, False)
        assert "There is no such table, or it is private" in theirs.text


def test_a_link_that_carries_its_table_keeps_the_steps(owner, stranger, shop):
    page = owner.get(shop, query_string={"derive": "r = 2 * kg", "q": "r > 7"})
    offer = next(url for url in links(page).values() if "page=" in url)
    path, query = re.search(r'(/tables/~[\w-]+)\?([^"<\s]+)', owner.get(offer).text).groups()
    answer = stranger.get(f"{path}.json?{html.unescape(query)}").json["answer"]
    assert (answer["numerator"], answer["denominator"]) == (2, 3)


def test_a_join_lists_the_rows_without_a_partner(owner, shop):
    prices = owner.store(PRICES).removeprefix("/tables/")
    for part, lines in {"keys-1-1": ["hen,1"], "keys-1-2": ["yak,1"]}.items():
        query = {"derive": f"join {prices} on pet", "part": part}
        assert owner.get(f"{shop}/prepare.csv", query_string=query).text.splitlines()[1:] == lines


def test_a_summary_never_answers_for_a_changed_column(tmp_path):
    draw, site = np.random.default_rng(1), Site(tmp_path / "site")
    frame = pd.DataFrame({"g": draw.choice(["p", "q"], 40_000), "k": draw.integers(0, 5, 40_000)})
    frame["x"] = draw.normal(size=40_000)
    frame.to_parquet(tmp_path / "long.parquet")
    site.run("import", tmp_path / "long.parquet", "--name", "long", "--public")
    k, is_p = frame.k, frame.g == "p"
    for step, question, hits in [
        ("", "k + 1 > 3", k > 2),
        ("y = k + x", "g = p, k > 2", is_p & (k > 2)),
        ("y = k + x", "g = p, y > 2", is_p & (k + frame.x > 2)),
        ("k = 4 - k", "g = p, k > 2", is_p & (k < 2)),
    ]:
        assert site.ask("long", q=question, derive=step)["numerator"] == hits.sum()
    assert site.ask("long", q="g = p", derive="stack k, x")["numerator"] == 2 * is_p.sum()
    table = site.get("/tables/long/groups.csv", by="g", of="x", derive="x = x + 100").text
    assert f"{frame.x[is_p].mean() + 100:.6f}"[:-1] in table


def test_numbers_with_a_stray_word_are_read_as_in_lessons(ask):
    data = "mark\n" + "\n".join(map(str, [*range(1, 20), "absent"]))
    result = ask(
        "/lessons/hypothesis-tests", test="one-mean", data=data, derive="y = 2 * mark", columns="y"
    )
    assert result["answer"]["estimate"] == 20
    assert any("“absent”" in notice for notice in result["notices"])


def test_a_column_of_percentages_is_tested_in_its_own_unit(owner):
    marks = owner.store("score\n5%\n12%\n")
    assert columns_of(owner, marks, derive="ok = score > 10%")["ok"] == ["no", "yes"]


def test_a_question_about_a_step_respells_only_that_step(choices):
    query = {"data": "x,y\n1,2\n2,5\n3,5", "derive": ["u = x", "v = y * 1,000"], "formula": "v ~ u"}
    slopes = {k: r["answer"]["coefficients"][1] for k, r in choices("/regression", **query).items()}
    assert slopes == {"1000": 1500, "1": 1.5}


def test_every_lesson_on_a_table_takes_steps(client):
    examples = {
        lesson.path: example.query
        for lesson in catalogue.lessons()
        for example in lesson.examples
        if {"data", "table"} & set(example.query)
    }
    assert len(examples) > 5
    for path, query in examples.items():
        reply = client.get(f"{path}.json", query_string={**query, "derive": "z = nowhere + 1"})
        assert "no column “nowhere”" in reply.json["errors"]["derive"], path


def test_the_controls_stack_several_measures(owner):
    path = owner.store("who,kg_pre,cm_pre,kg_post,cm_post\nAnn,60,170,58,171\nBen,80,180,81,182\n")
    ticked = ["kg_pre", "cm_pre", "kg_post", "cm_post"]
    steps = added(owner, path, "stack", columns=ticked, measures="several", names_to="when")
    assert columns_of(owner, path, derive=steps) == {
        "who": ["Ann", "Ann", "Ben", "Ben"],
        "when": ["pre", "post"] * 2,
        "kg": [60, 58, 80, 81],
        "cm": [170, 171, 180, 182],
    }
