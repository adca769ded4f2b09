"""Each package says what it offers, and each function that it offers explains itself."""

import importlib
import inspect
import pkgutil
import re

import pytest

import mathcore

PACKAGES = ["mathcore"] + [
    each.name for each in pkgutil.walk_packages(mathcore.__path__, "mathcore.") if each.ispkg
]


def faults(module):
    if not hasattr(module, "__all__"):
        yield f"{module.__name__} has no __all__"
    for name in getattr(module, "__all__", ()):
        where = f"{module.__name__}.{name}"
        member = getattr(module, name) if hasattr(module, name) else importlib.import_module(where)
        if inspect.ismodule(member) and where not in PACKAGES:
            yield from faults(member)
        elif inspect.isroutine(member):
            prose, example, _ = (member.__doc__ or "").partition(">>>")
            if not example:
                yield f"{where} has no example"
            for parameter in inspect.signature(member).parameters:
                if not re.search(rf"`{parameter}`|^ +\**{parameter}:", prose, re.M):
                    yield f"{where} does not describe `{parameter}`"


@pytest.mark.parametrize("name", [*PACKAGES, "mathcore.worked"])
def test_a_package_exports_its_names_and_documents_its_functions(name):
    assert list(faults(importlib.import_module(name))) == []
