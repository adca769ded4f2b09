"""The teaching tables that ship with the site."""

import csv
from importlib import resources


def read_rows(name: str) -> list[dict[str, str]]:
    with resources.files(__name__).joinpath(f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))
