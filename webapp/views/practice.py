"""The addresses under /practice."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from flask import Flask, Response, g, redirect, render_template, request
from flask.typing import ResponseReturnValue

from mathcore.errors import InputError
from webapp.accounts.permissions import Permission, needs
from webapp.lessons.checking.check import AnswerCheck
from webapp.lessons.submission import Submission
from webapp.lessons.view import SolvedPage, respond
from webapp.practice.exports import FILES, public_url
from webapp.practice.forms import ANSWERS, MAX_WORKED, PackPage, SheetPage, key_parts
from webapp.practice.question import Question
from webapp.practice.sheets import FOR_PRACTICE, Pack
from webapp.practice.topics import TOPICS
from webapp.render.links import address

_PACK = PackPage()


def register(app: Flask) -> None:
    views: dict[str, Callable[[], ResponseReturnValue]] = {
        "/practice": partial(pack_part, _PACK, "index"),
        "/practice/pack.json": partial(respond, _PACK, "json"),
    }
    for name in ("sheets", "answers", "key", *FILES):
        views[f"/practice/{name}"] = partial(pack_part, _PACK, name)
    for page in (SheetPage(), *map(SheetPage, TOPICS.values())):
        views[page.path] = partial(sheet, page)
        views[f"{page.path}.json"] = partial(respond, page, "json")
        views[f"{page.path}.tex"] = partial(pack_part, page, "sheets.tex")
        views[f"{page.path}.csv"] = partial(pack_part, page, "answers.csv")
    for path, view in views.items():
        app.add_url_rule(path, path, needs(Permission.READ)(view), strict_slashes=False)
    app.add_template_global(public_url)
    app.jinja_env.globals.update(practice_topics=TOPICS.values(), FOR_PRACTICE=FOR_PRACTICE)


def _solved(page: PackPage | SheetPage) -> tuple[Submission, SolvedPage | None]:
    form = Submission.of(page, request.args.to_dict(flat=False))
    try:
        return form, None if form.errors else SolvedPage.of(form)
    except InputError as error:
        form.reject(error)
        return form, None


def pack_part(page: PackPage | SheetPage, name: str) -> ResponseReturnValue:
    form, report = _solved(page)
    if report and name.startswith("key") and len(parts := key_parts(report.worked.answer)) > 1:
        cause = f"A worked key holds up to {MAX_WORKED} questions: here, {len(parts[0])} students."
        form.reject(InputError("students", f"{cause} Make the pack, and it links to each part."))
        report = None
    if name in FILES and not report:
        return {"errors": form.errors}, 400
    if name == "index" or not report:
        html = render_template("practice/index.html", form=form, report=report)
        return html, 200 if report else 400
    if name not in FILES:
        return render_template(f"practice/{name}.html", pack=report.worked.answer)
    write, media_type = FILES[name]
    response = Response(write(report.worked.answer), mimetype=media_type)
    filename = f"practice-{form.inputs['seed']}-{name}"
    response.headers.set("Content-Disposition", "attachment", filename=filename)
    return response


class Attempt(NamedTuple):
    question: Question
    field: str
    mine: str
    check: AnswerCheck | None


def sheet(page: SheetPage) -> ResponseReturnValue:
    if "seen" in request.args:
        return redirect(_after_checking(page, request.args.to_dict(flat=False)))
    form, report = _solved(page)
    g.view = form.view
    attempts = list(_attempts(form, report.worked.answer)) if report else []
    # A projected sheet's QR code asks each student for their own number.
    room = {k: form.query[k] for k in ("topics", "each", "seed") if k in form.query}
    shown = {"attempts": attempts, "for_the_room": room | {"student": [""]}}
    html = render_template("practice/sheet.html", form=form, report=report, **shown)
    return html, 400 if form.errors else 200


def _after_checking(page: SheetPage, query: dict[str, list[str]]) -> str:
    """Puts the focus in the first box that differs from what was `seen`, with no script."""
    seen, typed = query.pop("seen"), [query.get(name, [""])[-1] for name in ANSWERS]
    changed = [n for n, (now, was) in enumerate(zip(typed, seen, strict=False), 1) if now != was]
    answered = [number for number, now in enumerate(typed, 1) if now]
    kept = {key: texts for key, texts in query.items() if any(texts)}
    return f"{address(page.path, kept)}#field-mine{(changed or answered[-1:] or [1])[0]}"


def _attempts(form: Submission, pack: Pack) -> Iterator[Attempt]:
    for question, field in zip(pack.sheets[0].questions, ANSWERS, strict=False):
        mine, check = form.inputs[field] or "", None
        try:
            check = pack.solution(question).mark(mine, field) if mine else None
        except InputError as error:
            form.reject(error)
        yield Attempt(question, field, mine, check)
