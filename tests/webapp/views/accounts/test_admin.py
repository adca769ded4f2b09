"""The admin's pages and `workings user`."""

import pytest

from tests.support.people import PASSWORD, Person, join, script


def test_the_command_makes_the_first_admin_who_makes_the_rest(site, workings):
    assert "as admin" in workings("user", "add", "Root", "--password-stdin")
    assert "as member" in workings("user", "add", "ann")
    admin = Person(site)
    admin.sign_in("root")
    admin.post("/admin/accounts", name="t.ess@school.test", role="teacher", password=PASSWORD)
    assert "Teacher" in admin.get("/admin/accounts/t.ess@school.test/").text
    workings("user", "disable", "ann")
    workings("user", "role", "ann", "teacher")
    listed = ["ann  teacher, disabled", "root  admin", "t.ess@school.test  teacher"]
    assert workings("user", "list").splitlines()[1:] == listed
    workings("user", "enable", "ann")
    workings("user", "password", "ann", typed="cafe\u0301 au lait \r\n")
    assert Person(site).sign_in("ann", "café au lait ").status_code == 303
    assert "Use 10" in workings("user", "add", "bob", typed="", fails=True)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"name": "ROOT"}, "in use"),
        ({"name": "a b"}, "cannot be a name"),
        ({"name": "a\x00"}, "cannot be a name"),
        ({"name": ""}, "cannot be a name"),
        ({"password": "short"}, "Use 10 to 200"),
        ({"password": "a" * 12}, "too easy"),
        ({"role": "guest"}, "not a role"),
    ],
)
def test_a_bad_account_is_refused(admin, fault, message):
    form = {"name": "ann", "role": "member", "password": PASSWORD} | fault
    response = admin.post("/admin/accounts", **form)
    assert response.status_code == 400
    assert message in response.text
    assert form["password"] not in response.text.replace("A short name", "")


def test_the_last_admin_stays(site, admin, workings):
    join(site, "spare", "admin")
    workings("user", "disable", "spare")
    for form in ({"do": "role", "role": "member"}, {"do": "disable"}, {"do": "delete", "sure": 1}):
        assert "last admin" in admin.post("/admin/accounts/root/", **form).text
    for command in (("role", "root", "teacher"), ("disable", "root"), ("delete", "root")):
        assert "last admin" in workings("user", *command, fails=True)
    assert admin.get("/admin/accounts").status_code == 200
    workings("user", "enable", "spare")
    assert admin.post("/admin/accounts/root/", do="role", role="member").location == "/account"
    assert admin.get("/admin/accounts").status_code == 403


def test_deleting_an_account_deletes_no_table_unasked(site, admin, ann, bob, workings, tmp_path):
    path = ann.store()
    assert "--tables-to" in workings("user", "delete", "ann", fails=True)
    for form in ({"sure": 1}, {"sure": 1, "heir": "ann"}, {"tables": "delete"}):
        assert admin.post("/admin/accounts/ann/", do="delete", **form).status_code == 400
    assert ann.reads(path)
    admin.post("/admin/accounts/ann/", do="delete", sure=1, tables="give", heir="bob")
    assert (bob.reads(path), join(site, "ann").reads(path)) == (True, False)
    workings("user", "delete", "bob", "--delete-tables")
    assert not admin.reads(path)
    assert not list(tmp_path.glob("site/tables/*"))


def test_a_restore_does_not_revive_revoked_tokens_or_ended_sessions(
    site, make_site, ann, bob, workings, tmp_path, monkeypatch
):
    revoked, kept = ann.make_token("old"), ann.make_token("new")
    copied = Person(site)
    copied.client.set_cookie("workings", bob.client.get_cookie("workings").value)
    workings("backup", tmp_path / "copy.zip")
    ann.post("/account/tokens/revoke", label="old")
    assert copied.signed_in()
    bob.post("/account/sign-out")
    workings("restore", tmp_path / "copy.zip", "--replace")
    assert [script(site, each).reads("/tables/customers") for each in (revoked, kept)] == [0, 1]
    assert ann.signed_in()
    assert not copied.signed_in()

    monkeypatch.setenv("WORKINGS_INSTANCE", str(tmp_path / "elsewhere"))
    workings("restore", tmp_path / "copy.zip")
    assert script(make_site("elsewhere"), kept).reads("/tables/customers")


def test_a_restore_replaces_accounts_only_when_told(site, ann, workings, tmp_path):
    workings("backup", tmp_path / "copy.zip")
    join(site, "bob")
    assert "--replace" in workings("restore", tmp_path / "copy.zip", fails=True)
    workings("restore", tmp_path / "copy.zip", "--replace")
    assert [Person(site).sign_in(name).status_code for name in ("ann", "bob")] == [303, 400]
