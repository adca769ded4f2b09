"""Lines that each give a name and a list, such as a person's wishes or a node's neighbours."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mathcore.errors import InputError, quoted
from mathcore.formatting.reprs import short_repr
from mathcore.reading.labels import text_lines
from mathcore.reading.typed.notation import bracket_groups, match_all, strip_markup, unbracketed
from mathcore.reading.typed.splitting import is_symbol, join_items, split_items, split_words
from mathcore.reading.values.spellings import merge_spellings

_LINK = re.compile(r":| [-–] |<?--?>|--|[→↔]")
_EDGE = re.compile(r"(\w{1,2}|\w?[0-9]+) ?[-–] ?(\w{1,2}|\w?[0-9]+)")
_HEADING = re.compile(r"(?i)names?|person|people|student|guest|travell?er|node|vertex|from|source")


@short_repr()
@dataclass(frozen=True)
class NamedLists:
    lists: Sequence[tuple[str, Sequence[str]]]
    notices: Sequence[str] = ()


def read_named_lists(text: str, field: str, example: str = "Ada: tea, jam") -> NamedLists:
    """A name and its list to each line of `text`. Errors name `field` and show `example`.

    >>> read_named_lists("A: B, C; B-C", "links").lists
    [('A', ['B', 'C']), ('B', ['C'])]
    """
    bare = unbracketed(strip_markup(text).strip())
    pairs = [each[1:-1] for each in bracket_groups(bare)] if bare.startswith("(") else []
    lines, notices = text_lines("\n".join(pairs) or bare.replace(";", "\n"), field)
    rows = [row for line in lines for row in _rows(line)]
    if len(rows) > 1 and _HEADING.fullmatch(rows[0][0]):
        notices.append(f"Left out: the heading {quoted(' '.join(rows.pop(0)))}.")
    if short := next((row for row in rows if len(row) < 2), None):
        raise InputError(field, f"{quoted(short[0])} has only one part. Write it like {example}.")
    rows, noted = merge_spellings(rows, text, field, lambda rows: "\n".join(map(join_items, rows)))
    return NamedLists([(name, list(dict.fromkeys(rest))) for name, *rest in rows], notices + noted)


def _rows(line: str) -> list[list[str]]:
    if edges := match_all(_EDGE, split_items(line)):
        return [[edge[1], edge[2]] for edge in edges]
    items = split_items(re.sub(r"[{}\[\]]", "", _LINK.sub(",", line)))
    words = [word for item in items for word in split_words(item)]
    return [words if all(map(is_symbol, words)) else items] if items else []
