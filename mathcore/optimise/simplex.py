"""The two-phase simplex method in exact fractions, with shadow prices."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from mathcore.optimise.programme import Programme, read_programme
from mathcore.optimise.tableau import Tableau
from mathcore.params import Option
from mathcore.worked import (
    Calculation,
    Formula,
    Notice,
    Step,
    Table,
    Value,
    short_repr,
    with_working,
)

RULE = Option(
    "rule", "Entering variable", {"dantzig": "Steepest gain (Dantzig)", "bland": "First (Bland)"}
)
MAX_PIVOTS = 1000
MAX_WORK = 16_000_000  # operations on short whole numbers
_PATIENT_PIVOTS, _PATIENT_WORK = 150, 500_000  # after either, the chosen rule gives way
_MOST_TABLES = 25

_ENDINGS = {
    "ok": "No entry of the bottom row is negative, so no edge leads to a better corner.",
    "infeasible": (
        "No point meets all the constraints. Given the variables’ signs, these cannot hold "
        "together: $conflict. Loosen or remove one of them."
    ),
    "unbounded": (
        "There is no best point. From ($point), moving in the direction ($ray) keeps to every "
        "constraint and improves the objective without end. A constraint may be missing."
    ),
    "not-converged": "The limit on work is reached after $pivots pivots, before the best corner.",
}


@short_repr("x", "value", "shadow_prices", "outcome")
@dataclass
class Optimum:
    """`x` is the best feasible point found, and None if there is none."""

    programme: Programme
    path: list[list[Fraction]]
    outcome: str = "ok"
    x: list[Fraction] | None = None
    shadow_prices: list[Fraction] | None = None  # the gain in the objective per unit of each bound
    ranges: list[tuple[Fraction | float, Fraction | float]] | None = None  # where each price holds
    ray: list[Fraction] | None = None
    conflict: list[int] = field(default_factory=list)
    cycled: bool = False
    hurried: bool = False  # whether the steepest edge took over from the chosen rule

    @property
    def value(self) -> Fraction | None:
        if self.x is None or self.outcome == "unbounded":
            return None
        return self.programme.value(self.x)

    @property
    def slacks(self) -> list[Fraction] | None:
        return self.x and [each.room(self.x) for each in self.programme.constraints]

    @property
    def pivots(self) -> int:
        return len(self.path) - 1

    def ending(self, table: Table | None = None) -> Step:
        values: dict[str, Value] = {"point": self.x, "ray": self.ray, "pivots": self.pivots}
        values["conflict"] = [self.programme.label(index) for index in self.conflict]
        title = "Optimal" if self.outcome == "ok" else self.outcome.replace("-", " ").capitalize()
        text = _ENDINGS[self.outcome]
        return Step(title, text, "", values, table, outcome=self.outcome, state=self.pivots)


@with_working
def linear_programme(programme: Any, rule: str = "dantzig") -> Calculation[Optimum]:
    """Solve a `programme`, as text or a list of lines, by the pivot `rule` "dantzig" or "bland".

    >>> best = linear_programme("max 3x + 5y; x <= 4; 2y <= 12; 3x + 2y <= 18")
    >>> str(best.value), [str(price) for price in best.shadow_prices]
    ('36', ['0', '3/2', '1'])
    """
    if isinstance(programme, list | tuple) and all(isinstance(line, str) for line in programme):
        programme = "\n".join(programme)
    programme = programme if isinstance(programme, Programme) else read_programme(programme)
    yield from map(Notice, programme.notices)
    bland = RULE.check(rule) == "bland"
    tableau = Tableau(programme)
    result = Optimum(programme, [tableau.point()])
    yield Step(
        "Make equations",
        "A slack variable takes up the gap in each inequality. Each row has one basic variable, "
        "which equals the row’s value; all the others are 0. That picks out one corner."
        + " A free variable is the difference of two that are at least 0."
        * bool(programme.free),
        "$equations",
        {"equations": tableau.equations()},
        method="Two-phase simplex",
        state=0,
    )
    if tableau.width > tableau.real and not (yield from _phase_one(tableau, result, bland)):
        return result
    sense = 1 if programme.maximise else -1
    gains = [programme.objective[index] * (sign * sense) for index, sign in tableau.parts]
    tableau.aim(gains, programme.constant * sense)
    z = programme.spare_letter()
    goal = Formula(z if programme.maximise else f"-{z}")
    yield Step(
        "Phase 2: improve the objective" if tableau.width > tableau.real else "Add the objective",
        "The bottom row holds the objective $z. A negative entry there marks a variable that would "
        "raise $goal." + " Minimising $z is maximising $goal." * (not programme.maximise),
        values={"goal": goal, "z": Formula(z)},
        table=tableau.table(goal),
    )
    yield from _climb(tableau, result, goal, bland)
    result.x = result.path[-1]
    yield result.ending(tableau.table(goal))
    if result.outcome == "ok":
        yield from _prices(tableau, result, sense)
    return result


def _phase_one(tableau: Tableau, result: Optimum, bland: bool) -> Calculation[bool]:
    """Reach a feasible corner, if there is one."""
    w = tableau.programme.spare_letter("wWQ")
    goal = Formula(f"-{w}")
    tableau.aim([Fraction(-(j >= tableau.real)) for j in range(tableau.width)], Fraction(0))
    yield Step(
        "Phase 1: find a feasible corner",
        "Some rows have no slack that can be basic, so each gets an artificial variable. Their "
        "sum measures how far the point is from meeting those rows. Drive it to 0.",
        f"{w} = $total = $value",
        {"total": Formula.join("+", tableau.symbols[tableau.real :]), "value": -tableau.entry(-1)},
        tableau.table(goal),
    )
    yield from _climb(tableau, result, goal, bland)
    if result.outcome == "ok" and tableau.entry(-1):
        # The rows with a price in phase 1 add up to a contradiction.
        result.outcome = "infeasible"
        units = enumerate(tableau.units)
        result.conflict = [i for i, j in units if tableau.entry(-1, j) != (j >= tableau.real)]
    if result.outcome != "ok":
        yield result.ending(tableau.table(goal))
        return False
    for row, basic in enumerate(tableau.basis):
        usable = (j for j in range(tableau.real) if tableau.rows[row][j])
        if basic >= tableau.real and (column := next(usable, None)) is not None:
            text = "$old is 0 but still basic. Swap it for $new, which moves nothing."
            values = {"old": tableau.symbols[basic], "new": tableau.symbols[column]}
            yield Step("Remove an artificial variable", text, values=values)
            tableau.pivot(row, column)
    tableau.in_play = tableau.real
    return True


def _climb(tableau: Tableau, result: Optimum, goal: Formula, bland: bool) -> Calculation[None]:
    seen: set[frozenset[int]] = set()
    careful = bland = bland and not result.hurried
    while (column := tableau.entering(careful)) is not None:
        is_long = result.pivots >= _PATIENT_PIVOTS or tableau.work > _PATIENT_WORK
        if is_long and not result.hurried:
            result.hurried, careful, bland = True, False, False
            yield Step(
                "Take the steepest edge from here",
                "This is a long walk. From now on, enter the variable that gains most for the "
                "distance moved along its edge. That takes longer to choose, but far fewer pivots.",
            )
        if result.hurried and not careful:
            column = tableau.steepest()
        if result.pivots >= MAX_PIVOTS or tableau.work > MAX_WORK:
            result.outcome = "not-converged"
            return
        if (basis := frozenset(tableau.basis)) in seen and not careful:
            careful = result.cycled = True
            yield Step(
                "Break the cycle",
                "These basic variables have come up before, so the same rule would go round for "
                "ever. Until the objective moves, take the first improving column instead. That "
                "is Bland’s rule, which cannot cycle.",
            )
            continue
        seen.add(basis)
        if not (ratios := tableau.ratios(column)):
            result.outcome, result.ray = "unbounded", tableau.edge(column)
            return
        row = min(ratios, key=lambda i: (ratios[i], tableau.basis[i]))
        values: dict[str, Value] = {
            "number": result.pivots + 1,
            "new": tableau.symbols[column],
            "old": tableau.symbols[tableau.basis[row]],
            "gain": -tableau.entry(-1, column),
            "ratio": ratios[row],
            "goal": goal,
        }
        table = tableau.table(goal, (row, column)) if result.pivots < _MOST_TABLES else None
        tableau.pivot(row, column)
        result.path.append(tableau.point())
        careful = bland or (careful and not ratios[row])
        yield Step(
            "Pivot $number: $new enters, $old leaves",
            "Each unit of $new raises $goal by $gain. Divide each row’s value by its positive "
            "entry in that column: the least ratio, $ratio, is where $old reaches 0. Divide that "
            "row by the pivot, in brackets, and clear the rest of the column. That leads to the "
            "next corner, and turns this tableau into the next.",
            r"\text{next corner: } $point \qquad $goal = $value",
            values | {"point": result.programme.named(result.path[-1]), "value": tableau.entry(-1)},
            table,
            state=result.pivots,
        )


def _prices(tableau: Tableau, result: Optimum, sense: int) -> Calculation[None]:
    units = list(zip(tableau.units, tableau.flips, strict=True))
    result.shadow_prices = [tableau.entry(-1, unit) * (flip * sense) for unit, flip in units]
    result.ranges = []
    rows = [(tableau.rows[i], j) for i, j in enumerate(tableau.basis) if not tableau.is_free(j)]
    for constraint, (unit, flip) in zip(result.programme.constraints, units, strict=True):
        lows: list[Fraction | float] = [-math.inf]
        highs: list[Fraction | float] = [math.inf]
        for row, basic in rows:
            if rate := row[unit] * flip:
                end = constraint.bound - Fraction(row[-2], rate)
                # An artificial variable left in a redundant row must stay at 0 both ways.
                lows += [end] * (rate > 0 or basic >= tableau.real)
                highs += [end] * (rate < 0 or basic >= tableau.real)
        result.ranges.append((max(lows), min(highs)))
    yield Step(
        "Read the shadow prices",
        "The bottom row’s entry in the column that each constraint started with as basic gives, "
        "but for its sign, how much the objective changes when that right-hand side grows by 1.",
        r"\text{shadow prices} = ($prices)",
        {"prices": result.shadow_prices},
    )
    if any(not row[-2] for row, _ in rows):
        yield Notice(
            "More constraints meet at the best corner than it needs. Other shadow prices fit it "
            "too, and each may hold in one direction only."
        )
    idle = (j for j in range(tableau.real) if not tableau.rows[-1][j] and j not in tableau.basis)
    if any(all(tableau.ratios(j).values()) and any(tableau.edge(j)) for j in idle):
        yield Notice("The best point is not unique: the objective is level along an edge from it.")
