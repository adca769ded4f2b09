"""The link under a result: who can open it, and whether it can be embedded."""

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
    private: TableRecord | None = None  # the table that keeps others out
    with_data: str = ""  # the page that makes a link which carries that table


def result_link(path: str, query: Query) -> ResultLink:
    """It depends on the result's tables, and for public ones never on who is asking."""
    here = address(path, query)
    names = [*query.get("table", ()), *path.split("/")]
    opened = g.get("tables", {}).values()
    for table in opened:
        if not table.public:
            # Not the public address, where this browser may have no cookie.
            url, page = request.host_url[:-1] + here, here.removeprefix(request.script_root)
            readers = audience(table).readers.replace("this browser", "you, in this browser,")
            # A link carries one table, and so not one that is joined to it.
            stays = any(t.connection or not (t.public or t.slug in names) for t in opened)
            offer = "" if stays else url_for("data_link", slug=table.slug, page=page)
            words = f"The table is private, so {readers} can open this link."
            return ResultLink(here, url, words, private=table, with_data=offer)
    url = public_link(path, query)
    has_data = any(query.get("data", ())) or any(map(is_linked, names))
    words = public_readers(url) + " Whoever gets it gets the data in it." * has_data
    return ResultLink(here, url, words, embeddable=not current_app.config["REQUIRE_SIGN_IN"])


def public_readers(url: str) -> str:
    who = "Members of this site" if current_app.config["REQUIRE_SIGN_IN"] else "Anyone"
    where = ", but only on this computer, since the site’s address is a local one" * is_local(url)
    return f"{who} can open this link{where}."
