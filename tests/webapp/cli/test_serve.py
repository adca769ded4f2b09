"""What `workings serve` tells the server, and how it refuses a bad setting."""

import pytest

from tests.support.server import free_port
from webapp.cli import serve


def test_the_server_is_told_only_of_endpoints_that_exist(app):
    site = serve.site()
    named = {*site.instant_endpoints, *site.download_endpoints, *site.deadline_factors}
    assert named <= app.view_functions.keys()


@pytest.mark.parametrize(
    "name", ["PROXIES", "MEMORY_MB", "DEADLINE_SECONDS", "UPLOAD_MB", "REQUIRE_SIGN_IN"]
)
@pytest.mark.parametrize("text", ["some", "-1"])
def test_a_bad_setting_is_named(workings, monkeypatch, name, text):
    monkeypatch.setenv(f"WORKINGS_{name}", text)
    output = workings("serve", "--host=127.0.0.1", f"--port={free_port()}", fails=True)
    assert f"WORKINGS_{name}" in output
