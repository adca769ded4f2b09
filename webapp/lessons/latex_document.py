"""A whole result as a LaTeX document."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from textwrap import wrap

from mathcore.formatting.latex import escape, math_mode, text_mode
from mathcore.formatting.neighbours import items_apart
from mathcore.formatting.numbers import Number
from mathcore.formatting.template import fill_sentence
from mathcore.formatting.totals import printed_table
from mathcore.steps import unwrapped
from mathcore.worked import Formula, Step, Table, Value
from webapp.lessons.blocks import Answer, Block, Code, Facts, Heading, Listing, Prose, Steps

_PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{amsmath,amssymb,booktabs,graphicx,lmodern,textcomp}
\usepackage[margin=2cm]{geometry}
\setcounter{MaxMatrixCols}{20}
\raggedright
\setlength{\parskip}{0.6em}
% Shrinks what is wider than the page.
\newcommand{\fit}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
\begin{document}"""
_ROWS_ON_A_PAGE = 40
_LONG_WORD = re.compile(r"(?<=\S{30})(?=\S)")
_NESTING = re.compile(r"\\[a-zA-Z]+|\\.|[{}]")


def document(
    title: str,
    notices: Iterable[str],
    blocks: Iterable[Block],
    steps: Sequence[tuple[int, Step]],
    digits: int,
) -> str:
    lines = [heading(title), *(paragraph(notice, digits) for notice in notices)]
    for block in blocks:
        lines.extend(_block(block, steps, digits))
    return pages([lines])


def pages(parts: Iterable[Iterable[str]]) -> str:
    """A document in which each part, a run of paragraphs, starts a new page."""
    body = "\n\n\\clearpage\n\n".join("\n\n".join(part) for part in parts)
    return f"{_PREAMBLE}\n\n{body}\n\n\\end{{document}}\n"


def heading(title: str) -> str:
    return rf"\section*{{{paragraph(title, 0)}}}"


def paragraph(value: Value, digits: int) -> str:
    """A value in a paragraph, where it must break or shrink if it is wider than a line."""
    value = unwrapped(value)
    if isinstance(value, str):
        return r"\allowbreak{}".join(map(escape, _LONG_WORD.split(value)))
    if isinstance(value, list | tuple):
        return ", ".join(paragraph(item, digits) for item in items_apart(value, digits))
    text = text_mode(value, digits)
    return text if value is None or isinstance(value, Number) else rf"\fit{{{text}}}"


def paragraph_template(template: str, values: Mapping[str, Value], digits: int) -> str:
    return fill_sentence(template, values, digits, escape, paragraph)


def _block(block: Block, steps: Sequence[tuple[int, Step]], digits: int) -> Iterator[str]:
    match block:
        case Answer():
            yield from (display(formula, digits) for formula in (*block.as_read, *block.formulas))
            yield from _block(block.meaning, steps, digits)
        case Heading():
            yield rf"\subsection*{{{paragraph(block.title, digits)}}}"
        case Prose():
            yield paragraph_template(block.text, block.values, digits)
        case Facts():
            for label, value in block.rows:
                yield rf"\textbf{{{paragraph(label, digits)}:}} {paragraph(value, digits)}"
        case Listing():
            yield rf"\textbf{{{paragraph(block.title, digits)}}}\nopagebreak"
            yield table(block.table, digits)
            yield from _block(block.note, steps, digits) if block.note else ()
        case Code():
            for language, source in block.sources.items():
                yield rf"\textbf{{{escape(language)}}}\\ {code(source)}"
        case Steps() if steps:
            yield rf"\subsection*{{{paragraph(block.title, digits)}}}"
            for number, step in steps:
                yield from step_lines(number, step, digits)


def step_lines(number: int | str, step: Step, digits: int, with_code: bool = True) -> Iterator[str]:
    title = paragraph_template(step.title, step.values, digits)
    text = paragraph_template(step.text, step.values, digits)
    yield rf"\textbf{{{number}. {title}{'' if title.endswith('?') else '.'}}} {text}"
    if step.latex:
        yield display(Formula(step.latex, **step.values), digits)
    if step.table:
        yield table(step.table, digits)
    if step.code and with_code:
        yield code(step.code)


def display(formula: Formula, digits: int) -> str:
    """Centred. Equations that share a line move to lines of their own before any is shrunk."""
    pieces = _side_by_side(math_mode(formula, digits))
    boxes = r"\hspace{2em}".join(rf"\fit{{\(\displaystyle {piece}\)}}" for piece in pieces)
    return rf"\nopagebreak{{\centering\lineskip=1ex\lineskiplimit=1ex {boxes}\par}}"


def _side_by_side(latex: str) -> Iterator[str]:
    depth = start = 0
    for match in _NESTING.finditer(latex):
        depth += (match[0] in ("{", r"\left", r"\begin")) - (match[0] in ("}", r"\right", r"\end"))
        if match[0] == r"\qquad" and not depth:
            yield latex[start : match.start()]
            start = match.end()
    yield latex[start:]


def code(source: str) -> str:
    # Escaped, not verbatim: users' text could close a verbatim environment.
    lines = (part for line in source.splitlines() for part in wrap(line, 88))
    return r"\\ ".join(rf"\texttt{{{escape(line)}}}" for line in lines)


def table(shown: Table, digits: int) -> str:
    """In lengths that each fit on a page, since a table that runs on could not be shrunk."""
    shown = printed_table(shown, digits)

    def line(cells: Sequence[Value]) -> str:
        return " & ".join(text_mode(cell, digits) for cell in cells) + r" \\"

    def length(start: int) -> str:
        end = start + _ROWS_ON_A_PAGE
        total = [r"\midrule", line(shown.total)] if shown.total and end >= len(shown.rows) else []
        rows = [r"\toprule", line(shown.columns), r"\midrule", *map(line, shown.rows[start:end])]
        body = "\n".join([f"{{{'r' * len(shown.columns)}}}", *rows, *total, r"\bottomrule"])
        return rf"\begin{{center}}\fit{{\begin{{tabular}}{body}\end{{tabular}}}}\end{{center}}"

    return "\n".join(map(length, range(0, len(shown.rows) or 1, _ROWS_ON_A_PAGE)))
