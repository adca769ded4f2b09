"""An example's names, still in their box after the reader has typed other numbers."""

from collections.abc import Sequence

from mathcore.reading import read_names
from mathcore.wording import named
from mathcore.worked import Calculation, Notice
from webapp.lessons.fields import Inputs
from webapp.lessons.lesson import Example


def without_leftovers(
    examples: Sequence[Example], inputs: Inputs, key: str, count: int, labels: Sequence[str]
) -> Calculation[Inputs]:
    """The names in `key` give way to another `count` of things, or to the data's own `labels`."""
    names = inputs[key]
    if not names or (len(names) == count and set(labels) <= set(names)):
        return inputs
    for query in (each.query for each in examples if key in each.query):
        if names == read_names(str(query[key]), key):
            yield Notice(f"The example’s names, {named(names)}, do not fit, so they are not used.")
            using = (each for each, text in query.items() if text in names and inputs[each] == text)
            return {**inputs, **dict.fromkeys((key, *using))}
    return inputs
