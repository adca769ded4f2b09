"""Non-negative matrix factorisation."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mathcore.columns import Rows
from mathcore.learning import nmf
from mathcore.learning.points import headings
from mathcore.numerics.arrays import Floats
from mathcore.wording import listed
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts import Chart
from webapp.charts.bars import bar_chart
from webapp.charts.lines import line_chart
from webapp.charts.scatter import scatter_chart
from webapp.datasets.dataset import Dataset
from webapp.lessons.blocks import Answer, Block, Listing, Prose, Steps
from webapp.lessons.curriculum import Course, Topic
from webapp.lessons.fields import SEED, Group, Inputs, NumberField, Query
from webapp.lessons.fields.matrix import MatrixField
from webapp.lessons.lesson import Example, Lesson, attributes
from webapp.lessons.onward import clustering, go_on
from webapp.pages.learning import point_sets
from webapp.pages.learning.nmf_factors import FACTORS

_BUDGET = 2.5e9
_MOST_LISTED = 20
_HINT = "Rows on lines, or split by semicolons. No negatives; up to 10,000 entries."
_V = MatrixField("v", "Matrix V", 4, labelled=True, optional=True, hint=_HINT)
_DATA = point_sets.data_input([point_sets.COLUMNS], [_V])
_RANK = Group("", [NumberField.of(nmf.RANK, hint="At most 20.")])
_ROUNDS = NumberField.of(nmf.ROUNDS, hint="At most 5,000. A large table may stop sooner.")
_STOP = NumberField.of(nmf.TOLERANCE, hint="Stop when ten rounds cut the loss by a smaller share.")
_SEARCH = Group("The search", [_ROUNDS, _STOP, SEED], folded=True)
_ARTICLES = (
    "article,goal,team,win,vote,law\nCup final,6,4,3,0,0\nTransfer news,2,5,1,0,0\n"
    "Election night,0,1,3,7,2\nNew bill,0,0,1,4,5\nStadium ballot,3,3,2,3,2\nDerby day,5,4,2,0,0"
)


class Result(NamedTuple):
    v: Floats
    columns: Sequence[str]
    rows: Sequence[Value]
    found: nmf.Factors


class Factorisation(Lesson[Result]):
    slug = "nmf"
    title = "Non-negative matrix factorisation"
    summary = "Find the few features that a table of counts is mixed from."
    intro = (
        "Articles are mixtures of topics, and shopping baskets are mixtures of habits. This method "
        "finds such features from the counts alone: it writes a table V as W times H, where H "
        "holds the features and W says how much of each is in every row. Nothing is negative, so "
        "features can only add up, which makes them easy to read. The examples are made up."
    )
    topic = Topic.CLUSTERING
    position = 60
    synonyms = "NMF, NNMF, topic model, topics, latent features, feature extraction"
    courses = {Course.DATA_MINING: 90}
    checkable = {"loss": "loss", "relative_error": "relative error", **FACTORS}
    examples = (
        Example("Words in articles", {"data": _ARTICLES, "rank": "2"}),
        Example("An exact product", {"v": "1 2 0\n0 1 3\n1 3 3\n2 5 3", "rank": "2"}),
        Example("Too few features", {"data": _ARTICLES, "rank": "1"}),
    )

    def form(self, query: Query) -> Sequence[Group]:
        return Group("", _DATA.fields(query)), _RANK, _SEARCH

    def solve(self, inputs: Inputs) -> Calculation[Result]:
        if table := inputs["table"]:
            read, rows = yield from point_sets.from_table(_DATA, inputs)
            v, columns, names = read.points, read.names, _row_names(table, rows)
        else:
            typed = point_sets.required(inputs, "v")
            v = typed.matrix.to_floats().array
            columns = list(headings(typed.column_labels, v))
            names = typed.row_labels or range(1, len(v) + 1)
        settings = {key: inputs[key] for key in ("rank", "rounds", "tolerance", "seed")}
        amounts = nmf.as_amounts(v, "table" if table else "v")
        found = yield from nmf.factorise.worked(amounts, **settings, budget=_BUDGET)
        return Result(v, columns, names, found)

    def answer(self, result: Result) -> Mapping[str, Value]:
        keys = ("loss", "relative_error", "rounds", "shares", "losses")
        return {"W": result.found.w, "H": result.found.h, **attributes(result.found, *keys)}

    def show(self, result: Result, inputs: Inputs, query: Query) -> Iterator[Block]:
        found = result.found
        text = "V has the columns $columns. After $rounds rounds, WH misses V by $share of V’s size"
        text += "." if found.converged else ", and has not settled."
        values: dict[str, Value] = {"rounds": found.rounds, "share": found.relative_error}
        values["columns"] = listed(result.columns)
        for n, row in enumerate(found.h[:4], 1):
            text += f" Feature {n} leans most on $top{n}."
            values[f"top{n}"] = [result.columns[j] for j in np.argsort(-row)[: 1 + (len(row) > 3)]]
        loss = Formula(r"V \approx WH \qquad \text{loss} = $loss", loss=found.loss)
        yield Answer([loss], Prose(text, **values))
        yield _features(result, found.h[:, :_MOST_LISTED])
        yield _losses(found)
        if inputs["table"]:
            top = zip(result.rows, result.v[: nmf.SHOWN].tolist(), strict=False)
            data = Table(["Row", *result.columns], [[name, *row] for name, row in top])
            some = ", first rows" * (len(data.rows) < len(result.v))
            yield Listing("v", f"The data (V{some})", data)
        turned = "The features (H, turned on its side)"
        yield _listing("h", turned, "Column", result.columns, found.h.T)
        yield _listing("w", "How much of each is in a row (W)", "Row", result.rows, found.w)
        yield from go_on(inputs, clustering(result.columns))
        yield Steps(draw=lambda stage: [_features(result, stage.h), _fit(result, stage)])


def _row_names(table: Dataset, rows: Rows) -> Sequence[Value]:
    if table.rows > 1000 or not table.names("text"):
        return list(rows.numbers.tolist())
    codes, labels = table.categories(table.names("text")[0])
    return [(*labels, "")[code] for code in codes[rows.places]]


def _listing(name: str, title: str, noun: str, labels: Sequence[Value], amounts: Floats) -> Listing:
    columns = [noun, *(f"Feature {n + 1}" for n in range(amounts.shape[1]))]
    rows = np.column_stack([np.array(labels, dtype=object), amounts]).tolist()
    return Listing(name, title, Table(columns, rows), narrow=len(columns) <= 3).first(_MOST_LISTED)


def _features(result: Result, h: Floats) -> Chart:
    is_whole = h[:6].shape == result.found.h.shape
    return bar_chart(
        result.columns[: h.shape[1]],
        {f"Feature {n}": row for n, row in enumerate(h[:6], 1)},
        "Column",
        "Weight",
        name="features",
        title="The features: the rows of H" if is_whole else "The first features and columns of H",
        description="The weight that each feature gives to each column.",
    )


def _losses(found: nmf.Factors) -> Chart:
    rows = found.losses[:13] + found.losses[13:][:: -1 - len(found.losses) // 40][::-1]
    rounds, losses = np.transpose(rows)
    return line_chart(
        rounds,
        {"Loss, as a power of 10": np.log10(np.maximum(losses, found.total * 1e-32))},
        "Round",
        name="loss",
        title="The loss never rises",
        description="The sum of squared errors against the round, on a logarithmic scale.",
        data=Table(["Round", "Loss"], rows),
    )


def _fit(result: Result, stage: nmf.Stage) -> Chart:
    wanted, fitted = result.v[: nmf.SHOWN, : nmf.SHOWN].ravel(), (stage.w @ stage.h).ravel()
    return scatter_chart(
        wanted,
        fitted,
        "V",
        "WH",
        diagonal="Perfect fit",
        name="fit",
        title="The fit, entry by entry",
        description="Entries of WH against those of V. A perfect fit lies on the diagonal.",
    )
