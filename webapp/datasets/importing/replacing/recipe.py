"""How a stored table was read from its file, which is kept with it for the next file."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from mathcore.reading.structure.layout import is_value
from mathcore.reading.structure.options import join_list
from mathcore.reading.values.category_order import natural_order
from mathcore.reading.values.cells import MISSING_IN_NUMBERS, MISSING_IN_TEXT
from webapp.datasets.importing import Column, Reading
from webapp.db.models.tables import TableRecord

_MARKER = re.compile(r"“(.*)” is read as (missing|a value, not as missing) \(")
_UNFIT = re.compile(r"What is not a \w+ is missing: [^“]*(?:“(.*)” in data row)?")
_SHEET = re.compile(r"Of \d+ sheets, “(.*)” is read\.")
LAST_ROW = "Left out: the last row"
STYLED = {"decimal": "number", "dates": "date"}  # the kind of column that each option decides


@dataclass(frozen=True)
class ColumnRecipe:
    headings: Sequence[str]  # what files have called it, the latest first
    name: str
    kind: str  # a key of TYPES
    choices: Mapping[str, str] = field(default_factory=dict)  # the options, but for `rename`
    adds: bool = False  # whether its missing values add to the automatic ones
    style: str = ""  # the decimal mark or order of dates that its own cells proved
    units: Sequence[str] = ()
    unfit: Sequence[str] = ()  # cells that its chosen type made missing
    absent: bool = False  # from the latest file; its choices wait for it to come back

    @property
    def is_stored(self) -> bool:
        return self.kind != "skip" and not self.absent

    def options(self, heading: str) -> dict[str, str]:
        return {**self.choices, **({"rename": self.name} if self.name != heading else {})}


@dataclass(frozen=True)
class Recipe:
    chosen: Mapping[str, str]  # options about the whole file
    found: Mapping[str, str]  # the same, as they turned out
    columns: Sequence[ColumnRecipe]  # in the file's order
    top: Sequence[str] = ()  # the outline of the first rows, in a file without names
    recovered: bool = False  # from notes alone, which do not tell everything
    sheets: Sequence[str] = ()  # all that the workbook had

    @classmethod
    def of(cls, record: TableRecord) -> "Recipe":
        if saved := record.description.get("recipe"):
            recipe = cls(**saved | {"columns": [ColumnRecipe(**c) for c in saved["columns"]]})
        else:
            recipe = _recovered(record.reading)
        # Roles are set without reading the table again.
        roles = {name: {"role": role} for name, role in record.roles.items()}
        columns = [
            replace(each, choices={**each.choices, **roles.get(each.name, {})})
            for each in recipe.columns
        ]
        return replace(recipe, columns=columns)

    def saved(self) -> dict[str, Any]:
        return {"recipe": asdict(self)}

    def paired(
        self, headings: Sequence[str], renames: Mapping[str, str]
    ) -> dict[str, ColumnRecipe]:
        """The column that each heading continues: by heading, by name, or once renamed."""
        by_name = {each.name.casefold(): each for each in reversed(self.columns)}
        by_heading = {h.casefold(): each for each in self.columns for h in each.headings[1:]}
        by_heading |= {each.headings[0].casefold(): each for each in reversed(self.columns)}
        own = {heading: heading for heading in headings}
        ways = [(by_heading, own), (by_name, own), (by_name, renames)]
        stored = [each for each in self.columns if each.is_stored]
        if {each.name for each in stored} == {*headings} != {c.headings[0] for c in stored}:
            ways.insert(0, (by_name, own))  # it is the table's own download
        pairs: dict[str, ColumnRecipe] = {}
        taken = set()
        for known, keys in ways:
            for heading in headings:
                each = known.get(keys.get(heading, "").casefold())
                if each and heading not in pairs and id(each) not in taken:
                    pairs[heading] = each
                    taken.add(id(each))
        return pairs


def _recovered(reading: Reading) -> Recipe:
    """For a table that was stored without a recipe."""
    chosen, found = {}, {}
    for notice in reading.notices:
        if sheet := _SHEET.fullmatch(notice):
            found["sheet"] = sheet[1]
        elif notice.startswith(LAST_ROW):
            chosen["footer"] = "last"
        elif notice.startswith("The first row is read as data"):
            chosen["header"] = found["header"] = "no"
    return Recipe(chosen, found, list(map(_recovered_column, reading.columns)), recovered=True)


def _recovered_column(column: Column) -> ColumnRecipe:
    choices, unfit = {}, []
    noted = [found for note in column.notes if (found := _MARKER.match(note))]
    markers = [found[1] for found in noted if found[2] == "missing"]
    spared = {found[1] for found in noted if found[2] != "missing"} & MISSING_IN_TEXT
    if spared or {*markers} - (MISSING_IN_TEXT if column.kind == "text" else MISSING_IN_NUMBERS):
        choices["missing"] = join_list(markers)
    for note in column.notes:
        if lost := _UNFIT.match(note):
            choices["type"], unfit = column.kind, [lost[1]] if lost[1] else []
    if column.categories:
        explained = any(note.startswith("It is kept as text") for note in column.notes)
        if not explained and all(map(is_value, column.categories)):
            choices["type"] = "text"
        if tuple(column.categories) != natural_order(column.categories):
            choices["order"] = join_list(column.categories)
    units = [column.unit] if column.unit else []
    return ColumnRecipe(
        [column.name], column.name, column.kind, choices, not spared, units=units, unfit=unfit
    )
