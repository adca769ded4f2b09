"""Typed baskets: a line or a pair of brackets to each, with or without their numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from mathcore.errors import AmbiguityError, quoted
from mathcore.formatting.reprs import short_repr
from mathcore.reading.labels import NO_LABEL, is_separated, only_symbols, text_lines, with_last_pair
from mathcore.reading.structure.layout import is_rule
from mathcore.reading.typed.notation import match_all, unwrapped
from mathcore.reading.typed.splitting import is_symbol, join_items, split_items, split_words
from mathcore.reading.values.cells import strip_rows
from mathcore.reading.values.spellings import folded, merge_spellings

TICKS = {
    **dict.fromkeys(("1", "true", "t", "yes", "y", "x", "✓"), True),
    **dict.fromkeys(("0", "false", "f", "no", "n"), False),
}
_BRACKETED = re.compile(r"[{\[⟨]([^{}\[\]⟨⟩]*+)[}\]⟩]")
_IN_PARENTHESES = re.compile(r"\(([^()]*+)\)")
_NAMED = re.compile(r"\s*([^,;:\t|]{1,40}?) *(?::|->|→| [-–=] |=(?= )|\t|\|)\s*(\S.*)")
_NUMBERED = re.compile(r"(?i)([^\W\d_]*|#)[ _#-]?([0-9]+)")
_LED = re.compile(r'\s*([^\W\d_]*[0-9]+)(?: +|,(?="|[^,]*\Z))(\S.*)')
_HEADING = re.compile(
    r"(?i)(?:t-?id|id|no\.?|#|trans\w*\.?|orders?|baskets?|customers?|invoice|receipt|list|of"
    r"|items?|itemsets?|products?|bought|purchased?s?|number|[0-9]+|[\s_,;:|()-]|s\b)+"
)


@short_repr()
@dataclass(frozen=True)
class BasketList:
    baskets: Sequence[Sequence[str]]
    notices: Sequence[str] = ()


def read_baskets(text: str, field: str = "baskets") -> BasketList:
    """Lists of items in `text`: by lines, by brackets or as a table of ticks. Errors name `field`.

    >>> read_baskets("T1: Bread, milk\\nT2: bread").baskets
    [['Bread', 'milk'], ['Bread']]
    >>> read_baskets("{I1, I2} {I2}") == read_baskets("I1,I2\\nI2")
    True
    """
    lines, notices = text_lines(unwrapped(text) if text.count("=") < 2 else text, field)
    lines = [re.sub(r"\A *\||\| *\Z", "", line) for line in lines if not is_rule(line.split("|"))]
    if (baskets := _ticked(lines)) is not None:
        notices.append("Each column is read as an item, ticked in the baskets that hold it.")
    else:
        if lines[1:] and _is_heading(lines[0], lines[1:]):
            notices.append(f"Left out: the heading {quoted(' '.join(lines.pop(0).split()))}.")
        baskets = _bracketed(lines) or _listed(lines, field, notices)
    baskets = [[item for item in basket if item not in NO_LABEL] for basket in baskets]
    baskets, noted = merge_spellings(baskets, text, field, _spelt)
    return BasketList(baskets, notices + noted)


def split_basket(cell: str) -> list[str]:
    """The items of a table's cell that holds a list, such as {bread, milk} or I1 I2."""
    items = split_items(found[1] if (found := _BRACKETED.fullmatch(cell)) else cell)
    return split_words(items[0]) if len(items) == 1 and only_symbols(items[0]) else items


def _spelt(baskets: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"{{{join_items(basket)}}}" for basket in baskets)


def _is_heading(top: str, rest: Sequence[str]) -> bool:
    below = set(re.findall(r"\w+", " ".join(rest).casefold()))
    words = re.findall(r"[^\W\d]\w*", top.casefold())
    return len(top) < 200 and bool(words and _HEADING.fullmatch(top) and below.isdisjoint(words))


def _ticked(lines: Sequence[str]) -> list[list[str]] | None:
    """The baskets of a table that has a column for each item."""
    parts = (re.split(r"[\t,;|]" if is_separated(line) else " +", line) for line in lines)
    rows = strip_rows(list(parts))
    if len(rows) < 3 or len(rows[0]) < 2:
        return None
    names, *rows = rows
    names = [""] * (len(rows[0]) - len(names)) + names
    is_tick = [[not cell or cell.casefold() in TICKS for cell in row] for row in rows]
    if any(name.casefold() in TICKS for name in names[2:3]) or not all(all(r[1:]) for r in is_tick):
        return None
    if max(map(len, rows)) != len(names) or not any(any(row[1:]) for row in rows):
        return None
    start = 0 if all(row[0] for row in is_tick) else 1
    cells = (zip(names[start:], row[start:], strict=False) for row in rows)
    return [[name for name, cell in row if TICKS.get(cell.casefold())] for row in cells]


def _bracketed(lines: Sequence[str]) -> list[list[str]]:
    """What each pair of brackets holds, if nothing but the baskets' names stands outside them."""
    text = "\n".join(lines)
    for pattern in (_BRACKETED, _IN_PARENTHESES):
        insides = [" ".join(each.split()) for each in pattern.findall(text)]
        outside = (re.sub(r"[\s\[\]{}(),;:=|]+", " ", part) for part in pattern.split(text)[::2])
        names = filter(None, map(str.strip, outside))
        if insides and all(_NUMBERED.fullmatch(name) or is_symbol(name) for name in names):
            return list(map(split_items if "," in "".join(insides) else split_words, insides))
    return []


def _listed(lines: list[str], field: str, notices: list[str]) -> list[list[str]]:
    if len(lines) == 1 and ";" in lines[0]:
        lines = [part for part in lines[0].split(";") if part.strip()]
    names, lines = _without_names(lines)
    if not is_separated(*lines):
        lines = [re.sub(r" ?[+/] ?| (?:&|and|-) ", ",", line) for line in lines]
    by_spaces = not is_separated(*lines)
    is_long = len(set(names)) < len(names)
    rows = list(map(split_words if by_spaces and not is_long else split_basket, lines))
    if not names and _starts_with_numbers(rows, field):
        names, rows = [row[0] for row in rows], [row[1:] for row in rows]
    if names:
        notices.append(f"The baskets are named {quoted(names[0])} to {quoted(names[-1])}.")
        baskets: dict[str, list[str]] = defaultdict(list)
        for name, row in zip(names, rows, strict=True):
            baskets[name] += row
        rows = list(baskets.values())
    if all(len(row) == 1 and re.fullmatch("[A-Z]+|[a-h]+", row[0]) for row in rows):
        notices.append("Each letter is read as an item.")
        return [list(row[0]) for row in rows]
    if by_spaces and not all(map(only_symbols, lines)) and max(map(len, rows), default=0) > 1:
        notices.append("Spaces are read as splitting the items. If an item has one, use commas.")
    known = {folded(item) for row in rows for item in row}
    rows = [with_last_pair(row, known) for row in rows]
    _check_phrases(rows, field)
    return rows


def _without_names(lines: list[str]) -> tuple[list[str], list[str]]:
    """Names that a colon or the like sets off from the items. A tab does so only before a list."""
    leads = match_all(_LED, lines)
    names, lists = [each[1] for each in leads], [each[2].strip('"') for each in leads]
    rows = [[name, *split_items(items)] for name, items in zip(names, lists, strict=True)]
    if "," in "".join(lists) and _are_numbers(rows):
        return names, lists
    found = match_all(_NAMED, lines)
    names, lists = [each[1] for each in found], [each[2] for each in found]
    by_tabs = all(re.search(r"[\t|]", each[0][: each.start(2)]) for each in found)
    are_lists = any("," in items or (only_symbols(items) and " " in items) for items in lists)
    return (names, lists) if are_lists or not by_tabs else ([], lines)


def _are_numbers(rows: Sequence[Sequence[str]]) -> list[tuple[str, int]]:
    """The first cells as stems and numbers, if they are alike, in order and nowhere else."""
    found = [match for row in rows if row[1:] and (match := _NUMBERED.fullmatch(row[0]))]
    firsts = [(match[1], int(match[2][:18])) for match in found]
    if len(firsts) < len(rows) or len(set(firsts)) < 2 or len({stem for stem, _ in firsts}) > 1:
        return []
    is_item = not {row[0] for row in rows}.isdisjoint(item for row in rows for item in row[1:])
    return [] if is_item or firsts != sorted(firsts) else firsts


def _starts_with_numbers(rows: Sequence[Sequence[str]], field: str) -> bool:
    """Whether the first cells number the baskets. If the items are like them, that is asked."""
    firsts = _are_numbers(rows)
    repeats = len(set(firsts)) < len(firsts)
    if not firsts or (repeats and max(map(len, rows)) > 2):
        return False
    others = (_NUMBERED.fullmatch(item) for row in rows for item in row[1:])
    if not any(match and match[1] == firsts[0][0] for match in others):
        return True
    if repeats or len({b - a for (_, a), (_, b) in pairwise(firsts)}) > 1:
        return False
    question = f"Is {quoted(rows[0][0])} an item? If it names its basket, put a colon after it."
    named = "\n".join(f"{row[0]}: {join_items(row[1:])}" for row in rows)
    raise AmbiguityError.respelling(field, question, {"An item": _spelt(rows), "A name": named})


def _check_phrases(rows: Sequence[Sequence[str]], field: str) -> None:
    """An item that occurs once, and whose words are all other items, may have lost a comma."""
    items = Counter(folded(item) for row in rows for item in row)
    if any(re.search(r"[{}\[\]⟨⟩]", item) for item in items):
        return
    for item, count in items.items():
        if " " in item and count == 1 and all(word in items for word in item.split()):
            apart = [
                [w for c in row for w in (c.split() if folded(c) == item else [c])] for row in rows
            ]
            question = f"Is {quoted(item)} one item? If it is, put each basket in braces."
            texts = {"One item": _spelt(rows), "Separate items": _spelt(apart)}
            raise AmbiguityError.respelling(field, question, texts)
