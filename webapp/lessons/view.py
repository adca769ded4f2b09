"""The one view that serves every lesson in every format."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from flask import Response, abort, g, jsonify, make_response, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.utils import cached_property  # Python 3.11's would lock out other requests

from mathcore.errors import InputError, quoted
from mathcore.worked import Step, Table, Worked, run
from webapp.charts import Chart
from webapp.charts.output import chart_file
from webapp.lessons.blocks import Block, Listing, Steps
from webapp.lessons.checking.check import AnswerCheck
from webapp.lessons.latex_document import document
from webapp.lessons.lesson import Lesson
from webapp.lessons.slides import Slide, slide_of
from webapp.lessons.submission import Submission
from webapp.render.abridge import abridged
from webapp.render.contents import Run, contents
from webapp.render.json_and_csv import csv_file, json_result
from webapp.render.links import address
from webapp.render.matrices import whole_matrices

MEDIA_TYPES = {
    "json": "application/json",
    "tex": "text/plain",
    "csv": "text/csv",
    "svg": "image/svg+xml",
    "png": "image/png",
    "pdf": "application/pdf",
}


def anchor(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))


@dataclass
class SolvedPage:
    """A solved submission. Blocks are made only for the formats that show them."""

    submission: Submission
    worked: Worked[Any]

    @classmethod
    def of(cls, submission: Submission) -> "SolvedPage":
        worked = run(submission.lesson.solve(submission.inputs))
        worked = replace(worked, notices=(*submission.notices, *worked.notices))
        if (submission.inputs["step"] or 0) > len(worked.steps):
            if submission.view != "projector":
                raise InputError("step", f"This working has only {len(worked.steps)} steps.")
            # A teacher who changes an input may shorten the working under the slide.
            submission.inputs["step"] = len(worked.steps) or None
        return cls(submission, worked)

    @cached_property
    def check(self) -> AnswerCheck:
        source = self.submission
        return AnswerCheck.of(
            source.lesson, self.worked, source.inputs, lambda: (*self.step_charts, *self.blocks)
        )

    @cached_property
    def blocks(self) -> list[Block]:
        source = self.submission
        return list(source.lesson.show(self.worked.answer, source.inputs, source.permalink))

    @property
    def steps(self) -> list[tuple[int, Step]]:
        """The numbered steps to show: all, or the one that `step` picks."""
        picked = self.submission.inputs["step"]
        return [item for item in enumerate(self.worked.steps, 1) if picked in (None, item[0])]

    @property
    def page_steps(self) -> list[tuple[int, Step]]:
        """Those of `steps` that fit on a page, and any beside which a slip is explained."""
        check = self.check
        slips = map(check.step_of, check.verdict.slips) if check.verdict else ()
        return abridged(self.steps, set(slips))

    @property
    def contents(self) -> list[Run]:
        form = self.submission
        link = address(form.lesson.path, form.permalink)
        return list(contents(self.worked.steps, form.inputs["step"], len(link)))

    @cached_property
    def slide(self) -> Slide:
        step, part = (self.submission.inputs[key] for key in ("step", "part"))
        return slide_of(self.blocks, len(self.worked.steps), step, part, self.step_charts)

    @cached_property
    def step_charts(self) -> list[Chart]:
        """The algorithm as it stands at the picked step."""
        so_far = self.worked.steps[: self.submission.inputs["step"] or 0]
        states = [step.state for step in so_far if step.state is not None]
        drawers = [block.draw for block in self.blocks if isinstance(block, Steps) and block.draw]
        charts = drawers[0](states[-1]) if states and drawers else ()
        return [replace(chart, name=f"step-{chart.name}") for chart in charts]

    @property
    def charts(self) -> dict[str, Chart]:
        blocks = (*self.step_charts, *self.blocks)
        return {block.name: block for block in blocks if isinstance(block, Chart)}

    @property
    def tables(self) -> dict[str, Table]:
        listed = {b.name: b.whole or b.table for b in self.blocks if isinstance(b, Listing)}
        worked = {f"step-{n}": step.table for n, step in self.steps if step.table}
        for number, step in self.steps:
            worked |= whole_matrices(number, step)
        drawn = {name: chart.data for name, chart in self.charts.items() if name not in listed}
        return listed | worked | drawn

    def part(self, parts: Mapping[str, Any], kind: str) -> tuple[str, Any]:
        if not parts:
            abort(404, f"This result has no {kind}.")
        name = self.submission.inputs["part"] or next(iter(parts))
        if name not in parts:
            raise InputError("part", f"No {kind} is named {quoted(name)}. Use: {', '.join(parts)}.")
        return name, parts[name]


def respond(lesson: Lesson[Any], suffix: str = "") -> ResponseReturnValue:
    submission = Submission.of(lesson, request.args.to_dict(flat=False))
    if submission.redirect is not None:
        return redirect(address(request.path, submission.redirect))
    g.view = submission.view
    if not submission.errors:
        try:
            report = SolvedPage.of(submission)
            if suffix:
                return _export(report, suffix)
            return render_template("lesson.html", form=submission, report=report)
        except InputError as error:
            submission.reject(error)
    if suffix:
        return _refusal(submission, suffix), 400
    return render_template("lesson.html", form=submission, report=None), 400


def _refusal(submission: Submission, suffix: str) -> dict[str, Any]:
    choices = {
        name: [{"label": link.label, "url": link.url} for link in submission.choices(name, suffix)]
        for name in submission.questions
    }
    errors = submission.errors | {name: each.message for name, each in submission.questions.items()}
    return {"errors": errors} | ({"choices": choices} if choices else {})


def _export(report: SolvedPage, suffix: str) -> Response:
    lesson, digits, worked = report.submission.lesson, report.submission.digits, report.worked
    inputs = report.submission.inputs
    if suffix == "json":
        result = json_result(lesson.answer(worked.answer), worked, digits)
        if inputs["mine"] and (check := report.check) and (verdict := check.verdict):
            correct = None if verdict.undecided else verdict.correct
            result["verdict"] = {"correct": correct, "slip": verdict.slip}
            result["verdict"] |= {"entry": verdict.entry} if verdict.entry else {}
            if verdict.convention:
                result["verdict"]["convention"] = verdict.convention.text
            result["verdict"] |= {"needs_digits": True} if verdict.needs_digits else {}
            result["verdict"] |= {"close": True} if verdict.close else {}
            result["verdict"] |= check.remarks
            result["slips"] = [{"text": s.text, "step": check.step_of(s)} for s in verdict.slips]
        return jsonify(result | {"step": inputs["step"]} if inputs["step"] else result)
    body: str | bytes
    if suffix == "tex":
        name, title = "working", lesson.chosen(inputs).title
        body = document(title, worked.notices, report.blocks, report.steps, digits)
    elif suffix == "csv":
        name, table = report.part(report.tables, "table")
        body = csv_file(table)
    else:
        name, chart = report.part(report.charts, "chart")
        body = chart_file(chart, suffix)
    response = make_response(body)
    response.mimetype = MEDIA_TYPES[suffix]
    filename = f"{anchor(lesson.slug)}-{anchor(name)}.{suffix}".encode("ascii", "ignore").decode()
    response.headers.set("Content-Disposition", "inline", filename=filename)
    return response
