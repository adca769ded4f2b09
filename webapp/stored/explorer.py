"""Opens a stored table in the explorer's pages."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache

from flask import abort, g
from flask.typing import ResponseReturnValue

from mathcore.tables import Column, Source
from webapp.lesson import Example
from webapp.links import Link
from webapp.pages.tables import PAGES
from webapp.pages.tables.base import VIEWS, Dataset, question_about
from webapp.reading.options import counted
from webapp.stored import access
from webapp.stored.querying import askable, open_source
from webapp.stored.records import Record
from webapp.view import respond

_FEW_CATEGORIES = 12


def explore(slug: str, view: str = "", suffix: str = "") -> ResponseReturnValue:
    record = access.table(slug)
    kind = next((page for page in PAGES if page.view == view), None) or abort(404)
    reading = record.reading

    @cache
    def source() -> Source:
        stack: ExitStack = g.setdefault("sources", ExitStack())
        return stack.enter_context(open_source(access.store().path(record), reading.columns))

    size = f"{counted(reading.rows, 'row')} of {counted(len(reading.columns), 'column')}"
    intro = f"{size}{'' if record.public else ', private to this browser'}."
    examples = _examples([askable(column) for column in reading.columns])
    page = kind(Dataset(slug, record.title, intro, examples, lambda _: source()))
    page.tabs = tabs(record)
    return respond(page, suffix)


def tabs(record: Record) -> list[Link]:
    views = {**VIEWS, "about": "Manage" if not record.public else "About"}
    return [Link(label, f"{record.path}/{view}".rstrip("/")) for view, label in views.items()]


def close_sources(_: BaseException | None) -> None:
    if stack := g.pop("sources", None):
        stack.close()


def _examples(columns: Sequence[Column]) -> dict[str, Sequence[Example]]:
    """Something to open each page on, from the columns with the fewest categories."""
    plain = [column for column in columns if not column.identifier] or columns
    few = [column for column in plain if 1 < len(column.order) <= _FEW_CATEGORIES]
    target = (few or plain)[-1]
    other = next((column for column in (*few, *plain, *columns) if column != target), target)
    asked = [Example("The first rows", {"q": ""})]
    if target.order:
        tests = [c.spell(c.order[0]) for c in dict.fromkeys([target, other]) if c.order]
        asked = [Example("A probability", {"q": " | ".join(tests)})]
    asked.append(Example("An entropy", {"q": question_about("H({})", target)}))
    pair = list(dict.fromkeys([other.name, target.name]))
    return defaultdict(
        lambda: [Example("Start", {})],
        {
            "": asked,
            "rows": [Example("Every row", {"where": ""})],
            "columns": [Example("The first columns", {"columns": ""})],
            "cross": [Example("Two columns", {"down": other.name, "across": target.name})],
            "joint": [Example("Two columns", {"columns": pair})],
            "information": [Example(f"What predicts {target.name}?", {"target": target.name})],
        },
    )
