"""Questions from several threads."""

import threading
from concurrent.futures import ThreadPoolExecutor

import sqlalchemy as sa

from mathcore.tables import ask, from_rows


def test_a_slow_database_holds_up_no_other():
    # Two spellings of one value make the grouping itself query the database.
    slow, quick = (from_rows({"drink": ["Milk", "milk", "tea", "tea"]}) for _ in range(2))
    waiting, released = threading.Event(), threading.Event()

    @sa.event.listens_for(slow.connection, "before_execute")
    def stall(*_):
        waiting.set()
        released.wait(60)

    with ThreadPoolExecutor(2) as pool:
        try:
            stalled = pool.submit(ask, slow, "H(drink)")
            assert waiting.wait(20)
            assert pool.submit(ask, quick, "H(drink)").result(20).bits == 1
        finally:
            released.set()
        assert stalled.result().bits == 1
