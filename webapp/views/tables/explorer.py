"""Opens a stored table in the explorer's pages."""

from flask import abort, g, request
from flask.typing import ResponseReturnValue

from mathcore.errors import counted
from webapp.accounts.permissions import Permission, can, needs
from webapp.datasets import access
from webapp.datasets.loading import open_dataset
from webapp.db.models.tables import TableRecord
from webapp.lessons.view import respond
from webapp.pages.tables.base import views
from webapp.render.links import Link
from webapp.views.tables import claim
from webapp.views.tables.visibility import audience


@needs(Permission.READ)
def explore(slug: str, view: str = "", suffix: str = "") -> ResponseReturnValue:
    # An admin may put questions to a table without claiming it.
    at_link = not (view or suffix or (request.args and can(Permission.READ_ALL_TABLES)))
    if at_link and (offer := claim.offer(slug)):
        return offer
    record = access.table(slug)
    kind = views().get(view) or abort(404)
    reading = record.reading
    size = f"{counted(reading.rows, 'row')} of {counted(len(reading.columns), 'column')}"
    size = "Counted in its own database, as it is now" if record.connection else size
    intro = f"{size}." if record.public or suffix else f"{size}. {audience(record).sentence}"
    return respond(kind(open_dataset(slug, count=False), intro, tabs(record)[-1:]), suffix)


def tabs(record: TableRecord) -> list[Link]:
    labels = {view: page.tab for view, page in views().items()}
    labels["about"] = "About" if record.public or not access.may_manage(record) else "Manage"
    return [Link(label, f"{record.path}/{view}".rstrip("/")) for view, label in labels.items()]


def close_sources(_: BaseException | None) -> None:
    if stack := g.pop("sources", None):
        stack.close()
