import pytest
import segno

PROJECTED = "/distributions/t?df=3&event=X>2&view=projector"


def test_the_projector_shows_one_step_and_no_navigation(client):
    page = client.get(f"{PROJECTED}&step=2").text
    assert [f'id="step-{number}"' in page for number in (1, 2, 3)] == [False, True, False]
    assert "masthead" not in page


def test_the_code_holds_the_public_link(client, monkeypatch):
    monkeypatch.setenv("WORKINGS_PUBLIC_URL", "https://stats.example/tools/")
    link = "https://stats.example/tools/distributions/t?df=3&event=X%3E2"
    modules = segno.make_qr(link, error="l", mask=0).svg_inline().partition(' d="')[2]
    assert modules in client.get(f"{PROJECTED}&step=1").text


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1", "[::1]:8000", "0.0.0.0:8000"])
def test_an_address_that_the_room_cannot_reach_gets_advice(client, host):
    page = client.get(PROJECTED, base_url=f"http://{host}").text
    assert "--host 0.0.0.0" in page
    assert "as a QR code" not in page


def test_only_the_embed_view_may_be_framed(client):
    plain, embedded = (client.get(f"/lessons/fit-distribution?view={v}") for v in ("", "embed"))
    assert "frame-ancestors 'none'" in plain.headers["Content-Security-Policy"]
    assert "frame-ancestors" not in embedded.headers["Content-Security-Policy"]
    assert "X-Frame-Options" not in embedded.headers
    assert 'type="file"' not in embedded.text


def test_a_slide_past_the_end_of_a_shortened_working_is_the_last_step(client, ask):
    count = len(ask("/distributions/t", df=3, event="X>2")["steps"])
    assert f"Step {count} of {count}" in client.get(f"{PROJECTED}&step=99").text
