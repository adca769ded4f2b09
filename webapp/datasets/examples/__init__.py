"""The teaching tables that ship with the site."""

import csv
import io
from dataclasses import dataclass
from importlib import resources

# No stored or outside table can have a dot in its name.
_PREFIX = "example."


@dataclass(frozen=True)
class ExampleTable:
    short_name: str  # a site's own table may have it too, and then comes first
    title: str
    about: str
    credit: str
    target: str = ""  # the column that its tabs open on
    count: str = ""  # the column that says how many cases a row stands for
    reserved: bool = False  # whether no other table may have its short name

    @property
    def name(self) -> str:
        """Means this table on every site."""
        return self.short_name if self.reserved else _PREFIX + self.short_name

    @property
    def intro(self) -> str:
        return f"{self.about} Source: {self.credit}."


_TABLES = (
    ExampleTable(
        "penguins",
        "Penguins",
        "The bills, flippers and weights of 344 Antarctic penguins of three species.",
        "Gorman, Williams and Fraser (2014), Palmer Station; packaged by Horst, Hill and Gorman; "
        "CC0",
        target="species",
    ),
    ExampleTable(
        "old-faithful",
        "Old Faithful",
        "The lengths of 272 eruptions of the geyser, and the waits between eruptions.",
        "Härdle (1991); Azzalini and Bowman (1990)",
    ),
    ExampleTable(
        "anscombe",
        "Anscombe’s quartet",
        "Four sets of 11 points that share a fitted line and look nothing alike.",
        "Anscombe (1973), Graphs in Statistical Analysis",
    ),
    ExampleTable(
        "titanic",
        "Titanic",
        "The 2,201 people aboard, tallied by class, sex, age and survival.",
        "the British Board of Trade’s inquiry, as tabulated by Dawson (1995)",
        count="people",
    ),
    ExampleTable(
        "customers",
        "Customers",
        "Fourteen customers of the shop AllElectronics, and whether each bought a computer.",
        "Han and Kamber, Data Mining",
        reserved=True,
    ),
    ExampleTable(
        "zarthan",
        "Zarthan",
        "A company’s sales in 15 districts, with each district’s population and income.",
        "Neter, Wasserman and Kutner, Applied Linear Statistical Models",
        reserved=True,
    ),
)
EXAMPLES = {each.name: each for each in _TABLES}
BY_SHORT_NAME = {each.short_name: each for each in _TABLES}


def file_of(short_name: str) -> bytes:
    return resources.files(__name__).joinpath(f"{short_name}.csv").read_bytes()


def read_rows(short_name: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(file_of(short_name).decode())))
