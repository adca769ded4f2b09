"""The site's addresses."""

from dataclasses import replace
from functools import cache, partial
from typing import Any

from flask import Flask, current_app, g, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from werkzeug.exceptions import HTTPException

from webapp import pages
from webapp.accounts import identity
from webapp.accounts.permissions import Permission, needs
from webapp.charts.layout import Layout
from webapp.charts.marks import Label
from webapp.charts.output import thumbnail_svg
from webapp.datasets import access
from webapp.datasets.examples import EXAMPLES
from webapp.lessons import catalogue, search
from webapp.lessons.curriculum import Course, Subject
from webapp.lessons.lesson import Lesson
from webapp.lessons.preview import preview
from webapp.lessons.submission import Submission, as_query
from webapp.lessons.view import MEDIA_TYPES, SolvedPage, anchor, respond
from webapp.practice.forms import search_entries
from webapp.render.links import address
from webapp.server.caching import cached
from webapp.server.error_replies import prefers_json
from webapp.views.accounts import saved_forms

_SHOWCASE = {"mu": "100", "sigma": "15", "event": "X > 130"}
# The home page draws only these, so it stays quick however many lessons there are.
_FEATURED = "/regression/zarthan", "/tables/customers"
_PICTURED_FAMILIES = "normal binomial poisson t chi-square f exponential gamma beta".split()  # noqa: SIM905
_OTHER_PAGES = (
    *search_entries(),
    *(
        search.Entry(f"/tables/{table.name}", table.title, "An example table.")
        for table in EXAMPLES.values()
        if not table.reserved  # those have lessons of their own
    ),
    search.Entry(
        "/tables",
        "Upload a table",
        "Bring your own data as a file, or paste its cells.",
        "upload, import, CSV, TSV, Excel, xlsx, spreadsheet, Parquet, my data, my tables, dataset, "
        "JSON, SPSS, sav, Stata, dta, SAS, sas7bdat",
    ),
    search.Entry(
        "/tables",
        "Manage your tables",
        "Open a stored table, then its Manage tab, to rename, replace, share or delete it.",
        "rename table, replace table, delete table, remove table, share table, publish table",
    ),
    search.Entry(
        "/lessons/k-means?view=projector",
        "Projector view",
        "The foot of every result has this link, which shows one step to a slide. Try it here.",
        "projector, slides, slideshow, presentation, full screen, clicker, QR code, classroom",
    ),
    search.Entry(
        "/reference",
        "Share, embed or download a result",
        "The foot of every result has its link, embed code and files. These are their keys.",
        "copy link, share link, permalink, embed, iframe, export, download, LaTeX, JSON, API",
    ),
    search.Entry(
        "/account",
        "Your account",
        "Sign in, change your password or make a token.",
        "sign in, log in, login, sign out, API token",
    ),
)


def register(app: Flask) -> None:
    catalogue.load(pages.__name__)
    readable = needs(Permission.READ)
    for lesson in catalogue.lessons():
        view = readable(cached(partial(respond, lesson)))
        app.add_url_rule(lesson.path, lesson.path, view)
        app.add_url_rule(f"{lesson.path}.<any({','.join(MEDIA_TYPES)}):suffix>", lesson.path, view)
    for subject in Subject:
        if subject.path not in app.view_functions:
            view = readable(cached(partial(subject_index, subject)))
            app.add_url_rule(subject.path, subject.path, view, strict_slashes=False)
    app.add_url_rule("/lessons", view_func=cached(lesson_index), strict_slashes=False)
    app.add_url_rule("/", view_func=cached(home))
    app.add_url_rule("/lessons.json", view_func=cached(lesson_list))
    app.add_url_rule("/search", "search", search_page)
    app.add_url_rule("/healthz", view_func=health)
    app.register_error_handler(HTTPException, error_page)
    app.add_template_global(thumbnail)


@needs(Permission.READ)
def home() -> str:
    normal = catalogue.lesson_at("/distributions/normal")
    showcase = SolvedPage.of(Submission.of(normal, as_query(_SHOWCASE)))
    courses = {course: catalogue.course_lessons(course) for course in Course}
    featured = [lesson for lesson in catalogue.lessons() if lesson.path in _FEATURED]
    pictured = [each for each in catalogue.lessons() if each.slug in _PICTURED_FAMILIES]
    pictured.sort(key=lambda each: _PICTURED_FAMILIES.index(each.slug))
    return render_template(
        "home.html", courses=courses, showcase=showcase, featured=featured, pictured=pictured
    )


@needs(Permission.READ)
def search_page() -> str:
    text = request.args.get("q", "")[:600]
    readable = {
        "Your table.": access.own_tables(),
        "A table that is shared with you.": access.shared_tables(),
        "A public table.": access.public_tables(),
    }
    tables = {
        entry.path: search.Entry(entry.path, entry.title, kind)
        for kind, entries in readable.items()
        for entry in entries
        if entry.path not in current_app.view_functions  # a built-in table has its own lessons
    }
    found = site_search().find(text, tables.values())
    return render_template("search.html", text=text, **found._asdict())


def site_search() -> search.Search:
    return _search_of(tuple(catalogue.lessons_and_choices()))


@cache
def _search_of(lessons: tuple[Lesson[Any], ...]) -> search.Search:
    return search.Search([*lessons, *_OTHER_PAGES])


def subject_index(subject: Subject) -> str:
    filters: dict[str, dict[str, None]] = {}
    for lesson in catalogue.subject_lessons(subject):
        for name, value in lesson.tags.items():
            filters.setdefault(name, {})[value] = None
    chosen = {name: request.args[name] for name in filters if request.args.get(name)}
    shown = {
        heading: fitting
        for heading, listed in catalogue.by_heading(subject).items()
        if (fitting := [lesson for lesson in listed if chosen.items() <= lesson.tags.items()])
    }
    return render_template(
        "subject.html", subject=subject, headings=shown, filters=filters, chosen=chosen
    )


@needs(Permission.READ)
def lesson_index() -> str:
    return render_template("lessons.html")


@needs(Permission.READ)
def lesson_list() -> list[dict[str, Any]]:
    return [
        {
            "slug": lesson.slug,
            "title": lesson.title,
            "url": address(lesson.path, {}),
            "examples": [address(lesson.path, example.query) for example in lesson.examples],
        }
        for lesson in catalogue.lessons()
    ]


@cache
def thumbnail(lesson: Lesson[Any]) -> tuple[Markup, Layout] | None:
    """The bare shape of a lesson's first chart."""
    if not (chart := preview(lesson).chart):
        return None
    shapes = [mark for mark in chart.marks if not isinstance(mark, Label)]
    return thumbnail_svg(replace(chart, marks=shapes), anchor(lesson.slug))


@needs(Permission.ENTER)
def health() -> dict[str, str]:
    return {"status": "ok"}


def error_page(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    headers = [header for header in error.get_headers() if header[0] != "Content-Type"]
    if body := saved_forms.interruption(error):
        return body, status, headers
    if access.is_framed():  # or the frame would be blank
        g.view = "embed"
    ended = status in (401, 404) and not access.is_framed() and identity.has_ended()
    if request.path.endswith(".json") or (request.method == "POST" and prefers_json()):
        cause = f"{saved_forms.ENDED} {error.description}" if ended else error.description
        return {"errors": {"page": cause}}, status, headers
    return render_template("error.html", error=error, ended=ended), status, headers
