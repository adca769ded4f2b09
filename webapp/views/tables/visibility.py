"""Who can read a table at this moment, in the words that every page uses."""

from collections.abc import Sequence
from dataclasses import dataclass

from flask import current_app

from mathcore.errors import counted
from mathcore.wording import listed
from webapp.accounts.identity import accounts
from webapp.accounts.permissions import GRANTS, Permission
from webapp.datasets import access
from webapp.db.models.accounts import ACCOUNTS, Account
from webapp.db.models.tables import TableEntry, is_member

_MOST_NAMED = 5
_ADMINS = "the site’s admins"
_READS_ALL = ACCOUNTS.c.role.in_(GRANTS[Permission.READ_ALL_TABLES]) & ~ACCOUNTS.c.disabled


@dataclass(frozen=True)
class Audience:
    kind: str  # public, shared, private or unclaimed
    readers: str
    remark: str = ""

    @property
    def label(self) -> str:
        return f"{self.kind}: {self.readers} can read it"

    @property
    def sentence(self) -> str:
        return f"It is {self.label}. {self.remark}".strip()


def audience(entry: TableEntry) -> Audience:
    return audiences([entry])[0][1]


def audiences(entries: Sequence[TableEntry]) -> list[tuple[TableEntry, Audience]]:
    """Each table with its audience, in two queries however long the list is."""
    private = [entry for entry in entries if not entry.public]
    if not private:
        return [(entry, _everyone()) for entry in entries]
    owners = {entry.owner for entry in private if is_member(entry.owner)}
    active = accounts().entries(_READS_ALL | (ACCOUNTS.c.id.in_(owners) & ~ACCOUNTS.c.disabled))
    shares = accounts().shares([entry.slug for entry in private])
    names = {account.id: account.name for account in active}
    admins = {each.id for each in active if each.role in GRANTS[Permission.READ_ALL_TABLES]}
    found = {entry.slug: _restricted(entry, shares[entry.slug], names, admins) for entry in private}
    return [(entry, found.get(entry.slug) or _everyone()) for entry in entries]


def new_audience(public: bool = False) -> Audience:
    """That of a table which this visitor stored, or published, now."""
    if public:
        return _everyone()
    me = access.visitor()
    admins = [_ADMINS] if accounts().entries(_READS_ALL, ACCOUNTS.c.id != me) else []
    return Audience("private", _only(["you" if is_member(me) else "this browser", *admins]))


def _everyone() -> Audience:
    if current_app.config["REQUIRE_SIGN_IN"]:
        return Audience("public", "everyone who is signed in")
    return Audience("public", "anyone who can reach this site")


def _restricted(
    entry: TableEntry, shared: list[Account], names: dict[str, str], admins: set[str]
) -> Audience:
    """`names` has the owner's name unless that account is disabled."""
    me = access.visitor()
    owner, remark = _owner(entry, names)
    invited = [each for each in shared if not each.disabled and each.id != entry.owner]
    others = [each.name for each in invited if each.id != me]
    you = ["you"] * (len(invited) - len(others))
    if others and (len(others) > _MOST_NAMED or not access.may_manage(entry)):
        others = [counted(len(others), "other account")]
    unnamed = admins - {entry.owner, *(each.id for each in invited)}
    readers = _only([*owner, *you, *others, *([_ADMINS] if unnamed else [])])
    if entry.owner is None and entry.slug != entry.name:
        return Audience("unclaimed", readers, "Whoever has its link can claim it.")
    return Audience("shared" if invited else "private", readers, remark)


def _owner(entry: TableEntry, names: dict[str, str]) -> tuple[list[str], str]:
    """The owner as one of the readers, or else why they are not."""
    if not entry.owner:
        return [], ""
    if entry.owner == access.visitor():
        return ["you" if is_member(entry.owner) else "this browser"], ""
    if entry.owner in names:
        return [names[entry.owner]], ""
    if is_member(entry.owner):
        return [], "Its owner’s account is disabled."
    if current_app.config["REQUIRE_SIGN_IN"]:
        return [], "Whoever signs in on the browser that stored it can take it."
    return ["a guest’s browser"], ""


def _only(readers: list[str]) -> str:
    return f"only {listed(readers, most=len(readers))}" if readers else "nobody"
