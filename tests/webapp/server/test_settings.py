import re
from dataclasses import fields

from tests.support.paths import ROOT
from webapp.datasets.quotas import Quotas

MANUAL = (ROOT / "docs/reference/server.md").read_text(encoding="utf-8")
DEFAULTS = dict(re.findall(r"^\| `(WORKINGS_\w+)` \| ([^|]+) \|", MANUAL, re.MULTILINE))
QUOTAS = {f"WORKINGS_{each.name.upper()}": str(each.default) for each in fields(Quotas)}


def test_the_manual_lists_every_setting_and_no_other():
    files = (file for package in ("mathcore", "webapp") for file in (ROOT / package).rglob("*.py"))
    source = "\n".join(file.read_text(encoding="utf-8") for file in files)
    assert DEFAULTS.keys() == {*re.findall(r"WORKINGS_[A-Z_]+", source), *QUOTAS}


def test_the_manual_gives_each_quotas_default():
    assert QUOTAS.items() <= DEFAULTS.items()
