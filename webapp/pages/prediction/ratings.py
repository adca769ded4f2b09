"""Slope One: predicting ratings."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from mathcore.errors import InputError
from mathcore.prediction.slope_one import (
    SCHEME,
    Explanation,
    Recommendation,
    SlopeOne,
    pair_table,
    recommend,
)
from mathcore.worked import Formula, Notice, Table, Value, Working
from webapp.blocks import Answer, Block, Links, Listing, Prose, Steps
from webapp.charts import Chart, Colour, Line
from webapp.fields import ChoiceField, Group, Inputs, Query, TextField
from webapp.lesson import Example, Lesson
from webapp.links import Link
from webapp.pages.prediction.charts import MOST_BARS, bar_chart
from webapp.pages.prediction.forms import columns_for
from webapp.stored.dataset import Categories, Dataset
from webapp.stored.field import TableField

_MOST_RATINGS, _MOST_CELLS, _MOST_LISTED, _MOST_RETURNED = 1_000_000, 2_000_000, 20, 20_000
_TABLE = TableField(
    resets=["users", "items", "rating", "user", "item", "layout"],
    max_rows=_MOST_RATINGS,
    hint="Up to a million rows, or a grid of two million cells.",
)
_LAYOUT = ChoiceField(
    "layout",
    "Each row holds",
    {"auto": "Decide from the table", "wide": "One person’s ratings", "long": "One rating"},
    default="auto",
)
_QUESTION = Group(
    "Predict",
    [
        TextField("user", "Person", optional=True, hint="Empty: the first person with a gap."),
        TextField("item", "Item to explain", optional=True, hint="Empty: the best prediction."),
        ChoiceField.of(SCHEME),
    ],
)
_FILMS = (
    "person,comedy,drama,horror,musical,western\n"
    "A,4,3,,,2\nB,2,3,2,4,\nC,3,4,1,,2\nD,,2,1,4,3\nE,4,,3,5,2"
)
_SNACKS = "person,item,rating\nA,tea,5\nA,jam,3\nA,bun,2\nB,tea,3\nB,jam,4\nC,jam,2\nC,bun,5"


class SlopeOneLesson(Lesson[Recommendation]):
    slug = "slope-one"
    checked = ("rating",)
    title = "Predict ratings with Slope One"
    summary = "Guess how someone would rate an item, from how others rate it against the rest."
    intro = (
        "If people rate musicals one point above dramas, and you gave a drama 3, a fair guess for "
        "your rating of a musical is 4. Slope One makes such a guess from every item you have "
        "rated, and averages them. Leave a cell empty where a person has not rated an item."
    )
    examples = (
        Example("Five people’s films", {"data": _FILMS}),
        Example("A list of ratings", {"data": _SNACKS, "user": "C"}),
    )

    def form(self, query: Query) -> Sequence[Group]:
        columns = [
            _TABLE.column_menu(query, "users", "People", "The first column"),
            _TABLE.column_menu(query, "items", "Items, in a list", "The next column"),
            _TABLE.column_menu(query, "rating", "Ratings, in a list", "The next after that"),
        ]
        return Group("", [_TABLE]), _QUESTION, Group("Layout", [_LAYOUT, *columns], folded=True)

    def solve(self, inputs: Inputs) -> Working[Recommendation]:
        model = yield from _model(inputs["table"], inputs)
        return (yield from recommend(model, inputs["user"], inputs["scheme"], inputs["item"]))

    def answer(self, result: Recommendation) -> Mapping[str, Value]:
        items, ratings, support = _predictions(result)
        return {
            "user": result.user,
            "rating": result.explanations[0].rating if result.explanations else None,
            "items": items,
            "predictions": ratings,
            "comparisons": support,
            "compared": result.compared,
            "differences": result.means,
            "counts": result.counts,
        }

    def show(self, result: Recommendation, inputs: Inputs, query: Query) -> Iterator[Block]:
        model = result.model
        rows = list(zip(*_predictions(result), strict=True))
        yield _headline(result, inputs["item"] is None)
        if result.explanations:
            yield _estimates(result.explanations[0])
            columns = ["Item", "Predicted rating", "Comparisons"]
            asked = {key: texts for key, texts in query.items() if key != "step"}
            linked = [
                [name if p is None else Link(name, self.path, asked | {"item": name}), p, count]
                for name, p, count in rows[:_MOST_LISTED]
            ]
            note = Prose("Choose an item to see its working. More comparisons make it safer.")
            tables = Table(columns, linked), note, Table(columns, rows)
            yield Listing("predictions", "Predictions, best first", *tables, narrow=True)
        if len(model.users) <= _MOST_LISTED and len(model.items) <= MOST_BARS:
            grid: list[list[Value]] = [[user, *[""] * len(model.items)] for user in model.users]
            for who, what, score in zip(model.who, model.what, model.scores, strict=True):
                grid[who][what + 1] = score
            table, own = Table(["Person", *model.items], grid), model.users.index(result.user)
            yield Listing("ratings", "The ratings", table, highlighted=frozenset([own]))
        note = Prose("How much higher the row is rated than the column, by those who rated both.")
        means, counts = (pair_table(result.compared, t) for t in (result.means, result.counts))
        yield Listing("differences", "The table of differences", means, note)
        yield Listing("counts", "How many people rated both", counts)
        rest = {key: texts for key, texts in query.items() if key not in ("item", "step")}
        people = [Link(user, self.path, rest | {"user": user}) for user in model.users[:MOST_BARS]]
        yield Links("Predict for", people)
        yield Steps(draw=lambda explanation: [_estimates(explanation)])


def _predictions(result: Recommendation) -> tuple[list[str], list[float | None], list[int]]:
    items, ratings, support = result.ranked
    names = [result.model.items[place] for place in items[:_MOST_RETURNED]]
    return names, ratings[: len(names)], support[: len(names)]


def _model(table: Dataset, inputs: Inputs) -> Working[SlopeOne]:
    first = table.column(inputs["users"] or table.names()[0], "users")
    users, layout = table.categories(first.name, ordered=False), inputs["layout"]
    repeats = len(users.labels) < np.count_nonzero(users.codes >= 0)
    is_rating = first.kind == "number" and repeats and not inputs["users"]
    if layout == "auto":
        # A list has three columns, and perhaps a time.
        is_list = repeats and len(table.columns) in (3, 4)
        is_list |= len(table.names("text")) > 1 and len(table.names("number")) == 1
        layout = "long" if is_list or inputs["items"] or inputs["rating"] else "wide"
        if layout == "long" and len(table.names("text")) < 2:
            yield Notice("Each row is read as one rating. If that is wrong, change the layout.")
    if layout == "wide" and is_rating:
        yield Notice("No column names the people, so they are numbered by row.")
        numbers = tuple(map(str, table.row_numbers.tolist()))
        return (yield from _from_grid(table, Categories(np.arange(table.rows), numbers), ""))
    if layout == "wide":
        return (yield from _from_grid(table, users, first.name))
    names = columns_for(table, {key: inputs[key] for key in ("users", "items", "rating")})
    yield from map(Notice, table.notices(names))
    users = users if names[0] == first.name else table.categories(names[0], ordered=False)
    items = table.categories(names[1], ordered=False)
    return SlopeOne.from_codes(users, items, table.numbers(names[2], "rating"))


def _from_grid(table: Dataset, users: Categories, key: str) -> Working[SlopeOne]:
    names = [name for name in table.names("number") if name != key]
    if not names or len(names) * table.rows > _MOST_CELLS:
        need = f"A grid needs a column of numbers for each item, and up to {_MOST_CELLS:,} cells."
        raise InputError("table", f"{need} Or give one rating to a row.")
    if skipped := [name for name in table.names("text", "date") if name != key]:
        yield Notice(f"Left out, since they are not all numbers: {', '.join(skipped[:10])}.")
    yield from map(Notice, table.notices(names))
    grid = table.matrix(names)
    rows, columns = np.nonzero(~np.isnan(grid))
    people = users.codes[rows], users.labels
    return SlopeOne.from_codes(people, (columns, names), grid[rows, columns])


def _headline(result: Recommendation, is_best: bool) -> Answer:
    if not result.explanations:
        text = "$user has rated every item. Choose someone else."
        if result.ranked.items:
            text = "Nobody links the items that $user has rated to the others."
        return Answer([Formula(r"\text{No prediction}")], Prose(text, user=result.user))
    first = result.explanations[0]
    text = "Person $user would rate $item about $rating"
    text += ", the highest of the items that they have not rated." if is_best else "."
    values = {"user": result.user, "item": first.item, "rating": first.rating}
    return Answer([Formula(r"\hat{r}($user, $item) = $rating", **values)], Prose(text, **values))


def _estimates(found: Explanation) -> Chart:
    ends = [-0.5, len(found.sources) - 0.5]
    return bar_chart(
        found.sources,
        {"Estimate": found.estimates},
        name="estimates",
        title=f"Estimates for {found.item}",
        description="Each rated item gives one estimate. The prediction is their average.",
        x_label="From the rating of",
        y_label="Rating",
        over=[Line(ends, [found.rating] * 2, colour=Colour.ORANGE, label="Prediction")],
    )
