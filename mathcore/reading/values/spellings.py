"""The spellings that stand for one word or value, such as Milk and milk."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from mathcore.errors import AmbiguityError, InputError, quoted

_SHORT_WORDS = {"no", "ok", "up", "on", "in", "ja", "si", "sí"}
# A sample's symbols and a population's, which people use for one another.
_ALIKE = {"sigma": "sd", "s": "sd", "lam": "lambda"}
_ALIKE |= dict.fromkeys(("mu", "m", "xbar", "average"), "mean")


def folded(label: str) -> str:
    """What is left of a label without its letter case, spacing and closing full stop."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip(".") or label


def _may_differ(spellings: Sequence[str]) -> bool:
    """In symbols, such as the genotypes AA and Aa or the alleles B and b, case may be meant."""
    if len({"".join(each.split()).rstrip(".") for each in spellings}) == 1:
        return False
    key = folded(spellings[0])
    if key in _SHORT_WORDS or not "".join(spellings).isalpha():
        return False
    return len(key) <= 2 or bool(re.fullmatch(r"(?:([a-z])\1)+", key))


def split_camel_case(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)


def unaccented(text: str) -> str:
    """In lower case too."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def spelling_groups(labels: Iterable[str]) -> list[list[str]]:
    """The spellings of each value, commonest first. `labels` may map each to its count."""
    groups = defaultdict(list)
    for label, _ in Counter(labels).most_common():
        groups[folded(label)].append(label)
    return list(groups.values())


def one_spelling(labels: Iterable[str]) -> dict[str, str]:
    """Each label, with the commonest spelling of its value. Symbols are left apart.

    >>> one_spelling(["Milk", "milk", "milk", "Aa", "aa"])
    {'milk': 'milk', 'Milk': 'milk', 'Aa': 'Aa', 'aa': 'aa'}
    """
    return {
        label: label if len(group) == 1 or _may_differ(group) else group[0]
        for group in spelling_groups(labels)
        for label in group
    }


def places_of(names: Sequence[str], labels: Sequence[str], field: str) -> list[int]:
    """Where each name stands among labels of the same things. Labels of others keep their order.

    >>> places_of(["sun", "rain"], ["Rain", "Sun"], "p"), places_of(["a", "b"], ["x", "y"], "p")
    ([1, 0], [0, 1])
    """
    for wanted, given in ((names, labels), (list(map(folded, names)), list(map(folded, labels)))):
        if sorted(wanted) == sorted(given) and len(set(given)) == len(given):
            return [given.index(name) for name in wanted]
    if any(name in given and given.index(name) != place for place, name in enumerate(wanted)):
        listed = ", ".join(map(quoted, names[:10]))
        raise InputError(field, f"These labels do not match the others. Use {listed}.")
    return list(range(len(labels)))


def spelling_notices(spellings: dict[str, str]) -> list[str]:
    merged = [(label, kept) for label, kept in spellings.items() if label != kept]
    if not merged:
        return []
    pairs = ", ".join(f"{quoted(label)} as {quoted(kept)}" for label, kept in merged[:4])
    more = f", and {len(merged) - 4} more likewise" * (len(merged) > 4)
    return [f"Spellings of one value are counted together: {pairs}{more}."]


def merge_spellings(
    rows: Sequence[Sequence[str]], text: str, field: str, respell: Callable[[list[list[str]]], str]
) -> tuple[list[list[str]], list[str]]:
    """Typed labels with one spelling for each value, and the notices that say so.

    Symbols that differ only in case are asked about, unless `text` has them in quotation marks.
    `respell` turns rows of labels back into the field's text.
    """
    labels = [label for row in rows for label in row]
    spellings = one_spelling(labels)
    in_quotes = {each[1:-1] for each in re.findall(r"(?=(\"\w+\"|'\w+'))", text)}
    unmerged = (g for g in spelling_groups(labels) if len({spellings[each] for each in g}) > 1)
    if doubts := [group for group in unmerged if not in_quotes.issuperset(group)]:
        first, second, *_ = map(quoted, doubts[0])
        same = {label: group[0] for group in doubts for label in group}
        apart = {label: f'"{label}"' for label in same}
        question = f"Are {first} and {second} one value? If not, put each in quotation marks."
        texts = {
            label: respell([[change.get(each, each) for each in row] for row in rows])
            for label, change in (("One value", same), ("Different values", apart))
        }
        raise AmbiguityError.respelling(field, question, texts)
    return [[spellings[label] for label in row] for row in rows], spelling_notices(spellings)


def is_named(typed: str, names: Sequence[str]) -> bool:
    r"""Whether a symbol, as in σ = 8, is one of `names`, which may be words or LaTeX.

    >>> is_named("σ", ["sd"]), is_named("x₀", ["x_0"]), is_named("σ²", ["sigma", r"\sigma"])
    (True, True, False)
    """
    return _spelt(typed) in map(_spelt, names)


def _spelt(name: str) -> str:
    name = name.replace("²", "^two").replace("^2", "^two").replace("\u0304", "bar")
    letters = (_greek(letter) or letter for letter in unicodedata.normalize("NFKC", name).lower())
    name = re.sub(r"[\W_]", "", "".join(letters))
    stem = name.rstrip("0123456789")
    return _ALIKE.get(stem, stem) + name.removeprefix(stem)


def _greek(letter: str) -> str:
    kind, _, name = unicodedata.name(letter, "").rpartition(" ")
    return name.lower().replace("lamda", "lambda") if kind == "GREEK SMALL LETTER" else ""
