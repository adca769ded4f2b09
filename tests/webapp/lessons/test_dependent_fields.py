"""A change to one field leaves the fields that depend on it usable."""

import html
import re

import pytest

CHAIN, BAYES = "/lessons/markov-chain", "/lessons/bayes"


@pytest.mark.parametrize(
    ("query", "states"),
    [
        ({"p": ".8 .2; .3 .7", "states": "sun, cloud, rain"}, ["1", "2"]),
        ({"p": ".8 .2; .3 .7", "states": "£0, £1, £2, £3, £4", "start": "£2"}, ["1", "2"]),
        ({"p": "a,b,c\n.8,.2,0\n0,1,0\n0,0,1", "states": "sun, cloud, rain"}, ["a", "b", "c"]),
    ],
)
def test_an_examples_states_give_way_to_the_readers_chain(ask, query, states):
    reply = ask(CHAIN, n=1, **query)
    assert reply["answer"]["states"] == states
    assert any("example’s names" in each for each in reply["notices"])


def test_an_examples_hypotheses_give_way_to_the_readers(ask):
    query = {"hypotheses": "old, middle, new", "prior": ".5, .5", "likelihood": ".3, .1"}
    assert ask(BAYES, model="hypotheses", mine="0.75", **query)["verdict"]["correct"]


def test_the_readers_own_names_must_fit(client):
    reply = client.get(f"{CHAIN}.json", query_string={"p": ".8 .2; .3 .7", "states": "a, b, c"})
    assert "Give 2 names" in reply.json["errors"]["states"]


@pytest.mark.parametrize("path", ["/matrix/solve", "/matrix/lu", "/lessons/conjugate-gradient"])
@pytest.mark.parametrize(
    ("a", "b", "block", "after", "words"),
    [
        ("2 1; 1 3", "1; 2", "2\t0\t0\n0\t2\t0\n0\t0\t2", "1; 2; 0", "new entries are 0"),
        ("1 0 0; 0 1 0; 0 0 1", "1; 2; 7", "2\t0\n0\t2", "1; 2", "Left out: 7."),
        ("2 1; 1 3", "1; 2; 7", "2\t0\t0\n0\t2\t0\n0\t0\t2", "1; 2; 7", ""),
    ],
)
def test_a_block_pasted_into_a_resizes_b(client, path, a, b, block, after, words):
    query = {"a": a, "b": b, "paste": f"a_row1 0\n{block}"}
    reply = client.get(path, query_string=query, follow_redirects=True)
    assert reply.status_code == 200
    assert f'name="built_b" value="{after}"' in reply.text
    assert words in reply.text


def test_two_columns_can_be_swapped_beside_the_answer(client):
    data = "Hours\tMark\n1\t52\n2\t58\n4\t61\n5\t70\n7\t74\n8\t83"
    page = client.get("/regression", query_string={"data": data, "new": "Mark=60"}).text
    assert "This predicts Hours from Mark." in page
    link = re.search(r'href="([^"]*)"[^>]*>Swap them: predict Mark from Hours', page)[1]
    swapped = client.get(html.unescape(link).replace("/regression", "/regression.json")).json
    assert swapped["answer"]["coefficients"][1] == pytest.approx(153 / 37.5)
