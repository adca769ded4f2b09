"""Slope One: predicting ratings."""

from collections.abc import Iterator, Mapping, Sequence

from mathcore.columns import CATEGORY, ColumnHeading, Role
from mathcore.columns.roles import unused_notice
from mathcore.errors import AmbiguityError, Choice, InputError, quoted
from mathcore.prediction import SlopeOne, recommend
from mathcore.prediction.layouts import RATED_NAMES, RATING_NAMES, rating_layout
from mathcore.prediction.slope_one import SCHEME, Explanation, Recommendation, pair_table
from mathcore.worked import Calculation, Formula, Notice, Table, Value
from webapp.charts import Chart
from webapp.charts.bars import bar_chart
from webapp.datasets.dataset import Dataset
from webapp.lessons.blocks import Answer, Block, Links, Listing, Prose, Steps
from webapp.lessons.checkable import Entries
from webapp.lessons.curriculum import Course, Topic
from webapp.lessons.data_input import DataInput
from webapp.lessons.fields import ChoiceField, Group, Inputs, Query, TextField
from webapp.lessons.lesson import Example, Lesson

_MOST_NAMED = 8
_MOST_RATINGS, _MOST_CELLS, _MOST_LISTED, _MOST_RETURNED = 1_000_000, 2_000_000, 20, 20_000
_RATERS = ("user", "person", "customer", "critic", "rater", "viewer", "reviewer")
_USERS = Role("users", "People", CATEGORY, names=_RATERS, identifiers=True)
_ITEMS = Role("items", "Items, in a list", CATEGORY, names=RATED_NAMES, identifiers=True)
_RATING = Role("rating", "Ratings, in a list", names=RATING_NAMES)
_DATA = DataInput(
    [_USERS, _ITEMS, _RATING],
    resets=["user", "item", "layout"],
    max_rows=_MOST_RATINGS,
    no_counts="Each rating belongs to one named person, who rates an item once.",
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
    title = "Predict ratings with Slope One"
    summary = "Guess how someone would rate an item, from how others rate it against the rest."
    intro = (
        "If people rate musicals one point above dramas, and you gave a drama 3, a fair guess for "
        "your rating of a musical is 4. Slope One makes such a guess from every item you have "
        "rated, and averages them. Leave a cell empty where a person has not rated an item."
    )
    topic = Topic.DATA_MINING
    position = 50
    synonyms = (
        "Slope One, recommender, recommendation system, recommend, collaborative filtering, "
        "ratings, movie ratings, also liked"
    )
    courses = {Course.DATA_MINING: 80}
    checkable = {
        "rating": "rating",
        "predictions": Entries("prediction", names="items", headline="rating"),
    }
    examples = (
        Example("Five people’s films", {"data": _FILMS}),
        Example("A list of ratings", {"data": _SNACKS, "user": "C"}),
    )

    def form(self, query: Query) -> Sequence[Group]:
        table, picks = _DATA.table.peek(query), None
        if table and _LAYOUT.text(query) != "long" and _layout(table) != "long":
            picks = {"users": _people(table), "items": [], "rating": []}
        return Group("", [*_DATA.fields(query, picks), _LAYOUT]), _QUESTION

    def solve(self, inputs: Inputs) -> Calculation[Recommendation]:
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
            linked = [
                [name if p is None else self.link_with(name, query, item=name), p, count]
                for name, p, count in rows[:_MOST_LISTED]
            ]
            note = Prose("Choose an item to see its working. More comparisons make it safer.")
            tables = Table(columns, linked), note, Table(columns, rows)
            yield Listing("predictions", "Predictions, best first", *tables, narrow=True)
        if len(model.users) <= _MOST_LISTED and len(model.items) <= _MOST_NAMED:
            grid: list[list[Value]] = [[user, *[""] * len(model.items)] for user in model.users]
            for who, what, score in zip(model.who, model.what, model.scores, strict=True):
                grid[who][what + 1] = score
            table, own = Table(["Person", *model.items], grid), model.users.index(result.user)
            yield Listing("ratings", "The ratings", table, highlighted=frozenset([own]))
        note = Prose("How much higher the row is rated than the column, by those who rated both.")
        means, counts = (pair_table(result.compared, t) for t in (result.means, result.counts))
        yield Listing("differences", "The table of differences", means, note)
        yield Listing("counts", "How many people rated both", counts)
        rest = {key: texts for key, texts in query.items() if key != "item"}
        people = [self.link_with(user, rest, user=user) for user in model.users[:_MOST_NAMED]]
        yield Links("Predict for", people)
        yield Steps(draw=lambda explanation: [_estimates(explanation)])


def _predictions(result: Recommendation) -> tuple[list[str], list[float | None], list[int]]:
    items, ratings, support = result.ranked
    names = [result.model.items[place] for place in items[:_MOST_RETURNED]]
    return names, ratings[: len(names)], support[: len(names)]


def _layout(table: Dataset) -> str | None:
    return rating_layout(table.headings(), lambda name: table.categories(name, ordered=False))


def _people(table: Dataset) -> list[str]:
    """The column that names the rows of a grid, if there is one."""
    named = (each for each in table.headings() if each.kind != "number" or each.identifier)
    return [each.name for each in named][:1]


def _model(table: Dataset, inputs: Inputs) -> Calculation[SlopeOne]:
    if (layout := inputs["layout"]) == "auto":
        layout = "long" if inputs["items"] or inputs["rating"] else _layout(table)
    if not layout:
        choices = [Choice(_LAYOUT.choices[key], {"layout": key}) for key in ("long", "wide")]
        question = "What does each row hold? Set layout to long or wide."
        raise AmbiguityError("layout", question, choices, table.preview())
    if layout == "wide":
        return (yield from _from_grid(table, inputs["users"] or _people(table)))
    (users,), (items,), (rating,) = (yield from _DATA.choose(inputs)).values()
    rows = yield from table.complete_rows([rating], [users, items], "rating", ordered=False)
    return SlopeOne(rows.categories[users], rows.categories[items], rows.values[rating])


def _from_grid(table: Dataset, key: Sequence[str]) -> Calculation[SlopeOne]:
    others = [each for each in table.with_derivations() if each.name not in key]
    names = [c.name for c in others if c.kind == "number" and not (c.identifier or c.derived)]
    if not names or len(names) * table.rows > _MOST_CELLS:
        need = f"A grid needs a column of numbers for each item, and up to {_MOST_CELLS:,} cells."
        raise InputError("table", f"{need} Or give one rating to a row.")
    if rest := unused_notice([each for each in others if each.name not in names]):
        yield Notice(rest)
    rows = yield from table.complete_rows(names, key, may_lack=names, ordered=False)
    grid, users = rows.matrix(names), rows.categories[key[0]] if key else map(str, rows.numbers)
    if not key:
        yield Notice("No column names the people, so they are numbered by row.")
    elif ColumnHeading(key[0]).is_called(RATED_NAMES):
        yield Notice(f"Each row is an item, as {quoted(key[0])} says, and each column a person.")
        return SlopeOne.from_grid(grid.T, names, users)
    return SlopeOne.from_grid(grid, users, names)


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
    return bar_chart(
        found.sources,
        {"Estimate": found.estimates},
        name="estimates",
        title=f"Estimates for {found.item}",
        description="Each rated item gives one estimate. The prediction is their average.",
        x_label="From the rating of",
        y_label="Rating",
        reference=("Prediction", found.rating),
    )
