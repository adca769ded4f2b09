"""A pack as files: CSV, LaTeX and Moodle XML."""

from collections.abc import Callable, Iterator
from functools import partial
from xml.etree.ElementTree import Element, SubElement, tostring

from flask import get_template_attribute

from mathcore.formatting.latex import escape, math_mode
from mathcore.formatting.numbers import input_text
from mathcore.worked import Formula, Table
from webapp.lessons import latex_document
from webapp.lessons.qr_code import public_link
from webapp.lessons.submission import as_query
from webapp.practice.question import DIGITS, Solution
from webapp.practice.sheets import FOR_PRACTICE, Pack, Sheet
from webapp.render.json_and_csv import csv_text
from webapp.render.links import Link

Marks = dict[str, tuple[str, str]]  # each answer's percentage and feedback


def public_url(link: Link) -> str:
    """Files and paper leave the site, so their links are whole addresses."""
    return public_link(link.path, as_query(link.query))


def _answers_csv(pack: Pack) -> bytes:
    columns = ["student", "question", "topic", "answer", "rounded", "tolerance", "text"]
    rows = []
    for sheet in pack.sheets:
        for place, solution in enumerate(pack.solutions(sheet)):
            question, topic = solution.question, pack.assignment.kinds[place][0]
            numbers = solution.answer, float(solution.rounded), float(question.tolerance)
            url = public_url(question.link())
            texts = question.full_text, url, " or ".join(solution.also_right)
            rows.append([sheet.student, place + 1, topic.slug, *numbers, *texts])
    # The mark tells Excel that the file is UTF-8.
    return csv_text(Table([*columns, "solution_url", "also_right"], rows)).encode("utf-8-sig")


def _latex(page: Callable[[Pack, Sheet], Iterator[str]], pack: Pack) -> str:
    return latex_document.pages(page(pack, sheet) for sheet in pack.sheets)


def _sheet(pack: Pack, sheet: Sheet) -> Iterator[str]:
    yield latex_document.heading(pack.assignment.title)
    yield rf"{escape(sheet.label)} \hfill Name: \rule{{6cm}}{{0.4pt}}"
    for number in range(1, len(sheet.questions) + 1):
        yield _problem(sheet, number, r"\par\medskip Answer: \rule{3cm}{0.4pt}") + r"\vfill"
    yield rf"{{\footnotesize {escape(FOR_PRACTICE)} Check your answers at"
    yield rf"{latex_document.code(public_url(sheet.link))}\par}}"


def _key(pack: Pack, sheet: Sheet) -> Iterator[str]:
    yield latex_document.heading(f"{pack.assignment.title}: worked key")
    yield escape(sheet.label)
    for number, solution in enumerate(pack.solutions(sheet), 1):
        yield r"\medskip\hrule\medskip"
        yield _problem(sheet, number)
        remarks = f"{solution.allowance} {solution.question.plan}".strip()
        yield rf"\textbf{{Answer: \({solution.rounded}\).}} {escape(remarks)}"
        for place, step in enumerate(solution.steps, 1):
            yield from latex_document.step_lines(f"{number}.{place}", step, DIGITS, with_code=False)


def _problem(sheet: Sheet, number: int, ending: str = "") -> str:
    """The words, with any figure beside them, in boxes that keep them on one page."""
    text, figure = sheet.printed[number - 1]
    words = rf"\raggedright\textbf{{{number}.}} {escape(text)}{ending}"
    if not figure:
        return _box(1, words)
    if isinstance(figure, Table):
        drawn = rf"\footnotesize{latex_document.table(figure, DIGITS)}"
    else:
        drawn = latex_document.display(figure, DIGITS)
    return rf"{_box(0.5, words)}\hfill{_box(0.47, drawn)}"


def _box(share: float, content: str) -> str:
    return rf"\begin{{minipage}}[t]{{{share}\linewidth}}\vspace{{0pt}}{content}\end{{minipage}}"


def _moodle_xml(pack: Pack) -> bytes:
    """One category for each question of the sheet, holding every student's version of it."""
    quiz, assignment = Element("quiz"), pack.assignment
    solved = list(map(pack.solutions, pack.sheets))
    for place, (topic, kind) in enumerate(assignment.kinds):
        name = f"{topic.title} {kind + 1}"
        category = f"$course$/Workings, seed {assignment.seed}/{name}"
        _text(SubElement(quiz, "question", type="category"), "category", category)
        marks: dict[str, Marks] = {}  # in a large class, many students share their numbers
        for student, solutions in zip(pack.students, solved, strict=True):
            solution = solutions[place]
            if (url := solution.question.link().url) not in marks:
                marks[url] = _marks(solution)
            quiz.append(_numerical(f"{name}, version {student}", solution, marks[url]))
    return bytes(tostring(quiz, encoding="UTF-8", xml_declaration=True))


def _numerical(name: str, solution: Solution, marks: Marks) -> Element:
    question, element = solution.question, Element("question", type="numerical")
    # Moodle typesets LaTeX between these brackets, where its editors would drop MathML.
    figure = question.figure
    latex = rf"\[{math_mode(figure, DIGITS)}\]" if isinstance(figure, Formula) else ""
    macro = partial(get_template_attribute, "practice/moodle.html")
    url = public_url(question.link())
    _text(element, "name", name)
    _text(element, "questiontext", macro("problem")(question, latex), format="html")
    _text(element, "generalfeedback", macro("feedback")(solution, url), format="html")
    SubElement(element, "defaultgrade").text = "1"
    for value, (fraction, remark) in marks.items():
        answer = _text(element, "answer", value, fraction=fraction)
        SubElement(answer, "tolerance").text = input_text(question.tolerance)
        _text(answer, "feedback", remark, format="plain_text")
    return element


def _marks(solution: Solution) -> Marks:
    # Moodle takes the first answer that fits, so the right ones come before the slips.
    answers = {input_text(solution.answer): ("100", "Right.")}
    for way in solution.roundings:
        if way.value is not None:
            answers.setdefault(f"{float(way.value):.10g}", ("100", f"Right. {way.text}"))
    for wrong, diagnosis in solution.wrong_answers():
        answers.setdefault(input_text(wrong), ("0", diagnosis))
    return answers


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = str(text)
    return element


FILES: dict[str, tuple[Callable[[Pack], str | bytes], str]] = {
    "sheets.tex": (partial(_latex, _sheet), "text/plain"),
    "key.tex": (partial(_latex, _key), "text/plain"),
    "answers.csv": (_answers_csv, "text/csv"),
    "moodle.xml": (_moodle_xml, "application/xml"),
}
