import threading
from concurrent.futures import ThreadPoolExecutor

from mathcore.worked import Step, run
from tests.server import wait_until
from webapp import turns
from webapp.connected.gate import THREADS


def answer(working):
    with turns.taking_turns():
        return run(turns.paced(working))


def counting(to):
    for number in range(to):
        yield Step(str(number), "")
    return to


def test_pacing_changes_no_step_and_no_answer(monkeypatch):
    assert answer(counting(5)) == run(counting(5))
    monkeypatch.setattr(turns, "ALLOWANCE_SECONDS", -1)
    assert answer(counting(5)) == run(counting(5))


def test_long_calculations_go_one_at_a_time_and_leave_room_for_others(monkeypatch):
    monkeypatch.setattr(turns, "ALLOWANCE_SECONDS", -1)
    begun, running, finish = [], [], threading.Event()

    def long():
        begun.append(1)
        yield Step("", "")
        running.append(1)
        finish.wait(60)
        return "long"

    with ThreadPoolExecutor(3 * THREADS) as pool:
        try:
            waiting = [pool.submit(answer, long()) for _ in range(2 * THREADS)]
            wait_until(lambda: len(begun) == 2 * THREADS and running, 30)
            assert pool.submit(answer, counting(0)).result(30).answer == 0
            assert len(running) == 1
        finally:
            finish.set()
    assert {each.result().answer for each in waiting} == {"long"}
