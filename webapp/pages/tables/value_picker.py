"""Controls that spell a question, a filter or bins from what is picked in lists."""

from collections.abc import Iterator, Mapping, Sequence

from mathcore import InputError
from mathcore.grammar.questions import Probability
from mathcore.tables import Source
from mathcore.tables.bins import spell_rule, split_rules
from mathcore.tables.conditions import ConditionReader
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


def value_picker(
    source: Source, field: Field, query: Query, legends: Sequence[str] = _SIDES, without: str = ""
) -> list[Field | Builder]:
    """The field, and lists that spell its event and, with a second legend, its condition."""
    few = [c for c in source.columns if 0 < len(c.order) <= MAX_CHOICES and not c.identifier]
    few = [column for column in few if column.name != without]
    lists = {c.name: {c.spell(v): v for v in c.order} for c in few[:MAX_PICKED_COLUMNS]}

    def menus(side: int, picked: set[str]) -> Iterator[ChoiceField]:
        for place, (name, choices) in enumerate(lists.items()):
            default = next((test for test in picked if test in choices), "")
            yield ChoiceField(f"pick_{side}_{place}", name, {"": "any", **choices}, default=default)

    picks = _picked(source, field.text(query), list(lists.values()))[: len(legends)]
    sides = [list(menus(*each)) for each in enumerate(picks)]

    def compose(texts: Mapping[str, str]) -> str:
        tests = (", ".join(filter(None, (texts[each.name] for each in side))) for side in sides)
        event, *given = tests
        return " | ".join([event, *filter(None, given)]).strip()

    groups = [Group(*each, side_by_side=True) for each in zip(legends, sides, strict=True)]
    return [field, Builder(field.name, "Or pick values:", groups, compose)] if lists else [field]


def _picked(source: Source, text: str, lists: Sequence[Mapping[str, str]]) -> list[set[str]]:
    """The tests of the event and of the condition, if the lists can spell all of them."""
    nothing: list[set[str]] = [set(), set()]
    try:
        question = read_question(source, text, "")
        if not isinstance(question, Probability):
            return nothing
        reader = ConditionReader(source.with_letter_case("matters"), "")  # lists hold each spelling
        sides = [set(reader.read(c).parts if c else ()) for c in (question.event, question.given)]
    except InputError:
        return nothing
    fits = (sum(not side.isdisjoint(each) for each in lists) == len(side) for side in sides)
    return sides if all(fits) else nothing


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
