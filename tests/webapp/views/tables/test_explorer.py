"""The explorer on people's own tables: identifiers, unknown classes, and what answers say."""

import html
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support.sites import Guest
from webapp.pages.tables.base import views

AGES = [25, 21, 30, 22, 28, 33, 24, 27, 31, 29, 23, 26]
SHOP = "subject,age,colour,buys\n" + "".join(
    f"{n},{age},{'red' if n % 3 else 'blue'},{'yes' if age > 27 else 'no'}\n"
    for n, age in enumerate(AGES, 1)
)


def text(response):
    return " ".join(html.unescape(re.sub("<[^>]+>", "", response.text)).split())


def ranked(guest, path, **query):
    reply = guest.get(f"{path}/information.json", query_string={"target": "buys", **query})
    return sorted(reply.json["answer"]["columns"])


def test_close_ages_are_data_and_the_tree_says_what_it_used(owner):
    path = owner.store(SHOP)
    answer = owner.get(f"{path}/tree.json?target=buys").json["answer"]
    assert (answer["nodes"][0]["column"], answer["correct"]) == ("age", 12)
    page = text(owner.get(f"{path}/tree?target=buys"))
    assert "The tree predicts buys from age. Tried but not used: colour." in page
    assert re.search("“subject” is left out as an identifier.* “Take as data”", page)


def test_any_reader_overrules_identifiers_in_a_ranking_or_a_tree(owner):
    path = owner.store(SHOP)
    assert ranked(owner, path) == ["age", "colour"]
    assert ranked(owner, path, as_data="subject", as_identifier="age") == ["colour", "subject"]
    tree = owner.get(f"{path}/tree.json?target=buys&as_identifier=age").json["answer"]
    assert "age" not in [node["column"] for node in tree["nodes"]]
    both = owner.get(f"{path}/tree.json?target=buys&as_identifier=age&as_data=age")
    assert "as_identifier" in both.json["errors"]


def test_a_column_with_many_values_is_ranked_once_it_is_called_data(owner):
    path = owner.store("word,buys\n" + "".join(f"w{n % 30},{'ab'[n % 2]}\n" for n in range(40)))
    assert (ranked(owner, path), ranked(owner, path, as_data="word")) == ([], ["word"])


def test_the_preview_and_the_manage_page_overrule_them(owner, stranger):
    path = owner.store(SHOP, **{"role-1": "data"})
    assert ranked(owner, path) == ["age", "colour", "subject"]
    form = {"identifiers": ["subject", "age"], "csrf_token": owner.token(f"{path}/about")}
    assert stranger.client.post(f"{path}/identifiers", data=form).status_code == 404
    assert owner.client.post(f"{path}/identifiers", data=form).status_code == 303
    assert ranked(owner, path) == ["colour"]


def test_a_role_given_to_an_import_outlasts_new_rows(workings, owner, pets):
    pets.write_text(SHOP)
    workings("import", pets, "--name=shop", "--public", "--role=subject=data")
    assert "identifier" not in workings("import", pets, "--name=shop", "--public", "--replace")
    assert ranked(owner, "/tables/shop") == ["age", "colour", "subject"]


@pytest.mark.parametrize("restored", [False, True])
def test_an_earlier_release_s_identifiers_are_judged_again(
    restored, workings, make_site, pets, tmp_path
):
    pets.write_text(SHOP)
    workings("import", pets, "--name=shop", "--public")
    with closing(sqlite3.connect(tmp_path / "site" / "workings.db")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '0005'")
        database.execute("ALTER TABLE drafts DROP COLUMN review")
        database.execute(
            "UPDATE stored_tables SET description = json_set(description, "
            "'$.columns[0].identifier', json('false'), '$.columns[1].identifier', json('true'))"
        )
    if restored:
        (tmp_path / "site" / "secret_key").touch()
        backup = shutil.make_archive(tmp_path / "backup", "zip", tmp_path / "site")
        shutil.rmtree(tmp_path / "site")
        workings("restore", backup)
    assert ranked(Guest(make_site()), "/tables/shop") == ["age", "colour"]


def test_a_question_mark_is_not_a_class(owner):
    path = owner.store(SHOP + "13,40,red,?\n14,20,blue,?\n")
    for view in ("tree", "naive-bayes"):
        answer = owner.get(f"{path}/{view}.json?target=buys").json["answer"]
        assert sorted(answer["classes"]) == ["no", "yes"]
        assert (answer["denominator"], answer["left_out"]) == (12, 2)
        assert "not a class, which leaves out 2 rows" in text(
            owner.get(f"{path}/{view}?target=buys")
        )
    answer = owner.get(f"{path}/information.json?target=buys").json["answer"]
    assert (answer["denominators"], list(answer["bins"])) == ([12, 12], ["age"])
    kept = owner.get(f"{path}/tree.json?target=buys&missing=keep").json["answer"]
    assert "?" in kept["classes"]


def test_naive_bayes_opens_on_a_case_for_any_target(owner):
    page = owner.get(f"{owner.store(SHOP)}/naive-bayes?target=colour")
    assert page.status_code == 200
    assert re.search(r'name="case"[^>]*value="buys=no, age=25"', page.text)
    assert "this one is an example" in page.text
    assert "predicts that colour is" in text(page)


@pytest.mark.parametrize(
    ("column", "edges", "expected"),
    [
        ("share", "45% 55%", [45, 55]),
        ("share", "45 %, 55 %", [45, 55]),
        ("share", "45, 55", [45, 55]),
        ("pay", "$1,200.50 $2,000", [1200.5, 2000]),
        ("pay", "1,2,3", [1, 2, 3]),
        ("pay", "0,5 1,5", [0.5, 1.5]),
        ("pay", "1000:3000:1000", [1000, 2000, 3000]),
    ],
)
def test_edges_are_read_as_any_list_beside_their_column(owner, column, edges, expected):
    path = owner.store("share,pay\n40%,$900\n52%,$1500\n61%,$2500\n")
    query = {"columns": column, "bins": f"{column}: {edges}"}
    reply = owner.get(f"{path}/joint.json", query_string=query).json
    assert reply["answer"]["bins"] == {column: expected}


def test_a_question_about_edges_keeps_the_other_rules(owner):
    path = owner.store("a,b\n1,900\n2,1500\n2,2500\n")
    query = {"columns": ["a", "b"], "bins": "a: 1.5; b: 1,200 2,100"}
    offered = owner.get(f"{path}/joint.json", query_string=query).json["choices"]["bins"]
    found = [owner.get(each["url"]).json["answer"]["bins"] for each in offered]
    assert {"a": [1.5], "b": [1200, 2100]} in found
    assert {"a": [1.5], "b": [1.2, 2.1]} in found
    assert "bins" in owner.get(f"{path}/joint.json?columns=b&bins=b: widht 5").json["errors"]


def test_a_case_in_percent(owner):
    path = owner.store("share,y\n40%,a\n50%,a\n50%,b\n61%,b\n50%,b\n")
    reply = owner.get(f"{path}/naive-bayes.json", query_string={"target": "y", "case": "share=50%"})
    assert reply.json["answer"]["posteriors"] == pytest.approx([1 / 3, 2 / 3])


def test_groups_say_which_is_highest_and_which_is_lost(owner):
    path = owner.store("team,score,note\na,1,4\na,3,5\nb,8,absent\nb,10,7\nc,,9\n")
    page = text(owner.get(f"{path}/groups?by=team&of=score"))
    assert re.search(r"score is highest where team=b, at 9, and lowest where team=a, at 2", page)
    assert "no row in which “team” is “c”" in page
    errors = owner.get(f"{path}/groups.json?by=team&of=note").json["errors"]
    assert "“absent” in data row 3" in errors["of"]


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        (["1000000000000000.01", "1000000000000000.02", "1000000000000000.04"], True),
        (["1.00000000000000003", "1.00000000000000101", "1.00000000000000207"], True),
        (["1000000000000.4", "1000000000000.3", "1000000000000.5"], False),
        (["0.30000000000000004", "1.2345678901234567", "7.000000000000001"], False),
    ],
)
def test_digits_that_cannot_be_kept_are_pointed_out_where_they_matter(owner, cells, said):
    path = owner.store("\n".join(["x", *cells]))
    assert ("more digits than the 15" in text(owner.get(f"{path}/columns"))) == said


EXAM = "Sex,Passed,Mark,Hours\nF,Yes,7.5,4\nf,yes,6,2\nF,No,3,1\nM,Yes,8,7\n"


def test_symbols_are_asked_about_and_the_answer_is_carried_along(owner):
    path, query = owner.store(EXAM), {"q": "Passed=Yes | Sex=F"}
    offered = owner.get(f"{path}.json", query_string=query).json["choices"]["letter_case"]
    found = {each["label"]: owner.get(each["url"]).json["answer"] for each in offered}
    assert found["One value"]["probability"] == pytest.approx(2 / 3)
    assert found["Different values"]["probability"] == 1 / 2
    assert "One value" in text(owner.get(path, query_string=query))
    page = owner.get(path, query_string={**query, "letter_case": "ignored"})
    assert "“f” as “F”" in text(page)
    assert "as different values" not in text(page)
    for target in (f"{path}/tree", "/regression"):
        assert re.search(rf'href="{target}\?[^"]*letter_case=ignored', page.text)


def test_every_page_joins_spellings_and_rows_keep_them(owner):
    path = owner.store(EXAM)
    for view in views():
        assert owner.get(f"{path}/{view}".rstrip("/")).status_code in (200, 400), view
    tree = owner.get(f"{path}/tree.json?target=Passed&columns=Mark").json["answer"]
    assert sorted(tree["classes"]) == ["No", "Yes"]
    groups = owner.get(f"{path}/groups.json?by=Passed&of=Mark").json["answer"]
    assert sorted(groups["means"]) == pytest.approx([3, 21.5 / 3])
    listed = owner.get(f"{path}/rows.csv?where=Passed=Yes&sort=Sex").text.split()
    assert [line[:5] for line in listed[1:]] == ["F,Yes", "f,yes", "M,Yes"]


def test_a_lesson_s_filter_joins_spellings(owner):
    table = owner.store(EXAM).removeprefix("/tables/")
    query = {"table": table, "where": "Passed=Yes"}
    reply = owner.get("/lessons/test-total.json", query_string=query)
    assert reply.json["answer"]["Hours"] == [4, 2, 7]
    assert "counted together" in reply.text
    asked = owner.get("/lessons/test-total.json", query_string={**query, "where": "Sex=F"})
    one_value = asked.json["choices"]["letter_case"][1]["url"]
    assert owner.get(one_value).json["answer"]["Hours"] == [4, 2, 1]


def test_spellings_are_joined_among_hundreds_of_values(owner):
    path = owner.store("town\n" + "".join(f"t{n % 298}\n" for n in range(596)) + "Oslo\noslo\n")
    assert owner.get(f"{path}.json?q=town=Oslo").json["answer"]["numerator"] == 2


TALLY = "Region,Returned,{}\nNorth,yes,10\nNorth,no,40\nSouth,yes,30\nSouth,no,120\n"


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (TALLY.format("Orders"), True),
        (TALLY.format("Parcels"), True),
        ("Class,Lived,n\n1,yes,20\n1,no,12\n2,yes,11\n2,no,16\n", True),
        ("Colour,Votes\nred,4\nblue,9\ngreen,2\npink,7\ngrey,1\n", True),
        (TALLY.format("Orders") + "South,no,7\n", False),
        (TALLY.format("count").replace("120", "1.5"), False),
        ("Name,Age\nAda,31\nBo,45\nCy,28\n", False),
        (SHOP, False),
    ],
)
def test_a_tally_is_pointed_out(owner, rows, said):
    page = owner.get(f"{owner.store(rows)}/columns")
    assert (page.status_code, "looks already tallied" in page.text) == (200, said)


@pytest.mark.parametrize("name", ["count", "Freq", "Frequency"])
def test_a_column_named_as_counts_is_asked_about(owner, name):
    path = owner.store(TALLY.format(name))
    offered = owner.get(f"{path}.json?q=Returned=yes").json["choices"]["count"]
    replies = [owner.get(each["url"]) for each in offered]
    assert [each.json["answer"]["probability"] for each in replies] == [0.2, 0.5]
    assert not any("already tallied" in each.text for each in replies)
    assert "tallied in" not in text(owner.get(offered[1]["url"].replace(".json", "")))
    assert owner.get(f"{path}/rows.csv").status_code == 200
