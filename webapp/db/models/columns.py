"""The description of a table's columns. Its fields are the keys of the stored JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from textwrap import shorten

from mathcore.errors import quoted

_LONGEST_CAPTION = 60


@dataclass(frozen=True)
class Column:
    name: str
    kind: str  # "number", "text" or "date"
    missing: int = 0
    categories: Sequence[str] = ()  # of a text column, unless it has very many
    identifier: bool = False
    notes: Sequence[str] = ()
    unit: str = ""  # what was dropped from each number, such as % or $
    role: str = ""  # a key of ROLES, where the reader has said whether it is an identifier
    label: str = ""  # what it measures, where its file says so
    ordered: bool = False  # whether the reader has ranked its categories
    codes: Mapping[str, float] = field(default_factory=dict)  # behind its categories, in its file

    @property
    def caption(self) -> str:
        """As a menu lists it."""
        if self.label in ("", self.name):
            return self.name
        return f"{self.name}: {shorten(self.label, _LONGEST_CAPTION, placeholder='…')}"

    def in_role(self, role: str) -> "Column":
        return replace(self, identifier=role == "identifier", role=role) if role else self


@dataclass(frozen=True)
class Reading:
    """What a table holds, and how it was read."""

    columns: Sequence[Column]
    rows: int
    notices: Sequence[str]  # about the file; each column has its own notes

    @property
    def all_notices(self) -> list[str]:
        noted = [(each.name, note) for each in self.columns for note in each.notes]
        return [*self.notices, *(f"Column {quoted(name)}: {note}" for name, note in noted)]

    @property
    def captions(self) -> dict[str, str]:
        return {each.name: each.caption for each in self.columns}

    def with_roles(self, roles: Mapping[str, str]) -> "Reading":
        return replace(self, columns=[c.in_role(roles.get(c.name, "")) for c in self.columns])

    def inheriting(self, roles: Mapping[str, str]) -> "Reading":
        """`roles` hold for the columns that have been given none."""
        return self.with_roles({c.name: c.role or roles.get(c.name, "") for c in self.columns})
