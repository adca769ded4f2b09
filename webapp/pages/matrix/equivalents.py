"""What can be checked on the matrix pages, where more than one answer is right."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from mathcore.equivalence import echelon, factors, spaces
from mathcore.equivalence.comparison import Comparison, Variant, numeric
from mathcore.equivalence.general import General
from mathcore.equivalence.typed import Typed
from mathcore.numerics.arrays import Array
from mathcore.worked import Value
from webapp.lessons.checkable import Entries, Known, Outcomes

_NO_SOLUTION = "This system has no solution."
_APART = "Each factor is right by some convention, but together they do not give A."


def _solutions(key: str, label: str, whole: str, remark: str = "") -> Entries:
    def rule(mine: Typed, known: Known) -> Comparison | None:
        free = known["null_space"]
        if free is None:
            return None
        return spaces.solution(mine, numeric(known[key]), numeric(free), is_exact=key == "x")

    def general(mine: General, known: Known) -> Comparison:
        free = None if known["null_space"] is None else numeric(known["null_space"])
        return spaces.general_solution(mine, numeric(known[key]), free)

    return Entries(
        label,
        whole=whole,
        entry=f"{label} x{{}}",
        remark=remark,
        rule=rule,
        general=general,
        is_open=_is_free,
    )


def _is_free(known: Known, place: tuple[int, ...]) -> bool:
    free = known["null_space"]
    return free is not None and spaces.can_vary(numeric(free), place[0])


def _basis(mine: Typed, known: Known) -> Comparison:
    return spaces.basis(mine, numeric(known["null_space"]))


def _null_vectors(known: Known) -> list[tuple[Array, Array]]:
    vectors = numeric(known["null_space"])
    return [(each, spaces.projector(vectors)) for each in vectors.T]


def place_of(key: str) -> tuple[int, int]:
    """The index of the entry with a key such as L:2,1."""
    row, column = key.partition(":")[2].split(",")
    return int(row) - 1, int(column) - 1


def _signed(key: str, label: str = "") -> Entries:
    def variants(known: Known) -> Iterator[Variant]:
        yield Variant(factors.SIGNS, -numeric(known[key]))

    return Entries(label or key, variants=variants)


def _pair(left: str, right: str, parts: Mapping[str, Typed], known: Known) -> str:
    if not {left, right} <= parts.keys():
        return ""
    fits = factors.multiply_to(parts[left], parts[right], numeric(known["a"]), swapped=left == "L")
    return "" if fits else _APART


def _triple(parts: Mapping[str, Typed], known: Known) -> str:
    values, a = numeric(known["singular_values"]), numeric(known["a"])
    is_apart = {"U", "V"} <= parts.keys() and not factors.rebuild(parts["U"], values, parts["V"], a)
    return _APART * is_apart


def _triangle(key: str) -> Entries:
    return Entries(
        key,
        variants=lambda known: factors.lu_variants(known["a"], key),
        mismatch=lambda parts, known: _pair("L", "U", parts, known),
    )


def _singular_vectors(key: str) -> Entries:
    def rule(mine: Typed, known: Known) -> Comparison:
        values, vectors = numeric(known["singular_values"]), numeric(known[key])
        return factors.singular_vectors(mine, values, vectors, is_v=key == "V")

    symbols = [f"{key}ᵀ", f"{key}'"]
    return replace(
        _signed(key), listed=False, rule=rule, mismatch=_triple, symbols=symbols * (key == "V")
    )


def columns_of(key: str, matrix: Value) -> dict[str, tuple[Entries, Value]]:
    """As q₁ and q₂, which Gram–Schmidt gives one at a time, and with either sign."""

    def said(name: str, column: Array) -> Entries:
        return Entries(
            name, whole=name, in_menu=False, variants=lambda _: [Variant(factors.SIGNS, -column)]
        )

    columns = {f"{key}{n}": each.real for n, each in enumerate(numeric(matrix).T, 1)}
    return {name: (said(name, each), each) for name, each in columns.items()}


UNKNOWNS = Entries("unknown", whole="solution", entry="unknown x{}")
SOLUTION = _solutions("x", "unknown", "solution")
LEAST_SQUARES = _solutions("least_squares", "least-squares", "least-squares solution", _NO_SOLUTION)
NULL_SPACE = Entries(
    "basis of the null space",
    listed=False,
    rule=_basis,
    general=lambda mine, known: spaces.spanned(
        mine, len(numeric(known["null_space"])), lambda vectors: _basis(vectors, known)
    ),
    is_open=_is_free,
    directions=_null_vectors,
)
REDUCED_FORM = Entries(
    "reduced form",
    listed=False,
    rule=lambda mine, known: echelon.reduced_form(
        mine, numeric(known["rref"]), numeric(known["a"]), is_asked=known["check"] == "rref"
    ),
)
LU_FACTORS = {
    "U": _triangle("U"),
    "L": _triangle("L"),
    "P": Entries("P", listed=False, variants=lambda known: factors.swap_variants(known["a"])),
}
QR_FACTORS = {
    "R": replace(_signed("R"), rule=lambda mine, x: factors.r_factor(mine, numeric(x["R"]))),
    "Q": replace(
        _signed("Q"),
        rule=lambda mine, known: factors.q_factor(mine, numeric(known["Q"]), numeric(known["R"])),
        mismatch=lambda parts, known: _pair("Q", "R", parts, known),
    ),
}
CHOLESKY_FACTOR = Entries("L", variants=lambda x: factors.cholesky_variants(numeric(x["L"])))
SINGULAR_VALUES = Entries(
    "singular value",
    symbols=("σ", "sigma", "S", "D"),
    rule=lambda mine, known: factors.singular_values(mine, numeric(known["singular_values"])),
)
SINGULAR_VECTORS = {"U": _singular_vectors("U"), "V": _singular_vectors("V")}
SOLVABILITY = Outcomes(
    {
        "none": (r"no solutions?|inconsistent|impossible|none|∅", _NO_SOLUTION),
        "many": (
            r"(?:infinite(?:ly many)?|many)(?: solutions)?",
            "There are infinitely many solutions.",
        ),
        "one": (r"unique(?: solution)?|one solution", "There is exactly one solution."),
    },
    lambda x: (
        "none"
        if x["x"] is None or x["least_squares"] is not None
        else "one"
        if x["null_space"] is None
        else "many"
    ),
)
INVERTIBILITY = Outcomes(
    {
        "singular": (
            r"(?<!non-)(?<!not )singular|(?:not |non-?)invertible|no inverse"
            r"|does(?: not|n.t) exist|DNE|none|undefined",
            "A is singular, so it has no inverse.",
        ),
        "invertible": (r"invertible|(?:not |non-?)singular", "A has an inverse."),
    },
    lambda x: "singular" if x.get("singular") or x.get("inverse", True) is None else "invertible",
)
