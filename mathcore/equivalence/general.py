"""A general solution, with parameters: x = 1 - 2t, y = t, or (1, 0) + t(-2, 1)."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mathcore.algebra.exact import value_of
from mathcore.algebra.linear_forms import LinearForm, add_multiple, linear_form
from mathcore.equivalence.typed import AXES, Typed, named_parts, split_cells
from mathcore.errors import InputError
from mathcore.grammar.errors import check_length
from mathcore.grammar.expressions import parse_expression
from mathcore.grammar.tree import Expression, Name, names_in
from mathcore.grammar.vocabulary import Vocabulary
from mathcore.numerics.floats import as_float
from mathcore.reading.typed.notation import bracket_groups, strip_markup, unbracketed

_LINEAR = Vocabulary(style="linear")
_LETTER = r"(?<![^\W\d])[^\W\d]\d*(?!\w)"
_LETTERS = rf"{_LETTER}(?:(?: ?, ?| and ){_LETTER})*"
_ANY = r"(?:free|arbitrary|any(?:thing)?|real)(?: (?:real|numbers?|values?|variables?))*"
# What only says that a letter may be any number.
_FREE = re.compile(
    rf"(?:\A|[,;(|:] ?|[,;( ]+(?:where|with|and|for(?: all| any)?) ){_LETTERS} ?"
    rf"(?:(?:is|are|=) ?)?(?:(?:∈|\bin\b) ?[RC]\b|≠ ?0|!= ?0|\b{_ANY})\)?"
    rf"|[,; ]*\bfor (?:all|any|every) (?:real )?{_LETTERS}"
)
_SPAN = re.compile(r"(?i)(?:\w+ ?= ?)?span ?(.*)")


class _Entry(NamedTuple):
    form: LinearForm
    slack: float  # of each of its numbers that is not whole


class Family(NamedTuple):
    """A point, plus any combination of the columns of `directions`."""

    point: Typed
    directions: Typed


@dataclass(frozen=True)
class General:
    """The entries by their unknowns' names, or by their numbers if they were typed as a vector."""

    entries: Mapping[str, _Entry]
    free: frozenset[str] = frozenset()

    @property
    def parameters(self) -> list[str]:
        used = {name for each in self.entries.values() for name, by in each.form.items() if by}
        return sorted((used | self.free) - {""})

    def families(self, size: int) -> list[Family]:
        """An unknown that is used but never given, as y is in x = 2y, is free.

        There are two readings where w may come before x or after z, and none at the wrong size.
        """
        entries = dict(self.entries)
        unknowns = [name for name in self.parameters if name not in entries]
        if len(entries) + len(unknowns) > size:
            unknowns = [name for name in unknowns if name in AXES or name[0] == "x"]
        if len(entries) < size and "1" not in entries:
            entries |= {name: _Entry({"": 0, name: 1}, 0) for name in unknowns}
        orders = [sorted(entries, key=_position), *[sorted(entries)] * ("w" in entries)]
        return [_family(order, entries) for order in orders if len(order) == size]


def _family(order: Sequence[str], entries: Mapping[str, _Entry]) -> Family:
    forms = [_substituted(entries[name].form, entries) for name in order]
    names = sorted({"", *(name for form in forms for name in form)})
    values = np.array([[form.get(name, 0) for name in names] for form in forms], complex)
    slack = np.array([[entries[name].slack] for name in order]) * (values != values.round())
    both = Typed(values, slack, slack)
    return Family(both.arranged(lambda x: x[:, 0]), both.arranged(lambda x: x[:, 1:]))


def read_general(text: str) -> General | None:
    """None unless the text is linear in one parameter or more.

    >>> point, directions = read_general("x = 1 - 2t, y = t, z = 3").families(3)[0]
    >>> point.values.real.tolist(), directions.T.values.real.tolist()
    ([1.0, 0.0, 3.0], [[-2.0, 1.0, 0.0]])
    """
    try:
        check_length(text, "mine")
        found = _read(_plain(text))
    except (InputError, ZeroDivisionError, OverflowError):
        return None
    return found if found and found.parameters else None


def _plain(text: str) -> str:
    text = re.sub(r"(?<=[\])])(?:'|\^T|ᵀ)|_(?=\d)", "", strip_markup(text))
    text = re.sub(r"[<⟨]([^<>=]*,[^<>=]*)[>⟩]", r"(\1)", text)
    text = unicodedata.normalize("NFKC", re.sub("[₀-₉]", lambda m: str(ord(m[0]) - 0x2080), text))
    return " ".join(re.sub("[−–]", "-", text).replace("\u2044", "/").split())


def _read(text: str) -> General | None:
    said = " ".join(_FREE.findall(text))
    free = frozenset(re.findall(_LETTER, said)) - {"R", "C"}
    text = unbracketed(_FREE.sub("", text).strip(" ,;.:|")).strip(" :|")
    if span := _SPAN.fullmatch(text):
        vectors = _vectors(inside := unbracketed(span[1])) or [f"({inside})"]
        text = " + ".join(f"t{n}{each}" for n, each in enumerate(vectors, 1))
    parts = named_parts(text)
    if len(parts) > 1 or (parts[0].name and not _vectors(parts[0].text)):
        cells = {part.name: part.text for part in parts}
    else:
        cells = {str(n): cell for n, cell in enumerate(_cells(parts[0].text), 1)}
    entries = {name: _entry(cell) for name, cell in cells.items()}
    found = General(entries, free)
    are_letters = all(re.fullmatch(_LETTER, name) for name in found.parameters)
    return found if are_letters and (len(cells) > 1 or parts[0].name) else None


def _vectors(text: str) -> list[str]:
    groups = bracket_groups(text)
    return [each for each in groups if re.search(r"[,;]|[\w)] -?\w", each)]


def _cells(text: str) -> Sequence[str]:
    """Of a sum of multiples of vectors, each entry is the same sum of their entries."""
    if not (vectors := _vectors(text)):
        return re.split("[,;]", text)
    columns = [
        re.split("[,;]", each[1:-1]) if re.search("[,;]", each) else split_cells(each)
        for each in (re.sub(r"\] ?, ?\[", ",", each).replace("[[", "[") for each in vectors)
    ]
    if len(set(map(len, columns))) > 1:
        raise InputError("mine", "The vectors differ in length.")
    for vector in set(vectors):  # t(0) would be read as t₀
        text = re.sub(rf"(?<=[\w)]) ?(?={re.escape(vector)})", "*", text)
    cells = [text] * len(columns[0])
    for vector, column in zip(vectors, columns, strict=True):
        pairs = zip(cells, column, strict=True)
        cells = [cell.replace(vector, f"({entry.strip(' []')})") for cell, entry in pairs]
    return cells


def _entry(cell: str) -> _Entry:
    form = linear_form(parse_expression(cell, "mine", "1 - 2t", _LINEAR), _atom)
    if form is None:
        raise InputError("mine", "This is not linear.")
    places = [len(digits) for digits in re.findall(r"\.(\d+)", cell)]
    return _Entry(form, 0.5 * 10.0 ** -max(places) if places else 0)


def _atom(node: Expression) -> LinearForm | None:
    if isinstance(node, Name):
        return {"": 1j} if node.text in ("i", "j") else {"": 0, node.text: 1}
    return None if names_in(node) else {"": as_float(value_of(node, "mine"))}


def _substituted(form: LinearForm, entries: Mapping[str, _Entry]) -> LinearForm:
    """For x = 1 - 2y, y = t."""
    total: LinearForm = {}
    for name, by in form.items():
        total = add_multiple(total, entries[name].form if name in entries else {name: 1}, by)
    return total


def _position(name: str) -> tuple[int, str]:
    number = re.search(r"\d{1,6}\Z", name)
    return int(number[0]) if number else AXES.find(name), name
