import gc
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


def test_long_calculations_go_a_few_at_a_time_and_leave_room_for_others(monkeypatch):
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
            wait_until(lambda: len(begun) == 2 * THREADS and running[1:], 30)
            assert pool.submit(answer, counting(0)).result(30).answer == 0
            assert len(running) == turns.LONG_AT_ONCE
        finally:
            finish.set()
    assert {each.result().answer for each in waiting} == {"long"}


def test_collecting_garbage_does_not_make_a_page_a_long_calculation(monkeypatch):
    clock, entered = [0], []
    monkeypatch.setattr(turns.time, "thread_time", lambda: clock[0])
    monkeypatch.setattr(turns._slow, "enter", lambda: entered.append(1))

    class SlowGarbage:
        def __del__(self):
            clock[0] += 5

    def collecting():
        garbage = SlowGarbage()
        garbage.cycle = garbage
        del garbage
        gc.collect()
        yield Step("", "")

    answer(collecting())
    assert (clock, entered) == ([5], [])
