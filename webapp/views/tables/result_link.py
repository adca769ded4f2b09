"""The link under a result: who can open it, and whether it can be embedded."""

from collections.abc import Sequence
from dataclasses import dataclass

from flask import current_app, g, request, url_for

from webapp.datasets.linked import is_linked
from webapp.db.models.tables import TableRecord
from webapp.lessons.fields import Query
from webapp.lessons.qr_code import is_local, public_link
from webapp.render.links import address
from webapp.views.tables.visibility import audience


@dataclass(frozen=True)
class ResultLink:
    here: str  # without the host
    url: str
    readers: str  # a sentence or two
    embeddable: bool = False
    private: TableRecord | None = None  # a table that keeps others out
    with_data: str = ""  # the page that makes a link which carries that table


def result_link(path: str, query: Query) -> ResultLink:
    """It depends on the result's tables, and for public ones never on who is asking."""
    here = address(path, query)
    names = [*query.get("table", ()), *path.split("/")]
    opened = g.get("tables", {}).values()
    if private := [table for table in opened if not table.public]:
        # Not the public address, where this browser may have no cookie.
        url, page = request.host_url[:-1] + here, here.removeprefix(request.script_root)
        # A link carries one table, and so not one that is joined to it.
        joined = any(table.slug not in names for table in private)
        if any(table.connection for table in opened):
            obstacle = "Its rows stay in their own database, so no link can carry them."
        else:
            obstacle = "No link can carry a private table that is joined to another." * joined
        offer = "" if obstacle else url_for("data_link", slug=private[0].slug, page=page)
        words = f"{_private_readers(private, joined)} {obstacle}".strip()
        return ResultLink(here, url, words, private=private[-1], with_data=offer)
    url = public_link(path, query)
    has_data = any(query.get("data", ())) or any(map(is_linked, names))
    words = public_readers(url) + " Whoever gets it gets the data in it." * has_data
    return ResultLink(here, url, words, embeddable=not current_app.config["REQUIRE_SIGN_IN"])


def _private_readers(tables: Sequence[TableRecord], joined: bool) -> str:
    each = {audience(table).readers for table in tables}
    if len(each) > 1:
        return "The tables are private, so only those who may read them all can open this link."
    readers = each.pop().replace("this browser", "you, in this browser,")
    which = "A joined table" if joined else "The table"
    return f"{which} is private, so {readers} can open this link."


def public_readers(url: str) -> str:
    who = "Members of this site" if current_app.config["REQUIRE_SIGN_IN"] else "Anyone"
    where = ", but only on this computer, since the site’s address is a local one" * is_local(url)
    return f"{who} can open this link{where}."
