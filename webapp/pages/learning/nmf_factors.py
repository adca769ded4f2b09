"""How a reader's W and H are checked, since a factorisation is not unique."""

from collections.abc import Mapping

from mathcore.equivalence import spaces
from mathcore.equivalence.comparison import Comparison, numeric
from mathcore.equivalence.typed import Typed
from mathcore.numerics.arrays import Array
from webapp.lessons.checkable import Entries, Known


def _factor(key: str) -> Entries:
    def pair(known: Known) -> tuple[Array, Array]:
        """H is the left factor of Vᵀ."""
        w, h = numeric(known["W"]), numeric(known["H"])
        return (w, h) if key == "W" else (h.T, w.T)

    def rule(mine: Typed, known: Known) -> Comparison | None:
        return spaces.non_negative_factor(mine, *pair(known))

    def directions(known: Known) -> list[tuple[Array, Array]]:
        return [(each, spaces.projector(each[:, None])) for each in pair(known)[0].T]

    return Entries(
        key,
        listed=False,
        rule=rule,
        is_open=lambda *_: True,
        directions=directions,
        mismatch=_mismatch,
    )


def _mismatch(parts: Mapping[str, Typed], known: Known) -> str:
    if not {"W", "H"} <= parts.keys():
        return ""
    w, h = numeric(known["W"]), numeric(known["H"])
    left, right = (
        parts["W"].shaped(w.shape) or parts["W"].T,
        parts["H"].shaped(h.shape) or parts["H"].T,
    )
    fits = spaces.same_product(left, right, w @ h)
    return (
        "" if fits else "Each factor could be right, but together they do not give the page’s WH."
    )


FACTORS = {key: _factor(key) for key in "WH"}
