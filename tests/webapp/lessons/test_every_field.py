"""The same numbers, written in each way that people do, in every field of every lesson.

Set SPELLINGS=all to try every way on every field, and not a seeded few.
"""

import os
import random
import re
from fractions import Fraction
from itertools import product

import pytest

from mathcore.reading import read_matrix, read_numbers, read_points
from tests.support.spellings import (
    CELL_STYLES,
    GRIDS,
    LISTS,
    LONE_STYLES,
    TABLES,
    TYPED_STYLES,
    plain,
)
from webapp.lessons import catalogue
from webapp.lessons.fields import NumberField, NumbersField, TextField, fields_of
from webapp.lessons.fields.grid import GridField
from webapp.lessons.fields.matrix import MatrixField
from webapp.lessons.fields.typed_data import PointsField, TwoWayField
from webapp.lessons.submission import as_query

TRIES = None if os.environ.get("SPELLINGS") == "all" else 2
NUMBER = re.compile(r"(?<![\w.^])[0-9]+(?:\.[0-9]+)?(?![\w.])")
IS_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?").fullmatch
MATHEMATICS = {"event", "f", "programme", "equations", "q", "where", "given", "new", "centres"}
# Names come from headings, which some spellings add.
NAMES = {"columns", "groups", "categories", "sentence"}


def forms(app, lesson):
    """Each field once, with a query that uses it: of an example, or of another menu choice."""
    queries, seen = [as_query(example.query) for example in lesson.examples], set()
    for query in queries:
        with app.test_request_context():
            fields = list(fields_of(lesson.form(query)))
        for field in fields:
            if getattr(field, "reshapes", False) and field.name not in seen:
                seen.add(field.name)
                # A second curve's families have the fields that their own pages have.
                offered = [*field.choices][: 2 if field.name.startswith("vs") else None]
                queries += ({field.name: [choice]} for choice in offered)
            key = "data" if "data" in field.keys else field.name
            kind = (key, type(field), field.label)
            if kind not in seen and (key in query or field.default or isinstance(field, GridField)):
                seen.add(kind)
                yield field, key, query


def spellings(field, key, text, scale):
    """The clean text, and each other way to write it, with whether that may be asked about."""
    if isinstance(field, NumberField):
        number = read_numbers(text)[0] * scale
        return plain(number), {n: (s.write(number), s.doubtful) for n, s in LONE_STYLES.items()}
    if isinstance(field, NumbersField | GridField):
        return list_spellings([number * scale for number in read_numbers(text)])
    if isinstance(field, MatrixField | TwoWayField):
        upright = getattr(field, "upright", False) and [GRIDS.keys() - {"MATLAB"}]
        return grid_spellings(read_matrix(text).rows, scale, GRIDS, TYPED_STYLES, *upright or ())
    if isinstance(field, PointsField):
        found = read_points(text, classed=field.classed)
        tags = [[each or "?"] for each in found.classes] or [[]] * len(found.rows)
        rows = [[*row, *tag] for row, tag in zip(found.rows, tags, strict=True)]
        return grid_spellings(rows, scale, GRIDS, TYPED_STYLES)
    if key == "data" and "," in text:
        top, *rest = (line.split(",") for line in text.splitlines())
        rows = [top, *([Fraction(c) if IS_NUMBER(c) else c for c in row] for row in rest)]
        return grid_spellings(rows, scale, TABLES, CELL_STYLES)
    return mathematics_spellings(text, scale) if key in MATHEMATICS else (text, {})


def list_spellings(numbers):
    ways = {}
    for (shape, lay_out), (name, style) in product(LISTS.items(), TYPED_STYLES.items()):
        if len(numbers) > 1 and (name != "unit" or all("/" not in plain(x) for x in numbers)):
            cells = list(map(style.write, numbers))
            foot = list(map(style.write, (sum(numbers), round(sum(numbers) / len(numbers), 3))))
            ends_in_sum = numbers[-1] == sum(numbers[:-1])
            ways[f"{shape}, {name}"] = lay_out(cells, *foot), style.doubtful or ends_in_sum
    return ", ".join(map(plain, numbers)), ways


def grid_spellings(rows, scale, shapes, styles, column_shapes=("cells", "Markdown")):
    def cells(write):
        return [[c if isinstance(c, str) else write(c * scale) for c in row] for row in rows]

    has_fractions = any("/" in cell for row in cells(plain) for cell in row)
    ways = {
        f"{shape}, {name}": (lay_out(cells(style.write)), style.doubtful)
        for (shape, lay_out), (name, style) in product(shapes.items(), styles.items())
        if not (name == "unit" and has_fractions)
        # In a matrix a lone comma separates, as in 1,2;3,4, unless one column is expected.
        and not (style.doubtful and len(rows[0]) == 1 and shape not in column_shapes)
    }
    return "\n".join(map("\t".join, cells(plain))), ways


def mathematics_spellings(text, scale):
    def respelt(write):
        return NUMBER.sub(lambda found: write(Fraction(found[0]) * scale), text)

    styles = {name: CELL_STYLES[name] for name in ("thousands", "decimal comma")}
    ways = {name: (respelt(style.write), True) for name, style in styles.items()}
    ways["signs"] = respelt(plain).replace("-", "−").replace("<=", "≤").replace("^2", "²"), False
    return respelt(plain), ways


def answer(reply):
    return {key: value for key, value in reply.json["answer"].items() if key not in NAMES}


@pytest.mark.parametrize("lesson", catalogue.lessons(), ids=lambda each: each.slug)
def test_every_spelling_gets_the_clean_answer_or_a_question(app, client, lesson):
    chance, faults, tried = random.Random(lesson.slug), [], 0
    for field, key, query in forms(app, lesson):
        text = query.get(key, [field.default])[-1]
        if isinstance(field, GridField):
            key = next(iter(field.columns))
            text = " ".join(query.get(key, field.start[key]))

        def send(text, key=key, query=query):
            return client.get(f"{lesson.path}.json", query_string={**query, key: text})

        # Larger numbers bring in marks of thousands, where they are quick and make sense.
        is_effort = isinstance(field, NumberField) and field.domain.whole and key != "n"
        for scale in (1,) if is_effort or key in ("event", "q") else (1, 1025):
            clean, ways = spellings(field, key, text, scale)
            if not ways or (expected := send(clean)).status_code != 200:
                continue
            for name in chance.sample(sorted(ways), min(TRIES or len(ways), len(ways))):
                spelt, may_ask = ways[name]
                replies, tried = [send(spelt)], tried + 1
                if may_ask and "choices" in replies[0].json:
                    offered = next(iter(replies[0].json["choices"].values()))
                    replies = [client.get(choice["url"]) for choice in offered]
                if not any(r.status_code == 200 and answer(r) == answer(expected) for r in replies):
                    faults.append((key, name, spelt[:70], replies[0].json.get("errors")))
    assert not faults, "\n".join(map(str, faults))
    assert tried or not any(isinstance(each, TextField) for each in fields_of(lesson.groups))
