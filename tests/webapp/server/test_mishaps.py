"""The production server, with a process killed and with a disk that takes no more."""

import errno
import re
import socket
import sqlite3
import sys
from contextlib import closing, contextmanager

import psutil
import pytest
import requests
import sqlalchemy as sa

from tests.support.server import has_ended, serving, wait_until
from tests.support.sites import PETS
from webapp.db import database, full_disk
from webapp.db.startup import open_site

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It sets a Linux process's limits.")

LONG_TABLE = "n,square\n" + "".join(f"{n},{n * n}\n" for n in range(100_000))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("mishaps")) as server:
        yield server


class Owner:
    """A guest who has stored a table of four rows."""

    def __init__(self, server):
        self.address, self.cookies = server.address, requests.cookies.RequestsCookieJar()
        self.table = self.store(self.send(PETS)).url.removeprefix(self.address)

    def ask(self, method, path, **options):
        reply = requests.request(method, self.address + path, cookies=self.cookies, **options)
        for each in (*reply.history, reply):
            self.cookies.update(each.cookies)
        return reply

    def send(self, content, **options):
        return self.ask("POST", "/uploads", files={"file": ("pets.csv", content)}, **options)

    def store(self, preview):
        token = re.search(r'name="csrf_token" value="([^"]+)"', preview.text)[1]
        path = preview.url.removeprefix(self.address)
        reply = self.ask("POST", path, data={"do": "store", "csrf_token": token})
        while "<progress" in reply.text:
            reply = self.ask("GET", path)
        return reply

    def rows(self):
        return self.ask("GET", f"{self.table}.json").json()["answer"]["rows"]


@pytest.fixture
def owner(server):
    return Owner(server)


@contextmanager
def replacing(front, server):
    """Kills the front at the end of the block, and waits for another, and for its workers to go."""
    workers = server.workers()
    yield
    front.kill()
    wait_until(lambda: server.front() not in (None, front) and all(map(has_ended, workers)))


@contextmanager
def room_for(size, server):
    """The system refuses the server any write past `size` bytes of a file."""
    before = server.front().rlimit(psutil.RLIMIT_FSIZE)

    def limit(most):
        for process in server.processes():
            process.rlimit(psutil.RLIMIT_FSIZE, (most, before[1]))

    limit(size)
    try:
        yield
    finally:
        limit(before[0])


def files(server):
    return {path for path in server.instance.glob("*/*") if path.suffix != ".lock"}


def test_the_server_answers_as_soon_as_it_says_where_it_is(server):
    assert server.workers()
    assert server.log.read_text().splitlines()[:2] == [
        f"Data folder: {server.instance}",
        f"Workings is at {server.address}/",
    ]


@pytest.mark.parametrize("size", [0, 300_000], ids=["no-room", "room-for-the-database"])
def test_a_full_disk_refuses_an_upload_and_keeps_serving_tables(server, owner, size):
    with closing(sqlite3.connect(server.instance / database.FILENAME)) as records, records:
        records.execute("UPDATE stored_tables SET used = '2020-01-01'")  # so that a read writes
    before = files(server)
    with room_for(size, server):
        for content in (LONG_TABLE[:400_000], LONG_TABLE):  # held in memory, and in a file
            refusal = owner.send(content)
            assert (refusal.status_code, refusal.text) == (507, full_disk.MESSAGE)
        scripted = owner.send(LONG_TABLE, headers={"Accept": "application/json"})
        assert scripted.json() == {"errors": {"page": full_disk.MESSAGE}}
        assert owner.rows() == 4
    assert files(server) == before
    assert "100,000" in owner.store(owner.send(LONG_TABLE)).text


def test_a_full_database_is_a_full_disk(tmp_path):
    with open_site(tmp_path).connect() as records:
        records.exec_driver_sql("PRAGMA max_page_count = 1")
        with pytest.raises(OSError, check=lambda error: error.errno == errno.ENOSPC):
            records.execute(sa.text("CREATE TABLE large AS SELECT zeroblob(1000000)"))


def test_a_front_killed_during_an_upload_is_replaced_and_nothing_stored_is_lost(server, owner):
    waiting, before = owner.send(LONG_TABLE), files(server)
    front = server.front()
    upload = requests.Request("POST", f"{server.address}/uploads", files={"file": LONG_TABLE})
    sent = upload.prepare()
    headers = "".join(f"{name}: {value}\r\n" for name, value in sent.headers.items())
    with socket.create_connection(("127.0.0.1", server.port)) as line, replacing(front, server):
        line.sendall(f"POST /uploads HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n".encode())
        written = front.io_counters().write_chars
        line.sendall(sent.body[:-1000])
        wait_until(lambda: front.io_counters().write_chars > written + 1_000_000)
    assert owner.rows() == 4
    assert files(server) == before
    assert "100,000" in owner.store(waiting).text
