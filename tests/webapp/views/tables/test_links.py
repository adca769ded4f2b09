"""Who can open a result's link, the link that carries its data, and embedding."""

import html
import json
import random
import re
import zlib
from base64 import urlsafe_b64encode
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest

from tests.support.people import join
from tests.support.sites import Guest

OFFER = "make a link that carries the data"
CLASS = """\
name,group,hours,mark,seen
Åsa,a,1.5,52,2024-01-05
Bo,b,2.25,57,2024-02-05
Cy,a,3.1,,2024-03-05
Di,b,4,71,2024-04-05
Ed,a,5.75,70,2024-05-05
Flo,b,6.5,88,2024-06-05
Gus,a,7,79,2024-07-05
"""


def href(page, words):
    return html.unescape(re.search(rf'href="([^"]+)"[^>]*>{words}', page.text)[1])


def offer(person, path, **query):
    return person.get(href(person.get(path, query_string=query, follow_redirects=True), OFFER))


def link_on(page):
    return html.unescape(re.search(r'id="data-link"[^>]*>([^<]+)', page.text)[1])


def as_json(link):
    parts = urlsplit(link)
    return f"{parts.path}.json?{parts.query}"


def slug(path):
    return path.rpartition("/")[2]


@pytest.fixture(scope="module")
def marks(app):
    """A guest of the whole site, and their table's path."""
    guest = Guest(app)
    return guest, guest.store(CLASS)


@pytest.mark.parametrize(
    ("path", "query"),
    [
        ("/regression", {"table": "{}", "formula": "mark ~ hours + group", "where": "hours>2"}),
        ("/lessons/k-means", {"table": "{}"}),
        ("/tables/{}/groups", {}),
        ("/tables/{}", {"q": "mark>60 | group=a"}),
        ("/tables/{}/rows", {}),
    ],
)
def test_the_link_gives_the_same_answer_on_a_site_without_the_table(marks, client, path, query):
    guest, table = marks
    path, query = path.format(slug(table)), {k: v.format(slug(table)) for k, v in query.items()}
    link = link_on(offer(guest, path, **query))
    assert slug(table) not in link
    assert client.get(path, query_string=query).status_code == 404
    mine = guest.get(f"{path}.json", query_string=query).json
    assert client.get(as_json(link)).json["answer"] == mine["answer"]
    page = client.get(link)
    assert "Whoever gets it gets the data in it" in page.text
    for each in set(re.findall(r'href="([^"]*~[^"]*)"', page.text)):
        if "." not in urlsplit(each).path:
            reply = client.get(html.unescape(each), follow_redirects=True)
            assert reply.status_code in (200, 400), each


def test_the_link_holds_only_the_columns_that_the_result_needs(marks, client):
    guest, table = marks
    page = offer(guest, "/regression", table=slug(table), formula="mark ~ hours")
    name = parse_qs(urlsplit(link_on(page)).query)["table"][0]
    rows = client.get(f"/tables/{name}/rows.csv").text
    assert ("2.25" in rows, "Flo" in rows, "2024" in rows) == (True, False, False)
    assert "name, group, seen, which this result does not need" in page.text


@pytest.mark.parametrize("seed", range(3))
def test_numbers_arrive_to_the_last_bit_and_outlast_the_table(owner, stranger, seed):
    numbers = np.random.default_rng(seed).normal(size=30) * 10.0 ** np.arange(-15, 15)
    table = owner.store("x\n" + "\n".join(map(repr, numbers.tolist())))
    link = link_on(offer(owner, "/lessons/test-total", table=slug(table)))
    owner.client.post(f"{table}/delete", data={"csrf_token": owner.token(f"{table}/delete")})
    assert owner.get(table).status_code == 404
    assert stranger.get(as_json(link)).json["answer"]["x"] == numbers.tolist()


def test_a_table_that_is_too_large_gets_other_ways(ann):
    numbers = random.Random(0)
    table = ann.store("x\n" + "\n".join(str(numbers.random()) for _ in range(2000)))
    page = offer(ann, "/lessons/test-total", table=slug(table))
    assert "too large for a link" in page.text
    assert "data-copy" not in page.text
    for way in ("Share it with named accounts", "download the table"):
        assert ann.get(href(page, way)).status_code == 200


def packed(columns):
    return "~" + urlsafe_b64encode(zlib.compress(json.dumps(columns).encode())).decode().strip("=")


def column(type_="int64", cells=("1", "2")):
    return ["x", type_, [], False, [], "", "", list(cells)]


@pytest.mark.parametrize(
    "name",
    [
        "~",
        "~é",
        packed([column()])[:-3],
        packed([]),
        packed({"x": 1}),
        packed([column(), column()]),
        packed([column(cells=["one"])]),
        packed([column("double", ["nan"])]),
        packed([column(cells=["1"] * 100_001)]),
    ],
    ids=range(9),
)
def test_a_damaged_link_is_explained(stranger, name):
    assert stranger.get(f"/tables/{packed([column()])}").status_code == 200
    for path in (f"/tables/{name}", f"/lessons/test-total?table={name}"):
        reply = stranger.get(path)
        assert (reply.status_code, "cut short or changed" in reply.text) == (400, True)


@pytest.mark.parametrize(
    "path",
    ["/tables/{}", "/tables/{}/link", "/tables/{}?view=embed", "/lessons/test-total?table={}"],
)
def test_a_private_table_looks_like_one_that_never_was(owner, stranger, path):
    name = slug(owner.store())
    replies = {each: stranger.get(path.format(each)) for each in (name, name[:-4] + "0000")}
    real, made_up = (
        (reply.status_code, reply.text.replace(each, ""), sorted(reply.headers.keys()))
        for each, reply in replies.items()
    )
    assert real == made_up
    assert (real[0], "a link that carries the data" in real[1]) == (404, True)


def test_a_result_says_who_can_open_it(site, ann, bob):
    table = ann.store()
    assert "so only you can open this link" in ann.get(table).text
    ann.click(ann.get(f"{table}/about"), "Share", names="bob")
    assert "so only you and bob can open this link" in ann.get(table).text
    assert "Copy embed code" not in ann.get(table).text
    assert "but only on this computer" in bob.get("/tables/customers").text
    public = bob.get("/tables/customers", base_url="http://stats.example")
    assert "Anyone can open this link." in public.text


def test_a_site_for_members_offers_no_embedding(make_site):
    page = join(make_site(require_sign_in=1), "ann").get("/tables/customers")
    assert "Members of this site can open this link" in page.text
    assert "Copy embed code" not in page.text


@pytest.mark.parametrize("path", ["/regression", "/tables/customers", "/practice/normal?student=7"])
def test_an_owner_of_tables_can_embed_a_public_result(marks, path):
    guest, _ = marks
    framed = guest.get(href(guest.get(path, follow_redirects=True), "Embed view"))
    assert (framed.status_code, "X-Frame-Options" in framed.headers) == (200, False)


def test_a_frame_shows_no_private_table_even_to_its_owner(marks):
    guest, table = marks
    framed = guest.get(f"{table}/rows?view=embed")
    assert (framed.status_code, "X-Frame-Options" in framed.headers) == (404, False)


def test_a_joined_table_is_named_as_what_keeps_others_out(marks):
    guest, _ = marks
    step = "join {} on age".format(slug(guest.store("age,band\n<=30,young\n")))
    page = guest.get("/tables/customers/rows", query_string={"derive": step}).text
    assert "A joined table is private, so only you, in this browser," in page
    assert "No link can carry a private table that is joined" in page
    assert "their own database" not in page
    assert OFFER not in page
