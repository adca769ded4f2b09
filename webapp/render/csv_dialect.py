"""The CSV that this site writes, whose quotation marks say what each column is.

It is standard CSV. Every cell of a text column is quoted, even an empty one, and no number or date
is. Other programs quote numbers and dates too, so the first line carries a sign that they do not
give: its last name is quoted, and the others only if they must be.
"""

import re
from collections.abc import Sequence

from mathcore.reading.values.cells import WHITESPACE

BOM = "\ufeff"
END = "\r\n"
# A spreadsheet would run such text as a formula; after an apostrophe it stays text. Text that
# only looks guarded gets one too, so that the guard can be taken off again. For `re` and RE2.
FORMULA = rf"('*[\s{WHITESPACE}]*[-=+@－＝＋＠])"
DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?: [0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]+)?)?"

_QUOTED = r'"(?:[^"]++|"")*+"'
_BARE = rf"(?:{DATE}|-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:e[-+]?[0-9]++)?)?"
_CELL = re.compile(rf'({_QUOTED}|[^",\r\n]*+)(,|\r?\n|\Z)')
# Also a name such as 1, or a file with no names might start as ours do: 1,"Ann".
_NEEDS_QUOTES = re.compile(r'[",\r\n]|^[-0-9]|^$')
_FORMULA = re.compile(FORMULA)


def guarded(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def heading(names: Sequence[str]) -> str:
    """The first line, from names that are guarded already."""
    *others, last = names
    spelt = [in_quotes(name) if _NEEDS_QUOTES.search(name) else name for name in others]
    return ",".join([*spelt, in_quotes(last)])


def closing(names: Sequence[str], ends_in_text: bool) -> str:
    """What follows the last row. If every name is quoted, the sign is that nothing does."""
    others = heading(names).removesuffix(in_quotes(names[-1]))
    return "" if ends_in_text and re.fullmatch(f"(?:{_QUOTED},)*", others) else END


def recognised(start: str, whole: bool, closed: bool) -> tuple[list[str], list[bool]] | None:
    """The names, and whether each column is text, if a file that starts so is in this dialect.

    `whole` says that there is no more of it, and `closed` that it ends with a line break.
    """
    text = start.removeprefix(BOM)
    top, body = _row(text, 0)
    names = [cell[1:-1].replace('""', '"') if cell[:1] == '"' else cell for cell in top]
    if not names or heading(names) != ",".join(top):
        return None
    texts = [cell[:1] == '"' for cell in _row(text, body)[0]]
    if len(texts) != len(names) or (closed and not closing(names, texts[-1])):
        return None
    # Some programs quote whatever has a space, or everything. A paste has no byte-order mark.
    unmistakable = any(cell[:1] != '"' for cell in top) and names[-1].isidentifier()
    if not (unmistakable or start.startswith(f"{BOM}{heading(names)}{END}")):
        return None
    row = ",".join(_QUOTED if is_text else _BARE for is_text in texts)
    rows = re.compile(rf"(?:{row}(?:\r?\n|\Z))*+").match(text, body)
    rest = rows.end() if rows else body
    # The last row may be cut short, where there is more to come.
    if rest < len(text) and (whole or 0 < _row(text, rest)[1] < len(text) - 1):
        return None
    return names, texts


def _row(text: str, start: int) -> tuple[list[str], int]:
    """Its cells as they are written, and where the next row starts; or nothing and 0."""
    cells = []
    while found := _CELL.match(text, start):
        cells.append(found[1])
        start = found.end()
        if found[2] != ",":
            return cells, start
    return [], 0
