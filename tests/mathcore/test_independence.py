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


_IMPORT_EACH_FIRST = """
import importlib, pkgutil, sys, mathcore
for name in [module.name for module in pkgutil.walk_packages(mathcore.__path__, "mathcore.")]:
    if ".families." not in name:
        for loaded in [each for each in sys.modules if each.startswith("mathcore")]:
            del sys.modules[loaded]
        importlib.import_module(name)
"""


def test_any_module_can_be_imported_first():
    run = subprocess.run([sys.executable, "-c", _IMPORT_EACH_FIRST], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr[-1500:]
