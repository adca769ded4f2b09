"""One variable's cells, with its value labels and missing codes applied."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mathcore.errors import counted, quoted
from mathcore.reading.structure.layout import clean_name
from webapp.datasets.importing.formats.grid import WholeColumn
from webapp.datasets.importing.formats.statistical import display_formats

_MOST_NAMED = 12
_LARGEST_EXACT = 2**53


class Variable:
    def __init__(self, package: str, facts: Mapping[str, Any], data: memoryview) -> None:
        """`facts` and `data` are as the parser's process gives them."""
        self._package, self._format, self._type = package, facts["format"], facts["type"]
        self.name, self.label = facts["name"], clean_name(facts["label"])
        if self._type == "string":
            values = pc.split_pattern(pa.array([bytes(data)], pa.string()), "\0").flatten()
            values = pc.if_else(pc.equal(values, ""), None, values)
        else:
            numbers = np.frombuffer(data).copy()
            values = pa.array(numbers, mask=~np.isfinite(numbers))
        labels = {code: clean_name(text) for code, text in facts["value_labels"]}
        self._labels = {code: t for code, t in labels.items() if t not in ("", self._spelt(code))}
        self._missing: list[tuple[Any, int]] = []
        for low, high in facts["missing"]:
            # A range that is open at one end has NaN there.
            inside = pc.invert(pc.or_(pc.less(values, low), pc.greater(values, high)))
            self._missing += (
                tuple(c.values()) for c in values.filter(inside).value_counts().to_pylist()
            )
            values = pc.if_else(inside, None, values)
        self._missing = [*sorted(self._missing), *facts["tags"]]
        self._values = values

    def _spelt(self, code: Any) -> str:
        if isinstance(code, str):
            return code if self._type == "string" else f".{code}"
        return f"{code:.15g}"

    def _named(self, code: Any) -> str:
        label = self._labels.get(code)
        return quoted(self._spelt(code)) + (f" ({label})" if label else "")

    @cached_property
    def _codes(self) -> list[Any]:
        """Those that occur, in order."""
        return list(self._values.unique().drop_null().sort().to_pylist())

    def column(self, chosen: str = "") -> WholeColumn:
        """`chosen` is the type that the reader asked for, if any."""
        notes = [
            f"{self._named(code)} is read as missing, as the file says ({counted(n, 'cell')})."
            for code, n in self._missing[:_MOST_NAMED]
        ]
        if rest := self._missing[_MOST_NAMED:]:
            notes.append(f"So are {len(rest):,} more codes ({sum(n for _, n in rest):,} cells).")
        is_text = self._type == "string"
        calendar = not is_text and display_formats.calendar_of(self._package, self._format)
        if calendar and chosen != "number":
            if (dates := calendar.dates(self._values.to_numpy(False))) is not None:
                return WholeColumn("date", dates, [*notes, *filter(None, [calendar.note])])
            notes.append("It is kept as numbers, since one is beyond the years 1 to 9999.")
        elif not calendar:
            notes += display_formats.format_notes(self._package, self._format)
        labelled = [code for code in self._codes if code in self._labels] if self._labels else []
        is_whole = labelled and len(labelled) == len(self._codes)
        if labelled and (chosen == "text" or (not chosen and (is_whole or is_text))):
            return self._by_labels(notes)
        if labelled:
            mend = "" if chosen else " Others have no label. To use the labels, import it as text."
            named = ", ".join(map(self._named, labelled[:_MOST_NAMED]))
            more = ", …" * (len(labelled) > _MOST_NAMED)
            notes.append(f"The codes are read, and these have labels: {named}{more}.{mend}")
        return WholeColumn("text", self._values, notes) if is_text else self._numbers(notes)

    def _by_labels(self, notes: Sequence[str]) -> WholeColumn:
        texts = [self._labels.get(code) or self._spelt(code) for code in self._codes]
        # Pages count Yes and yes as one, and two codes must stay two categories.
        uses = Counter(text.casefold() for text in texts)
        texts = [
            f"{text} ({self._spelt(code)})" if uses[text.casefold()] > 1 else text
            for code, text in zip(self._codes, texts, strict=True)
        ]
        places = pc.index_in(self._values, pa.array(self._codes, self._values.type))
        codes = {} if self._type == "string" else dict(zip(texts, self._codes, strict=True))
        return WholeColumn("text", pa.array(texts).take(places), notes, texts, codes)

    def _numbers(self, notes: Sequence[str]) -> WholeColumn:
        values = self._values
        numbers = values.drop_null().to_numpy()
        if not ((numbers == np.floor(numbers)) & (np.abs(numbers) <= _LARGEST_EXACT)).all():
            # Spelt in its own precision, Stata's float 0.1 is not 0.10000000149.
            values = values.cast(pa.float32()) if self._type == "float" else values
            return WholeColumn("number", values, notes)
        values = values.cast(pa.int64())
        width = display_formats.padded_width(self._package, self._format)
        if width > 2 and (numbers >= 0).all():
            return WholeColumn("", pc.utf8_lpad(values.cast(pa.string()), width, "0"), notes)
        return WholeColumn("number", values, notes)
