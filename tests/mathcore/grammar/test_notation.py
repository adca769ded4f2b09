"""Each way of writing something is compared with its spelling in full signs and brackets."""

import math
import random

import pytest

from mathcore import AmbiguityError, InputError
from mathcore.algebra.exact import parse_exact_number
from mathcore.optimise.function import Function
from mathcore.optimise.programme import read_programme
from mathcore.simulation.equations import read_model

WRITTEN = {
    "x² − 2": "x**2 - 2",
    "𝑥⁻¹ ÷ 2 – π": "x**-1 / 2 - pi",
    "√x + √(x+1)⋅∛x": "sqrt(x) + sqrt(x + 1) * x**(1/3)",
    "|x-1| - 2||x|-3|": "abs(x - 1) - 2 * abs(abs(x) - 3)",
    "[x+1]{x-1}": "(x + 1) * (x - 1)",
    "e^{-x} + eˣ": "exp(-x) + exp(x)",
    "xlnx - ln x": "x * log(x) - log(x)",
    "sin 2x + sin2x + sinπx": "2 * sin(2 * x) + sin(pi * x)",
    "sin^2 x - cos²x + sin⁻¹x": "sin(x)**2 - cos(x)**2 + asin(x)",
    "2 sin x cos x + 2sinxcosx": "2 * sin(2 * x)",
    "sinx/x + sec x": "sin(x) / x + 1 / cos(x)",
    "xe^x + x^2e^-x + e^xsinx": "x * exp(x) + x**2 * exp(-x) + exp(x) * sin(x)",
    "3x^2y - xy": "3 * x**2 * y - x * y",
    "(x-1)(x-2) + x(x-1) + 2(x+1)²": "(x - 1) * (x - 2) + x * (x - 1) + 2 * (x + 1)**2",
    "1/2 x^2 + 0,5x + x^3/3!": "x**2 / 2 + x / 2 + x**3 / 6",
    r"\frac{x}{2} - \sqrt[3]{x}\cdot\left(\ln x\right)^{2}": "x / 2 - x**(1/3) * log(x)**2",
    "log x + log_2 x + log₁₀(x)": "log(x) + log2(x) + log10(x)",
}


def value(python, x=0.7, y=1.3):
    return eval(python, vars(math) | {"x": x, "y": y})


def at_the_point(text):
    function = Function(text)
    return function.value_tape([0.7, 1.3][: len(function.variables)])[0]


@pytest.mark.parametrize(("text", "python"), WRITTEN.items())
def test_notation_means_the_same_on_every_page(ask, text, python):
    wanted = pytest.approx(value(python), rel=1e-13)
    assert at_the_point(text) == wanted
    answer = ask("/lessons/structural-model", model=f"x = 0.7\ny = 1.3\nw = {text}", rows=2)
    assert answer["answer"]["means"][answer["answer"]["variables"].index("w")] == wanted


@pytest.mark.parametrize(
    ("text", "python"),
    [
        ("f(x) = x(x-1)", "x * (x - 1)"),
        ("y(t) = t^2", "x**2"),
        ("y = x^2 - 2", "x**2 - 2"),
        ("f(x) = x^2 - 2 = 0", "x**2 - 2"),
        ("y = cos(y)", "x - cos(x)"),
        ("sin(x) = 0.5", "sin(x) - 0.5"),
        ("x₁ + x_1 + x1 x₂ + x_{2}", "2 * x + x * y + y"),
        ("x₁x₂", "x * y"),
        ("x(1)^2 + x(2)", "x**2 + y"),
        ("cost - t", "cos(x) - x"),
        ("price^2", "x**2"),
    ],
)
def test_headings_equations_and_names(text, python):
    assert at_the_point(text) == pytest.approx(value(python), rel=1e-13)


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("1/2x", ["x / 2", "1 / (2 * x)"]),
        ("1/x(x+1)", ["(x + 1) / x", "1 / (x * (x + 1))"]),
        ("e^2x", ["e**2 * x", "exp(2 * x)"]),
        ("e^-0.5x²", ["exp(-0.5) * x**2", "exp(-0.5 * x**2)"]),
        ("2^3x", ["8 * x", "2**(3 * x)"]),
        ("√2x", ["sqrt(2) * x", "sqrt(2 * x)"]),
        ("x^1/2", ["x / 2", "sqrt(x)"]),
        ("sin x/2", ["sin(x) / 2", "sin(x / 2)"]),
        ("X + 2x", ["3 * x", "x + 2 * y"]),
        ("x2 - 2", ["x**2 - 2", "x - 2"]),
        ("(x+1)2", ["(x + 1)**2", "(x + 1) * 2"]),
        ("ex", ["exp(x)", "e * x"]),
        ("cost", ["cos(x)", "x"]),
        ("ab + a", ["x * y + x", "y + x"]),
        ("log2x", ["log2(x)", "log(2 * x)"]),
        ("x - 1,200", ["x - 1200", "x - 1.2"]),
    ],
)
def test_each_answer_to_a_question_has_one_reading(text, readings):
    with pytest.raises(AmbiguityError) as caught:
        Function(text)
    found = [at_the_point(choice.changes["f"]) for choice in caught.value.choices]
    assert found == pytest.approx(list(map(value, readings)))


@pytest.mark.parametrize(
    "text", ["senx", "sen x", "sqr(x)", "e2x", "f(x)", "x 2", "exp - x", "x < 2", "x=1=x", "x!"]
)
def test_what_cannot_be_read_is_refused(text):
    with pytest.raises(InputError):
        Function(text)


def test_questions_reach_the_page_with_the_whole_field(choices):
    roots = choices("/lessons/newton-root", f="1/2x = 4", start="0.1")
    assert {label: each["answer"]["root"] for label, each in roots.items()} == {
        "(1/2)x": 8,
        "1/(2x)": 0.125,
    }
    models = choices("/lessons/structural-model", model="e = 3 # noise\ny = 2e+4")
    assert [each["answer"]["means"][1] for each in models.values()] == [10, 20_000]


def test_an_equation_has_no_minimum(refused):
    assert "no minimum" in refused("/lessons/minimise", f="x^2 = 2", start="1")["f"]


@pytest.mark.parametrize(
    ("path", "query"),
    [
        ("/lessons/newton-root", {"f": "log x = 1", "start": "2"}),
        ("/lessons/minimise", {"f": "x - log x", "start": "2"}),
        ("/lessons/structural-model", {"model": "x = Uniform(1, 2); y = log x"}),
    ],
)
def test_the_reading_is_shown_first_in_the_answer(client, path, query):
    page = client.get(path, query_string=query).text
    echo = page.partition('class="as-read"')[2].partition("</div>")[0]
    assert ("<math" in echo, ">ln<" in echo, "natural logarithm" in page) == (True, True, True)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("AᵀAb", "A' * A * b"),
        ("A^TA", "A' * A"),
        ("A^-1b", "A \\ b"),
        ("A⁻¹ᵀ", "inv(A)'"),
        ("A^-T", "inv(A)'"),
        ("2A(A+I)", "2 * A * (A + I)"),
        ("|A| + tr A", "det(A) + trace(A)"),
        ("A²", "A * A"),
    ],
)
def test_matrices_as_they_are_written(ask, text, plain):
    first, second = (
        ask("/matrix/calculator", a="2 1; 4 3", b="1; 2", expr=each)["answer"]["result"]
        for each in (text, plain)
    )
    assert first == second


PIECES = [
    *"()[]{}|,;=<^*/-+!%'`$_ \n.#:²⁻₁√π½°\\xXye012",
    *("sin", "log", "ln", "max ", "<=", "\\frac", "\\sqrt", "1,200", "2e+4", " free", "ab"),
]


@pytest.mark.parametrize(
    ("read", "start"),
    [
        (Function, ""),
        (lambda text: parse_exact_number(text, "f"), ""),
        (read_programme, "max x + y\n"),
        (read_model, "x = 1\ny = "),
    ],
)
def test_any_text_is_read_or_refused_and_every_choice_changes_it(read, start):
    draw = random.Random(2)
    for _ in range(3000):
        text = start + "".join(draw.choices(PIECES, k=draw.randint(1, 8)))
        try:
            read(text)
        except AmbiguityError as error:
            texts = [each.changes[error.field] for each in error.choices]
            assert len({text, *texts}) == len(texts) + 1, text
        except InputError:
            continue
