"""What a browser holds as a guest, and the pages that move it to an account or delete it."""

from dataclasses import dataclass

import sqlalchemy as sa
from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from mathcore.errors import counted
from webapp.accounts import identity
from webapp.accounts.permissions import Permission, needs
from webapp.datasets import access
from webapp.db.models.accounts import Account
from webapp.db.models.tables import DRAFTS, TABLES, Draft, Entry
from webapp.render.links import address
from webapp.views.accounts.forms import done, guarded, onward, sent
from webapp.views.tables.upload import drafts

pages = guarded("guest")


@dataclass(frozen=True)
class Holdings:
    owner: str
    tables: list[Entry]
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


def holdings() -> Holdings:
    if not (owner := identity.guest()):
        return Holdings("", [], [])
    # Uploads first: one that is stored meanwhile is then listed twice, and not missed.
    uploads = drafts().of(owner, DRAFTS.c.result == "")
    return Holdings(owner, access.store().entries(TABLES.c.owner == owner), uploads)


def _named() -> Holdings:
    """Only what the form names, so that nothing stored since it was shown is touched unseen."""
    held = holdings()
    slugs, tokens = set(request.form.getlist("table")), set(request.form.getlist("upload"))
    made = drafts().of(held.owner, DRAFTS.c.token.in_(tokens), DRAFTS.c.replaces == "")
    slugs |= {draft.result for draft in made}
    tables = [entry for entry in held.tables if entry.slug in slugs]
    return Holdings(held.owner, tables, [each for each in held.uploads if each.token in tokens])


def _forget_if_empty() -> None:
    """The next guest then shares no key with the last."""
    if (held := holdings()).owner and not held:
        identity.forget_guest()


def ask_first(target: str) -> ResponseReturnValue:
    """Leads someone who has just signed in to `target`, by way of the question if there is one."""
    _forget_if_empty()
    return redirect(url_for("guest.choose", next=target) if holdings() else target, 303)


@pages.route("/tables", methods=["GET", "POST"])
@needs(Permission.USE_ACCOUNT)
def choose() -> ResponseReturnValue:
    me, held, action = identity.account() or abort(401), holdings(), sent("do")
    if not held or action == "leave":
        return redirect(onward(), 303)
    if request.method != "POST":
        return render_template("accounts/guest.html", me=me, held=held, onward=onward(), error="")
    if action not in ("move", "delete") or not (named := _named()):
        error = "Nothing was changed. Tick at least one, or leave them all."
        page = render_template(
            "accounts/guest.html", me=me, held=held, onward=onward(), error=error
        )
        return page, 400
    if action == "delete":
        return render_template("accounts/clear.html", held=named, onward=onward())
    flash(f"Moved {_move(me)} from this browser to your account.")
    _forget_if_empty()
    return redirect(onward(), 303)


def _move(account: Account) -> Holdings:
    """Even past the account's quota, which must not strand a table."""
    named = _named()
    # An upload may become a table before the lock is had.
    made = sa.select(DRAFTS.c.result).where(named.drafts, DRAFTS.c.replaces == "")
    chosen = TABLES.c.slug.in_([entry.slug for entry in named.tables]) | TABLES.c.slug.in_(made)
    tables = TABLES.update().where(TABLES.c.owner == named.owner, chosen)
    with access.store().changing() as change:
        for statement in (tables, DRAFTS.update().where(named.drafts)):
            change.database.execute(statement.values(owner=account.id))
    return named


@pages.route("/clear", methods=["GET", "POST"])
@needs(Permission.KEEP_TABLES)
def clear() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template(
            "accounts/clear.html", held=holdings(), onward=address("/tables", {})
        )
    named, store = _named(), access.store()
    drafts().discard(named.drafts)  # first, which stops an import that is under way
    with store.changing() as change:
        for entry in named.tables:
            store.remove(change, entry.slug, TABLES.c.owner == named.owner)
    _forget_if_empty()
    return done(f"Deleted {named} from this browser.", onward())
