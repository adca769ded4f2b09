"""A whole result as a LaTeX document."""

from collections.abc import Iterable, Iterator, Sequence
from textwrap import wrap

from mathcore.worked import Formula, Step, Table, Value
from webapp.blocks import Answer, Block, Code, Facts, Heading, Listing, Prose, Steps
from webapp.render.latex import escape, inline, maths, prose

_PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{amsmath,amssymb,booktabs,graphicx,longtable,textcomp}
\usepackage[margin=2cm]{geometry}
\setcounter{MaxMatrixCols}{20}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6em}
% Shrinks what is wider than the page.
\newcommand{\fit}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}
\begin{document}"""
_ROWS_ON_A_PAGE = 40


def document(
    title: str,
    notices: Iterable[str],
    blocks: Iterable[Block],
    steps: Sequence[tuple[int, Step]],
    digits: int,
) -> str:
    lines = [heading(title), *map(escape, notices)]
    for block in blocks:
        lines.extend(_block(block, steps, digits))
    return pages([lines])


def pages(parts: Iterable[Iterable[str]]) -> str:
    """A document in which each part, a run of paragraphs, starts a new page."""
    body = "\n\n\\clearpage\n\n".join("\n\n".join(part) for part in parts)
    return f"{_PREAMBLE}\n\n{body}\n\n\\end{{document}}\n"


def heading(title: str) -> str:
    return rf"\section*{{{escape(title)}}}"


def _block(block: Block, steps: Sequence[tuple[int, Step]], digits: int) -> Iterator[str]:
    match block:
        case Answer():
            yield from (display(formula, digits) for formula in block.formulas)
            yield from _block(block.meaning, steps, digits)
        case Heading():
            yield rf"\subsection*{{{escape(block.title)}}}"
        case Prose():
            yield prose(block.text, block.values, digits)
        case Facts():
            for label, value in block.rows:
                yield rf"\textbf{{{inline(label, digits)}:}} {inline(value, digits)}"
        case Listing():
            yield rf"\textbf{{{escape(block.title)}}}"
            yield table(block.table, digits)
            yield from _block(block.note, steps, digits) if block.note else ()
        case Code():
            for language, source in block.sources.items():
                yield rf"\textbf{{{escape(language)}}}\\ {code(source)}"
        case Steps() if steps:
            yield rf"\subsection*{{{escape(block.title)}}}"
            for number, step in steps:
                yield from step_lines(number, step, digits)


def step_lines(number: int | str, step: Step, digits: int, with_code: bool = True) -> Iterator[str]:
    title, text = (prose(part, step.values, digits) for part in (step.title, step.text))
    yield rf"\textbf{{{number}. {title}.}} {text}"
    if step.latex:
        yield display(Formula(step.latex, **step.values), digits)
    if step.table:
        yield table(step.table, digits)
    if step.code and with_code:
        yield code(step.code)


def display(formula: Formula, digits: int) -> str:
    return rf"\[ \fit{{\(\displaystyle {maths(formula, digits)}\)}} \]"


def code(source: str) -> str:
    # Escaped, not verbatim: users' text could close a verbatim environment.
    lines = (part for line in source.splitlines() for part in wrap(line, 90))
    return r"\\ ".join(rf"\texttt{{{escape(line)}}}" for line in lines)


def table(shown: Table, digits: int) -> str:
    def line(cells: Sequence[Value]) -> str:
        return " & ".join(inline(cell, digits) for cell in cells) + r" \\"

    total = [r"\midrule", line(shown.total)] if shown.total else []
    rules = [r"\toprule", line(shown.columns), r"\midrule", *map(line, shown.rows), *total]
    body = "\n".join([f"{{{'r' * len(shown.columns)}}}", *rules, r"\bottomrule"])
    if len(shown.rows) > _ROWS_ON_A_PAGE:
        return rf"\begin{{longtable}}{body}\end{{longtable}}"
    return rf"\begin{{center}}\fit{{\begin{{tabular}}{body}\end{{tabular}}}}\end{{center}}"
