"""A straight line through five points."""

from functools import partial

from mathcore.worked import Table
from webapp.practice.question import Draws, PracticeTopic, Question

# The story, and whether y rises or falls with x.
_STUDIES = (
    ("Five students record their hours of revision, x, and their marks, y.", 1),
    ("A shop records how many adverts it runs, x, and its sales, y, in five weeks.", 1),
    ("Five plots get x bags of compost and yield y kg of beans.", 1),
    ("Five used bicycles are x years old and sell for y euros.", -1),
    ("On five days the temperature is x degrees and a stall sells y cups of soup.", -1),
)
_FIT, _SUMS = ("XᵀX", "XᵀY", "(XᵀX)⁻¹", "b"), ("SSTO", "SSE", "anova")
# The question, the key of its answer, its decimal places, and the keys of its steps.
_KINDS = (
    ("What is the slope of the line?", "coefficients:x", 2, _FIT),
    ("What y does the line predict at x = {x}?", "prediction", 2, ("b", "prediction")),
    ("What is R²?", "r_squared", 3, _SUMS),
    ("What is the residual standard deviation, the square root of MSE?", "residual_sd", 2, _SUMS),
    ("What is the F statistic for testing that the slope is 0?", "f", 1, ("anova", "f-test")),
)


def _line(asked: str, key: str, places: int, steps: tuple[str, ...], draws: Draws) -> Question:
    story, direction = draws.pick(_STUDIES)
    first, stride = draws.between(1, 4), draws.between(1, 2)
    middle, rise = draws.between(25, 70), direction * draws.between(3, 6)
    misses = [draws.between(-3, 3) for _ in range(5)]
    # One point stands well off the line through its neighbours, so the fit is never perfect.
    bent = draws.between(1, 3)
    misses[bent] = (misses[bent - 1] + misses[bent + 1]) // 2 + draws.pick((-3, 3))
    x = [first + stride * place for place in range(5)]
    y = [middle + rise * (place - 2) + miss for place, miss in enumerate(misses)]
    new = x[-1] + 1
    data = "\n".join(["x,y", *(f"{a},{b}" for a, b in zip(x, y, strict=True))])
    return Question(
        asked.format(x=new),
        "/regression",
        {"data": data, "formula": "y ~ x", "new": f"x={new}"},
        key,
        places=places,
        figure=Table(["x", *x], [["y", *y]]),
        setting=f"{story} A line y = a + bx is fitted by least squares.",
        steps=steps,
    )


REGRESSION = PracticeTopic(
    "regression",
    "Regression",
    "The slope, a prediction, R², the residual standard deviation and F, from five points.",
    [partial(_line, *kind) for kind in _KINDS],
    one_case=True,
    position=60,
)
