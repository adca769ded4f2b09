"""The Customers teaching table, which the first migration fills."""

import sqlalchemy as sa

from mathcore.tables import Column, Source
from webapp.lessons.lesson import Example
from webapp.pages.tables.base import Dataset

_COLUMNS = (
    Column("id", "number", identifier=True),
    Column("age", order=("<=30", "31..40", ">40")),
    Column("income", order=("low", "medium", "high")),
    Column("student", order=("no", "yes")),
    Column("credit_rating", order=("fair", "excellent")),
    Column("buys_computer", order=("no", "yes")),
)
_TABLE = sa.Table(
    "customers",
    sa.MetaData(),
    *(sa.Column(c.name, sa.String if c.order else sa.Integer, nullable=False) for c in _COLUMNS),
)
_BY_AGE = {"down": "age", "across": "buys_computer"}
_BUYS = {"target": "buys_computer"}
_YOUNG_STUDENT = "age=<=30, income=medium, student=yes, credit_rating=fair"

CUSTOMERS = Dataset(
    name="customers",
    title="Customers",
    intro="Fourteen customers of AllElectronics, the shop in Han and Kamber’s Data Mining, and "
    "whether each bought a computer.",
    open=lambda connection: Source(connection, _TABLE, _COLUMNS),
    examples={
        "": (
            Example("Do students buy?", {"q": "buys_computer=yes | student=yes"}),
            Example(
                "Four things at once",
                {"q": "income=high, student=no, credit_rating=excellent, buys_computer=no"},
            ),
            Example(
                "A condition nobody meets", {"q": "buys_computer=yes | income=low, student=no"}
            ),
            Example("Entropy given age", {"q": "H(buys_computer | age)"}),
        ),
        "rows": (
            Example("Everyone", {"where": ""}),
            Example("Buyers by income", {"where": "buys_computer=yes", "sort": "income"}),
            Example("Young or studying", {"where": "age<=30 or student=yes", "sort": "age"}),
        ),
        "columns": (
            Example("Every column", {"columns": [column.name for column in _COLUMNS[1:]]}),
            Example("Who buys", {"columns": "buys_computer"}),
        ),
        "cross": (
            Example("Age and buying", _BY_AGE),
            Example("Buying, given age", _BY_AGE | {"cells": "row"}),
            Example("Income and study", {"down": "income", "across": "student", "cells": "joint"}),
        ),
        "groups": (
            Example("By age and study", {"by": ["age", "student"]}),
            Example("Buyers by income", {"by": "income", "where": "buys_computer=yes"}),
        ),
        "chi-square": (
            Example("Age and buying", _BY_AGE),
            Example("Income and study", {"down": "income", "across": "student"}),
        ),
        "bayes": (
            Example("From buyers to students", {"q": "student=yes | buys_computer=yes"}),
            Example("Were buyers young?", {"q": "buys_computer=yes | age<=30"}),
        ),
        "naive-bayes": (
            Example("A young student", _BUYS | {"case": _YOUNG_STUDENT}),
            Example("A count of zero", _BUYS | {"case": "age=31..40, student=no"}),
            Example(
                "The same, smoothed", _BUYS | {"case": "age=31..40, student=no", "smoothing": "1"}
            ),
        ),
        "tree": (
            Example("Who buys?", _BUYS),
            Example("Without age", _BUYS | {"columns": ["income", "student", "credit_rating"]}),
            Example("Income, by Gini", {"target": "income", "criterion": "gini", "depth": "2"}),
        ),
        "joint": (
            Example("Age and buying", {"columns": ["age", "buys_computer"]}),
            Example("Three columns", {"columns": ["income", "student", "buys_computer"]}),
        ),
        "information": (
            Example("What predicts buying?", _BUYS),
            Example("The weakest column", _BUYS | {"by": "income"}),
            Example("By Gini impurity", _BUYS | {"measure": "gini"}),
            Example("What predicts income?", {"target": "income"}),
        ),
    },
)
