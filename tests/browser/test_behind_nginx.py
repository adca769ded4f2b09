"""The site under a sub-path of a real nginx, set up by the block in the manual."""

import os
import re
import shutil
import subprocess
from urllib.parse import urlsplit

import pytest
import segno
from playwright.sync_api import expect

from tests.support import paths
from tests.support.people import PASSWORD
from tests.support.server import free_port, is_listening, running, serving, wait_until
from webapp.accounts.users import Accounts
from webapp.datasets.parquet.store import Store
from webapp.db.startup import open_site

ROOT = "/tools/stats/"
MANUAL = paths.ROOT / "docs/guides/hosts.md"
FRAME = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    {block}
}}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("nginx")


@pytest.fixture(scope="module")
def site(browser, folder):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not (nginx and shutil.which("openssl")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("This needs nginx and openssl.")
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -days 1"
    command = [*certify.split(), "-keyout", "workings.key", "-out", "workings.crt"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    with serving(folder, WORKINGS_PROXIES="1") as server:
        port = free_port()
        block = re.search(r"```nginx\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
        for old, new in {
            "listen 443": f"listen 127.0.0.1:{port}",
            "127.0.0.1:8000": f"127.0.0.1:{server.port}",
            "/etc/ssl/": f"{folder}/",
            "/var/log/nginx/": f"{folder}/nginx-",
        }.items():
            assert old in block
            block = block.replace(old, new)
        (folder / "nginx.conf").write_text(FRAME.format(block=block))
        log = folder / "nginx.log"
        with running([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], log) as proxy:
            wait_until(lambda: is_listening(port) or proxy.poll() is not None)
            assert proxy.poll() is None, log.read_text()
            yield f"https://127.0.0.1:{port}{ROOT}"


@pytest.fixture
def page(open_page, site):
    """A tab that must ask for nothing outside the sub-path."""
    page, asked = open_page(ignore_https_errors=True), []
    page.on("request", lambda request: asked.append(request.url))
    yield page
    assert [url for url in asked if not url.startswith(site)] == []


def logs(folder):
    return "\n".join(path.read_text() for path in folder.glob("*.log"))


def test_every_link_stays_under_the_sub_path(page):
    lessons = page.request.get("lessons.json").json()
    others = ("", "search?q=normal", "tables", "distributions", "practice", "account/sign-in")
    paths = [*(lesson["url"] for lesson in lessons), *(ROOT + path for path in others)]
    for path in paths:
        reply = page.request.get(path)
        assert reply.ok, path
        links = re.findall(r'\b(?:href|src|action)="([^"]+)"', reply.text())
        assert [link for link in links if not link.startswith((ROOT, "#"))] == [], path


@pytest.mark.parametrize(
    "path", [ROOT[:-1], "account", "next/distributions/t", "tables//customers"]
)
def test_redirects_stay_under_the_sub_path(page, site, path):
    reply = page.request.get(path)
    assert reply.ok
    assert reply.url.startswith(site)


def test_the_script_and_the_font_load(page, site):
    page.goto("distributions/normal?mu=0&sigma=1")
    page.evaluate("window.stayed = true")
    page.locator("[type=range][data-for=field-mu]").press("ArrowRight")
    expect(page).to_have_url(re.compile(rf"{site}distributions/normal\?.*mu=0\.\d"))
    assert page.evaluate("window.stayed")
    fonts = "document.fonts.ready.then((fonts) => [...fonts].map((font) => font.status))"
    assert page.evaluate(fonts) == ["loaded"]


def test_a_qr_code_holds_the_outside_address_whatever_a_client_claims(page):
    headers = {"Host": "stats.example.org", "X-Forwarded-Host": "a.example"}
    headers |= {"X-Forwarded-Prefix": "/b", "X-Forwarded-Proto": "http"}
    shown = page.request.get("distributions/t?df=3&view=projector", headers=headers).text()
    code = segno.make_qr(f"https://stats.example.org{ROOT}distributions/t?df=3", error="l", mask=0)
    assert re.findall(r' d="([^"]+)"', code.svg_inline())[-1] in shown


def test_the_longest_url_gets_through_and_so_does_its_redirect(page, folder):
    long = "distributions/t.json?df=3&utm_content=" + "confidential" * 5400
    assert page.request.get(long).ok
    reply = page.goto("distributions/t.json?df=3&was_df=3&mine=" + "7" * 60_000)
    assert reply.request.redirected_from
    assert len(reply.url) > 60_000
    assert list(reply.json()["errors"]) == ["mine"]
    assert "confidential" not in logs(folder)


def test_an_upload_and_a_sign_in_keep_their_secrets_out_of_the_logs(page, site, folder):
    instance = folder / "instance"
    Accounts(Store(instance, open_site(instance))).add("ann", "member", PASSWORD)
    rows = b"patient,dose\n" + b"Quillfeather,1.5\n" * 150_000  # past nginx's usual 1 MB
    page.goto("tables")
    file = {"name": "doses.csv", "mimeType": "text/csv", "buffer": rows}
    page.get_by_label("A file").set_input_files(file)
    page.get_by_role("button", name="Preview").click()
    store = page.get_by_role("button", name="Store the table")
    expect(store).to_be_visible()
    draft = page.url
    store.click()
    page.wait_for_url(f"{site}tables/doses-*")
    table = page.url
    (cookie,) = page.context.cookies()
    assert (cookie["path"], cookie["secure"], cookie["httpOnly"]) == (ROOT[:-1], True, True)

    page.goto("account")
    page.get_by_label("Name", exact=True).fill("ann")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("checkbox").first.check()
    page.get_by_role("button", name=re.compile("^Move")).first.click()
    page.goto("account")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    answer = page.request.get(f"{table}.json?q=patient=Quillfeather").json()["answer"]
    assert (answer["rows"], answer["probability"]) == (150_000, 1)

    logged = logs(folder)
    assert f"POST {ROOT}account/sign-in 303" in logged
    keys = (urlsplit(url).path.rpartition("/")[2] for url in (draft, table))
    secrets = ("Quillfeather", "plain", cookie["value"], *keys)
    assert [secret for secret in secrets if secret in logged] == []
