"""The names that typed mathematics may use."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

RECIPROCALS = {"sec": "cos", "csc": "sin", "cot": "tan"}
CIRCULAR = ("sin", "cos", "tan", *RECIPROCALS)
ROOTS = ("sqrt", "cbrt")
_OTHERS = "abs sign exp log ln log2 log10 asin acos atan sinh cosh tanh"

# Each way to spell a function of one number, and the name that it has in a tree.
UNARY = (
    {name: name for name in (*CIRCULAR, *ROOTS, *_OTHERS.split())}
    | {f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan")}
    | {"cosec": "csc", "tg": "tan", "arctg": "atan", "sgn": "sign", "loge": "ln"}
    | {"sine": "sin", "cosine": "cos"}
)
GREEK = frozenset(
    "alpha beta gamma delta epsilon theta kappa lambda mu nu rho sigma tau phi psi omega".split()  # noqa: SIM905
)
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"
_LOWERED = str.maketrans(SUBSCRIPTS + "ₑ", "0123456789e", "{}")


@dataclass(frozen=True)
class Vocabulary:
    """What a page's names are. With `variables` of None, the text brings its own.

    `functions` are those of the page, beside the usual ones. The `style` is one of:

    - algebra: letters side by side are a product, or a function and its argument (xy, lnx).
    - linear: every word is a variable, e and pi too, and 1/2x can only be half of x.
    - columns: every word is one name, and two names are never multiplied without a sign.
    - matrices: as algebra, with transposes, and \\ to solve.
    """

    variables: Collection[str] | None = None
    functions: Collection[str] = ()
    style: Literal["algebra", "linear", "columns", "matrices"] = "algebra"


def name_key(name: str) -> str:
    """What the spellings of one name share.

    >>> {name_key(name) for name in ("x1", "x_1", "x₁", "x_{1}")}
    {'x1'}
    """
    return re.sub(r"(?<=[^\W\d])_(?=[0-9]+$)", "", name.translate(_LOWERED))
