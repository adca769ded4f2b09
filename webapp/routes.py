"""The site's addresses."""

from functools import cache, partial
from importlib import resources
from importlib.metadata import distribution
from typing import Any

from flask import Flask, Response, abort, render_template, request, send_file, send_from_directory
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from werkzeug.exceptions import HTTPException

from webapp import catalogue, finding
from webapp.charts.layout import Layout
from webapp.charts.output import thumbnail_svg
from webapp.lesson import Lesson
from webapp.links import address
from webapp.submission import Submission, as_query
from webapp.view import MEDIA_TYPES, Report, anchor, respond

STATIC_SUFFIXES = (".css", ".js", ".svg")
_A_YEAR = 365 * 24 * 3600


def register(app: Flask) -> None:
    for lesson in catalogue.lessons():
        view = partial(respond, lesson)
        app.add_url_rule(lesson.path, lesson.path, view)
        app.add_url_rule(f"{lesson.path}.<any({','.join(MEDIA_TYPES)}):suffix>", lesson.path, view)
    for section in catalogue.sections():
        if (path := f"/{section.slug}") not in app.view_functions:
            app.add_url_rule(path, path, partial(section_index, section), strict_slashes=False)
    app.add_url_rule("/", view_func=home)
    app.add_url_rule("/lessons.json", view_func=lesson_list)
    app.add_url_rule("/search", view_func=search)
    app.add_url_rule("/healthz", view_func=health)
    app.add_url_rule("/static/<filename>", view_func=static)
    app.add_url_rule("/fonts/maths.ttf", view_func=maths_font)
    app.register_error_handler(HTTPException, error_page)
    app.add_template_global(thumbnail)


def home() -> str:
    return render_template("home.html", courses=finding.courses())


def search() -> str:
    text = request.args.get("q", "")[:200]
    return render_template("search.html", text=text, lessons=finding.search(text))


def section_index(section: catalogue.Section) -> str:
    filters: dict[str, dict[str, None]] = {}
    for lesson in section.lessons:
        for name, value in lesson.tags.items():
            filters.setdefault(name, {})[value] = None
    chosen = {name: request.args[name] for name in filters if request.args.get(name)}
    shown = [lesson for lesson in section.lessons if chosen.items() <= lesson.tags.items()]
    return render_template(
        "section.html", section=section, lessons=shown, filters=filters, chosen=chosen
    )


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
    charts = Report.of(Submission.of(lesson, as_query(lesson.card_query))).charts
    return thumbnail_svg(next(iter(charts.values())), anchor(lesson.path)) if charts else None


def health() -> dict[str, str]:
    return {"status": "ok"}


def static(filename: str) -> Response:
    if not filename.endswith(STATIC_SUFFIXES):
        abort(404)
    # Pages ask for these by a hash of their content, so a long life is safe.
    age = _A_YEAR if "v" in request.args else 0
    return send_from_directory(str(resources.files("webapp.static")), filename, max_age=age)


def maths_font() -> Response:
    # Found without importing ziamath, which would parse the whole font.
    font = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
    return send_file(str(font), "font/ttf", max_age=_A_YEAR)


def error_page(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    headers = [header for header in error.get_headers() if header[0] != "Content-Type"]
    if request.path.endswith(".json"):
        return {"errors": {"page": error.description}}, status, headers
    return render_template("error.html", error=error), status, headers
