"""A wheel holds every file that the site needs."""

import tomllib
from pathlib import Path

from tests.support.paths import ROOT

SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]


def test_every_file_that_is_not_python_is_package_data():
    folders = SETTINGS["package-dir"]
    shipped = {
        file
        for package, patterns in SETTINGS["package-data"].items()
        for pattern in patterns
        for file in (ROOT / folders.get(package, Path(*package.split(".")))).glob(pattern)
    }
    tops = ("mathcore", "webapp", *folders.values())
    files = {file for top in tops for file in (ROOT / top).rglob("[!.]*") if file.is_file()}
    assert {file for file in files if file.suffix not in (".py", ".pyc")} == shipped
