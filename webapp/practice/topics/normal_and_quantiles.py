"""Normal probabilities, and quantiles."""

from functools import partial

from webapp.practice.question import Draws, PracticeTopic, Question, percent

# What is measured, of what, its unit, the possible means and standard deviations.
_MEASURES = (
    ("mass", "a loaf from one bakery", "g", range(760, 841, 5), (8, 10, 12, 15, 20)),
    ("volume", "the juice in a carton", "ml", range(490, 521, 2), (4, 5, 8, 10)),
    ("height", "a sunflower in one field", "cm", range(150, 221, 5), (10, 12, 15, 20, 25)),
    ("duration", "a ferry crossing", "minutes", range(70, 121, 2), (4, 5, 8, 10)),
    ("length", "a trout in one lake", "mm", range(280, 381, 5), (15, 20, 25, 30)),
    ("life", "a torch battery", "hours", range(60, 121, 4), (4, 5, 6, 8, 10)),
    ("mass", "an apple from one orchard", "g", range(140, 201, 5), (8, 10, 12, 15)),
)


class _Normal:
    def __init__(self, draws: Draws) -> None:
        self.measure, self.thing, self.unit, means, sigmas = draws.pick(_MEASURES)
        self.mu, self.sigma = draws.pick(means), draws.pick(sigmas)

    def gap(self, draws: Draws) -> int:
        """A whole distance from the mean, whose z-score is in a printed table."""
        gaps = range(self.sigma // 4 + 1, 9 * self.sigma // 4 + 1)
        return draws.pick([gap for gap in gaps if 100 * gap % self.sigma == 0])

    def story(self, spread: str = "") -> str:
        return (
            f"The {self.measure} of {self.thing} is normally distributed, with mean {self.mu} "
            f"{self.unit} and {spread or f'standard deviation {self.sigma} {self.unit}'}."
        )

    def chance(self, words: str, event: str, variance: bool = False) -> Question:
        spread = {"variance": str(self.sigma**2)} if variance else {"sigma": str(self.sigma)}
        story = self.story(f"variance {self.sigma**2}" * variance)
        return Question(
            f"{story} What is the probability that the {self.measure} {words}?",
            "/distributions/normal",
            {"mu": str(self.mu), **spread, "event": event},
            plan=f"X is normal with mean {self.mu} and standard deviation {self.sigma}.",
        )

    def quantile(self, words: str, level: int) -> Question:
        return Question(
            f"{self.story()} {words}",
            "/distributions/normal",
            {"mu": str(self.mu), "sigma": str(self.sigma), "probs": percent(level)},
            "icdf",
            places=1,
            plan=f"The value wanted has {level}% of the distribution below it.",
        )


def _one_tail(word: str, sign: str, draws: Draws, variance: bool = False) -> Question:
    normal = _Normal(draws)
    x = normal.mu + draws.pick((-1, 1)) * normal.gap(draws)
    return normal.chance(f"is {word} than {x} {normal.unit}", f"X {sign} {x}", variance)


def _between(draws: Draws) -> Question:
    normal = _Normal(draws)
    low, high = normal.mu - normal.gap(draws), normal.mu + normal.gap(draws)
    return normal.chance(f"is between {low} and {high} {normal.unit}", f"{low} < X < {high}")


def _outside(draws: Draws) -> Question:
    normal = _Normal(draws)
    gap = normal.gap(draws)
    words = f"differs from the mean by more than {gap} {normal.unit}, in either direction"
    return normal.chance(words, f"X < {normal.mu - gap} or X > {normal.mu + gap}")


def _percentile(draws: Draws) -> Question:
    normal, level = _Normal(draws), draws.pick((5, 10, 20, 25, 30, 40, 60, 70, 75, 80, 90))
    words = f"Find the {level}th percentile of the {normal.measure}, in {normal.unit}."
    return normal.quantile(words, level)


def _exceeded(draws: Draws) -> Question:
    normal, share = _Normal(draws), draws.pick((1, 2, 5, 10, 15, 20, 25))
    words = f"What {normal.measure}, in {normal.unit}, is exceeded only {share}% of the time?"
    return normal.quantile(words, 100 - share)


def _critical_t(draws: Draws) -> Question:
    measure, thing, *_ = draws.pick(_MEASURES)
    size = draws.between(5, 31)
    level, below = draws.pick(((80, "0.9"), (90, "0.95"), (95, "0.975"), (99, "0.995")))
    return Question(
        f"The {measure} of {thing} is normally distributed, with unknown mean and standard "
        f"deviation. From a sample of {size} you want a two-sided {level}% confidence interval "
        "for the mean. What positive critical value of t does it use?",
        "/distributions/t",
        {"df": str(size - 1), "probs": below},
        "icdf",
        plan=f"There are {size} − 1 degrees of freedom. Each tail takes half of the "
        f"{100 - level}%, which leaves {below} below the critical value.",
    )


def _guarantee(draws: Draws) -> Question:
    thing = draws.pick(("pump", "printer", "kettle", "router", "drill"))
    mean, share = draws.between(40, 200, 5), draws.pick((2, 4, 5, 8, 10, 15, 20))
    return Question(
        f"The life of a {thing} is exponentially distributed, with a mean of {mean} months. How "
        f"many months should its guarantee last, if {share}% are to fail under guarantee?",
        "/distributions/exponential",
        {"scale": str(mean), "probs": percent(share)},
        "icdf",
        places=2,
        plan=f"The mean is the scale. The life wanted has {share}% of the distribution below it.",
    )


def _stock(draws: Draws) -> Question:
    goods = draws.pick(("birthday cakes", "bicycle chains", "umbrellas", "road atlases"))
    mean, level = draws.between(4, 18) / 2, draws.pick((80, 85, 90, 95, 98, 99))
    return Question(
        f"The weekly demand for {goods} at a shop has a Poisson distribution with mean {mean:g}. "
        f"What is the smallest stock that meets a week’s demand with probability at least "
        f"{percent(level)}?",
        "/distributions/poisson",
        {"lam": f"{mean:g}", "probs": percent(level)},
        "icdf",
        places=0,
        plan=f"The stock is the first x at which P(X ≤ x) reaches {percent(level)}.",
    )


_below, _above = partial(_one_tail, "less", "<"), partial(_one_tail, "more", ">")
NORMAL = PracticeTopic(
    "normal",
    "Normal probabilities",
    "One tail, two tails and intervals, from a standard deviation or a variance.",
    (_below, _above, _between, _outside, partial(_above, variance=True)),
    position=10,
)
QUANTILES = PracticeTopic(
    "quantiles",
    "Quantiles",
    "Percentiles, cut-offs, critical values, guarantees and stock levels.",
    (_percentile, _exceeded, _critical_t, _guarantee, _stock),
    position=40,
)
