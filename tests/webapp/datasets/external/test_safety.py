"""Outside databases are only read, are never trusted to answer, and keep their secrets."""

import itertools
import socket
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
import sqlalchemy as sa

from tests.support.database_servers import PASSWORD, USER
from tests.support.databases import SERVERS, TRINO, fresh_name
from webapp.datasets.external import table
from webapp.datasets.external.registry import Database, Databases, checked_url
from webapp.datasets.external.session import MOST_FOR_ONE, THREADS, DatabaseError, Session
from webapp.server import limits

PETS = {"id": sa.Integer, "pet": sa.String(10), "kg": sa.Double}
ROWS = [(1, "cat", 4.0), (2, "dog", 30.0), (3, "dog", 9.0)]
SECRETS = (PASSWORD, "s3cr", "Pass%", USER)


@pytest.fixture
def pets(site, outside):
    return site.publish(outside, outside.create(PETS, ROWS, key="id"))


def redirect(site, name, url, deadline=30):
    Databases(site.folder).keep(Database(name, checked_url(url), deadline))


def eventually(holds):
    for _ in range(300):
        if holds():
            return True
        time.sleep(0.1)
    return False


def test_answers_follow_the_rows_and_the_columns(site, outside, pets, monkeypatch):
    monkeypatch.setattr(table, "SAMPLE_ROWS", 2)  # so that the new value lies past the sample
    lesson = {"table": pets, "formula": "kg ~ pet"}
    before = site.get(f"/tables/{pets}.json", q="pet=dog")
    assert site.json("/regression", **lesson)["answer"]["n"] == 3
    outside.execute(f"INSERT INTO {pets} VALUES (4, 'rat', 0.5)")
    again = site.app.test_client().get(
        before.request.url, headers={"If-None-Match": before.headers["ETag"]}
    )
    assert "no-cache" in before.headers["Cache-Control"]
    assert (before.json["answer"]["denominator"], again.json["answer"]["denominator"]) == (3, 4)
    assert site.counts(pets, "pet=rat") == (1, 4)
    assert site.json("/regression", **lesson)["answer"]["n"] == 4

    outside.execute(f"DROP TABLE {pets}")
    gone = site.get(f"/tables/{pets}")
    assert (gone.status_code, "no longer in its database" in gone.text) == (503, True)
    outside.execute(f"CREATE TABLE {pets} (pet INTEGER)", f"INSERT INTO {pets} VALUES (7)")
    assert site.counts(pets, "pet>6") == (1, 1)


@pytest.mark.parametrize("outside", ["sqlite", "duckdb", "postgresql", "mariadb"], indirect=True)
def test_the_database_itself_refuses_writes(outside, pets):
    for write in (f"DELETE FROM {pets}", f"DROP TABLE {pets}"):
        with Session(Database(pets, checked_url(outside.text))) as session:
            with pytest.raises(DatabaseError) as refusal:
                session.run(lambda connection, write=write: connection.exec_driver_sql(write))
            assert "readonly" in refusal.value.detail.lower().replace("-", "").replace(" ", "")
    assert outside.execute(f"SELECT count(*) FROM {pets}") == [(3,)]


@pytest.mark.parametrize("outside", ["postgresql", "mariadb"], indirect=True)
def test_one_request_sees_one_state(outside, pets):
    with Session(Database(pets, checked_url(outside.text))) as session:
        source = table.open_table(session, table.TableName(None, pets)).source
        outside.execute(f"DELETE FROM {pets}")
        assert source.count() == 3


def test_typed_values_stay_values(site, pets):
    for value in ("x' OR '1'='1", "\\' OR 1=1 -- ", "%(value_1)s", ":value ?"):
        assert site.counts(pets, f'pet="{value}"') == (0, 3)
    for question in ('pet="a\0b"', "kg>1e308", "id=-9223372036854775809", "pet=😀"):
        assert site.get(f"/tables/{pets}.json", q=question).status_code in (200, 400), question


RUNNING = {
    "postgresql": "SELECT query FROM pg_stat_activity WHERE state = 'active'",
    "mariadb": "SELECT info FROM information_schema.processlist",
    "trino": "SELECT query FROM system.runtime.queries WHERE state = 'RUNNING'",
}


def endless_view(site, outside, deadline):
    """The slugs of a small table, and of a view of it that is never counted to its end."""
    small, view = outside.create({"a": sa.Integer}, [[n] for n in range(200)]), fresh_name()
    site.publish(outside, small)
    outside.execute(f"CREATE VIEW {view} AS SELECT a FROM {small}")
    site.publish(outside, view, "--deadline", deadline)
    joined = ", ".join(f"{small} {alias}" for alias in "bcdefg")
    endless = f"SELECT b.a + c.a + d.a + e.a + f.a + g.a AS a FROM {joined}"
    outside.execute(f"DROP VIEW {view}", f"CREATE VIEW {view} AS {endless}")
    return small, view


@pytest.mark.parametrize("outside", ["sqlite", "duckdb", "postgresql", "mariadb"], indirect=True)
def test_a_stopped_request_ends_its_query_long_before_the_deadline(site, outside, monkeypatch):
    (_, view), threads = endless_view(site, outside, 600), threading.active_count()

    def stop_once_slow(futures, _):
        if (outcome := wait(futures, 3)).done:
            return outcome
        raise KeyboardInterrupt

    monkeypatch.setattr("webapp.datasets.external.session.wait", stop_once_slow)
    extensions = []
    with pytest.raises(KeyboardInterrupt):
        site.app.test_client().get(
            f"/tables/{view}.json?q=a>3", environ_base={limits.EXTEND: extensions.append}
        )
    assert extensions == [600]
    assert eventually(lambda: threading.active_count() <= threads)
    if query := RUNNING.get(outside.kind):
        assert eventually(lambda: view not in str(outside.execute(query)))


def test_a_slow_query_is_stopped_inside_the_database(site, outside):
    small, view = endless_view(site, outside, 3 if outside.kind == "trino" else 0.5)
    threads = threading.active_count()

    response = site.get(f"/tables/{view}.json", q="a>3")
    assert response.status_code == 504
    assert "did not answer within" in response.json["errors"]["page"]
    assert eventually(lambda: threading.active_count() <= threads)
    if query := RUNNING.get(outside.kind):
        assert eventually(lambda: view not in str(outside.execute(query)))
    assert site.counts(small, "a>3") == (196, 200)


@pytest.fixture
def port():
    """A socket of our own, which refuses callers until it listens, and then never answers."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held


def url_of(kind, port):
    address = port.getsockname()
    url = sa.URL.create(kind, USER, None if kind == "trino" else PASSWORD, *address, "work")
    return url.render_as_string(hide_password=False)


@pytest.fixture
def stranded(site, database_of):
    """A public table, to be pointed at a server that does not work."""
    outside = database_of("sqlite")
    return site.publish(outside, outside.create(PETS, ROWS))


@pytest.mark.parametrize("kind", ["postgresql", "mariadb", "trino"])
def test_a_database_that_is_down(site, stranded, port, kind, caplog):
    redirect(site, stranded, url_of(kind, port))
    pages = [f"/tables/{stranded}{end}" for end in ("", ".json", ".tex", "/rows.csv")]
    replies = [*map(site.get, pages), site.get("/regression", table=stranded)]
    assert {(r.status_code, "cannot be reached" in r.text) for r in replies} == {(503, True)}
    assert stranded in caplog.text
    shown = "".join(reply.text for reply in replies)
    assert "127.0.0.1" not in shown
    said = site.run("connect", url_of(kind, port), "--name", fresh_name(), fails=True)
    assert not [secret for secret in SECRETS if secret in shown + said + caplog.text]
    for path in ("/tables", f"/tables/{stranded}/about", "/tables/customers", "/regression"):
        assert site.get(path).status_code == 200


@pytest.mark.parametrize("outside", ["postgresql", "mariadb"], indirect=True)
def test_no_credential_is_shown_or_backed_up(site, outside, pets, caplog, tmp_path):
    pages = ["/tables", *(f"/tables/{pets}{end}" for end in ("", ".json", ".tex", "/about"))]
    shown = [site.get(page).text for page in pages] + [site.run("connect"), site.run("tables")]
    wrong = outside.text.replace("s3cr", "s3crs3cr")
    for arguments in ([wrong], [outside.text, outside.text], [wrong.replace("%40", "@")]):
        shown.append(site.run("connect", *arguments, "--name", fresh_name(), fails=True))
    shown.append(site.run("connect", "--name", outside.text, fails=True))
    redirect(site, pets, wrong)
    shown += [site.get(f"/tables/{pets}").text, caplog.text]
    site.run("backup", tmp_path / "copy.zip")
    with zipfile.ZipFile(tmp_path / "copy.zip") as backup:
        shown += [backup.read(name).decode("latin-1") for name in backup.namelist()]
    assert not [secret for secret in SECRETS if secret in "".join(shown)]
    assert (site.folder / "connections" / f"{pets}.json").stat().st_mode & 0o077 == 0


def test_a_silent_server_cannot_take_every_thread(site, stranded, port, database_of, monkeypatch):
    monkeypatch.setattr("webapp.datasets.external.session.QUICK_SECONDS", 0.1)
    other = site.publish(database_of("sqlite"), database_of("sqlite").create(PETS, ROWS))
    port.listen(32)
    redirect(site, stranded, url_of("mariadb", port), deadline=200)
    with ThreadPoolExecutor(THREADS) as worker:
        try:
            stuck = [worker.submit(site.get, f"/tables/{stranded}.json") for _ in range(30)]
            assert worker.submit(site.counts, other, "pet=dog").result(100) == (2, 3)
            assert eventually(lambda: sum(not each.done() for each in stuck) == MOST_FOR_ONE)
            assert all("busy" in each.result().text for each in stuck if each.done())
        finally:
            port.close()
    assert {each.result().status_code for each in stuck} == {503}


@pytest.mark.parametrize("view", ["", "/rows.csv"])
def test_a_query_that_hangs_holds_up_no_other_page(site, stranded, monkeypatch, view):
    """Each of a page's queries in turn waits for other pages, which share its code."""
    fetch = table.ExternalSource.fetch

    def held(source, statement):
        for path in (f"/tables/customers{view}", f"/distributions/normal?mu={next(numbers)}"):
            assert other.submit(site.app.test_client().get, path).result(20).status_code == 200
        return fetch(source, statement)

    numbers, other = itertools.count(), ThreadPoolExecutor(1)
    monkeypatch.setattr(table.ExternalSource, "fetch", held)
    assert site.get(f"/tables/{stranded}{view}").status_code == 200
    assert next(numbers) > 2


def test_a_request_leaves_a_driver_that_never_returns(site, stranded, port):
    port.listen()
    redirect(site, stranded, url_of("mariadb", port), deadline=0.2)
    assert "cannot be reached" in site.get(f"/tables/{stranded}").text


def test_a_crowd_at_a_quick_database_waits_its_turn(site, stranded, monkeypatch):
    monkeypatch.setattr("webapp.datasets.external.session.QUICK_SECONDS", 60)
    with ThreadPoolExecutor(THREADS) as worker:
        assert set(worker.map(site.counts, [stranded] * 30, ["pet=dog"] * 30)) == {(2, 3)}


@pytest.mark.parametrize("outside", SERVERS[:1], indirect=True)
def test_a_dropped_connection_is_made_again(site, outside, pets):
    assert site.counts(pets, "pet=dog") == (2, 3)
    ours = "FROM pg_stat_activity WHERE application_name = 'workings'"
    assert outside.execute(f"SELECT pg_terminate_backend(pid) {ours}")
    assert eventually(lambda: not outside.execute(f"SELECT pid {ours}"))
    assert site.counts(pets, "pet=dog") == (2, 3)


@pytest.mark.skipif(not TRINO, reason="`make test-trino` runs this")
def test_trino_counts_six_million_rows_on_its_worker(site, database_of):
    trino = database_of("trino")
    nodes = trino.execute("SELECT coordinator FROM system.runtime.nodes WHERE state = 'active'")
    assert sorted(nodes) == [(False,), (True,)]
    url = trino.text.replace("memory/default", "tpch")
    options = ["--schema", "sf1", "--table", "lineitem", "--public", "--deadline", 200]
    site.run("connect", url, "--name", "tpch", *options)
    by_hand = "SELECT count_if(returnflag = 'R'), count(*) FROM tpch.sf1.lineitem WHERE tax > 0.04"
    assert site.counts("lineitem", "returnflag=R | tax>0.04") == trino.execute(by_hand)[0]


@pytest.mark.parametrize("outside", ["duckdb", "postgresql"], indirect=True)
def test_a_cell_that_the_driver_quotes_is_not_logged(outside, pets, caplog):
    misread = f"SELECT CAST(pet AS INTEGER) FROM {pets} WHERE id = 2"
    with Session(Database(pets, checked_url(outside.text))) as session:
        with pytest.raises(DatabaseError) as refusal:
            session.run(lambda connection: connection.exec_driver_sql(misread).all())
        assert "dog" in refusal.value.detail
    assert pets in caplog.text
    assert "dog" not in caplog.text
