"""The button by which a private table from `workings import` gets its first owner."""

from flask import Blueprint, abort, g, render_template
from flask.typing import ResponseReturnValue

from webapp.accounts import csrf, identity
from webapp.accounts.permissions import Permission, can, demand, needs
from webapp.datasets import access
from webapp.db.models.tables import TABLES
from webapp.render.links import address
from webapp.views.forms import flash_and_redirect

# A slug that is only a name, such as an outside table's, could be guessed, and so proves nothing.
_UNCLAIMED = TABLES.c.owner.is_(None) & ~TABLES.c.public & (TABLES.c.slug != TABLES.c.name)

blueprint = Blueprint("claiming", __name__)


def offer(slug: str) -> str | None:
    """The page with the button, if the table waits for one. It shows only what the link spells."""
    waits = access.store().entries(TABLES.c.slug == slug, _UNCLAIMED)
    if not waits or not can(Permission.KEEP_TABLES):
        return None
    g.personal = True
    account = identity.account()
    allowed = bool(account) or not identity.accounts().exist()
    if allowed:
        access.enrol()  # now, or a double click would make two guests and keep the loser's cookie
    return render_template("stored/claim.html", slug=slug, account=account, allowed=allowed)


@blueprint.post("/tables/<slug>/claim")
@needs(Permission.KEEP_TABLES)
def claim(slug: str) -> ResponseReturnValue:
    if identity.accounts().exist():
        demand(Permission.USE_ACCOUNT)
    mine = TABLES.c.owner == (access.visitor() or "")  # after a double click
    if access.store().entries(TABLES.c.slug == slug, _UNCLAIMED | mine):
        csrf.check_token()
        # One statement, so that of two who press together only one wins.
        access.store().update(slug, _UNCLAIMED, owner=access.enrol())
    if slug not in {entry.slug for entry in access.own_tables()}:
        abort(404, "There is no such table to claim. Someone else may have claimed it first.")
    return flash_and_redirect("You have claimed this table.", address(f"/tables/{slug}", {}))
