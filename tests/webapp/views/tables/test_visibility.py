"""What a page says of a table's readers is what the site enforces."""

import random
import re

from tests.support.people import Person, join, link


def label(person, page):
    return re.search(r"(?<!new table is )\b\w+: [^:<>]* can read it", person.get(page).text)[0]


def test_every_page_gives_the_same_readers(admin, ann, bob):
    path = ann.store()
    ann.post(f"{path}/share", names="bob")
    for page in ("/tables", path, f"{path}/about"):
        assert label(ann, page) == "shared: only you, bob and the site’s admins can read it"
    for page in ("/tables", path):
        assert label(bob, page) == "shared: only ann, you and the site’s admins can read it"
    for page in ("/admin/tables", "/admin/accounts/ann/", f"{path}/about"):
        assert label(admin, page) == "shared: only ann, bob and the site’s admins can read it"


def test_a_reader_is_not_told_the_other_readers_names(site, ann, bob):
    path = ann.store()
    join(site, "eve")
    ann.post(f"{path}/share", names="bob, eve")
    assert label(bob, "/tables") == "shared: only ann, you and 1 other account can read it"


def test_the_label_follows_every_change(site, admin):
    names, chance = ("ann", "bob", "eve"), random.Random(14)
    people = {name: join(site, name) for name in names}
    path, roles = people["ann"].store(), dict.fromkeys(names, "member")
    for _ in range(30):
        name = chance.choice(names)
        action = chance.choice(["share", "unshare", "disable", "enable", "member", "admin", "give"])
        if action in ("share", "unshare", "give"):
            admin.post(f"{path}/{action}", names=name, owner=name)
        elif action in ("member", "admin"):
            roles[name] = action
            admin.post(f"/admin/accounts/{name}/", do="role", role=action)
        else:
            admin.post(f"/admin/accounts/{name}/", do=action)
            people[name].sign_in(name)
        said = re.findall(r"\w+", label(admin, "/admin/tables"))
        for name, person in people.items():
            as_admin = roles[name] == "admin" and person.signed_in()
            assert person.reads(path) == (name in said or as_admin), (name, said)


def test_admins_are_named_only_if_there_is_another(site):
    guest = Person(site)
    guest.store()
    assert label(guest, "/tables") == "private: only this browser can read it"
    root = join(site, "root", "admin")
    assert label(guest, "/tables") == "private: only this browser and the site’s admins can read it"
    assert label(root, root.store()) == "private: only you can read it"


def test_an_unclaimed_table_says_that_its_link_is_enough(admin, workings, pets):
    path = link(workings("import", pets, "--name=pets"))
    assert label(admin, "/admin/tables") == "unclaimed: only the site’s admins can read it"
    assert "Whoever has its link can claim it" in admin.get(f"{path}/about").text


def test_closing_the_site_changes_who_can_read(make_site, workings, pets):
    guest = Person(make_site())
    workings("import", pets, "--name=pets", "--public")
    assert "public: anyone who can reach this site can read it" in guest.get("/tables").text
    guest.store()
    page = join(make_site(require_sign_in=1), "root", "admin").get("/admin/tables").text
    assert "public: everyone who is signed in can read it" in page
    assert "private: only the site’s admins can read it" in page
