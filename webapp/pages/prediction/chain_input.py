"""A Markov chain from a typed matrix, a log of visits or this site's own counts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mathcore import AmbiguityError, InputError, Matrix
from mathcore.columns import CATEGORY, Categories, Role, Rows
from mathcore.columns.rows import missing_rows_notice
from mathcore.errors import Choice, quoted
from mathcore.prediction.markov_chain import MAX_STATES, MarkovChain, Start, check_size
from mathcore.reading import read_numbers
from mathcore.reading.values.spellings import places_of
from mathcore.wording import named
from mathcore.worked import Calculation, Notice
from webapp.datasets.dataset import Dataset
from webapp.lessons import page_visits
from webapp.lessons.curriculum import Subject
from webapp.lessons.data_input import DataInput
from webapp.lessons.fields import ChoiceField, Group, Inputs, Query
from webapp.lessons.fields.matrix import LabelledMatrix, matrix_group
from webapp.lessons.fields.typed_data import NamesField

WEATHER = "0.7 0.3 0\n0.3 0.4 0.3\n0 0.6 0.4"
_TIME_NAMES = "time timestamp date datetime when day week month quarter year period step"
_ROW_ORDER = "(the rows)"
_SOURCE = ChoiceField(
    "source",
    "Make the chain from",
    {"matrix": "A transition matrix", "visits": "A log of visits", "site": "This site’s readers"},
    default="matrix",
    reshapes=True,
)
_DATA = DataInput(
    [
        Role("state", "Page or state", CATEGORY, names=["state", "page", "url", "status", "event"]),
        Role(
            "session",
            "Visitor or session",
            CATEGORY,
            names=["session", "visitor", "user", "customer", "patient"],
            identifiers=True,
            without="(all one sequence)",
            only_by_name=True,
        ),
        Role(
            "time",
            "In order of",
            ("date", "number", "text"),
            names=_TIME_NAMES.split(),
            identifiers=True,
            without=_ROW_ORDER,
            only_by_name=True,
        ),
    ],
    resets=["start"],
    max_rows=1_000_000,
    hint=f"One visit to a row: up to a million rows and {MAX_STATES} states.",
)
_ENDS = {"ignore": "Count nothing", "leave": "Count a move to “(left)”"}
_NAMES = NamesField("states", "Names of the states", optional=True, hint="Split by commas.")


def groups(query: Query) -> list[Group]:
    given = []
    if _SOURCE.text(query) == "visits":
        ends = ChoiceField("ends", "When a session ends", _ENDS, default="ignore")
        given = [Group("", [*_DATA.fields(query), ends])]
    elif _SOURCE.text(query) != "site":
        hint = "A line for each of up to 100 states, summing to 1. Or paste from a spreadsheet."
        matrix = matrix_group(query, "p", "P", "square", default=WEATHER, hint=hint, labelled=True)
        given = [replace(matrix, title="Chances from row to column"), Group("", [_NAMES])]
    return [Group("", [_SOURCE]), *given]


def read(inputs: Inputs) -> Calculation[MarkovChain]:
    if inputs["source"] == "matrix":
        return _from_matrix(inputs["p"], inputs["states"])
    return _from_site() if inputs["source"] == "site" else _from_log(inputs)


def read_start(text: str | None, chain: MarkovChain) -> Calculation[Start]:
    if not text or text in chain.states:
        return text or chain.states[0]
    try:
        shares = read_numbers(text, "start")
    except InputError as error:
        if isinstance(error, AmbiguityError):
            raise
        return text
    yield from map(Notice, shares.notices)
    return shares.in_order(chain.states, "start") if len(shares) > 1 else text


def _from_matrix(typed: LabelledMatrix, states: Sequence[str] | None) -> Calculation[MarkovChain]:
    """The states take the names that are typed for them, or else the matrix's own labels."""
    chances, down, across = typed.matrix, typed.row_labels, typed.column_labels
    if down and across:
        chances = Matrix(chances.array[:, places_of(down, across, "p")], "p")
    labels = down or across
    if states and labels and sorted(states) != sorted(labels):
        yield Notice(f"The names typed for the states take the place of {named(labels)}.")
        labels = ()
    return MarkovChain(chances, labels or states)


def _from_log(inputs: Inputs) -> Calculation[MarkovChain]:
    table: Dataset = inputs["table"]
    picks = yield from _DATA.choose(inputs)
    (state,), session, time = picks["state"], picks["session"], picks["time"]
    spare = [name for name in table.names("date") if name not in (state, *session)]
    if spare and not (time or inputs["time"]):
        choices = [Choice(quoted(name), {"time": name}) for name in spare[:6]]
        choices.append(Choice("The rows", {"time": _ROW_ORDER}))
        question = "What gives the order of the visits? Set time."
        raise AmbiguityError("time", question, choices, table.preview())
    endings = inputs["ends"] == "leave"
    check_size(len(table.categories(state, "state", ordered=False).labels) + endings, "state")
    clock = [name for name in time if table.column(name).kind != "text"]
    labelled = [state, *session, *(name for name in time if name not in clock)]
    rows = yield from table.complete_rows(clock, labelled, may_lack=[state], ordered=False)
    visits, times = _in_order(table, rows, state), None
    if len(gaps := rows.numbers[visits.codes < 0]):
        yield missing_rows_notice(gaps, table.rows, [state])
    if time:
        times = rows.values[time[0]] if clock else _in_order(table, rows, time[0]).codes
    sessions = rows.categories[session[0]] if session else None
    return (yield from MarkovChain.from_visits.worked(visits, sessions, times, endings))


def _in_order(table: Dataset, rows: Rows, name: str) -> Categories:
    """A column in its natural order, which would be slow to find for the sessions too."""
    codes, labels = rows.categories[name]
    ranks = {label: rank for rank, label in enumerate(table.categories(name).labels)}
    order = np.argsort([ranks[label] for label in labels])
    return Categories(np.append(order.argsort(), -1)[codes], tuple(labels[at] for at in order))


def _from_site() -> Calculation[MarkovChain]:
    moves = page_visits.totals()
    if moves:
        yield Notice(
            "These are this site’s running totals of moves between its public pages, so they "
            "change. A page that nobody has left yet is given one move to the home page."
        )
    else:
        yield Notice(
            "This site has counted no moves yet. Until it has, this is a reader who clicks at "
            "random in the menu: each link among the home page and the subjects counts once."
        )
        menu = ["/", *(subject.path for subject in Subject)]
        moves = {(start, end): 1 for start in menu for end in menu if start != end}
    left, reached = ({move[side] for move in moves} for side in (0, 1))
    moves |= {(path, "/"): 1 for path in reached - left - {"/"}}
    seen = {path for move in moves for path in move}
    paths = [path for path in page_visits.pages() if path in seen]
    counts = [[moves.get((start, end), 0) for end in paths] for start in paths]
    return (yield from MarkovChain.from_counts.worked(counts, map(page_visits.pages().get, paths)))
