"""Which waiting request an idle worker takes next."""

from concurrent.futures import Future

from webapp.server.scheduling import Job, Scheduler

WORKERS = 4  # two for ordinary pages, and two places for long requests


def queued(*kinds, schedule=None, **fields):
    schedule = schedule or Scheduler(2)
    for kind in kinds:
        schedule.add(Job({}, kind, 30, outcome=Future(), **fields))
    return schedule


def started(schedule, workers=WORKERS):
    return [job.kind for job in iter(lambda: schedule.take(workers), None)]


def test_new_requests_start_in_the_order_of_their_arrival():
    assert started(queued(*"abacb")) == list("abacb")


def test_long_requests_leave_workers_for_the_rest():
    assert started(queued("page", schedule=queued(*"abc", is_long=True))) == ["a", "b", "page"]


def test_long_requests_go_short_while_a_worker_is_replaced():
    assert started(queued(*"abc", is_long=True), WORKERS - 1) == ["a"]


def test_kinds_of_long_request_take_turns():
    schedule, order = queued(*"aaaabc", is_long=True), []
    while kinds := started(schedule):
        order += kinds
        schedule.running.clear()
    assert order == list("abcaaa")


def test_requests_that_look_like_a_long_one_leave_a_worker_free():
    schedule = queued("a", "a", is_long=True)
    assert started(queued(*"aaabb", schedule=schedule)) == list("aaabb")


def test_a_costly_kind_leaves_a_worker_free_until_it_proves_cheap():
    schedule = queued(*"aaaaab")
    first = schedule.waiting[0]
    schedule.note_cost(first, 0.1)
    assert started(schedule) == list("aaab")
    first.finish(None)
    schedule.note_cost(first, 0.001)
    assert started(schedule) == list("aa")


def test_with_one_ordinary_worker_a_request_is_still_tried_beside_a_long_one():
    schedule = queued("a", schedule=Scheduler(1), is_long=True)
    assert started(queued(*"aa", schedule=schedule), workers=2) == ["a", "a"]


def test_many_imports_do_not_keep_out_a_sign_in():
    schedule = queued(*["import"] * 5, "sign-in", is_change=True)
    assert started(schedule) == ["import", "import", "sign-in"]


def test_a_withdrawn_request_never_starts():
    schedule = queued("a", schedule=queued("b", is_long=True))
    for job in schedule.waiting:
        schedule.withdraw(job)
    assert started(schedule) == []
