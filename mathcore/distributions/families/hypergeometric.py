"""The hypergeometric distribution."""

import math

from mathcore.distributions.base import Distribution
from mathcore.distributions.families.binomial import Binomial, log_binomial_mass
from mathcore.distributions.metadata import Alternative, Excel, Formulas, Moments, example, summed
from mathcore.distributions.shapes.mass_table import MassTable
from mathcore.distributions.shared_params import COUNT
from mathcore.distributions.special import beta
from mathcore.distributions.special.arrays import Values, log_ratio
from mathcore.errors import InputError
from mathcore.params import Domain, Param

_DRAWS = Domain(0, 2e9, whole=True)  # keeps the table of masses to a few million at worst


class Hypergeometric(MassTable):
    story = (
        "The number of white balls you get when drawing from an urn without putting any back. An "
        "inspector who tests 50 parts from a lot with 20 bad and 480 good ones is doing just that."
    )
    synonyms = (
        "without replacement, urn, lottery, cards, deck, aces, marbles, balls, committee, "
        "acceptance sampling, lotto, drawn from a bag"
    )
    params = (
        Param("m", "m", "White balls (successes) in the urn", COUNT, 20, (0, 100)),
        Param("n", "n", "Black balls (failures) in the urn", COUNT, 480, (0, 500)),
        Param("k", "k", "Balls drawn", _DRAWS, 50, (0, 100)),
    )
    alternatives = (
        Alternative(
            Param("total", "N", "All balls in the urn", COUNT, typical=(1, 600)),
            "n",
            "$total - $m",
            lambda total, given: _black_balls(total, given.m),
            lambda n, given: n + given.m,
        ),
    )
    examples = {
        "50 parts from a lot with 20 bad": example(
            "X <= 1", "0, 1, 2", "0.5, 0.95", m=20, n=480, k=50
        ),
        "Matches in a 6-from-49 lottery": example("X >= 3", "0, 3, 6", "0.5, 0.99", m=6, n=43, k=6),
    }
    related = {
        "binomial": "Putting each ball back before the next draw gives the binomial.",
        "beta-binomial": "Putting each ball back with another like it gives the beta-binomial.",
    }
    in_scipy = "hypergeom($m + $n, $m, $k)"
    in_r = "hyper(m = $m, n = $n, k = $k)"
    in_excel = Excel(
        "HYPGEOM.DIST($x, $k, $m, $m + $n, $cumulative)",
        sf="HYPGEOM.DIST($k - $x - 1, $k, $n, $m + $n, TRUE)",
    )
    m: float
    n: float
    k: float

    def _prepare(self) -> None:
        self._total = self.m + self.n
        if self.k > self._total:
            raise InputError(
                "k", f"The urn holds only {self._total:.0f} balls. Draw at most that many."
            )

    def _support(self) -> tuple[float, float]:
        return max(0.0, self.k - self.n), min(self.k, self.m)

    def _ratio(self, x: Values) -> Values:
        return (self.m - x) * (self.k - x) / ((x + 1.0) * (x + (self.n - self.k + 1)))

    def _rises_until(self) -> tuple[int, int]:
        return divmod((int(self.k) + 1) * (int(self.m) + 1), int(self._total) + 2)

    def _span(self) -> tuple[float, float, float]:
        top = self._rises_until()[0]
        reach = int(40 * math.sqrt(min(top + 1, self.k / 4))) + 600
        return max(self.support[0], top - reach), top, min(self.support[1], top + reach)

    def _log_far_mass(self, x: Values) -> Values:
        drawn, left = self.k, self._total - self.k
        chance = beta.Split.from_odds(drawn / left, log_ratio(drawn, left))
        return (
            log_binomial_mass(x, self.m, chance)
            + log_binomial_mass(drawn - x, self.n, chance)
            - log_binomial_mass(drawn, self._total, chance)
        )

    def _moments(self) -> Moments:
        # Whole numbers keep these polynomials exact.
        m, n, k, total = int(self.m), int(self.n), int(self.k), int(self._total)
        product = k * m * n * (total - k)
        variance = product / (total**2 * (total - 1))
        if total <= 3:  # only two values are possible, and the general forms divide by 0
            p = k * m / total - self.support[0]
            return Moments(k * m / total, variance, (1 - 2 * p) / variance**0.5, 1 / variance - 6)
        skewness = (n - m) * (total - 2 * k) / (total - 2) * math.sqrt((total - 1) / product)
        lead = (total - 1) * total**2 * (total * (total + 1) - 6 * m * n - 6 * k * (total - k))
        excess = (lead + 6 * product * (5 * total - 6)) / (product * (total - 2) * (total - 3))
        return Moments(k * m / total, variance, skewness, excess)

    def _peak(self) -> float | None:
        top, remainder = self._rises_until()
        return top if remainder else None

    def _approximations(self) -> dict[str, Distribution]:
        if not self._total:
            return {}
        return {"Binomial, as if drawn with replacement": Binomial(self.k, self.m / self._total)}

    def _formulas(self) -> Formulas:
        mass = r"\frac{\binom{$m}{$x} \cdot \binom{$n}{$k - $x}}{\binom{$m + $n}{$k}}"
        return Formulas(
            support=r"$x \in \{\max(0, $k - $n), \ldots, \min($k, $m)\}",
            pdf=mass,
            cdf=summed(mass, "0", "$x"),
            sf=summed(mass, "$x + 1", "$k"),
            mean=r"\frac{$k \cdot $m}{$m + $n}" if self._total else "0",
            variance=r"\frac{$k \cdot $m \cdot $n \cdot ($m + $n - $k)}"
            r"{($m + $n)^2 \cdot ($m + $n - 1)}"
            if self._total > 1
            else "0",
        )


def _black_balls(total: float, white: float) -> float:
    if total < white:
        raise InputError(
            "total", f"The urn must hold at least its {white:.0f} white balls. Raise it."
        )
    return total - white
