import subprocess
import sys

_IMPORT_EVERYTHING = """
import importlib, pkgutil, sys, mathcore
for module in pkgutil.walk_packages(mathcore.__path__, "mathcore."):
    importlib.import_module(module.name)
print(sorted({"flask", "matplotlib", "webapp"} & sys.modules.keys()))
"""


def test_mathcore_needs_nothing_of_the_site():
    assert subprocess.check_output([sys.executable, "-c", _IMPORT_EVERYTHING]).strip() == b"[]"
