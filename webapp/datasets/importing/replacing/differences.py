"""How a newer file differs from the table that it is to replace."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from mathcore.columns.roles import HOLDS
from mathcore.errors import counted, quoted
from mathcore.reading.structure.options import CHOICES, join_list, split_list
from mathcore.reading.structure.summary_rows import is_summary
from webapp.datasets.importing import Column, Reading
from webapp.datasets.importing.replacing.recipe import LAST_ROW, STYLED, ColumnRecipe, Recipe


@dataclass(frozen=True)
class Difference:
    """With an `option`, the owner must agree to it first, as by giving that option."""

    text: str
    option: str = ""
    heading: str = ""  # the column that the option is for
    mend: str = ""  # as a command's arguments


@dataclass(frozen=True)
class FileEvidence:
    """What reading the newer file showed. All but `doubts` go by its headings."""

    fates: Mapping[str, ColumnRecipe]
    pairs: Mapping[str, ColumnRecipe]  # the old column that each one continues
    unfit: Mapping[str, Counter[str]]  # cells that a chosen type made missing
    suspects: Mapping[str, str]  # a value in a new column that means missing in an old one
    respelt: Mapping[str, set[str]]  # texts that are a missing value written another way
    doubts: Mapping[str, str]  # for each option of STYLED, a cell that it decides


def examples(values: Sequence[str]) -> str:
    return ", ".join(map(quoted, values[:3])) + " and others" * (len(values) > 3)


def _argument(option: str, heading: str, value: str) -> str:
    text = f"{heading}={value}"
    if '"' in text:
        return f"--{option} {shlex.quote(text)}"
    return f"--{option} {text}" if re.fullmatch(r"[\w=.,-]+", text) else f'--{option} "{text}"'


def _about(heading: str, text: str, option: str, *values: str) -> Difference:
    mend = " or ".join(_argument(option, heading, value) for value in values)
    return Difference(text, option, heading, mend)


def compare(
    before: Reading, old: Recipe, after: Reading, new: Recipe, evidence: FileEvidence
) -> list[Difference]:
    was, now = ({each.name: each for each in reading.columns} for reading in (before, after))
    found = [*_of_file(before, old, after, new), *_of_styles(new, evidence)]
    found += _come_and_gone(old, evidence)
    for heading, former in evidence.pairs.items():
        fate = evidence.fates[heading]
        if former.is_stored and fate.is_stored:
            found += _of_column(heading, former, fate, was[former.name], now[fate.name], new)
            if alike := evidence.respelt.get(heading, set()) - {*was[former.name].categories}:
                found.append(_respelt(heading, fate, sorted(alike)))
        unfit = evidence.unfit.get(heading, Counter())
        if lost := [text for text in unfit if text[:100] not in former.unfit]:
            cells = counted(sum(unfit[text] for text in lost), "cell")
            text = f"Read as {HOLDS[fate.kind]}, {quoted(fate.name)} would lose {cells}"
            found.append(_about(heading, f"{text}: {examples(lost)}.", "type", fate.kind, "text"))
    return found


def _respelt(heading: str, fate: ColumnRecipe, alike: Sequence[str]) -> Difference:
    """In text, 1.10 need not be 1.1, so the owner decides."""
    markers = split_list(fate.choices["missing"])
    cause = f"{quoted(fate.name)} holds text, in which only {examples(markers)} means missing"
    text = f"{cause}, so {examples(alike)} would count as data."
    return _about(heading, text, "missing", join_list([*markers, *alike]))


def _of_file(before: Reading, old: Recipe, after: Reading, new: Recipe) -> Iterator[Difference]:
    sheet, former = new.found.get("sheet"), old.found.get("sheet")
    if sheet and former and sheet != former:
        yield Difference(f"The sheet {quoted(sheet)} is read, in place of {quoted(former)}.")
    if old.sheets and (unread := [each for each in new.sheets if each not in (sheet, *old.sheets)]):
        yield Difference(f"Not read: {counted(len(unread), 'new sheet')}, {examples(unread)}.")
    rows = ["".join(n for n in each.notices if n.startswith(LAST_ROW)) for each in (before, after)]
    if all(rows):
        # A total keeps its label from one file to the next, whatever its figures.
        labels = [re.findall(r"[^\W\d]+", row.removeprefix(LAST_ROW))[:1] for row in rows]
        worded = any(each.kind == "text" for each in after.columns)
        if labels[0] != labels[1] or not (labels[0] or worded):
            text = f"{rows[1]} The last row was left out before, but this one may be data."
            yield Difference(text, "footer", mend="--footer last or --footer keep")
    for notice in after.notices if old.recovered else ():
        if notice.startswith("The point of") and "The point of" not in "".join(before.notices):
            yield Difference(notice, "decimal", mend="--decimal point or --decimal comma")


def _of_styles(new: Recipe, evidence: FileEvidence) -> Iterator[Difference]:
    """Where another column now shows that the old decimal mark or order of dates is not used."""
    for option, kind in STYLED.items():
        if not (cell := evidence.doubts.get(option)) or not (style := new.chosen.get(option)):
            continue
        for heading, fate in evidence.fates.items():
            former = evidence.pairs.get(heading)
            if fate.kind == kind and fate.style not in ("", style, former and former.style):
                way = f"{cell} is read one way ({CHOICES[option][style].lower()})"
                text = f"{way}, but {quoted(heading)} is written the other."
                mend = " or ".join(f"--{option} {each}" for each in CHOICES[option])
                yield Difference(text, option, mend=mend)
                break


def _come_and_gone(old: Recipe, evidence: FileEvidence) -> Iterator[Difference]:
    paired = set(map(id, evidence.pairs.values()))
    present = [each for each in old.columns if not each.absent]
    gone = {place: each for place, each in enumerate(present) if id(each) not in paired}
    for each in gone.values():
        if each.is_stored:
            yield Difference(f"The column {quoted(each.name)} is gone.")
    if not paired:
        yield Difference("The file has none of the table’s columns.", "accept-changes")
    elif old.found.get("header") == "no" and len(evidence.fates) != len(present):
        # Columns without names are known only by their places.
        text = "The columns have no names, and their number has changed, so some may have moved."
        yield Difference(text, "accept-changes")
    for place, (heading, fate) in enumerate(evidence.fates.items()):
        former, name = evidence.pairs.get(heading), quoted(fate.name)
        was_stored = former and former.is_stored
        if was_stored and not fate.is_stored:
            yield Difference(f"The column {name} is now left out.")
        elif fate.is_stored and not was_stored:
            text = f"The column {name} is new, and holds {HOLDS[fate.kind]}."
            yield Difference(text) if former else _stranger(text, fate, place, gone, old.recovered)
        if value := evidence.suspects.get(heading):
            text = f"{name} holds {quoted(value)}, which means missing in another column."
            yield _about(heading, text, "missing", value, ",")


def _stranger(
    text: str, new: ColumnRecipe, place: int, gone: Mapping[int, ColumnRecipe], recovered: bool
) -> Difference:
    """A new column may be an old one under another heading, even one that was left out."""
    heading, twin = new.headings[0], gone.get(place)
    unwanted = recovered or any(each.choices.get("type") == "skip" for each in gone.values())
    if not (unwanted or (twin and twin.options(twin.headings[0]))):
        return Difference(text)
    ways = [f"{_argument('type', heading, new.kind)} to keep it"]
    ways.append(f"{_argument('type', heading, 'skip')} to leave it out")
    if unwanted:
        text += " It may be one that was left out before."
    if names := [each.name for each in (twin, *gone.values()) if each and each.is_stored]:
        text += f" If it is {quoted(names[0])}, give it that name to read it as before."
        ways.insert(0, _argument("rename", heading, names[0]))
    return Difference(text, "type", heading, ", or ".join(ways))


def _of_column(
    heading: str, former: ColumnRecipe, fate: ColumnRecipe, was: Column, now: Column, new: Recipe
) -> Iterator[Difference]:
    name = quoted(fate.name)
    if former.name != fate.name:
        text = f"The column {quoted(former.name)} is now called {name}."
        yield _about(heading, text, "rename", fate.name)
    if former.kind != fate.kind:
        text = f"{name} held {HOLDS[former.kind]}, and would now hold {HOLDS[fate.kind]}."
        causes = [note.partition(" Set its")[0] for note in now.notes if "kept as text" in note]
        yield _about(heading, " ".join([text, *causes]), "type", former.kind, fate.kind)
    elif [*former.units] != [*fate.units] and (former.units or fate.units[1:] or "%" in fate.units):
        units = [examples(each.units) or "no unit" for each in (former, fate)]
        text = f"The numbers of {name} were in {units[0]}, and are now in {units[1]}."
        if ("%" in former.units) != ("%" in fate.units):
            text += (
                " Their scale may change a hundredfold, since nothing is converted: the text 95%"
                " is stored as 95, and a workbook’s cell that shows 95% as 0.95."
            )
        yield _about(heading, text, "type", "number")
    markers = [split_list(each.choices.get("missing", "")) for each in (former, fate)]
    if dropped := [each for each in markers[0] if each not in markers[1]]:
        text = f"In {name}, these values no longer mean missing: {examples(dropped)}."
        yield _about(heading, text, "missing", dropped[0])
    known = set(was.categories)
    added = [each for each in now.categories if each not in known] if known else []
    if added and "order" in fate.choices:
        yield Difference(f"{name} has new categories: {examples(added)}. Check their order.")
    if new.chosen.get("footer") == "keep" and (totals := list(filter(is_summary, added))):
        text = f"Every row is kept, as before, so one marked {quoted(totals[0])} counts as data."
        yield Difference(text, "footer", mend="--footer keep or --footer last")
