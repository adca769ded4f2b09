"""Conditional probability and entropy: from the Customers table, and from stated shares."""

from collections.abc import Mapping
from functools import partial

from mathcore.wording import listed
from mathcore.worked import Table
from webapp.datasets.examples import read_rows
from webapp.practice.question import Draws, PracticeTopic, Question, percent

# What is said of a customer with each value of each column.
_TRAITS = {
    "age": {"<=30": "is 30 or under", "31..40": "is aged 31 to 40", ">40": "is over 40"},
    "income": {level: f"has a {level} income" for level in ("low", "medium", "high")},
    "student": {"yes": "is a student", "no": "is not a student"},
    "credit_rating": {
        "fair": "has a fair credit rating",
        "excellent": "has an excellent credit rating",
    },
    "buys_computer": {"yes": "buys a computer", "no": "does not buy a computer"},
}
_COLUMNS = tuple(_TRAITS)
_ROWS = read_rows("customers")
_CUSTOMERS = Table(_COLUMNS, [[row[name] for name in _COLUMNS] for row in _ROWS])
_CHOSEN = "One of the 14 customers in the table is chosen at random."
_SCREENS = (
    ("of the cattle in a region carry a virus", "an animal", "carries the virus"),
    ("of the welds in a pipeline are cracked", "a weld", "is cracked"),
    ("of the wells in a valley are polluted", "a well", "is polluted"),
)
_COLLECTIONS = (
    ("A bag holds {} marbles.", "the colour of a marble", ("red", "blue", "green", "white")),
    ("A diary records {} days.", "the weather on a day", ("sunny", "cloudy", "wet", "foggy")),
    ("A shelf holds {} books.", "the language of a book", ("French", "Greek", "Hindi", "Welsh")),
)


def _customers(problem: str, question: str, key: str) -> Question:
    query = {"q": question}
    return Question(problem, "/tables/customers", query, key, figure=_CUSTOMERS, setting=_CHOSEN)


def _traits(draws: Draws, conditions: int) -> tuple[dict[str, str], dict[str, str]]:
    """An event and a condition, such that some who meet the condition meet it and some do not."""
    while True:
        asked, *known = draws.several(_COLUMNS, 1 + conditions)
        model = draws.pick(_ROWS)
        alike = [row for row in _ROWS if all(row[name] == model[name] for name in known)]
        if any(row[asked] != model[asked] for row in alike):
            return {asked: model[asked]}, {name: model[name] for name in known}


def _said(traits: Mapping[str, str]) -> str:
    return " and ".join(_TRAITS[name][value] for name, value in traits.items())


def _typed(traits: Mapping[str, str]) -> str:
    return ", ".join(f"{name}={value}" for name, value in traits.items())


def _joint(draws: Draws) -> Question:
    event, given = _traits(draws, 1)
    problem = f"What is the probability that the customer {_said(event | given)}?"
    return _customers(problem, _typed(event | given), "probability")


def _conditional(conditions: int, draws: Draws) -> Question:
    event, given = _traits(draws, conditions)
    problem = f"Given that the customer {_said(given)}, what is the probability that this person"
    question = f"{_typed(event)} | {_typed(given)}"
    return _customers(f"{problem} {_said(event)}?", question, "probability")


def _screening(draws: Draws) -> Question:
    share, one, has_it = draws.pick(_SCREENS)
    prevalence, hit, clear = draws.between(2, 15), draws.between(80, 99), draws.between(80, 98)
    return Question(
        f"Suppose that {prevalence}% {share}. If {one} {has_it}, a test is positive with "
        f"probability {percent(hit)}; if not, it is negative with probability {percent(clear)}. "
        f"Given that {one} tests positive, what is the probability that it {has_it}?",
        "/lessons/bayes",
        {"model": "test", "prevalence": percent(prevalence)}
        | {"sensitivity": percent(hit), "specificity": percent(clear)},
    )


def _suppliers(draws: Draws) -> Question:
    goods = draws.pick(("tiles", "hinges", "jars", "cables"))
    first, second = draws.between(35, 55, 5), draws.between(15, 30, 5)
    shares = sorted((first, second, 100 - first - second), reverse=True)
    # The largest supplier is also the worst, so the page's headline is the answer.
    faults = sorted(draws.several(range(1, 10), 3), reverse=True)
    return Question(
        f"Factories A, B and C make {listed([f'{each}%' for each in shares])} of a firm’s "
        f"{goods}. Of what they make, {listed([f'{each}%' for each in faults])} respectively are "
        f"faulty. Given that one of the {goods} is faulty, what is the probability that "
        "A made it?",
        "/lessons/bayes",
        {"hypotheses": "A, B, C", "prior": ", ".join(map(percent, shares))}
        | {"likelihood": ", ".join(map(percent, faults))},
    )


def _mixture(fewest: int, most: int, draws: Draws) -> Question:
    story, what, names = draws.pick(_COLLECTIONS)
    size = draws.between(fewest, most)
    # Counts two or more apart, since an even mix needs no working.
    sizes = draws.several(range(draws.between(1, 2), 15, 2), size)
    counts = dict(zip(draws.several(names, size), sizes, strict=True))
    contents = listed([f"{count} {name}" for name, count in counts.items()])
    return Question(
        f"{story.format(contents)} What is the entropy, in bits, of {what} chosen at random?",
        "/lessons/spread",
        {"labels": " ".join(name for name, count in counts.items() for _ in range(count))},
        "bits",
        steps=("entropy",),
    )


def _joint_entropy(draws: Draws) -> Question:
    names = draws.several(_COLUMNS, 2)
    question = f"H({', '.join(names)})"
    problem = f"What is the joint entropy of {listed(names)}, {question}, in bits?"
    return _customers(problem, question, "bits")


def _conditional_entropy(draws: Draws) -> Question:
    asked, known = draws.several(_COLUMNS, 2)
    question = f"H({asked} | {known})"
    problem = f"How many bits of uncertainty about {asked} remain once {known} is known? That is,"
    return _customers(f"{problem} find {question}.", question, "bits")


def _gain(draws: Draws) -> Question:
    while True:
        target, by = draws.several(_COLUMNS, 2)
        # Credit rating says next to nothing about the other columns.
        if "credit_rating" not in (target, by) or "buys_computer" in (target, by):
            break
    problem = f"A decision tree for {target} splits on {by}. What is the information gain, in bits?"
    return _customers(problem, f"I({target}; {by})", "bits")


CONDITIONAL = PracticeTopic(
    "conditional-probability",
    "Conditional probability",
    "Joint and conditional probabilities from a table, and Bayes’ rule.",
    (_joint, partial(_conditional, 1), partial(_conditional, 2), _screening, _suppliers),
    position=70,
)
ENTROPY = PracticeTopic(
    "entropy",
    "Entropy",
    "Entropy from counts; joint entropy, conditional entropy and information gain from a table.",
    (partial(_mixture, 2, 2), partial(_mixture, 3, 4), _joint_entropy, _conditional_entropy, _gain),
    position=80,
)
