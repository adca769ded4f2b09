import signal

from tests.server import serving


def test_the_server_stops_when_told_many_times_at_once(tmp_path):
    with serving(tmp_path) as server:
        for _ in range(2000):
            server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(timeout=30) in (0, -signal.SIGTERM)
