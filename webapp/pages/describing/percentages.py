"""Percentiles as people write them, and values that are percentages."""

import re
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from mathcore.errors import AmbiguityError
from mathcore.formatting.numbers import input_text
from mathcore.reading.lists import NumberList
from mathcore.worked import Calculation, Notice
from webapp.lessons.fields import NumbersField
from webapp.pages.describing.samples import Sample

_ORDINAL = re.compile(r"(?i)(?<=\d)(?:st|nd|rd|th)\b|\bp_?(?=\d)|\b(?:the|percentiles?)\b")


@dataclass(frozen=True)
class PercentilesField(NumbersField):
    """90, 90th, P90 and 90% are the same percentile."""

    def parse(self, text: str) -> NumberList:
        bare = _ORDINAL.sub("", text.replace("%", "")).strip() or text
        found = super().parse(bare)
        if bare == text.strip() and max(found) < 1 and any(found):
            shares, percents = (
                ", ".join(input_text(float(each * scale)) + sign for each in found)
                for scale, sign in ((100, ""), (1, "%"))
            )
            question = f"Percentiles run from 0 to 100. Do you mean {shares}?"
            texts = {f"Yes, {shares}": shares, f"No, {percents}": percents}
            raise AmbiguityError.respelling(
                self.name, f"{question} If not, write {percents}.", texts
            )
        return found


def asked_points(at: NumberList | None, sample: Sample) -> Calculation[list[Fraction]]:
    """On the scale of the values: 72% is 72, unless they are shares such as 0.45."""
    if not at or at.unit != "%":
        return list(at or ())
    percents = [100 * each for each in at]
    if sample.is_percent or sample.labels or np.abs(np.asarray(sample.values, float)).max() > 1:
        return percents
    yield Notice(f"The values are shares, so {input_text(percents[0])}% is {float(at[0]):g}.")
    return list(at)
