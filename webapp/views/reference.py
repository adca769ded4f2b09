"""`/reference`: the keys that every page shares, and each page's own."""

import re

from flask import Flask, abort, render_template

from webapp.accounts.permissions import Permission, needs
from webapp.lessons import catalogue
from webapp.lessons.fields.table import DATA_KEYS
from webapp.lessons.reference import reference_of
from webapp.server.caching import cached


def register(app: Flask) -> None:
    app.add_url_rule("/reference", "reference_index", cached(index), strict_slashes=False)
    app.add_url_rule("/reference/<path:page>", "reference", cached(lesson_reference))


@needs(Permission.READ)
def index() -> str:
    return render_template("reference_index.html", options=DATA_KEYS[1:])


@needs(Permission.READ)
def lesson_reference(page: str) -> str:
    path = re.sub(r"^/tables/[^/]+", "/tables/customers", f"/{page}")  # all tables have its pages
    lesson = next((each for each in catalogue.lessons() if each.path == path), None) or abort(404)
    return render_template("reference.html", lesson=lesson, reference=reference_of(lesson))
