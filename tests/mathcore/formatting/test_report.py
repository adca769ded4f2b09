import re
from dataclasses import dataclass
from fractions import Fraction
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from mathcore import Matrix, regression
from mathcore.formatting import markdown
from mathcore.formatting.reprs import brief
from mathcore.formatting.text import plain_text
from mathcore.numerics.floats import Tiny
from mathcore.steps import Marked
from mathcore.worked import Formula, Notice, Step, Table, Working, short_repr

PIECES = [*"<>$|*\\_`[]()#~&!-+=.1 a", "<b>", "&amp;", "```", "1. ", "$$", r"\(", "\n\n"]
users_text = st.lists(st.sampled_from(PIECES), min_size=1).map("".join).filter(str.strip)


def working(*items, answer=1):
    def steps():
        yield from items
        return answer

    return Working(steps())


def page(shown):
    html = MarkdownIt("gfm-like", {"linkify": False}).render(
        shown._repr_mimebundle_()["text/markdown"]
    )
    return ElementTree.fromstring(f"<div>{html}</div>")


@given(users_text)
@settings(max_examples=150, derandomize=True, deadline=None)
def test_users_text_stays_text_in_markdown(text):
    step = Step(
        "Use $x", "$x", values={"x": text}, table=Table([text, "n"], [[text, 1]]), code=text
    )
    shown = page(working(Notice(text), step))
    places = {
        "h4": f"1. Use {text}",
        "blockquote": text,
        "p[2]": text,
        ".//th": text,
        ".//td": text,
    }
    for place, expected in (places | {"pre": text}).items():
        assert "".join(shown.find(place).itertext()).split() == expected.split()
    assert not shown.findall(".//b") + shown.findall(".//em") + shown.findall(".//a")
    assert "$" not in markdown.escape(text)


@given(users_text)
@settings(max_examples=100, derandomize=True, deadline=None)
def test_users_text_cannot_end_a_formula_or_start_a_command(text):
    latex = markdown.inline(Formula("$x", x=text), 6)[1:-1]
    assert not re.search(r"[<|`*\n]|(?<!\\)\$", latex)
    assert not any("\\" in words for words in re.findall(r"\\text\{(.*?)\}", latex))


def test_a_whole_working_as_text_and_as_markdown():
    table = Table(["x", Formula("|x|")], [[Fraction(-1, 3), 0.5]], ["Sum", 0.5])
    values = {"a": Marked(Matrix([[1, 2, 3], [4, 5, 6]]), bar=2), "n": 2}
    step = Step("Start", "It has $n rows.", "A = $a", values, table, "SELECT 1", outcome="singular")
    shown = working(Notice("Mind."), step, answer=Fraction(2, 3))
    assert str(shown).splitlines() == [
        "Answer (singular): 2/3",
        "Note: Mind.",
        "",
        "1. Start",
        "   It has 2 rows.",
        "   A = [1, 2 | 3; 4, 5 | 6]",
        "      x  |x|",
        "   −1/3  0.5",
        "    Sum  0.5",
        "   SELECT 1",
    ]
    assert shown.steps[0].table == Table(["x", "|x|"], [["−1/3", "0.5"]], ["Sum", "0.5"])
    assert [len(row) for row in page(shown).iter("tr")] == [2, 2, 2]
    assert r"$$A = {\left[\begin{array}{rr|r} 1 & 2" in shown._repr_mimebundle_()["text/markdown"]


def test_long_workings_tables_and_matrices_are_abridged():
    big = Matrix(np.ones((300, 300)))
    first = Step("Big", "", "$a", {"a": big}, Table(range(300), big.array))
    shown = working(first, *[Step("Again", "")] * 99, answer=big)
    for text in shown._repr_mimebundle_().values():
        assert len(text) < 6000
        assert "70 more steps" in text
        assert "100. Again" in text


@dataclass
class Inner:
    history: list


@short_repr()
@dataclass
class Result:
    part: object


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        (np.float64(2 / 3), "0.666667"),
        (Fraction(1, 3), "1/3"),
        (Fraction(10**5000, 3), "3.33333 × 10⁴⁹⁹⁹"),
        (Tiny(-1000), "5.07596 × 10⁻⁴³⁵"),
        (np.arange(10**6), "[0, 1, 2, 3, 4, 5, …]"),
        (np.ones((500, 3)), "<ndarray 500 × 3>"),
        (Matrix([[1, 0.5]]), "[[1, 0.5]]"),
        (Table(["a"], [[1]] * 90), "<Table of 90 rows>"),
        ({"a": None}, "{'a': None}"),
        (Inner([0] * 999), "Inner(history=[0, 0, 0, 0, 0, 0, …])"),
        ("x" * 999, "'" + "x" * 78 + "…"),
    ],
    ids=lambda each: type(each).__name__,
)
def test_a_result_has_a_short_repr(part, expected):
    assert repr(Result(part)) == f"Result(part={expected})"


def test_a_result_that_holds_itself_has_a_short_repr():
    result = Result([])
    result.part += [result] * 9
    assert len(repr(result)) <= 300


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\binom{$n}{4}", "C(20, 4)"),
        (r"\tfrac{1}{$n + 1}", "1/(20 + 1)"),
        (r"\det A \ne \|x\|", "det A ≠ ‖x‖"),
        (r"P(A \mid \overline{B})", "P(A | not B)"),
        (r"e^{-x^{2}} \, x_{i+1}", "e^(-x^2) x_(i+1)"),
        (r"\sqrt[3]{x + 1} \ge \ln x", "root3(x + 1) ≥ ln x"),
    ],
)
def test_a_formula_keeps_its_meaning_as_plain_text(latex, expected):
    assert plain_text(Formula(latex, n=20), 6) == expected


def test_results_within_results_are_rounded_and_whole():
    data = {"x": [1, 2, 4, 8, 16, 7], "y": [1, 2.1, 2.9, 4.2, 5, 3.3]}
    head = str(regression.analyse(data, "y ~ x", new={"x": 3})).split("\n\n")[0]
    assert f"value = {np.polyval(np.polyfit(data['x'], data['y'], 1), 3):.6g}\n" in head
    assert not re.search("…|undefined|None", head)


@pytest.mark.parametrize("room", range(8, 30))
def test_a_repr_is_never_cut_inside_a_number(room):
    text = brief(SimpleNamespace(a=1 / 3, b=-123456789), room)
    assert set(re.findall(r"-?[\d.]+", text)) <= {"0.333333", "-123456789"}


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("<5", r"{<}\text{5}"),
        ("price $", r"\text{price }{\$}"),
        ("α≤é", r"{\alpha}{\leq}\text{é}"),
        ("m²", r"\text{m}{{}^{2}}"),
    ],
)
def test_a_steps_latex_has_no_command_that_only_pdflatex_knows(text, latex):
    step = working(Step("Title", "", "$text", {"text": text})).steps[0]
    assert step.latex == f"{{{latex}}}"
