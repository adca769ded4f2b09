"""Saves a prepared table as a new one, by way of the import that an upload takes."""

import io
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from mathcore.errors import InputError
from webapp.accounts import csrf
from webapp.accounts.permissions import Permission, needs
from webapp.datasets import access
from webapp.datasets.dataset import Dataset
from webapp.datasets.external.table import MAX_CELLS
from webapp.datasets.importing import Column
from webapp.datasets.importing.formats.parquet import scale_metadata
from webapp.datasets.parquet.store import checked_title
from webapp.lessons.fields.table import TableField
from webapp.views.forms import form_field
from webapp.views.tables.upload import PATIENCE_SECONDS, drafts

blueprint = Blueprint("saving", __name__)


@blueprint.route("/uploads/prepared", methods=["GET", "POST"])
@needs(Permission.KEEP_TABLES)
def save() -> ResponseReturnValue:
    g.personal, errors = True, {}
    if request.method == "POST":
        csrf.check_token()
    try:
        table = TableField().read(request.args.to_dict(flat=False))
    except InputError as error:
        abort(400, error.message)
    assert table
    if table.rows * len(table.columns) > MAX_CELLS:
        abort(400, f"A saved table may have {MAX_CELLS:,} cells. Filter the rows first.")
    if request.method == "POST":
        try:
            title = checked_title(form_field("title"))
            draft = drafts().add(_as_parquet(table), access.enrol(), title, "", "")
        except InputError as error:
            errors["title"] = error.message
        else:
            drafts().start(draft, PATIENCE_SECONDS)
            return redirect(url_for("uploads.show", token=draft.token), 303)
    title = request.form.get("title", f"{table.title[:80]}, prepared")
    page = render_template("stored/save.html", rows=table, title=title, errors=errors)
    return page, 400 if errors else 200


def _as_parquet(table: Dataset) -> io.BytesIO:
    file, cells = io.BytesIO(), [_in_order(table.cells(c), c) for c in table.columns]
    pairs = zip(table.columns, cells, strict=True)
    schema = pa.schema(pa.field(c.name, each.type, metadata=scale_metadata(c)) for c, each in pairs)
    pq.write_table(pa.table(cells, schema=schema), file)
    return file


def _in_order(cells: Any, column: Column) -> Any:
    """The import keeps the order of a column's categories if the file records it."""
    if not column.categories:
        return cells
    labels = pa.array(column.categories)
    codes = pc.index_in(cells.cast(pa.string()), labels).combine_chunks()
    if codes.null_count > cells.null_count:  # an outside table's list may not be whole
        return cells
    return pa.DictionaryArray.from_arrays(codes, labels, ordered=True)
