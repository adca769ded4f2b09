"""Every role against every route and format, taken from the app's own list."""

import re

import pytest
from flask import g

from tests.support.people import SIGN_IN, Person, join, script
from tests.support.routes import every_request
from webapp import create_app
from webapp.accounts.permissions import GRANTS, Permission, demand, needs
from webapp.lessons.view import MEDIA_TYPES

# Written apart from the table of permissions, as a check on it. The first match counts.
RANKS = ("outsider", "guest", "member", "teacher", "admin")
LEAST = {
    r"(GET|POST) /account/sign-(in|out)|GET /(healthz|static/.*|fonts/.*)": "outsider",
    r"\w+ /admin/.*|POST /tables/.*/give": "admin",
    r"POST /tables/.*/publish": "teacher",
    r"\w+ /(account.*|guest/tables)|POST /tables/.*/(un)?share": "member",
    r"POST /tables/.*/(rename|identifiers|change|replace|delete|withdraw)": "guest",
    r"POST /(tables/.*/claim|guest/clear)": "guest",
    r"POST /uploads.*|GET /.*": "guest",
}
NOT_FOR_TOKENS = r"POST .*|GET /(account(?!/sign-in).*|(admin|guest|uploads)/.*|tables/.*/delete)"


def least(line):
    found = [rank for pattern, rank in LEAST.items() if re.fullmatch(pattern, line)]
    assert found, f"Say in LEAST who may {line}"
    return RANKS.index(found[0])


@pytest.fixture(scope="module", params=["open", "closed"])
def gated(request, tmp_path_factory):
    """The whole site, answering 204 to whatever passes the gate so that no lesson is computed."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORKINGS_REQUIRE_SIGN_IN", str(int(request.param == "closed")))
        app = create_app(tmp_path_factory.mktemp("site"))
    app.before_request(lambda: ("", 204) if app.config.get("STOP") else None)
    people = {role: join(app, role, role) for role in RANKS[2:]}
    people["token"] = script(app, people["admin"].make_token())
    people["stranger"] = Person(app)
    app.config["STOP"] = True
    return app, people


def test_every_route_declares_a_permission(app):
    assert [
        rule.rule
        for rule in app.url_map.iter_rules()
        if not hasattr(app.view_functions[rule.endpoint], "permission")
    ] == []
    assert set(GRANTS) == set(Permission)


@pytest.mark.parametrize("role", ["stranger", *RANKS[2:], "token"])
def test_every_role_against_every_route_and_format(gated, role):
    app, people = gated
    closed = app.config["REQUIRE_SIGN_IN"]
    for method, path in every_request(app):
        line, response = f"{method} {path}", people[role].client.open(path, method=method)
        if role == "token":
            expected = {403} if re.fullmatch(NOT_FOR_TOKENS, line) else {204}
        elif role == "stranger":
            refusal = {401} if method == "POST" or "." in path else {302}
            expected = {204} if least(line) <= (0 if closed else 1) else refusal
        else:
            expected = {204} if least(line) <= RANKS.index(role) else {403}
        assert response.status_code in expected, line
        if response.status_code == 302:
            assert response.location.startswith(f"{SIGN_IN}?next=")
        if closed and least(line):
            assert response.headers["Cache-Control"] == "private, no-store", line


def test_every_table_route_and_format_keeps_a_private_table_private(site, ann, bob, admin):
    slug = ann.store().rpartition("/")[2]
    ann.post(f"/tables/{slug}/share", names="bob")
    teacher = join(site, "tess", "teacher")
    others = [Person(site), join(site, "eve"), teacher, script(site, teacher.make_token())]
    readers = [ann, bob, admin, script(site, bob.make_token())]
    pairs = zip(every_request(site, slug=[slug]), every_request(site, slug=["absent"]), strict=True)
    lesson = [f"/lessons/test-total{end}?table=" for end in ("", *(f".{s}" for s in MEDIA_TYPES))]
    extra = [(("GET", path + slug), ("GET", f"{path}absent")) for path in lesson]
    for (method, path), (_, unknown) in [*pairs, *extra]:
        if slug not in path:
            continue
        changes = method == "POST" or path.endswith("/delete")
        for person in [*others, *([bob] if changes else [])]:
            denied, absent = (person.client.open(each, method=method) for each in (path, unknown))
            assert denied.status_code in (401, 403, 404), path
            assert (denied.status_code, denied.text) == (absent.status_code, absent.text)
        if not changes and re.search(rf"/{slug}(\.\w+|/about|/download.*)?$|json\?", path):
            for person in readers:
                with person.get(path) as response:
                    assert response.status_code == 200, path
                    assert "no-store" in response.headers["Cache-Control"]


def test_every_form_refuses_a_missing_token_and_another_site(site, admin):
    samples = {
        "slug": [admin.store().rpartition("/")[2]],
        "token": [admin.upload().location.rpartition("/")[2]],
        "name": ["root"],
    }
    token = admin.token(SIGN_IN)
    for method, path in every_request(site, **samples):
        if method == "POST":
            abroad = {"data": {"csrf_token": token}, "headers": {"Sec-Fetch-Site": "cross-site"}}
            assert admin.client.post(path, **abroad).status_code == 403, path
            if path != "/uploads":  # public lessons hold this form, so it has the first check only
                assert "out of date" in admin.client.post(path).text, path


def test_a_route_that_declares_nothing_is_refused_to_everyone(site):
    site.add_url_rule("/forgotten", view_func=lambda: "secret")
    for person in (Person(site), join(site, "root", "admin")):
        assert person.get("/forgotten").status_code == 403


def test_code_can_demand_a_permission(site):
    @site.get("/mixed.json")
    @needs(Permission.READ)
    def mixed():
        demand(Permission.PUBLISH)
        return {"personal": g.personal}

    people = Person(site), join(site, "ann"), join(site, "tess", "teacher")
    assert [person.get("/mixed.json").status_code for person in people] == [401, 403, 200]


def test_search_finds_a_private_table_for_its_owner_alone(site, ann, bob):
    path = ann.store()
    found = ann.get("/search?q=pets")
    assert path in found.text
    assert found.cache_control.no_store
    ann.post("/account/sign-out")
    assert not any(path in each.get("/search?q=pets").text for each in (ann, bob, Person(site)))


def test_a_public_lesson_is_the_same_cached_reply_for_a_member(site, ann, monkeypatch):
    Person(site).get("/")  # a process's first home page reads the database for its pictures
    first = Person(site).get("/")
    monkeypatch.setattr(site.extensions["database"], "connect", None)
    for path in ("/", "/distributions/normal"):
        again = ann.get(path)
        assert again.status_code == 200
        assert "Set-Cookie" not in again.headers
        assert "Cookie" not in again.vary
        assert not again.cache_control.private
    assert ann.get("/").data == first.data
    assert ">Account</a>" in first.text


def test_a_closed_site_checks_before_its_cache_and_is_never_framed(make_site):
    site = make_site(require_sign_in=1)
    ann, outsider = join(site, "ann"), Person(site)
    for path in ("/lessons/test-total?data=1&view=embed", "/lessons.json", "/"):
        for response in (ann.get(path), ann.get(path)):
            assert response.status_code == 200
            assert response.headers["Cache-Control"] == "private, no-store"
            assert response.headers["X-Frame-Options"] == "DENY"
        assert outsider.get(path).status_code == (401 if ".json" in path else 302)
    assert any(key[1] == "/" for key in site.extensions["replies"][0])
    assert outsider.get("/nowhere").status_code == 302
    assert outsider.get("/nowhere.json").headers["WWW-Authenticate"].lower() == "bearer"
    assert "errors" in outsider.get("/tables/customers.json").json
    for asset in re.findall(r'"(/static/[^"]+)"', outsider.get(SIGN_IN).text):
        assert outsider.get(asset).cache_control.public


def test_a_mistyped_setting_does_not_leave_the_site_open(make_site):
    with pytest.raises(ValueError, match="WORKINGS_REQUIRE_SIGN_IN"):
        make_site(require_sign_in="please")
