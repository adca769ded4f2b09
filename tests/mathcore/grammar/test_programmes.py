import random

import pytest

from mathcore import InputError
from mathcore.optimise.programme import read_programme
from mathcore.optimise.simplex import linear_programme

PAGE = "/lessons/linear-programming"
GOALS = ["max {}", "Maximise Z = {}", "MAX: {}", "Maximize\n obj: {}", "Z = {} → max"]
GOALS += ["max f(x, y) = {}", "Maximise profit {}", "Objective: maximise P = {} (profit)"]
LINKS = ["\n", "\ns.t. ", "\nsubject to:\n", " such that ", "\r\nSubject To\r\n", " st "]
LABELS = ["{c}", "({n}) {c}", "{n}) {c}", "{n}. {c}", "c{n}: {c}", "labour: {c}", "• {c}"]
LABELS += ["{c} (labour)", "{c} [wood]", "{c} # wood", "{c} ... ({n})", "{c} hours", "(ii) {c}"]
LABELS += ["{c}  ({n})", "{c} (man-hours, in all)", "{c} : oak", "{c} // oak", "(Plant {n}) {c}"]
SIGNS = ["", "{x}, {y} ≥ 0", "{x},{y}>=0", "{x} >= 0 and {y} >= 0", "{x}, {y} are non-negative"]
NAMES = [("x", "y"), ("x₁", "x₂"), ("x_1", "x_2"), ("A", "B"), ("cost", "tanks")]


def test_every_way_of_writing_a_programme_reads_the_same():
    draw = random.Random(3)
    for _ in range(400):
        x, y = draw.choice(NAMES)
        rows = [[draw.randint(2, 60) for _ in range(3)] for _ in range(4)]
        term = draw.choice(["{}{}", "{} {}", "{}*{}", "${}{}", "{}·{}"]).format
        sums = [f"{term(a, x)} + {term(b, y)}" for a, b, _ in rows]
        label, relation = draw.choice(LABELS), draw.choice(["<=", "≤", "=<", "⩽"])
        lines = [label.format(c=f"{sums[n]} {relation} {rows[n][2]}", n=n) for n in (1, 2, 3)]
        lines.append(draw.choice(SIGNS).format(x=x, y=y))
        text = draw.choice(GOALS).format(sums[0]) + draw.choice(LINKS) + "\n".join(lines)
        programme = read_programme(text)
        assert (programme.maximise, programme.objective) == (True, rows[0][:2]), text
        read = [[*each.coefficients, each.bound] for each in programme.constraints]
        assert read == rows[1:], text


def test_labels_name_their_constraints():
    programme = read_programme("max x\n(7) x <= 1\nx <= 2 (labour)\nx <= 3 # wood\noak: x <= 4")
    assert list(map(programme.label, range(4))) == ["(7)", "labour", "wood", "oak"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("max x + y; (2)x + (3)y <= 6", 3),
        ("max x; x <= 2(y + 1); y <= 1", 4),
        ("max x; x <= 2(y); y <= 1", 2),
        ("max x; x <= 5 + 2w; x <= 9 - 2w", 7),
        ("max x\nWood:\nx <= 4, (Plant 1)", 4),
        ("max 1/2x; 0.5(x + y) <= y/2 + 2", 2),
        ("max $1,200x; x <= 1,500", 1_800_000),
        ("max x; x <= 0,5", 0.5),
        ("max x + y; x<=4,2y<=12", 10),
        ("max x; 1e-3x <= 1", 1000),
        ("max x; x <= 30%(x + y); x + y <= 10^3", 300),
        ("min x; -x <= 10", 0),
        ("min x; x >= -10", -10),
        ("min x; -10 <= x <= 3", -10),
        ("min x + y; -x <= 10; -y <= 1; free x, y", -11),
        (r"\max z = 3x_1 + 2x_2 \\ \text{s.t.} & x_1 + x_2 \le 4", 12),
    ],
)
def test_values(text, value):
    assert linear_programme(text).value == value


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("max 3d+2e+4f\nd+e+f<=10", [40, 200_000]),
        ("Maximise Z = 3X + 2Y\nx + y <= 4\nx <= 3", [11, None]),
        ("max x\nx <= 1,200", [1200, 1.2]),
        ("max x\n(2)x <= 4", [4, 2]),
        ("max x\n2.x <= 4", [4, 2]),
        ("max x\n(2)(x + y) <= 4", [4, 2]),
        ("max x\nx <= 5 (y)\ny <= 2", [5, 10]),
        ("max x\nx <= 8 (60)", [8, 480]),
        ("max x\nx <= 40h", [40, None]),
        ("min x\n2x >= -10", [-5, 0]),
        ("max x + y\n0 <= x, y <= 10", [20, None]),
        ("max x + y\n- x + y <= 4\n- x <= 3", [4, None]),
    ],
)
def test_questions(choices, text, values):
    assert [each["answer"]["value"] for each in choices(PAGE, programme=text).values()] == values


@pytest.mark.parametrize("objective", ["3x² + y", "xy", "x(y + 1)", "1/x", "√x"])
def test_what_is_not_linear_is_refused(objective):
    with pytest.raises(InputError, match="not linear"):
        read_programme(f"max {objective}\nx + y <= 4")


def test_the_page_says_how_signs_were_read(client):
    page = client.get(PAGE, query_string={"programme": "min x + y; -x <= 10; y >= -1"}).text
    assert "subject" in page.partition('class="as-read"')[2].partition("</section>")[0]
    assert ("x is still at least 0" in page, "lets y be negative" in page) == (True, True)
