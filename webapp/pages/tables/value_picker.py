"""Controls that spell a question, a filter or bins from what is picked in lists."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mathcore import InputError
from mathcore.grammar.questions import AllOf, Probability
from mathcore.tables import Source
from mathcore.tables.bins import spell_rule, split_rules
from mathcore.tables.conditions import ConditionReader, Criterion
from mathcore.tables.parsing import read_question
from webapp.lessons.fields import Builder, ChoiceField, Field, Group, Query

MAX_PICKED_COLUMNS = 12
MAX_CHOICES = 50
_SIDES = ("The probability that", "Given that")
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

    def menus(side: int, tests: Sequence[_Test]) -> Iterator[ChoiceField]:
        for place, (name, values) in enumerate(lists.items()):
            typed = ", ".join(test.text for test in tests if test.column == name)
            choices = {"": "any", **values}
            choices.setdefault(typed, typed)
            yield ChoiceField(f"pick_{side}_{place}", name, choices, default=typed)

    asked = _tests(source, field.text(query))[: len(legends)]
    sides = [list(menus(*each)) for each in enumerate(asked)]

    def compose(texts: Mapping[str, str]) -> str:
        event, *given = (_changed(*each, texts) for each in zip(asked, sides, strict=True))
        return " | ".join([event, *filter(None, given)]).strip()

    groups = [Group(*each, side_by_side=True) for each in zip(legends, sides, strict=True)]
    return [field, Builder(field.name, "Or pick values:", groups, compose)] if lists else [field]


def _changed(tests: Sequence[_Test], menus: Sequence[ChoiceField], texts: Mapping[str, str]) -> str:
    """The tests, with each list's choice in place of those of its column."""
    picks = {each.label: texts[each.name] for each in menus if texts[each.name] != each.default}
    changed = set(picks)
    parts = [picks.pop(each.column, "") if each.column in changed else each.text for each in tests]
    return ", ".join(filter(None, [*parts, *picks.values()]))


def _tests(source: Source, text: str) -> list[list[_Test]]:
    """The tests of the event and of the condition. Another kind of question has none."""
    if text.startswith("|"):  # the condition was picked first
        return [[], _tests(source, text.lstrip("| "))[0]]
    try:
        question = read_question(source, text, "")
        if not isinstance(question, Probability):
            return [[], []]
        reader = ConditionReader(source.with_letter_case("matters"), "")  # lists hold each spelling
        sides = question.event, question.given
        parts = (side.parts if isinstance(side, AllOf) else filter(None, [side]) for side in sides)
        return [[_Test.of(reader.read(part, nested=True)) for part in side] for side in parts]
    except InputError:
        return [[], []]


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
