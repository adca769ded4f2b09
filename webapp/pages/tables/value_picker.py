"""Controls that spell a question, a filter or bins from what is picked in lists."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from mathcore import InputError
from mathcore.grammar.questions import AllOf, Probability, spell_column
from mathcore.tables import Source
from mathcore.tables.bins import spell_rule, split_rules
from mathcore.tables.conditions import ConditionReader, Criterion
from mathcore.tables.parsing import read_question
from mathcore.tables.questions import columns_in
from webapp.lessons.fields import Builder, ChoiceField, Field, Group, Query

MAX_PICKED_COLUMNS = 12
MAX_CHOICES = 50
_SIDES = ("The probability that", "Given that")
_COLUMN_SIDES = {2: ("The entropy of", "Given"), 3: ("The information in", "About")}
_ABOUT_COLUMNS = re.compile(r"(?i)\s*[hi]\s*[(\[]")
_RULES = {
    "": "Automatic",
    "none": "Each value",
    **{f"width {n}": f"{n} equal widths" for n in (2, 3, 4, 5, 10, 20)},
    **{f"frequency {n}": f"{n} equal counts" for n in (2, 3, 4, 5, 10)},
}


class _Test(NamedTuple):
    text: str
    column: str  # empty if it tests several

    @classmethod
    def of(cls, criterion: Criterion) -> "_Test":
        first, *others = criterion.columns
        return cls(criterion.text, "" if others else first.name)


def value_picker(
    source: Source, field: Field, query: Query, legends: Sequence[str] = _SIDES, without: str = ""
) -> list[Field | Builder]:
    """The field, and lists that spell its event and, with a second legend, its condition."""
    few = [c for c in source.columns if 0 < len(c.order) <= MAX_CHOICES and not c.identifier]
    few = [column for column in few if column.name != without]
    lists = {c.name: {c.spell(v): v for v in c.order} for c in few[:MAX_PICKED_COLUMNS]}

    if lists and len(legends) == 2 and _ABOUT_COLUMNS.match(text := field.text(query)):
        return [field, _column_picker(source, field.name, text, list(lists))]

    def menus(side: int, tests: Sequence[_Test]) -> Iterator[ChoiceField]:
        for place, (name, values) in enumerate(lists.items()):
            typed = ", ".join(test.text for test in tests if test.column == name)
            choices = {"": "any", **values}
            choices.setdefault(typed, typed)
            yield ChoiceField(f"pick_{side}_{place}", name, choices, default=typed)

    asked = _tests(source, field.text(query))
    if len(legends) == 1:  # a bar means nothing here, so text that has one is kept whole
        asked = [[_Test(field.text(query), "")] if asked[1] else asked[0]]
    sides = [list(menus(*each)) for each in enumerate(asked)]

    def compose(texts: Mapping[str, str]) -> str:
        event, *given = (_changed(*each, texts) for each in zip(asked, sides, strict=True))
        return " | ".join([event, *filter(None, given)]).strip()

    groups = [Group(*each, side_by_side=True) for each in zip(legends, sides, strict=True)]
    return [field, Builder(field.name, "Or pick values:", groups, compose)] if lists else [field]


def _column_picker(source: Source, target: str, text: str, names: Sequence[str]) -> Builder:
    """For H(a | b) and I(a; b). Its keys are the value picker's, which an older form may send."""
    asked: list[list[str]] = []
    with suppress(InputError):
        if not isinstance(question := read_question(source, text, ""), Probability):
            asked = [[each.name for each in side] for side in columns_in(source, question)]
    sides = [
        [
            ChoiceField(
                f"pick_{side}_{place}",
                name,
                {"": "no", "yes": "yes"},
                default="yes" * (name in used),
            )
            for place, name in enumerate(names)
        ]
        for side, used in enumerate(asked[:2] or [[], []])
    ]

    def compose(texts: Mapping[str, str]) -> str:
        if not asked:
            return text
        picked = [*map(lambda used, menus: _ticked(used, menus, texts), asked, sides), *asked[2:]]
        if picked == asked or not all(picked[:-1]):
            return text
        *subjects, given = (", ".join(map(spell_column, each)) for each in picked)
        inside = " | ".join(filter(None, ["; ".join(subjects), given]))
        return f"{'HI'[len(subjects) - 1]}({inside})"

    legends = _COLUMN_SIDES[len(asked) or 2]
    groups = [Group(*each, side_by_side=True) for each in zip(legends, sides, strict=True)]
    return Builder(target, "Or pick columns:", groups, compose)


def _ticked(
    used: Sequence[str], menus: Sequence[ChoiceField], texts: Mapping[str, str]
) -> list[str]:
    dropped = {each.label for each in menus if not texts[each.name]}
    added = [each.label for each in menus if texts[each.name] == "yes" and each.label not in used]
    return [name for name in (*used, *added) if name not in dropped]


def _changed(tests: Sequence[_Test], menus: Sequence[ChoiceField], texts: Mapping[str, str]) -> str:
    """The tests, with each list's choice in place of those of its column."""
    # A list that was drawn for an entropy says “yes”, which is no test.
    picks = {x.label: texts[x.name] for x in menus if texts[x.name] not in (x.default, "yes")}
    changed = set(picks)
    parts = [picks.pop(each.column, "") if each.column in changed else each.text for each in tests]
    return ", ".join(filter(None, [*parts, *picks.values()]))


def _tests(source: Source, text: str) -> list[list[_Test]]:
    """The tests of the event and of the condition. Text that cannot be read is kept whole."""
    if text.startswith("|"):  # the condition was picked first
        return [[], _tests(source, text.lstrip("| "))[0]]
    try:
        question = read_question(source, text, "")
        if not isinstance(question, Probability):
            return [[_Test(text, "")], []]
        reader = ConditionReader(source.with_letter_case("matters"), "")  # lists hold each spelling
        sides = question.event, question.given
        parts = (side.parts if isinstance(side, AllOf) else filter(None, [side]) for side in sides)
        return [[_Test.of(reader.read(part, nested=True)) for part in side] for side in parts]
    except InputError:
        event, _, given = text.partition("|")
        return [[_Test(side.strip(), "")] * bool(side.strip()) for side in (event, given)]


def bin_picker(source: Source, text: str) -> list[Builder]:
    try:
        typed = {source.column(name, "").name: rule for name, rule in split_rules(text)}
    except InputError:
        typed = {}
    names = [each.name for each in source.columns if each.kind != "text" and not each.identifier]
    rules = dict.fromkeys(names[:MAX_PICKED_COLUMNS], "") | typed
    menus = [
        ChoiceField(f"pick_bins_{n}", name, _RULES | {rule: _RULES.get(rule, rule)}, default=rule)
        for n, (name, rule) in enumerate(rules.items())
    ]

    def compose(texts: Mapping[str, str]) -> str:
        return "; ".join(spell_rule(m.label, texts[m.name]) for m in menus if texts[m.name])

    lists = [Group("", menus, side_by_side=True)]
    return [Builder("bins", "Or pick bins:", lists, compose)] if menus else []
