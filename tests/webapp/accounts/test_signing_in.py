from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from tests.support.people import PASSWORD, SIGN_IN, Person, join, script
from webapp.accounts import lockout, tokens
from webapp.db.models.accounts import ACCOUNTS
from webapp.db.models.tables import utc_now

NEW = "quite another phrase"


def copy_of(site, person):
    twin = Person(site)
    twin.client.set_cookie("workings", person.client.get_cookie("workings").value)
    return twin


def test_no_password_token_or_mistyped_name_is_stored_as_it_came(site, ann):
    token = ann.make_token()
    Person(site).sign_in(NEW)
    with ann.client.session_transaction() as session:
        key = session["_user_id"]
    with site.extensions["database"].connect() as database:
        stored = str([database.execute(t.select()).all() for t in ACCOUNTS.metadata.sorted_tables])
    assert "scrypt:" in stored
    assert not [text for text in (PASSWORD, NEW, token, key) if text in stored]


def test_there_is_no_default_account(site):
    visitor = Person(site)
    assert "workings user add" in visitor.get(SIGN_IN).text
    assert visitor.sign_in("admin", "admin").status_code == 400


def test_names_ignore_case_and_passwords_do_not(site, ann):
    assert Person(site).sign_in(" Ann ").status_code == 303
    assert Person(site).sign_in("ann", PASSWORD.upper()).status_code == 400


def test_signing_out_leaves_nothing_even_to_a_copy_of_the_cookie(site, ann):
    browser = Person(site)
    earlier = browser.store()
    as_guest = copy_of(site, browser)
    browser.sign_in("ann")
    browser.move_all()
    later, as_member = browser.store(), copy_of(site, browser)
    assert as_member.reads(earlier)
    browser.post("/account/sign-out")
    for person in (browser, as_guest, as_member):
        assert not person.reads(earlier)
        assert not person.reads(later)
    assert ann.reads(later)


def test_signing_in_over_another_account_takes_none_of_its_tables(site, ann, bob):
    path, twin = ann.store(), copy_of(site, ann)
    ann.sign_in("bob")
    assert not ann.reads(path)
    assert not twin.signed_in()


@pytest.mark.parametrize(("remember", "hours"), [("", 12), ("on", 720)])
def test_a_session_runs_out(site, ann, monkeypatch, remember, hours):
    ann.sign_in("ann", remember=remember)
    assert bool(ann.client.get_cookie("workings").expires) == bool(remember)
    for passed, alive in ((hours - 1, True), (hours + 1, False)):
        monkeypatch.setattr(
            tokens, "utc_now", lambda passed=passed: utc_now() + timedelta(hours=passed)
        )
        assert ann.signed_in() == alive


def test_changing_a_password_ends_the_other_sessions(site, ann):
    twin, runner = copy_of(site, ann), script(site, ann.make_token())
    for current, again in (("wrong", NEW), (PASSWORD, "differs")):
        form = {"current": current, "password": NEW, "again": again}
        assert ann.post("/account/password", **form).status_code == 400
    assert twin.signed_in()
    ann.post("/account/password", current=PASSWORD, password=NEW, again=NEW)
    assert (ann.signed_in(), twin.signed_in()) == (True, False)
    assert runner.reads("/tables/customers")
    assert [twin.sign_in("ann", each).status_code for each in (PASSWORD, NEW)] == [400, 303]


@pytest.mark.parametrize("action", ["password", "disable", "delete"])
def test_an_admin_ends_sessions_and_tokens(site, admin, ann, action):
    runner = script(site, ann.make_token())
    admin.post("/admin/accounts/ann/", do=action, password=NEW, sure="on")
    assert runner.get("/tables/customers.json").status_code == 401
    assert Person(site).sign_in("ann").status_code == 400
    admin.post("/admin/accounts/ann/", do="enable")
    assert not ann.signed_in()
    assert (Person(site).sign_in("ann").status_code == 303) == (action == "disable")


@pytest.mark.parametrize(
    "target",
    ["//b.test", "https://b.test/", "/\\b.test", "/\t/b.test", "javascript:1", "b", "/a\r\nb: c"],
)
def test_next_leads_only_to_this_site(ann, target):
    assert ann.sign_in("ann", next=target).location == "/account"


def test_signing_in_leads_back_to_the_page(make_site):
    site, path = make_site(require_sign_in=1), "/tables/customers?q=age%3D%3C%3D30"
    join(site, "ann")
    visitor = Person(site)
    assert f'value="{path}"' in visitor.get(path, follow_redirects=True).text
    assert (
        f'value="{path}"'
        in visitor.get(SIGN_IN, headers={"Referer": f"http://localhost{path}"}).text
    )
    assert visitor.sign_in("ann", next=path).location == path


def test_the_limit_is_shared_by_workers_and_alike_for_unknown_names(make_site, site, ann):
    workers = [site, make_site()]
    seen = {}
    for name in ("ann", "nan"):
        replies = [Person(workers[n % 2]).sign_in(name, "wrong") for n in range(6)]
        seen[name] = [(r.status_code, r.text.partition('class="error"')[2]) for r in replies]
    assert seen["ann"] == seen["nan"]
    assert [status for status, _ in seen["ann"]] == [400] * 5 + [429]
    assert Person(site).sign_in("ann").status_code == 429


def test_attempts_made_together_count_each_other(site, ann):
    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(lambda _: Person(site).sign_in("ann", "x").status_code, range(16)))
    assert set(statuses) <= {400, 429}
    assert statuses.count(400) <= 5


def test_strangers_cannot_keep_an_admin_out(site, admin, workings, monkeypatch):
    monkeypatch.setattr(lockout, "PER_NAME", 7)
    admin.post("/account/sign-out")
    for _ in range(6):
        Person(site).sign_in("root", "wrong")
    assert Person(site, "127.0.0.2").sign_in("root").status_code == 303
    for _ in range(2):
        Person(site, "127.0.0.3").sign_in("root", "wrong")
    assert Person(site, "127.0.0.2").sign_in("root").status_code == 429
    assert admin.sign_in("root").status_code == 303
    with monkeypatch.context() as later:
        later.setattr(lockout, "utc_now", lambda: utc_now() + timedelta(minutes=16))
        assert Person(site).sign_in("root").status_code == 303
    assert [Person(site).sign_in("root", "x").status_code for _ in range(6)][-1] == 429
    workings("user", "unlock")
    assert Person(site).sign_in("root").status_code == 303


def test_one_address_is_limited_across_names_but_successes_are_free(site, ann, monkeypatch):
    monkeypatch.setattr(lockout, "PER_ADDRESS", 3)
    assert {Person(site, "fd00::1").sign_in("ann").status_code for _ in range(7)} == {303}
    statuses = [Person(site, f"fd00::{n}").sign_in(f"n{n}").status_code for n in range(1, 5)]
    assert statuses == [400, 400, 400, 429]


def test_a_token_is_shown_once_reads_and_is_revoked(site, ann, bob):
    path, token = ann.store(), ann.make_token("weekly <b>")
    runner, page = script(site, token), ann.get("/account").text
    assert token not in page
    assert "weekly &lt;b&gt;" in page
    response = runner.get(f"{path}.json?q=pet=cat")
    assert response.json["answer"]["probability"] == 0.5
    assert "Set-Cookie" not in response.headers
    assert "csrf_token" not in runner.get(f"{path}/about").text
    assert not runner.reads(bob.store())
    assert ann.post("/account/tokens", label="weekly <b>").status_code == 400
    bob.post("/account/tokens/revoke", label="weekly <b>")
    assert runner.reads(path)
    ann.post("/account/tokens/revoke", label="weekly <b>")
    assert runner.get(f"{path}.json").status_code == 401


@pytest.mark.parametrize("header", ["Bearer", "Bearer a=b", "Bearer é", "Bearer workings_x"])
def test_a_bad_token_is_not_taken_for_a_guest_or_a_cookie(ann, header):
    assert ann.get("/lessons.json", headers={"Authorization": header}).status_code == 401
