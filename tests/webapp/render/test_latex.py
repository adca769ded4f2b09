"""Exported LaTeX compiles with pdflatex, and stays on the page."""

import os
import re
import shutil
import subprocess

import pytest

from mathcore.formatting.latex import escape
from webapp.lessons import catalogue
from webapp.lessons.latex_document import pages
from webapp.practice.topics import TOPICS

BEGIN, END = r"\begin{document}", r"\end{document}"
SLACK = 3  # points that a line may run into the margin
AWKWARD = r"\end{document} $ % & # _ ^ ~ { } < > | [x] \" é ß Ж 中 ≤ 😀"


@pytest.fixture(autouse=True)
def _tools():
    if not all(map(shutil.which, ("pdflatex", "pdftoppm", "pdftotext"))):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("LaTeX tests need pdflatex, pdftoppm and pdftotext on PATH (TeX Live and Poppler).")


@pytest.fixture
def typeset(client, tmp_path):
    """Compiles the exports of many (path, query) pairs in one run, and gives the PDF."""

    def typeset(*addresses):
        preambles, bodies = set(), []
        for number, (path, query) in enumerate(addresses):
            response = client.get(path, query_string=query)
            assert response.status_code == 200, response.text
            preamble, _, body = response.text.partition(BEGIN)
            preambles.add(preamble)
            bodies.append(rf"\typeout{{EXPORT {number}}}{body.rpartition(END)[0]}\clearpage")
        (preamble,) = preambles
        log = compiled("\n".join([preamble, BEGIN, *bodies, END]), tmp_path)
        parts = re.split(r"^EXPORT \d+$", log, flags=re.M)[1:]
        faults = [
            (path, str(query)[:80], fault)
            for (path, query), part in zip(addresses, parts, strict=False)
            for fault in faults_in(part)
        ]
        assert not faults, "\n".join(map(str, faults))
        assert len(parts) == len(addresses)
        assert not list(faults_in(log))
        return tmp_path / "all.pdf"

    return typeset


def compiled(source, folder):
    """The log of one run."""
    (folder / "all.tex").write_text(source, "ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "all.tex"]
    subprocess.run(command, cwd=folder, capture_output=True, check=False)
    log = (folder / "all.log").read_text("latin-1")
    assert "Output written" in log, log[-2000:]
    return log


def faults_in(log):
    yield from re.findall(r"^(?:! |Missing character).*(?:\n.*){0,2}", log, re.M)[:3]
    for match in re.finditer(r"^Overfull \\[hv]box \(([\d.]+)pt.*\n.*", log, re.M):
        if float(match[1]) > SLACK:
            yield match[0]


def pages_of(pdf):
    return subprocess.check_output(["pdftotext", pdf, "-"], text=True).split("\f")[:-1]


def assert_margins_are_clear(pdf, numbers):
    """No ink within 1 cm of any edge, on these pages as drawn."""
    for page in map(str, numbers):
        command = ["pdftoppm", "-gray", "-r", "50", "-f", page, "-l", page, pdf]
        _, size, _, pixels = subprocess.check_output(command).split(b"\n", 3)
        width, edge = int(size.split()[0]), 20
        rows = [pixels[start : start + width] for start in range(0, len(pixels), width)]
        sides = (row[:edge] + row[-edge:] for row in rows)
        assert min(pixels) < 200
        assert min(b"".join([*rows[:edge], *rows[-edge // 2 :], *sides])) == 255, page


def test_every_example_of_every_lesson(typeset):
    lessons = catalogue.lessons()
    pdf = typeset(*((f"{x.path}.tex", example.query) for x in lessons for example in x.examples))
    assert_margins_are_clear(pdf, range(1, len(pages_of(pdf)), 100))


def test_sheets_take_one_page_each(typeset):
    choices = [{"topics": topic} for topic in TOPICS]
    choices += [{"topics": list(TOPICS), "seed": seed} for seed in range(8)]
    pdf = typeset(*(("/practice/sheets.tex", each | {"students": 3}) for each in choices))
    assert len(pages_of(pdf)) == 3 * len(choices)
    assert_margins_are_clear(pdf, range(1, 3 * len(choices), 3))


def test_worked_keys_and_long_sheets(typeset, ask):
    query = {"topics": list(TOPICS), "students": 2, "each": 5}
    pdf = typeset(("/practice/key.tex", query), ("/practice/sheets.tex", query))
    first = ask("/practice/normal")["answer"]["questions"][0]
    assert f"Answer: {first['answer']:.3f}" in pages_of(pdf)[0]


def test_every_character_can_be_typeset(tmp_path):
    codes = [*range(0x3100), *range(0xFB00, 0xFB10), *range(0x1D400, 0x1D800)]
    lines = (f"{code:x} a{escape(chr(code))}b" for code in codes)
    assert not list(faults_in(compiled(pages([lines]), tmp_path)))


def test_quotes_and_hyphens_stay_as_typed():
    assert escape('5" --x,, `a') == r"5\textquotedbl{} -{}-x,{}, \textasciigrave{}a"


def test_awkward_text_stays_text(typeset):
    names = f"{AWKWARD}, {'long' * 60}"
    rows = "\n".join(f"{n},{n * n % 7}" for n in range(60))
    pdf = typeset(
        ("/lessons/spread.tex", {"labels": names}),
        ("/lessons/bayes.tex", {"hypotheses": names}),
        ("/tables/customers.tex", {"q": f"income='{AWKWARD}'"}),
        ("/regression.tex", {"data": f"a_$%&#,{'wide' * 30}\n{rows}"}),
    )
    assert "$ % & #" in pages_of(pdf)[0]
