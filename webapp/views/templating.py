"""What templates can call."""

from flask import Flask
from jinja2 import PackageLoader, StrictUndefined

from mathcore.formatting.numbers import Number
from mathcore.formatting.totals import printed_table
from mathcore.steps import unwrapped
from mathcore.worked import Formula, Table
from webapp.charts.output import inline_svg, named_places
from webapp.lessons import catalogue, qr_code
from webapp.lessons.curriculum import Subject
from webapp.lessons.submission import DIGITS
from webapp.lessons.view import anchor
from webapp.render import html, mathml
from webapp.render.abridge import thinned
from webapp.render.links import address
from webapp.render.matrices import onward


def register(app: Flask) -> None:
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
    app.jinja_loader = PackageLoader("webapp.templates", "")
    app.jinja_env.filters.update(
        anchor=anchor,
        display=mathml.display,
        html=html.html,
        kind=lambda block: type(block).__name__.lower(),
        numeric_columns=numeric_columns,
        by_heading=catalogue.by_heading,
        lessons=catalogue.subject_lessons,
        prose=html.html_sentence,
        thinned=thinned,
        printed_table=printed_table,
    )
    app.jinja_env.globals.update(
        DIGITS=DIGITS,
        Formula=Formula,
        Table=Table,
        address=address,
        invitation=qr_code.invitation,
        public_link=qr_code.public_link,
        onward=onward,
        inline_svg=inline_svg,
        named_places=named_places,
        subjects=list(Subject),
        subject_at=catalogue.subject_at,
    )


def numeric_columns(table: Table) -> list[bool]:
    """Which columns to align on the right."""
    return [
        any(isinstance(unwrapped(row[index]), Number) for row in table.rows)
        for index in range(len(table.columns))
    ]
