"""No package is got by accident, as another's dependency."""

import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.paths import ROOT

OURS = ("mathcore", "webapp")
IMPORT = re.compile(r"^ *(?:import (\w+)[\w. ]*$|from (\w+)[\w.]* import )", re.MULTILINE)


def test_every_imported_package_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    drivers = [line for name in extras.keys() - {"dev", "bench"} for line in extras[name]]
    lines = [*project["dependencies"], *drivers]
    declared = {canonicalize_name(Requirement(line).name) for line in lines}
    files = (file for package in OURS for file in (ROOT / package).rglob("*.py"))
    imported = {"".join(each) for file in files for each in IMPORT.findall(file.read_text("utf-8"))}
    providers = packages_distributions()
    outside = imported - sys.stdlib_module_names - {*OURS}
    assert "flask" in outside
    assert not [m for m in outside if declared.isdisjoint(map(canonicalize_name, providers[m]))]
