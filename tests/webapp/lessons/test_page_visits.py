from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from webapp import create_app
from webapp.lessons import page_visits

BAYES, NORMAL, CHAIN = "/lessons/bayes", "/distributions/normal", "/lessons/markov-chain"


@pytest.fixture
def app(tmp_path):
    app = create_app(tmp_path)
    yield app
    app.extensions["visits"].write()


def move(client, source, target, **headers):
    return client.get(target, headers={"Referer": f"http://localhost{source}", **headers})


def written(app):
    app.extensions["visits"].write()
    with app.app_context():
        return page_visits.totals()


def test_moves_are_totalled_in_batches_with_no_cookie(app, client):
    for _ in range(2):
        assert "Set-Cookie" not in move(client, f"{BAYES}?prior=1,0", f"{NORMAL}?mu=3").headers
    with app.app_context():
        assert page_visits.totals() == {}
    assert written(app) == {(BAYES, NORMAL): 2}
    move(client, BAYES, NORMAL)
    move(client, "/", BAYES)
    assert written(app) == {(BAYES, NORMAL): 3, ("/", BAYES): 1}


def test_only_a_readers_own_move_between_public_pages_counts(app, client):
    move(client, BAYES, f"{BAYES}?model=test")
    move(client, BAYES, NORMAL, **{"Sec-Fetch-Mode": "cors"})
    move(client, BAYES, NORMAL, **{"Sec-Purpose": "prefetch"})
    for target in (f"{NORMAL}.json", f"{NORMAL}?sigma=-1", "/healthz", "/nowhere"):
        move(client, BAYES, target)
    for source in ("/tables/payroll", "/lessons/slope-one?table=payroll", f".test{BAYES}", "["):
        assert move(client, source, NORMAL).status_code == 200
    move(client, BAYES, client.get(f"/next{BAYES}").location)
    client.get(NORMAL)
    assert written(app) == {}


def test_a_failed_write_fails_no_page_and_loses_nothing(app, client):
    def rename(old, new):
        with app.extensions["database"].begin() as connection:
            connection.execute(sa.text(f"ALTER TABLE {old} RENAME TO {new}"))

    rename("page_moves", "away")
    move(client, BAYES, NORMAL)
    app.extensions["visits"].write()
    assert move(client, BAYES, NORMAL).status_code == 200
    rename("away", "page_moves")
    assert written(app) == {(BAYES, NORMAL): 2}


def test_several_writers_lose_no_count(app):
    def work(_):
        tally = page_visits.MoveCounter(app.extensions["database"])
        for _ in range(5):
            tally.add(Counter([(BAYES, NORMAL)]))
            tally.write()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert written(app) == {(BAYES, NORMAL): 20}


def test_the_link_follows_the_counts_while_the_page_stays_the_same(app, client):
    before = client.get(BAYES).text
    assert f'href="/next{BAYES}"' in before
    assert client.get(f"/next{BAYES}", follow_redirects=True).status_code == 200
    for target in (NORMAL, CHAIN, NORMAL, "/", "/", "/"):
        move(client, BAYES, target)
    written(app)
    reply = client.get(f"/next{BAYES}")
    assert (reply.location, reply.headers["Cache-Control"]) == (f"{NORMAL}?_next=1", "no-store")
    assert client.get(BAYES).text == before
    assert client.get("/next/tables/payroll").status_code == 404


def test_the_example_before_and_after_there_are_counts(app, client, ask):
    empty = ask(CHAIN, source="site")
    assert "no moves yet" in empty["notices"][0]
    assert empty["answer"]["states"][0] == "Home"
    move(client, "/", BAYES)
    written(app)
    answer = ask(CHAIN, source="site")["answer"]
    assert (answer["states"], answer["matrix"]) == (["Home", "Bayes’ rule"], [[0, 1], [1, 0]])
