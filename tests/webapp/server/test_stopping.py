import signal
import sqlite3
from contextlib import closing

import pytest
import requests

from tests.support.server import has_ended, serving, wait_until
from webapp.db import database


def test_the_server_stops_when_told_many_times_at_once(tmp_path):
    with serving(tmp_path) as server:
        for _ in range(2000):
            server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(timeout=30) in (0, -signal.SIGTERM)


@pytest.mark.parametrize("how", ["terminate", "kill"])
def test_no_process_outlives_the_command(tmp_path, how):
    with serving(tmp_path) as server:
        processes = server.processes()
        getattr(server.process, how)()
        assert wait_until(lambda: all(map(has_ended, processes)))
    assert "Traceback" not in server.log.read_text()


def test_visits_that_a_killed_worker_counted_are_written_at_the_end(tmp_path):
    with serving(tmp_path) as server:
        for _ in range(3):  # calculated once, and then cached
            requests.get(f"{server.address}/matrix/det", headers={"Referer": f"{server.address}/"})
        for worker in server.workers():
            worker.kill()
    with closing(sqlite3.connect(server.instance / database.FILENAME)) as records:
        moves = records.execute("SELECT source, target, total FROM page_moves").fetchall()
    assert moves == [("/", "/matrix/det", 3)]
