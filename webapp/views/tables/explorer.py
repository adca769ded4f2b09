"""Opens a stored table in the explorer's pages."""

from flask import abort, g, request
from flask.typing import ResponseReturnValue

from mathcore.errors import InputError, counted
from webapp.accounts.permissions import Permission, can, needs
from webapp.datasets import access, linked
from webapp.datasets.loading import example_named, open_dataset
from webapp.db.models.columns import Reading
from webapp.db.models.tables import TableRecord
from webapp.lessons.view import respond
from webapp.pages.tables.base import views
from webapp.render.links import Link
from webapp.views.tables import claim
from webapp.views.tables.visibility import audience


@needs(Permission.READ)
def explore(slug: str, view: str = "", suffix: str = "") -> ResponseReturnValue:
    if linked.is_linked(slug):
        return _explore_linked(slug, view, suffix)
    if example := example_named(slug):
        kind = views().get(view) or abort(404)
        return respond(kind(open_dataset(slug), example.intro), suffix)
    # An admin may put questions to a table without claiming it.
    at_link = not (view or suffix or (request.args and can(Permission.READ_ALL_TABLES)))
    if at_link and (offer := claim.offer(slug)):
        return offer
    record = access.table(slug)
    kind = views().get(view) or abort(404)
    size = (
        "Counted in its own database, as it is now" if record.connection else _size(record.reading)
    )
    intro = f"{size}." if record.public or suffix else f"{size}. {audience(record).sentence}"
    return respond(kind(open_dataset(slug, count=False), intro, tabs(record)[-1:]), suffix)


def _explore_linked(name: str, view: str, suffix: str) -> ResponseReturnValue:
    kind = views().get(view) or abort(404)
    try:
        table = linked.unpack(name)
    except InputError as error:
        abort(400, error.message)
    page = kind(table, f"{_size(table.reading)}, carried by the link and not stored on this site.")
    page.slug = f"linked-{view}"  # it names the downloads
    return respond(page, suffix)


def _size(reading: Reading) -> str:
    return f"{counted(reading.rows, 'row')} of {counted(len(reading.columns), 'column')}"


def tabs(record: TableRecord) -> list[Link]:
    labels = {view: page.tab for view, page in views().items()}
    labels["about"] = "About" if record.public or not access.may_manage(record) else "Manage"
    return [Link(label, f"{record.path}/{view}".rstrip("/")) for view, label in labels.items()]


def close_sources(_: BaseException | None) -> None:
    if stack := g.pop("sources", None):
        stack.close()
