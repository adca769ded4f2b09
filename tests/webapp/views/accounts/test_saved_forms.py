"""A session that has ended says so, and what was typed outlasts it."""

import html
import io
import random
import re

import pytest

from tests.support.people import PASSWORD, SIGN_IN, Forms, Person, join
from tests.support.sites import PETS
from webapp.accounts import identity
from webapp.accounts.users import Accounts
from webapp.db.models.accounts import SIGN_INS
from webapp.db.models.tables import DRAFTS, utc_now

ENDED = "session has ended"


@pytest.fixture(params=["0", "1"], ids=["open", "closed"])
def site(make_site, request):
    return make_site(require_sign_in=request.param)


@pytest.fixture(params=["expired", "signed out", "password"])
def end(request, site, ann):
    """Ends ann's session behind the back of a page that she has open."""

    def end():
        accounts = Accounts(site.extensions["store"])
        if request.param == "signed out":
            ann.post("/account/sign-out")
        elif request.param == "password":
            accounts.set_password(accounts.named("ann"), PASSWORD)
        else:
            with accounts.store.engine.begin() as database:
                database.execute(SIGN_INS.update().values(expires=utc_now()))

    return end


def paste(person, page, text=PETS, **options):
    action = re.search(r'<form id="upload" action="([^"]+)"', page.text)[1]
    form = {"data": {"paste": text}, "content_type": "multipart/form-data"}
    return person.client.post(action, **form | options)


def resumed(person, page):
    assert ENDED in page.text
    assert page.cache_control.no_store
    page = person.click(page, "Sign in", name="ann", password="mistyped")
    page = person.click(page, "Sign in", name="ann", password=PASSWORD)
    return person.click(page, "Send it as ann")


def kept(site):
    with site.extensions["database"].connect() as database:
        return database.execute(DRAFTS.select()).all()


def test_a_paste_waits_for_its_sender(site, ann, end):
    page, text = ann.get("/tables"), '\nname,note\r\né<b>,"</textarea>&amp;"\n'
    end()
    reply = paste(ann, page, text)
    assert kept(site) == []
    assert "<dd>/uploads" not in reply.text
    resumed(ann, reply)
    (draft,) = kept(site)
    assert draft.owner.startswith("member-")
    assert site.extensions["drafts"].path(draft.token).read_bytes() == text.encode()


def test_a_large_paste_is_kept(site, ann):
    page, text = ann.get("/tables"), random.Random(1).randbytes(400_000).hex("\n", 3)
    ann.client.delete_cookie("workings")
    resumed(ann, paste(ann, page, text))
    assert [draft.size for draft in kept(site)] == [len(text)]


def test_a_forms_fields_are_kept(site, ann, end):
    page = ann.get(f"{ann.store()}/about")
    end()
    resumed(ann, ann.click(page, "Rename", title="Zoo <1>"))
    assert site.extensions["store"].find().title == "Zoo <1>"


def test_a_previews_corrections_are_kept(site, ann, end):
    page = ann.get(ann.send(PETS).location)
    end()
    resumed(ann, ann.click(page, "Store the table", title="Pets", **{"rename-3": "mass"}))
    assert site.extensions["store"].find().reading.columns[2].name == "mass"


def test_a_lessons_inputs_are_kept(ann, end):
    lesson = f"/lessons/test-total?table={ann.store().rpartition('/')[2]}&note=a%26b+%C3%A9"
    end()
    assert ENDED in ann.get(lesson.replace("?", ".json?")).json["errors"]["page"]
    page = ann.get(lesson, follow_redirects=True)
    assert ENDED in page.text
    if page.status_code == 404:
        page = ann.get(html.unescape(re.search(r'href="([^"]+)"[^>]*>Sign in again', page.text)[1]))
    assert ann.click(page, "Sign in", name="ann", password=PASSWORD).location == lesson


def test_a_file_is_refused_in_words_that_the_script_shows(site, ann, end):
    page = ann.get("/tables")
    end()
    file = {"file": (io.BytesIO(b"a\n1\n"), "a.csv")}
    reply = paste(ann, page, data=file, headers={"Accept": "application/json"})
    assert ENDED in reply.json["errors"]["page"]
    assert kept(site) == []


def test_a_paste_does_not_go_to_the_next_member(site, ann, bob):
    page = ann.get("/tables")
    ann.sign_in("bob")
    assert "Send it as bob" in Forms(paste(ann, page).text).buttons
    assert kept(site) == []


def test_a_stale_token_keeps_the_fields_but_no_password(site, admin):
    page = admin.get("/admin/accounts")
    admin.sign_in("root")
    reply = admin.click(page, "Add the account", name="eve", role="teacher", password=PASSWORD)
    assert (reply.status_code, "out of date" in reply.text) == (400, True)
    assert PASSWORD not in reply.text
    with site.app_context():
        sealed = Forms(reply.text).buttons["Sign in"][1]["unsent"]
        assert PASSWORD not in str(identity.signer("unsent").loads(sealed))
    admin.click(reply, "Send it as root", password=PASSWORD)
    assert Accounts(site.extensions["store"]).named("eve").role == "teacher"


def test_a_stale_sign_in_form_keeps_its_way_onward(site, ann):
    browser = Person(site)
    page = browser.get(f"{SIGN_IN}?next=/tables")
    browser.client.delete_cookie("workings")
    page = browser.click(page, "Sign in", name="ann", password=PASSWORD)
    assert not browser.signed_in()
    assert browser.click(page, "Sign in", name="ann", password=PASSWORD).location == "/tables"


def test_signing_out_twice_is_no_error(ann, end):
    page = ann.get("/account")
    end()
    assert "You are signed out" in ann.get(ann.click(page, "Sign out").location).text


def test_another_sites_form_is_not_offered_again(ann, end):
    end()
    reply = ann.client.post(
        "/account/tokens",
        data={"csrf_token": "x", "label": "planted"},
        headers={"Sec-Fetch-Site": "cross-site"},
    )
    assert (reply.status_code, "planted" in reply.text) == (401, False)


def test_a_lapsed_browser_is_told_and_may_go_on_as_a_guest(make_site):
    site = make_site(require_sign_in=0)
    ann, accounts = join(site, "ann"), Accounts(site.extensions["store"])
    accounts.set_disabled(accounts.named("ann"), True)
    for path in ("/lessons/test-total", "/tables"):
        page = ann.get(path)
        assert (ENDED in page.text, page.cache_control.no_store) == (True, True)
        assert ENDED not in Person(site).get(path).text
    draft = ann.click(paste(ann, page), "Send it as a guest").location
    assert ann.get(draft).status_code == 200
    assert ENDED not in ann.get("/tables").text
