"""Values as Markdown, with the LaTeX that MathJax and KaTeX both read."""

import re
from collections.abc import Mapping, Sequence

from mathcore.formatting.latex import MATH_SYMBOLS, math_mode
from mathcore.formatting.neighbours import items_apart
from mathcore.formatting.template import fill_sentence
from mathcore.formatting.text import plain_text
from mathcore.steps import Formula, Grid, Marked, Table, Value, unwrapped

# Markup anywhere, or the mark of a list or rule at the start.
_MARKUP = re.compile(r"[\\$`*_\[\]<>&|#~@]|:(?=//)|(?:^|(?<=^ ))[-+=]")
_LIST_NUMBER = re.compile(r"^( ?\d+)([.)])(?= |$)")
_SYMBOLS = MATH_SYMBOLS | {"<": r"\lt", ">": r"\gt"}  # which could be taken for HTML
_SYMBOL = re.compile(f"([{re.escape(''.join(_SYMBOLS))}])")


def escape(text: str) -> str:
    """Text that stays text, in a paragraph or a cell."""

    def entity(mark: re.Match[str]) -> str:
        # MathJax looks for its delimiters in the finished page, but not across elements.
        code = f"&#{ord(mark[0])};"
        return f"<span>{code}</span>" if mark[0] in "$\\" else code

    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(entity, re.sub(r"\s+", " ", text)))


def inline(value: Value, digits: int) -> str:
    value = unwrapped(value)
    if isinstance(value, Formula | Grid | Marked):
        latex = " ".join(math_mode(value, digits, _words).split())
        return latex and f"${latex}$"
    if isinstance(value, list | tuple):
        return ", ".join(inline(item, digits) for item in items_apart(value, digits))
    return escape(plain_text(value, digits))


def sentence(template: str, values: Mapping[str, Value], digits: int) -> str:
    return fill_sentence(template, values, digits, escape, inline).strip()


def table(shown: Table, digits: int) -> str:
    def line(cells: Sequence[Value]) -> str:
        # A bar would end the cell, even inside a formula.
        texts = (inline(cell, digits).replace(r"\|", r"\Vert{}") for cell in cells)
        return "| " + " | ".join(text.replace("|", r"\vert{}") for text in texts) + " |"

    rows = [*shown.rows, *([shown.total] if shown.total else [])]
    return "\n".join([line(shown.columns), "|" + " --: |" * len(shown.columns), *map(line, rows)])


def code(source: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", source))])
    return f"{fence}\n{source}\n{fence}"


def _words(text: str) -> str:
    parts = filter(None, _SYMBOL.split(text))
    return "".join(f"{{{_SYMBOLS[p]}}}" if p in _SYMBOLS else rf"\text{{{p}}}" for p in parts)
