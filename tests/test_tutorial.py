"""The two files that docs/developing.md prints make a working lesson."""

import doctest
import importlib
import re
import sys
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

from tests.support.paths import ROOT
from webapp import create_app
from webapp.lessons import catalogue

TEXT = (ROOT / "docs/developing.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"^```python\n# (\S+\.py)\n(.*?)^```", TEXT, re.S | re.M))
PAGE = "/lessons/inequality"


def gini(incomes):
    """By definition: half the mean absolute difference, over the mean."""
    differences = sum(abs(a - b) for a, b in product(incomes, repeat=2))
    return float(Fraction(differences, 2 * len(incomes) * sum(incomes)))


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """The site, with each file added to its package from a temporary folder."""
    with pytest.MonkeyPatch.context() as patch:
        added = []
        for name, source in FILES.items():
            path, folder = Path(name), tmp_path_factory.mktemp("tutorial")
            (folder / path.name).write_text(source, encoding="utf-8")
            package = importlib.import_module(".".join(path.parent.parts))
            patch.setattr(package, "__path__", [*package.__path__, str(folder)])
            added.append((package, path.stem))
        patch.setattr(catalogue, "discover", catalogue.discover.__wrapped__)
        patch.setattr(catalogue, "_lessons", ())
        yield create_app(tmp_path_factory.mktemp("site"))
    for package, name in added:
        del sys.modules[f"{package.__name__}.{name}"]
        delattr(package, name)


def test_it_takes_two_new_files():
    assert [name.split("/")[0] for name in FILES] == ["mathcore", "webapp"]
    assert [name for name in FILES if (ROOT / name).exists()] == []


def test_the_doctest_passes(app):
    failed, attempted = doctest.testmod(sys.modules["mathcore.learning.inequality"])
    assert (failed, attempted) == (0, 1)


def test_the_page_opens_on_its_example(client, ask):
    page = client.get(PAGE).text
    for part in ("Income inequality", "<figure", "the differences add up to 100"):
        assert part in page
    answer = ask(PAGE)["answer"]
    assert answer["gini"] == pytest.approx(gini([10, 20, 30, 40]))
    assert answer["lorenz"][::5] == pytest.approx([0, 0.3, 1])


@pytest.mark.parametrize("suffix", ["tex", "csv", "svg", "png", "pdf"])
def test_every_format_is_served(client, suffix):
    assert client.get(f"{PAGE}.{suffix}").status_code == 200


def test_it_is_listed_found_and_described(client):
    for path in ("/lessons", "/search?q=wealth"):
        assert f'href="{PAGE}"' in client.get(path).text
    assert f'href="/reference{PAGE}"' in client.get("/reference").text
    assert "<code>incomes</code>" in client.get(f"/reference{PAGE}").text


def test_a_pasted_table_is_read_by_its_headings(ask):
    result = ask(PAGE, data="age\tsalary\n31\t900\n45\t\n28\t150\n52\t0\n39\t4200\n33\t150")
    assert result["answer"]["gini"] == pytest.approx(gini([900, 150, 0, 4200, 150]))
    assert any("left out" in notice for notice in result["notices"])


@pytest.mark.parametrize("data", ["pay\n5\n-1", "pay\n0\n0"])
def test_bad_incomes_are_refused_beside_their_menu(refused, data):
    assert "No income may be negative" in refused(PAGE, data=data)["incomes"]


def test_the_slip_is_named_beside_its_step(ask):
    assert ask(PAGE, mine="0.25")["verdict"]["correct"]
    (slip,) = ask(PAGE, mine="0.5")["slips"]
    assert (slip["text"], slip["step"]) == ("You counted each pair twice.", 1)
