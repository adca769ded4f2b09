"""What `Lesson.checkable` can say about a number, where its label is not enough."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeAlias

from mathcore.equivalence import comparison, forms, spaces
from mathcore.equivalence.comparison import Comparison, Variant, numeric
from mathcore.equivalence.general import General
from mathcore.equivalence.typed import Typed
from mathcore.numerics.arrays import Array

Known: TypeAlias = Mapping[str, Any]  # the page's answer, and behind it the inputs
Cases: TypeAlias = Mapping[str, tuple[str, str]]


@dataclass(frozen=True)
class Checkable:
    label: str
    _: KW_ONLY
    may_be_undefined: bool = False  # None is then an answer, and does not mean “does not apply”
    unless_typed: bool = False  # not offered if the reader gave it, in the field of the same name
    approximate: bool = False  # found by iterating, so 1e-20 stands for 0
    symbols: Sequence[str] = ()  # what else a reader may call it
    group: str = ""  # the part of the data that it describes, if not all
    in_menu: bool = True


@dataclass(frozen=True, kw_only=True)
class Entries(Checkable):
    """A list, mapping or matrix. Its entries have keys such as x:2, t:income or inverse:1,2."""

    whole: str = ""  # the label of all together, if it is not a matrix's own or a plural in -s
    names: str = ""  # the key of the list that names the entries; without one they are numbered
    listed: bool = True  # whether the menu has each entry too
    has_slips: bool = False  # whether `slips` takes the entries' keys, though they are not listed
    entry: str = ""  # an entry's label, with {} for its name, if it is not “label (name)”
    remark: str = ""  # said with every verdict on it
    # Judges text that is not a list of numbers, such as sets, or gives None for any other.
    own_form: Callable[[str, Known], Comparison | None] | None = None
    # What else a reader may call each entry, given their names.
    entry_symbols: Callable[[Sequence[str]], Sequence[Sequence[str]]] | None = None
    any_order: bool = False  # books number them differently, so any entry is right
    headline: str = ""  # the key that the page picks from this list; the reader may mean another
    # What other conventions give, for the whole or for one entry.
    variants: Callable[[Known], Iterable[Variant]] | None = None
    # Judges by meaning a whole answer that differs from the page's, or gives None if none may.
    rule: Callable[[Typed, Known], Comparison | None] | None = None
    # Judges an answer with parameters.
    general: Callable[[General, Known], Comparison] | None = None
    # Whether so many answers are right that the entry at this place cannot be called wrong.
    is_open: Callable[[Known, tuple[int, ...]], bool] | None = None
    # Its vectors that may have any scale, each with the projector onto all that may replace it.
    directions: Callable[[Known], Iterable[tuple[Array, Array]]] | None = None
    # What is wrong with several right parts, given by their keys, that do not belong together.
    mismatch: Callable[[Mapping[str, Typed], Known], str] | None = None


@dataclass(frozen=True, kw_only=True)
class Interval(Entries):
    """Two ends, or a list of such pairs."""

    listed: bool = False
    is_fitted: bool = False  # by Student's t, on n less the number of coefficients


@dataclass(frozen=True)
class Outcomes:
    """An answer in words, such as “no solution”. Each case has a pattern, and a sentence for it."""

    cases: Cases | Callable[[Known], Cases]
    actual: Callable[[Known], str | None]
    request: str = "Type the conclusion alone, in a word or two."  # if the words are not sure


def one_of(noun: str, options: str, actual: Callable[[Known], str | None]) -> Outcomes:
    """An answer that is one of the names under the key `options`, such as a class."""

    def cases(known: Known) -> Cases:
        # A name that is a number would be taken for any other value on the page.
        words = {
            x: re.escape(x) if re.search(r"[^\W\d]", x) else "(?!)"
            for x in map(str, known[options])
        }
        lead = rf"\A(?:(?:the )?(?:{noun}|prediction) ?(?:=|is)? ?)?"
        return {x: (rf"{lead}{own}\.?\Z", f"The {noun} is “{x}”.") for x, own in words.items()}

    return Outcomes(cases, actual, f"Type the {noun} alone.")


A_PROBABILITY = Checkable("probability", may_be_undefined=True)
EIGENVALUES = Entries(
    "eigenvalue",
    symbols=("λ", "lambda", "eigenvalue", "D"),
    any_order=True,
    own_form=lambda text, known: forms.characteristic_polynomial(text, numeric(known["values"])),
    rule=lambda mine, known: comparison.repeated_values(mine.diagonal, numeric(known["values"])),
)


def _eigenvectors(mine: Typed, known: Known) -> Comparison:
    return spaces.eigenvectors(mine, numeric(known["values"]), numeric(known["vectors"]))


def _eigenspaces(known: Known) -> list[tuple[Array, Array]]:
    vectors = numeric(known["vectors"])
    found = spaces.spaces_by_value(numeric(known["values"])[: vectors.shape[1]], vectors)
    return list(zip(vectors.T, found, strict=True))


def _unpaired(parts: Mapping[str, Typed], known: Known) -> str:
    if not {"values", "vectors"} <= parts.keys():
        return ""
    own = numeric(known["values"]), numeric(known["vectors"])
    is_paired = spaces.belongs_to(parts["vectors"], parts["values"], *own)
    return "" if is_paired else "That eigenvector belongs to another eigenvalue."


EIGENVECTORS = Entries(
    "eigenvectors",
    listed=False,
    rule=_eigenvectors,
    general=lambda mine, known: spaces.spanned(
        mine, len(numeric(known["vectors"])), lambda vectors: _eigenvectors(vectors, known)
    ),
    is_open=lambda known, place: spaces.can_vary(_eigenspaces(known)[place[1]][1], place[0]),
    directions=_eigenspaces,
    symbols=("v", "u", "eigenvector", "P"),
    mismatch=_unpaired,
)
_EVIDENCE = r"(?:statistical )?evidence to reject"
_ENOUGH = r"(?:enough|sufficient|significant|strong)"
DECISION = Outcomes(
    {
        "kept": (
            rf"(?:(?:not|isn.t|don.t)(?: have)? {_ENOUGH}|insufficient|no) {_EVIDENCE}"
            r"|(?:fail(?:s|ed)? to|unable to|not|don.t|cannot|can.t) (?:be )?reject(?:ed)?"
            r"|accept(?:ed)?|retain(?:ed)?|not (?:statistically )?significant|insignificant",
            "H₀ is not rejected at this level.",
        ),
        "rejected": (
            rf"(?:{_ENOUGH} )?{_EVIDENCE}|reject(?:ed)?|significant",
            "H₀ is rejected at this level.",
        ),
    },
    lambda known: None if known["p"] is None else "rejected" if known["rejected"] else "kept",
    "Type “reject” or “do not reject”.",
)
INDEPENDENCE = Outcomes(
    {
        "rejected": (r"not independent|dependent|(?<!not )associated", "Independence is rejected."),
        "kept": (r"independent|not associated|no association", "Independence is not rejected."),
    },
    DECISION.actual,
)
