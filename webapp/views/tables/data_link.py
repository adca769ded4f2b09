"""The page that makes a link which carries a result's data, once the reader has asked for one."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import parse_qs

from flask import abort, g, render_template, request
from werkzeug.exceptions import HTTPException

from mathcore.errors import InputError
from webapp.accounts.permissions import Permission, needs
from webapp.datasets import access, linked
from webapp.datasets.dataset import Dataset
from webapp.datasets.loading import open_dataset
from webapp.lessons import catalogue
from webapp.lessons.fields import Query
from webapp.lessons.qr_code import public_link
from webapp.lessons.submission import Submission
from webapp.lessons.view import SolvedPage
from webapp.pages.tables.base import views
from webapp.render.json_and_csv import csv_text, json_result
from webapp.render.links import address

LONGEST_LINK = 8000  # as much as web servers and proxies take by default
_SEARCH_SECONDS = 5


@dataclass(frozen=True)
class Result:
    """A page and its inputs, whatever its table is called. `view` is for the explorer's tabs."""

    path: str
    view: str | None
    query: Query

    @classmethod
    def of(cls, slug: str, page: str) -> "Result":
        path, _, text = page.partition("?")
        tabs = {f"/tables/{slug}/{view}".rstrip("/"): view for view in views()}
        if path not in tabs and path not in {each.path for each in catalogue.lessons()}:
            abort(400, "This names no page. Follow the link under a result.")
        query = parse_qs(text, keep_blank_values=True)
        query.pop("data", None)  # the table takes its place
        return cls(path, tabs.get(path), query)

    def on(self, name: str) -> tuple[str, Query]:
        """Its path and query for the table of this name."""
        if self.view is None:
            return self.path, {**self.query, "table": [name]}
        return f"/tables/{name}/{self.view}".rstrip("/"), self.query

    def content(self, name: str) -> object:
        """All that it shows but its notices, which name unused columns. None if it is refused."""
        path, query = self.on(name)
        try:
            if self.view is None:
                lesson = catalogue.lesson_at(path)
            else:
                lesson = views()[self.view](open_dataset(name), "")
            if (form := Submission.of(lesson, query)).errors:
                return None
            page = SolvedPage.of(form)
            shown = json_result(lesson.answer(page.worked.answer), page.worked, form.digits)
            return shown | {"notices": None}, list(map(csv_text, page.tables.values()))
        except (InputError, HTTPException):
            return None


def _fewest(names: Sequence[str], suffice: Callable[[list[str]], bool]) -> tuple[list[str], bool]:
    """Drops columns in ever smaller groups. Also says whether there was time to try them all."""
    kept, groups, deadline = list(names), [list(names)], time.monotonic() + _SEARCH_SECONDS
    while groups and time.monotonic() < deadline:
        group = groups.pop(0)
        if (rest := [name for name in kept if name not in group]) and suffice(rest):
            kept = rest
        elif half := len(group) // 2:
            groups += group[:half], group[half:]
    return kept, not groups


def _needed(table: Dataset, result: Result) -> tuple[list[str], bool]:
    """The columns without which the page would differ, found by working it out without them."""
    if (whole := result.content(table.name)) is None:
        abort(400, "That page has no result to link to. Go back, and correct its inputs.")
    return _fewest(table.names(), lambda names: result.content(linked.pack(table, names)) == whole)


@needs(Permission.READ)
def data_link(slug: str) -> str:
    g.personal = True
    record = access.table(slug)
    if record.connection:
        abort(404, "This table stays in its own database, so no link can carry it.")
    result = Result.of(slug, request.args.get("page", record.path))
    table, link, complete = open_dataset(slug), "", True
    names = table.names()
    if table.rows * len(names) <= linked.MAX_CELLS:
        names, complete = _needed(table, result)
        name = linked.pack(table, names)
        link = public_link(*result.on(name))
        link = link if len(link) <= LONGEST_LINK and result.content(name) else ""
    return render_template(
        "stored/data_link.html",
        table=record,
        link=link,
        names=names,
        left_out=[name for name in table.names() if name not in names],
        complete=complete,
        filtered=any(result.query.get("where", ())),
        back=address(*result.on(slug)),
        mine=access.may_manage(record),
        longest=LONGEST_LINK,
    )
