"""The production server stops work at its limits, and when nobody waits for it."""

import secrets
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import psutil
import pytest
import requests

from mathcore.errors import InputError
from tests.support import awkward_site
from tests.support.server import has_ended, serving, wait_until
from webapp import create_app
from webapp.lessons import view
from webapp.server import limits

SETTINGS = {"WORKINGS_DEADLINE_SECONDS": "3", "WORKINGS_MEMORY_MB": "700"}
FOR_EVER = 1000  # seconds added to a deadline


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    with serving(folder, program=awkward_site.PROGRAM, **SETTINGS) as server:
        yield server
    assert "Traceback" not in server.log.read_text()


class Call:
    """A request for one of the awkward pages."""

    def __init__(self, server, page, more=0):
        self.server, self.name = server, secrets.token_hex(4)
        self.path = f"/test/{page}?name={self.name}&more={more}"

    def mark(self, what):
        return self.server.instance / "marks" / f"{self.name}.{what}"

    def ask(self, method="GET", **options):
        return requests.request(method, self.server.address + self.path, **options)

    def worker(self):
        began = self.mark("began")
        return psutil.Process(int(wait_until(lambda: began.exists() and began.read_text())))

    def release(self):
        self.mark("go").parent.mkdir(exist_ok=True)
        self.mark("go").touch()

    @contextmanager
    def pending(self, method="GET", rest=""):
        """The client leaves at the end of the block."""
        with socket.create_connection(("127.0.0.1", self.server.port)) as line:
            line.sendall(f"{method} {self.path} HTTP/1.1\r\nHost: localhost\r\n{rest}\r\n".encode())
            yield line


def ordinary(server):
    query = {"a": "1 2; 3 4", "_": secrets.token_hex()}
    return requests.get(f"{server.address}/matrix/det.json", query).status_code


def test_a_page_past_its_deadline_says_so_and_its_worker_is_kept(server):
    reply = (call := Call(server, "held")).ask()
    assert reply.status_code == 504
    assert "<h1>This took too long</h1>" in reply.text
    assert "stopped after 3 seconds" in reply.text
    assert ">Back to the page" in reply.text
    assert "Content-Security-Policy" in reply.headers
    wait_until(call.mark("ended").exists)
    assert ordinary(server) == 200
    assert not has_ended(call.worker())


def test_work_that_cannot_be_interrupted_is_killed_and_its_worker_replaced(server):
    call = Call(server, "stuck.json")
    with ThreadPoolExecutor(1) as thread:
        reply, worker = thread.submit(call.ask), call.worker()
        assert reply.result().json() == {"errors": {"page": limits.too_slow(3).description}}
    wait_until(lambda: has_ended(worker) and len(server.workers()) == 2)
    assert ordinary(server) == 200


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_request_past_its_memory_says_so(server, method):
    reply = Call(server, "greedy").ask(method, headers={"Accept": "application/json"})
    assert reply.status_code == 503
    assert "more than the 700 MB" in reply.json()["errors"]["page"]
    assert ordinary(server) == 200


@pytest.mark.parametrize("page", ["held", "query"])
def test_work_stops_when_its_client_leaves(server, page):
    with (call := Call(server, page, FOR_EVER)).pending():
        worker = call.worker()
    wait_until(call.mark("ended").exists)
    wait_until(lambda: worker.cpu_percent(0.2) == 0)


def test_a_change_is_finished_though_its_client_leaves(server):
    with (call := Call(server, "held")).pending("POST", "Content-Length: 0\r\n"):
        call.worker()
    assert ordinary(server) == 200
    assert not call.mark("ended").exists()
    call.release()
    wait_until(call.mark("ended").exists)


def test_pages_go_past_long_requests_which_are_all_answered_in_the_end(server):
    calls = [Call(server, "held", FOR_EVER) for _ in range(5)]
    with ThreadPoolExecutor(len(calls)) as threads:
        replies = [threads.submit(call.ask) for call in calls]
        wait_until(lambda: sum(call.mark("ended").exists() for call in calls) >= len(calls) - 1)
        assert ordinary(server) == 200
        for call in calls:
            call.release()
    assert [reply.result().text for reply in replies] == [f"done {call.name} 0" for call in calls]


def test_health_files_downloads_and_cached_pages_need_no_worker(server):
    assert requests.get(f"{server.address}/matrix/lu").ok
    with ExitStack() as paused:
        for worker in server.workers():
            worker.suspend()
            paused.callback(worker.resume)
        for path in ("/healthz", "/static/any/site.js", "/fonts/maths.ttf", "/matrix/lu"):
            assert requests.get(server.address + path, timeout=50).status_code == 200
        assert requests.get(f"{server.address}/tables/none/download.csv").status_code == 404


def test_a_slow_sender_holds_no_worker(server):
    calls = [Call(server, "held") for _ in range(4)]
    with ExitStack() as lines:
        for call in calls:
            lines.enter_context(call.pending("POST", "Content-Length: 1000000\r\n")).send(b"x")
        assert ordinary(server) == 200
    assert ordinary(server) == 200
    assert not any(call.mark("began").exists() for call in calls)


@pytest.mark.parametrize("size", [0, 10, 3_000_000])
def test_a_body_arrives_whole_with_or_without_its_length(server, size):
    (call := Call(server, "held")).release()
    for body in (b"x" * size, iter([b"x" * size])):
        assert call.ask("POST", data=body).text == f"done {call.name} {size}"


def test_a_worker_with_an_import_in_the_background_is_given_nothing_else(server):
    importer = int((job := Call(server, "background")).ask("POST").text)
    for _ in range(3):
        (call := Call(server, "held")).release()
        assert call.ask().ok
        assert call.worker().pid != importer
    job.release()


def test_a_worker_that_dies_costs_only_its_own_request(server):
    call = Call(server, "held.json", FOR_EVER)
    with ThreadPoolExecutor(1) as thread:
        reply = thread.submit(call.ask, "POST")
        call.worker().kill()
    assert reply.result().json() == {"errors": {"page": limits.cut_short().description}}
    assert ordinary(server) == 200


@pytest.mark.parametrize("suffix", ["", ".json", ".csv", ".png"])
def test_memory_that_the_system_refuses_is_explained_in_each_format(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(view.SolvedPage, "of", lambda _: bytearray(2**62))
    reply = create_app(tmp_path).test_client().get(f"/distributions/t{suffix}")
    assert reply.status_code == 503
    assert "2,000 MB" in (reply.json["errors"]["page"] if suffix else reply.text)
    assert reply.is_json == bool(suffix)


@pytest.mark.parametrize("text", ["soon", "0", "nan", "inf"])
@pytest.mark.parametrize("name", SETTINGS)
def test_a_limit_that_is_no_usable_number_is_refused(monkeypatch, name, text):
    monkeypatch.setenv(name, text)
    with pytest.raises(InputError, check=lambda error: error.field == name):
        limits.Limits.from_environment()
