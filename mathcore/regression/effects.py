"""The coefficients that can be read by themselves, as a slope or as a gap from a baseline."""

from collections import Counter
from typing import NamedTuple

from mathcore.regression.empty_cells import Part
from mathcore.regression.formula import Model, columns_of
from mathcore.regression.frames import Rows
from mathcore.regression.model import Fit


class Effect(NamedTuple):
    """`size` goes with one more unit of `name`, or with `level` in place of `baseline`."""

    name: str
    size: float
    level: str = ""
    baseline: str = ""


def simple_effects(model: Model, rows: Rows, fit: Fit) -> list[Effect]:
    """Of the terms whose columns are in no other term, since only they can change alone."""
    uses = Counter(name for term in model.terms for name in columns_of(term))
    sizes = dict(zip(fit.terms, fit.coefficients.tolist(), strict=True))
    effects = []
    for term in model.terms:
        if len(term) != 1 or any(uses[name] > 1 for name in columns_of(term)):
            continue
        (factor,) = term
        if not factor.categorical:
            effects += [Effect(factor.name, sizes[factor.name])] if factor.name in sizes else []
            continue
        terms = {level: Part(factor, level).name for level in rows.levels(factor.name)}
        for baseline in [level for level, name in terms.items() if name not in sizes][:1]:
            found = ((level, sizes[name]) for level, name in terms.items() if name in sizes)
            effects += [Effect(factor.name, size, level, baseline) for level, size in found]
    return effects
