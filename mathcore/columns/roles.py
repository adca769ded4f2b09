"""Choosing columns for the parts that they play: unasked only if there is one way to do it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import combinations
from typing import NamedTuple, TypeAlias

from mathcore.errors import AmbiguityError, Choice, InputError, counted, quoted
from mathcore.reading.values.spellings import split_camel_case
from mathcore.wording import listed, named
from mathcore.worked import Calculation, Notice, calculation

Picks: TypeAlias = dict[str, list[str]]  # the names of each role's columns, by its key
Preview: TypeAlias = Callable[[Sequence[str]], Sequence[Sequence[object]]]

NUMBER = ("number",)
CATEGORY = ("text", "number", "date")
RESPONSE_NAMES = ("y", "target", "response", "outcome", "output", "dependent")
MOST_CHOICES = 8
HOLDS = {"number": "numbers", "text": "text", "date": "dates"}
# How badly a column suits a role. The way with the least total is the one that was meant.
_NAME_FITS, _NOT_NEEDED, _KIND_FITS, _IDENTIFIER, _GOES_WITHOUT = 0, 5, 10, 100, 1000


class ColumnHeading(NamedTuple):
    """What is known of a column without reading it."""

    name: str
    kind: str = "number"  # or "text" or "date"
    identifier: bool = False
    derived: str = ""  # how it is worked out from other columns, such as "the total of a and b"

    def is_called(self, names: Sequence[str]) -> bool:
        """Whether a word of its name is one of these, as `user` is in `UserID` and `users`."""
        words = re.findall(r"[^\W_]+", split_camel_case(self.name).casefold())
        return any(word in names or word.removesuffix("s") in names for word in words)


@dataclass(frozen=True)
class Role:
    """A part that columns play. It takes `count` of them, or with `most` all that suit."""

    key: str
    label: str
    kinds: Sequence[str] = NUMBER  # best first
    _: KW_ONLY
    names: Sequence[str] = ()  # lower-case words that mark a column as meant for this
    count: int = 1
    most: int = 0
    identifiers: bool = False  # whether these suit as well as any, as they do for people or times
    without: str = ""  # the choice of no column, such as "(row number)", if that is allowed
    only_by_name: bool = False  # whether to go without, unless a column's name fits
    hint: str = ""

    @property
    def several(self) -> bool:
        return max(self.count, self.most) > 1

    def misfit(self, column: ColumnHeading) -> int:
        place = self.kinds.index(column.kind)
        if column.is_called(self.names):
            return _NAME_FITS + place
        # Among all the measurements of a row, their own total would count each of them twice.
        is_idle = (column.identifier and not self.identifiers) or (column.derived and self.most)
        return place + (_IDENTIFIER if is_idle else _KIND_FITS)

    @property
    def need(self) -> str:
        columns = counted(self.count, "column")
        amount = f"from {self.count} to {self.most} columns" if self.most else columns
        return amount + (f" of {HOLDS[self.kinds[0]]}" if len(self.kinds) == 1 else "")


@calculation
def choose(
    roles: Sequence[Role],
    columns: Sequence[ColumnHeading],
    given: Mapping[str, Sequence[str]] | None = None,
    preview: Preview = lambda names: (),
) -> Calculation[Picks]:
    """Some of the `columns` for each of the `roles`, by its key. It asks if there are several ways.

    Some may be `given` already. `preview` gives columns' first rows, to be shown with a question.

    >>> table = [ColumnHeading("size", "text"), ColumnHeading("kg")]
    >>> choose([Role("class", "Class", CATEGORY), Role("x", "Value")], table).answer
    {'class': ['size'], 'x': ['kg']}
    """
    fixed = _checked(roles, given or {})
    unset = [role for role in roles if role.key not in fixed]
    taken = {name for names in fixed.values() for name in names}
    spare = [column for column in columns if column.name not in taken]
    ways = _in_order(unset, _best_ways(unset, spare), spare)
    if len(ways) > 1:
        _ask(unset, ways, preview)
    picks = ways[0]
    for role in unset:
        if role.most and len(picks[role.key]) > role.most:
            cause = f"{len(picks[role.key]):,} columns suit, and this takes up to {role.most}."
            raise InputError(role.key, f"{cause} Tick those to use.")
    if any(picks.values()):
        used = {name for names in picks.values() for name in names}
        rest = [column for column in spare if column.name not in used]
        if rest or len(used) > 1 < len(roles) or any(fixed.values()):
            yield Notice(f"{_spelt(unset, picks, '. ')}. {unused_notice(rest)}".strip())
    return {role.key: (fixed | picks)[role.key] for role in roles}


def ask_if_several(
    field: str, question: str, ways: Iterable[tuple[str, Picks]], preview: Preview, names: list[str]
) -> None:
    """Asks, showing these columns' first rows, unless only one way is there. Each has a label."""
    choices = [Choice(label, {k: v for k, v in picks.items() if v}) for label, picks in ways]
    if len(choices) > 1:
        text = f"There is more than one way to pick. {question}"
        raise AmbiguityError(field, text, choices[:MOST_CHOICES], preview([*dict.fromkeys(names)]))


def unused_notice(columns: Sequence[ColumnHeading]) -> str:
    """A sentence that names the columns which were passed over, if there are any."""

    def reason(column: ColumnHeading) -> str:
        if column.identifier:
            return " (it only identifies the rows)"
        if column.derived:
            return f" ({column.derived})"
        return "" if column.kind == "number" else f" ({HOLDS[column.kind]})"

    parts = [quoted(column.name) + reason(column) for column in columns]
    return f"Not used: {listed(parts)}." if parts else ""


def _checked(roles: Sequence[Role], given: Mapping[str, Sequence[str]]) -> Picks:
    fixed: Picks = {}
    holders: dict[str, Role] = {}
    # A column ticked among many gives way when it is chosen by itself for something else.
    for role in sorted(roles, key=lambda role: bool(role.most)):
        if not (names := list(given.get(role.key) or ())):
            continue
        if names == [role.without]:
            fixed[role.key] = []
            continue
        for name in names:
            if name in holders and not (role.most and len(names) > role.count):
                cause = f"{quoted(name)} is chosen for “{holders[name].label}” too."
                raise InputError(role.key, f"{cause} Choose a different column for each.")
        fixed[role.key] = names = [name for name in names if name not in holders]
        if not role.count <= len(names) <= max(role.count, role.most):
            raise InputError(role.key, f"This needs {role.need}, not {len(names)}.")
        holders |= dict.fromkeys(names, role)
    return fixed


def _best_ways(roles: Sequence[Role], columns: Sequence[ColumnHeading]) -> list[Picks]:
    roles = sorted(roles, key=lambda role: bool(role.most))
    needed = sum(role.count for role in roles)
    # Of a very wide table the best few columns for each role are enough to see if there is a tie.
    reach = max(MOST_CHOICES if needed < 4 else 0, needed + 1)
    ranked = []
    for place, role in enumerate(roles):
        suitable = [(role.misfit(each), each.name) for each in columns if each.kind in role.kinds]
        ranked.append(sorted(suitable, key=lambda each: each[0])[: None if role.most else reach])
        if next(_ways(roles[: place + 1], ranked, frozenset()), None) is None:
            cause = "too few are left" if suitable else "the table has none"
            need = f"“{role.label}” needs {role.need}"
            raise InputError("table", f"{need}, and {cause}. Use other data.")
    scored = list(_ways(roles, ranked, frozenset()))
    least = min(misfit for misfit, _ in scored)
    order = {column.name: place for place, column in enumerate(columns)}
    return [
        {key: sorted(names, key=order.__getitem__) for key, names in picks.items()}
        for misfit, picks in scored
        if misfit == least
    ]


def _ways(
    roles: Sequence[Role], ranked: Sequence[Sequence[tuple[int, str]]], taken: frozenset[str]
) -> Iterator[tuple[int, Picks]]:
    """Every way to fill the roles, with its total misfit."""
    if not roles:
        yield 0, {}
        return
    role, free = roles[0], [each for each in ranked[0] if each[1] not in taken]
    options: list[tuple[int, list[str]]] = []
    if not role.most:
        for some in combinations(free, role.count):
            options.append((sum(misfit for misfit, _ in some), [name for _, name in some]))
    elif len(free) >= role.count:
        enough = max(role.count, sum(misfit < _IDENTIFIER for misfit, _ in free))
        misfit = sum(misfit for misfit, _ in free[: role.count])
        options.append((misfit, [name for _, name in free[:enough]]))
    if role.without:
        options.append((_NOT_NEEDED if role.only_by_name else _GOES_WITHOUT, []))
    for misfit, names in options:
        for more, picks in _ways(roles[1:], ranked[1:], taken.union(names)):
            yield misfit + more, {role.key: names, **picks}


def _in_order(
    roles: Sequence[Role], ways: list[Picks], columns: Sequence[ColumnHeading]
) -> list[Picks]:
    """A table with just the columns needed, such as x beside y, gives them in the roles' order."""
    open_roles = _unsettled(roles, ways)
    lists = [[name for role in open_roles for name in way[role.key]] for way in ways]
    if len(set(map(frozenset, lists))) > 1 or len(lists[0]) > sum(r.count for r in open_roles):
        return ways
    order = [column.name for column in columns if column.name in lists[0]]
    return [ways[lists.index(order)]] if order in lists else ways


def _unsettled(roles: Sequence[Role], ways: Sequence[Picks]) -> list[Role]:
    return [role for role in roles if any(way[role.key] != ways[0][role.key] for way in ways)]


def _ask(roles: Sequence[Role], ways: Sequence[Picks], preview: Preview) -> None:
    """Asks about all that differs between the ways, or if they are many, about the first role."""
    asked = [role for role in _unsettled(roles, ways) if not role.most]
    if len(ways) > MOST_CHOICES:
        asked = asked[:1]
    choices = {
        _spelt(asked, way, "; "): {role.key: way[role.key] or [role.without] for role in asked}
        for way in ways
    }
    involved = [name for way in ways for each in way.values() for name in each]
    which = "Which columns go under" if len(asked) > 1 or asked[0].several else "Which column is"
    labels, keys = named([role.label for role in asked]), listed([role.key for role in asked])
    is_plain = labels in ("“Column”", "“Columns”")
    question = "Which should be used" if is_plain else f"{which} {labels}"
    ask_if_several(asked[0].key, f"{question}? Set {keys}.", choices.items(), preview, involved)


def _spelt(roles: Sequence[Role], picks: Picks, separator: str) -> str:
    shown = [role for role in roles if picks[role.key] or not role.only_by_name]
    parts = (f"{role.label}: {named(picks[role.key]) or role.without}" for role in shown)
    return separator.join(parts)
