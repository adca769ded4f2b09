"""The site's addresses."""

from functools import cache, partial
from typing import Any

from flask import Flask, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from werkzeug.exceptions import HTTPException

from webapp import catalogue, finding
from webapp.accounts.permissions import Permission, needs
from webapp.caching import cached
from webapp.charts.layout import Layout
from webapp.charts.output import thumbnail_svg
from webapp.lesson import Lesson
from webapp.links import address
from webapp.submission import Submission, as_query
from webapp.view import MEDIA_TYPES, Report, anchor, respond


def register(app: Flask) -> None:
    readable = needs(Permission.READ)
    for lesson in catalogue.lessons():
        view = readable(cached(partial(respond, lesson)))
        app.add_url_rule(lesson.path, lesson.path, view)
        app.add_url_rule(f"{lesson.path}.<any({','.join(MEDIA_TYPES)}):suffix>", lesson.path, view)
    for section in catalogue.sections():
        if (path := f"/{section.slug}") not in app.view_functions:
            app.add_url_rule(
                path, path, readable(cached(partial(section_index, section))), strict_slashes=False
            )
    app.add_url_rule("/", view_func=cached(home))
    app.add_url_rule("/lessons.json", view_func=cached(lesson_list))
    app.add_url_rule("/search", view_func=cached(search))
    app.add_url_rule("/healthz", view_func=health)
    app.register_error_handler(HTTPException, error_page)
    app.add_template_global(thumbnail)


@needs(Permission.READ)
def home() -> str:
    return render_template("home.html", courses=finding.courses())


@needs(Permission.READ)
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
    charts = Report.of(Submission.of(lesson, as_query(lesson.card_query))).charts
    return thumbnail_svg(next(iter(charts.values())), anchor(lesson.path)) if charts else None


@needs(Permission.ENTER)
def health() -> dict[str, str]:
    return {"status": "ok"}


def error_page(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    headers = [header for header in error.get_headers() if header[0] != "Content-Type"]
    if request.path.endswith(".json"):
        return {"errors": {"page": error.description}}, status, headers
    return render_template("error.html", error=error), status, headers
