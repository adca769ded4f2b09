"""Whose a table is, and who else may read it."""

import sqlite3
from contextlib import closing
from datetime import date

from tests.support.people import Person, join, link
from tests.support.sites import PETS
from webapp.datasets.parquet.store import Store


def test_a_guests_tables_and_uploads_follow_them_whatever_the_quota(make_site):
    site = make_site(member_tables=1)
    ann, browser = join(site, "ann"), Person(site)
    paths, draft = [browser.store(), browser.store()], browser.send(PETS).location
    browser.sign_in("ann")
    assert "Moved 2 tables and 1 unfinished upload" in browser.get(browser.move_all().location).text
    assert all(map(ann.reads, paths))
    assert ann.get(draft).status_code == 200


def test_a_table_follows_a_guest_who_signs_in_while_it_is_imported(site, ann, monkeypatch):
    browser, staging = Person(site), Store.staging
    draft, twin = browser.send(PETS).location, Person(site)
    twin.client.set_cookie("workings", browser.client.get_cookie("workings").value)

    def interrupted(*arguments):
        twin.sign_in("ann")
        twin.move_all()
        return staging(*arguments)

    monkeypatch.setattr(Store, "staging", interrupted)
    browser.press(draft, "store")
    assert ann.reads(ann.get(draft).location)


def test_sharing_lets_the_named_members_read_until_it_stops(site, ann, bob):
    path, eve = ann.store(), join(site, "eve")
    refused = ann.post(f"{path}/share", names="bob, nobody")
    assert (refused.status_code, bob.reads(path)) == (400, False)
    assert "“nobody”" in refused.text
    for _ in range(2):
        ann.post(f"{path}/share", names="Bob, ann")
    assert (bob.reads(path), eve.reads(path)) == (True, False)
    for page in ("/tables", "/lessons/test-total"):
        assert "Shared with you" in bob.get(page).text
        assert "Shared with you" not in ann.get(page).text + eve.get(page).text
    assert bob.post(f"{path}/share", names="eve").status_code == 404
    ann.post(f"{path}/unshare", names="bob")
    assert not bob.reads(path)


def test_a_teacher_publishes_and_withdraws(site, admin, ann):
    tess, guest = join(site, "tess", "teacher"), Person(site)
    path = tess.store()
    assert ann.post(f"{ann.store()}/publish").status_code == 403
    tess.post(f"{path}/publish")
    assert guest.reads(path)
    assert path in guest.get("/tables").text
    assert "tess" not in guest.get(f"{path}/about").text
    draft = tess.send("a\n1", f"{path}/replace", csrf_token=tess.token("/account")).location
    admin.post("/admin/accounts/tess/", do="role", role="member")
    assert tess.press(draft, "store").status_code == 403
    assert tess.post(f"{path}/rename", title="Other").status_code == 403
    tess.post(f"{path}/withdraw")
    assert (guest.reads(path), tess.reads(path)) == (False, True)


def test_an_admin_manages_every_table(site, admin, ann):
    guest = Person(site)
    path = guest.store()
    assert path in admin.get("/admin/tables").text
    slug = path.rpartition("/")[2]
    assert f'"{slug}" selected' in admin.get(f"/lessons/test-total?table={slug}").text
    assert admin.post(f"{path}/give", owner="nobody").status_code == 400
    admin.post(f"{path}/give", owner="ann")
    assert (ann.reads(path), guest.reads(path)) == (True, False)
    admin.post(f"{path}/delete")
    assert not ann.reads(path)


def test_withdrawing_or_unsharing_leaves_nothing_to_claim(admin, ann, workings, pets):
    workings("import", pets, "--name=open", "--public")
    admin.post("/tables/open/withdraw")
    path = link(workings("import", pets, "--name=shut"))
    admin.post(f"{path}/share", names="ann")
    assert ann.reads(path)
    admin.post(f"{path}/unshare", names="ann")
    assert (ann.reads("/tables/open"), ann.reads(path)) == (False, False)


def test_shares_go_with_their_table(admin, ann, workings, pets):
    for shared in (True, False):
        workings("import", pets, "--name=pets", "--public")
        admin.post("/tables/pets/withdraw")
        if shared:
            admin.post("/tables/pets/share", names="ann")
        assert ann.reads("/tables/pets") == shared
        workings("delete", "pets")


def test_import_names_an_owner(ann, bob, workings, pets):
    assert "nobody" in workings("import", pets, "--name=pets", "--owner=nobody", fails=True)
    path = link(workings("import", pets, "--name=pets", "--owner=ann"))
    assert (bob.reads(path), ann.reads(path)) == (False, True)
    again = ("import", pets, "--name=pets", "--replace")
    assert "someone else" in workings(*again, "--owner=bob", fails=True)
    assert link(workings(*again, "--owner=ann")) == path


def test_members_have_a_quota_of_their_own(make_site):
    site = make_site(guest_tables=1, all_guests_mb=1, member_tables=2)
    ann = join(site, "ann")
    assert [ann.send("1\n" * 300_000).status_code for _ in range(2)] == [303, 303]
    assert "A member may keep 2 tables" in ann.send(PETS).text
    assert Person(site).send(PETS).status_code == 303


def test_prune_spares_members_tables(site, ann, workings):
    kept, store = ann.store(), site.extensions["store"]
    Person(site).store()
    for entry in store.entries():
        store.update(entry.slug, used=date(2020, 1, 1))
    workings("prune", "--delete")
    assert [entry.path for entry in store.entries()] == [kept]


def test_an_outside_table_is_the_admins_until_it_is_shared(site, admin, ann, workings, tmp_path):
    with closing(sqlite3.connect(tmp_path / "firm.db")) as database:
        database.executescript("CREATE TABLE sales (n INTEGER); INSERT INTO sales VALUES (1)")
    workings("connect", f"sqlite:///{tmp_path / 'firm.db'}", "--name=firm", "--table=sales")
    path = site.extensions["store"].find().path
    assert [person.reads(path) for person in (Person(site), ann, admin)] == [False, False, True]
    assert path in admin.get("/tables").text
    assert path in admin.get("/admin/tables").text
    admin.post(f"{path}/share", names="ann")
    assert (ann.reads(path), Person(site).reads(path)) == (True, False)
