"""What a browser holds as a guest, and the pages that move it to an account or delete it."""

from dataclasses import dataclass
from functools import partial

import sqlalchemy as sa
from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from mathcore.errors import counted
from webapp.accounts import identity
from webapp.accounts.permissions import Permission, needs
from webapp.datasets import access
from webapp.db.models.accounts import Account
from webapp.db.models.tables import DRAFTS, TABLES, Draft, TableEntry
from webapp.views.forms import flash_and_redirect, form_blueprint, form_field, return_address
from webapp.views.tables.upload import drafts

blueprint = form_blueprint("guest")


@dataclass(frozen=True)
class GuestData:
    owner: str
    tables: list[TableEntry]
    uploads: list[Draft]  # unfinished

    def __bool__(self) -> bool:
        return bool(self.tables or self.uploads)

    def __str__(self) -> str:
        counts = {"table": len(self.tables), "unfinished upload": len(self.uploads)}
        return " and ".join(counted(n, noun) for noun, n in counts.items() if n) or "nothing"

    @property
    def drafts(self) -> sa.ColumnElement[bool]:
        """The uploads, and those that made or would replace one of the tables."""
        slugs = [entry.slug for entry in self.tables]
        chosen = DRAFTS.c.token.in_([draft.token for draft in self.uploads])
        related = DRAFTS.c.result.in_(slugs) | DRAFTS.c.replaces.in_(slugs)
        return (DRAFTS.c.owner == self.owner) & (chosen | related)


@blueprint.app_template_global("guest_holdings")
def guest_data() -> GuestData:
    if not (owner := identity.guest()):
        return GuestData("", [], [])
    # Uploads first: one that is stored meanwhile is then listed twice, and not missed.
    uploads = drafts().of(owner, DRAFTS.c.result == "")
    return GuestData(owner, access.store().entries(TABLES.c.owner == owner), uploads)


def _ticked() -> GuestData:
    """Only what the form names, so that nothing stored since it was shown is touched unseen."""
    held = guest_data()
    slugs, tokens = set(request.form.getlist("table")), set(request.form.getlist("upload"))
    made = drafts().of(held.owner, DRAFTS.c.token.in_(tokens), DRAFTS.c.replaces == "")
    slugs |= {draft.result for draft in made}
    tables = [entry for entry in held.tables if entry.slug in slugs]
    return GuestData(held.owner, tables, [each for each in held.uploads if each.token in tokens])


def _forget_if_empty() -> None:
    """The next guest then shares no key with the last."""
    if (held := guest_data()).owner and not held:
        identity.forget_guest()


def redirect_after_sign_in(target: str) -> ResponseReturnValue:
    """Leads someone who has just signed in to `target`, by way of the question if there is one."""
    _forget_if_empty()
    return redirect(url_for("guest.choose", next=target) if guest_data() else target, 303)


@blueprint.route("/tables", methods=["GET", "POST"])
@needs(Permission.USE_ACCOUNT)
def choose() -> ResponseReturnValue:
    me, held, action = identity.account() or abort(401), guest_data(), form_field("do")
    onward = return_address()
    if not held or action == "leave":
        return redirect(onward, 303)
    page = partial(render_template, "accounts/guest.html", me=me, held=held, onward=onward)
    if request.method != "POST":
        return page(error="")
    if action not in ("move", "delete") or not (named := _ticked()):
        return page(error="Nothing was changed. Tick at least one, or leave them all."), 400
    if action == "delete":
        return render_template("accounts/clear.html", held=named, onward=onward)
    flash(f"Moved {_move(me)} from this browser to your account.")
    _forget_if_empty()
    return redirect(onward, 303)


def _move(account: Account) -> GuestData:
    """Even past the account's quota, which must not strand a table."""
    named = _ticked()
    # An upload may become a table before the lock is had.
    made = sa.select(DRAFTS.c.result).where(named.drafts, DRAFTS.c.replaces == "")
    chosen = TABLES.c.slug.in_([entry.slug for entry in named.tables]) | TABLES.c.slug.in_(made)
    tables = TABLES.update().where(TABLES.c.owner == named.owner, chosen)
    with access.store().changing() as change:
        for statement in (tables, DRAFTS.update().where(named.drafts)):
            change.database.execute(statement.values(owner=account.id))
    return named


@blueprint.route("/clear", methods=["GET", "POST"])
@needs(Permission.KEEP_TABLES)
def clear() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("accounts/clear.html", held=guest_data(), onward=url_for("/tables"))
    named, store = _ticked(), access.store()
    drafts().discard(named.drafts)  # first, which stops an import that is under way
    with store.changing() as change:
        for entry in named.tables:
            store.remove(change, entry.slug, TABLES.c.owner == named.owner)
    _forget_if_empty()
    return flash_and_redirect(f"Deleted {named} from this browser.", return_address())
