"""Binomial and Poisson probabilities."""

from functools import partial

from webapp.practice.question import Draws, PracticeTopic, Question, percent

# Each story, and what its successes do.
_TRIALS = (
    ("A gardener sows {n} seeds. Each sprouts with probability {p}", "of the seeds sprout"),
    ("An archer shoots {n} arrows. Each hits the gold with probability {p}", "arrows hit the gold"),
    ("A survey rings {n} homes. Each answers with probability {p}", "of the homes answer"),
    ("A café serves {n} people. Each pays by card with probability {p}", "of them pay by card"),
    ("A line runs {n} trains a day. Each is on time with probability {p}", "trains are on time"),
    ("A player takes {n} free throws. Each scores with probability {p}", "of the throws score"),
)
_RARE = (
    ("A box holds {n} bulbs. Each is faulty with probability {p}", "bulb is faulty"),
    ("A tray holds {n} eggs. Each is cracked with probability {p}", "egg is cracked"),
    ("You hold tickets in {n} raffles. Each wins with probability {p}", "ticket wins"),
)
# What happens, what is counted, and over what.
_STREAMS = (
    ("Calls reach a help desk", "calls", "hour"),
    ("Customers enter a bookshop", "customers", "hour"),
    ("Meteors cross the night sky", "meteors", "hour"),
    ("Lorries pass a farm gate", "lorries", "hour"),
    ("Flaws occur in a roll of cloth", "flaws", "roll"),
    ("Misprints occur in a magazine", "misprints", "issue"),
)
_SIGNS = {"exactly": "=", "at most": "<=", "fewer than": "<", "at least": ">=", "more than": ">"}
_LOW, _HIGH = ("at most", "fewer than"), ("at least", "more than")


def _binomial(story: str, n: int, p: int, words: str, event: str) -> Question:
    return Question(
        f"{story.format(n=n, p=percent(p))}, independently of the others. What is the "
        f"probability that {words}?",
        "/distributions/binomial",
        {"n": str(n), "p": percent(p), "event": event},
        plan=f"X counts successes in {n} trials, so it is binomial with p = {percent(p)}.",
    )


def _trials(draws: Draws) -> tuple[str, str, int, int, int]:
    """The last is a count near the mean, and clear of both ends."""
    story, success = draws.pick(_TRIALS)
    n, p = draws.between(7, 14), draws.between(25, 75, 5)
    near = (n * p + 50) // 100 + draws.between(-1, 1)
    return story, success, n, p, min(max(near, 2), n - 2)


def _successes(phrases: tuple[str, ...], draws: Draws) -> Question:
    story, success, n, p, k = _trials(draws)
    phrase = draws.pick(phrases)
    return _binomial(story, n, p, f"{phrase} {k} {success}", f"X {_SIGNS[phrase]} {k}")


def _successes_between(draws: Draws) -> Question:
    story, success, n, p, k = _trials(draws)
    low, high = k - 1, min(k + draws.between(1, 2), n - 1)
    words = f"at least {low} but no more than {high} {success}"
    return _binomial(story, n, p, words, f"{low} <= X <= {high}")


def _any_success(draws: Draws) -> Question:
    story, success = draws.pick(_RARE)
    n, p = draws.between(6, 24), draws.between(2, 12)
    return _binomial(story, n, p, f"at least one {success}", "X >= 1")


def _poisson(stream: str, rate: str, asked: str, mean: str, event: str, why: str = "") -> Question:
    return Question(
        f"{stream} at random and independently, at an average of {rate}. {asked}",
        "/distributions/poisson",
        {"lam": mean, "event": event},
        plan=f"The count X is Poisson with mean {why}{mean}.",
    )


def _arrivals(phrases: tuple[str, ...], draws: Draws) -> Question:
    stream, things, span = draws.pick(_STREAMS)
    tenths, phrase = draws.between(15, 60), draws.pick(phrases)
    mean, k = f"{tenths / 10:g}", max(tenths // 10 + draws.between(-1, 1), 2)
    asked = f"What is the probability of {phrase} {k} {things} in one {span}?"
    return _poisson(stream, f"{mean} per {span}", asked, mean, f"X {_SIGNS[phrase]} {k}")


def _part_of_an_hour(draws: Draws) -> Question:
    stream, things, _ = draws.pick([each for each in _STREAMS if each[2] == "hour"])
    minutes, halves = draws.pick((5, 6, 10, 15, 30)), draws.between(3, 9)
    rate, phrase = 30 * halves // minutes, draws.pick(("exactly", *_LOW))
    k = max(halves // 2 + draws.between(0, 1), 2)
    asked = f"What is the probability of {phrase} {k} {things} in {minutes} minutes?"
    event, why = f"X {_SIGNS[phrase]} {k}", f"{rate} × {minutes}/60 = "
    return _poisson(stream, f"{rate} per hour", asked, f"{halves / 2:g}", event, why)


def _given_some(draws: Draws) -> Question:
    stream, things, span = draws.pick(_STREAMS)
    mean, k = f"{draws.between(10, 30) / 10:g}", draws.between(2, 4)
    asked = (
        f"In one {span} there is known to be at least one. What is the probability that there "
        f"are at least {k} {things}?"
    )
    return _poisson(stream, f"{mean} per {span}", asked, mean, f"X >= {k} given X >= 1")


_SIMPLE = (("exactly",), _LOW, _HIGH)
BINOMIAL = PracticeTopic(
    "binomial",
    "Binomial probabilities",
    "Exactly, at most, at least and between, in a fixed number of trials.",
    (*(partial(_successes, each) for each in _SIMPLE), _successes_between, _any_success),
    position=20,
)
POISSON = PracticeTopic(
    "poisson",
    "Poisson probabilities",
    "Counts of random events, with a change of interval and a condition.",
    (*(partial(_arrivals, each) for each in _SIMPLE), _part_of_an_hour, _given_some),
    position=30,
)
