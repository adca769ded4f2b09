"""A change that takes access away is asked about first, and made only by the second press."""

from tests.support.people import script


def test_unsharing(ann, bob):
    table = ann.store()
    ann.post(f"{table}/share", names="bob")
    question = ann.click(ann.get(f"{table}/about"), "Stop sharing")
    assert ("with bob?" in question.text, bob.reads(table)) == (True, True)
    assert "no longer shared with bob" in ann.get(ann.click(question, "Stop sharing").location).text
    assert not bob.reads(table)


def test_handing_over(admin, ann, bob):
    table = ann.store()
    question = admin.click(admin.get(f"{table}/about"), "Hand it over", owner="bob")
    assert (ann.reads(table), bob.reads(table)) == (True, False)
    admin.click(question, "Hand it over")
    assert (ann.reads(table), bob.reads(table)) == (False, True)


def test_revoking_a_token(site, ann):
    table, runner = ann.store(), script(site, ann.make_token())
    question = ann.click(ann.get("/account"), "Revoke")
    assert runner.reads(table)
    assert "“report” is revoked" in ann.get(ann.click(question, "Revoke it").location).text
    assert not runner.reads(table)


def test_disabling_an_account(admin, ann):
    question = admin.click(admin.get("/admin/accounts/ann/"), "Disable the account")
    assert ann.signed_in()
    admin.click(question, "Disable the account")
    assert not ann.signed_in()
