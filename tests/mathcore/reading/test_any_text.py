"""Whatever is typed is read, asked about or refused, and no question goes round in circles."""

import os
import random
from functools import partial

import pytest

from mathcore import AmbiguityError, InputError, reading

PIECES = [
    *("1", "2", "3", "12", "200", "000", "05", "1.5", "1,5", "1,200", "-", "0", "1/2", "1e3"),
    *(" ", " ", " ", "  ", ",", ", ", ", ", ";", "\n", "\n", "\n", "\t", "\t", "\r\n", "\u00a0"),
    *"()[]{}:=|%$\"'.?*",
    *("a", "A", "x", "y", "kg", "Total", "Average", "T1", "NA", "and", "milk", "Milk", "sqrt(2)"),
]
READERS = {
    "number": reading.parse_number,
    "numbers": reading.read_numbers,
    "sample": partial(reading.read_numbers, sample=True),
    "counts": partial(reading.read_numbers, counts=True),
    "matrix": reading.read_matrix,
    "column": partial(reading.read_matrix, upright=True),
    "two-way": reading.read_two_way,
    "points": reading.read_points,
    "classed": partial(reading.read_points, classed=True),
    "labels": reading.read_labels,
    "names": reading.read_names,
    "baskets": reading.read_baskets,
    "named lists": reading.read_named_lists,
    "cases": lambda text, field: reading.read_cases(
        text, ["x", "y", "a"], {"x": "", "y": "%"}, field
    ),
}


def texts(seed):
    chance = random.Random(seed)
    for _ in range(int(os.environ.get("FUZZ_EXAMPLES", "1500"))):
        if chance.random() < 0.5:
            yield "".join(chance.choices(PIECES, k=chance.randrange(14)))
            continue
        cells = [*PIECES[:14], *chance.sample(PIECES, 8), ""]
        width, gap = chance.randint(1, 4), chance.choice(["\t", " ", ",", ", ", ";"])
        rows = (chance.choices(cells, k=width) for _ in range(chance.randint(1, 5)))
        yield "\n".join(map(gap.join, rows))


def settle(read, text, asked=()):
    assert text not in asked, asked
    assert len(asked) < 7, asked
    try:
        read(text, "field")
    except AmbiguityError as question:
        for choice in question.choices:
            settle(read, choice.changes["field"], (*asked, text))
    except InputError as error:
        return error.field
    except Exception as error:
        pytest.fail(f"{text!r} raised {error!r}")
    return "field"


@pytest.mark.parametrize("name", READERS)
def test_any_text_is_read_asked_about_or_refused(name):
    for text in texts(name):
        assert settle(READERS[name], text) == "field"
