"""Reads the steps that prepare a table, and does them in turn."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from mathcore.errors import AmbiguityError, Choice, InputError, quoted
from mathcore.tables.preparing.deriving import derive
from mathcore.tables.preparing.formulas import refusal
from mathcore.tables.preparing.joining import Opener, join
from mathcore.tables.preparing.reshaping import pieces, split
from mathcore.tables.preparing.stacking import stack
from mathcore.tables.preparing.view import Report, View
from mathcore.tables.source import Source, as_source
from mathcore.tables.sql import format_sql
from mathcore.worked import Calculation, Notice, Step, with_working

KEY = "derive"
MAX_STEPS = 40
_MAX_LENGTH = 20_000
_VERB = re.compile(r"(?is)(split|stack)\s+([^=]*[^=\s])|(?:(left|inner)\s+)?join\s+([^=\s].*)")


@dataclass(frozen=True)
class Preparation:
    steps: Sequence[str]
    reports: Sequence[Report]
    view: View
    notices: Sequence[str]

    def step(self) -> Step:
        text = "The queries read “prepared”, which is the table after its steps. No row is changed."
        sql = format_sql(self.view.statement, self.view.base.connection.dialect)
        return Step("Prepare the table", text, code=sql)


def read_steps(texts: Iterable[str]) -> list[str]:
    """A step to a line."""
    lines = (line for text in texts for line in pieces(text, r"[\r\n]"))
    return list(filter(None, lines))


def apply_steps(source: Source, steps: Sequence[str], tables: Opener) -> Preparation:
    """`tables` opens a table to join by its name, on the connection of `source`."""
    if len(steps) > MAX_STEPS or sum(map(len, steps)) > _MAX_LENGTH:
        raise InputError(
            KEY, f"The limit is {MAX_STEPS} steps, of {_MAX_LENGTH:,} characters in all."
        )
    view, reports = View.of(source), []
    for place, text in enumerate(steps):
        try:
            view, report = _step(text, tables)(view)
        except InputError as error:
            if error.field in ("", KEY):
                error.field, error.message = error.args = KEY, f"{quoted(text)}: {error.message}"
                if isinstance(error, AmbiguityError):
                    error.choices = [_in_place(each, steps, place) for each in error.choices]
            raise
        reports.append(report)
    notices = dict.fromkeys(text for report in reports for text in report.notices)
    return Preparation(steps, reports, view, list(notices))


def _in_place(choice: Choice, steps: Sequence[str], place: int) -> Choice:
    return Choice(
        choice.label, {KEY: [*steps[:place], str(choice.changes[KEY]), *steps[place + 1 :]]}
    )


def _step(text: str, tables: Opener) -> Callable[[View], tuple[View, Report]]:
    if "\0" in text:
        raise refusal("This has a character that is not printable.")
    # An equals sign in quotes or backticks does not make a formula.
    verb = _VERB.fullmatch(re.sub(r'`[^`]*`|"[^"]*"', lambda held: "_" * len(held[0]), text))
    if verb and verb[1]:
        return partial(split if verb[1].lower() == "split" else stack, text=text[verb.start(2) :])
    if verb and not re.match(r"\S+\s*=", verb[4]):
        inner = (verb[3] or "").lower() == "inner"
        return partial(join, text=text[verb.start(4) :], tables=tables, inner=inner)
    return partial(derive, text=text)


@with_working
def prepare(source: Source, derive: str | Sequence[str]) -> Calculation[Source]:
    """The table `source` after the steps in `derive`, which leave its own rows as they are.

    A step is a formula, or starts with `split` or `stack`.

    >>> from mathcore.tables import ask, from_rows
    >>> shop = from_rows({"sold": [1, 3, 4], "seen": [4, 4, 0]})
    >>> ask(prepare(shop, ["share = sold / seen", "good = share > 0.5"]), "good=yes").probability
    Fraction(1, 2)
    """
    texts = [derive] if isinstance(derive, str) else derive
    if not isinstance(texts, Sequence) or not all(isinstance(each, str) for each in texts):
        raise InputError(KEY, 'Give the steps as text, such as "share = b / a".')
    done = apply_steps(as_source(source), read_steps(texts), _no_tables)
    yield from map(Notice, done.notices)
    yield done.step()
    return done.view.source


def _no_tables(name: str) -> tuple[Source, str]:
    raise refusal("Only the site can find a table by its name. Join data frames before this.")
