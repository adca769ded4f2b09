"""Set WORKINGS_PRACTICE_SEEDS=1000 to try that many seeds of every topic."""

import hashlib
import math
import os
import re
from collections import Counter
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from scipy import stats

from webapp.datasets.examples import read_rows
from webapp.practice.sheets import PER_TOPIC, Assignment, Pack, Sheet
from webapp.practice.topics import TOPICS

SEEDS = range(int(os.environ.get("WORKINGS_PRACTICE_SEEDS", "12")))
each_topic = pytest.mark.parametrize("topic", TOPICS)

# Sheets that people already hold depend on these. If one changes, mend the code, not the digest.
PINNED = {
    "normal": "a97bf0e663cb0644",
    "binomial": "500cf9c57c31ce71",
    "poisson": "1fd23cb6c14a3ac3",
    "quantiles": "561667dd909df4c0",
    "matrices": "c32345b5f1cbcb18",
    "regression": "4246ca32fe10f125",
    "conditional-probability": "a7b1c7e7c1c6e2b2",
    "entropy": "a4237cbc407b5c69",
}


def sheet(topic, seed, student):
    return Sheet(Assignment([TOPICS[topic]], PER_TOPIC, seed), student)


def digest(topic):
    sheets = (sheet(topic, seed, student) for seed in (0, 1, 2027) for student in range(1, 41))
    asked = [(each.full_text, each.path, each.query) for s in sheets for each in s.questions]
    return hashlib.sha256(repr(asked).encode()).hexdigest()[:16]


@each_topic
def test_links_keep_their_questions(topic):
    assert digest(topic) == PINNED[topic]


def test_a_mixed_link_keeps_its_kinds():
    kinds = Assignment(list(TOPICS.values()), 2, 7).kinds
    assert "".join(str(kind) for _, kind in kinds) == "1423230214021413"


@each_topic
def test_keys_agree_with_solution_pages(ask, topic):
    for seed in SEEDS:
        questions = ask(f"/practice/{topic}", seed=seed, student=seed % 7)["answer"]["questions"]
        assert len(questions) == PER_TOPIC
        for question in questions:
            answer, places, url = question["answer"], question["places"], question["solution_url"]
            query = dict(parse_qsl(urlsplit(url).query))
            page = ask(urlsplit(url).path, mine=f"{answer:.{places + 3}f}", **query)
            key, _, item = query["check"].partition(":")
            held = np.ravel(page["answer"][key])
            assert answer == held[int(item == "x")]
            assert (page["outcome"], page["verdict"]["correct"]) == ("ok", True)
            assert abs(answer) >= 5 * 10**-places or (places == 0 and abs(answer) >= 1), url
            assert key not in ("probability", "r_squared") or answer < 0.999, url
            assert places or answer == pytest.approx(round(answer))
            assert re.search(r"decimal places?\.|whole number\.", question["text"])
            assert answer == pytest.approx(from_the_words(topic, question["text"]), rel=1e-9)


@each_topic
def test_students_get_different_sheets(topic):
    sheets = [[each.full_text for each in sheet(topic, 1, n).questions] for n in range(1, 201)]
    assert len(set(map(tuple, sheets))) == 200
    for versions in zip(*sheets, strict=True):
        assert Counter(versions).most_common(1)[0][1] < 30


def from_the_words(topic, text):
    """The answer by SciPy, from nothing but what the student reads."""
    words, _, figure = text.partition("\n")
    words = words.partition(" Give your answer")[0]
    numbers = [float(each) for each in re.findall(r"\d+(?:\.\d+)?", words)]
    return READERS[topic](words, numbers, figure)


def normal(words, numbers, _):
    mean, spread, *bounds = numbers
    x = stats.norm(mean, math.sqrt(spread) if "variance" in words else spread)
    if "differs" in words:
        return 2 * x.sf(mean + bounds[0])
    if "between" in words:
        return x.cdf(bounds[1]) - x.cdf(bounds[0])
    return x.cdf(*bounds) if "less than" in words else x.sf(*bounds)


def count(x, words, bounds):
    if "at least one" in words:
        return x.sf(bounds[0] - 1) / x.sf(0) if bounds else x.sf(0)
    if len(bounds) == 2:
        return x.cdf(bounds[1]) - x.cdf(bounds[0] - 1)
    (k,) = bounds
    ways = {"exactly": x.pmf(k), "at most": x.cdf(k), "fewer than": x.cdf(k - 1)}
    ways |= {"at least": x.sf(k - 1), "more than": x.sf(k)}
    return next(chance for phrase, chance in ways.items() if phrase in words)


def binomial(words, numbers, _):
    return count(stats.binom(int(numbers[0]), numbers[1]), words, numbers[2:])


def poisson(words, numbers, _):
    share = numbers.pop() / 60 if "minutes" in words else 1
    return count(stats.poisson(numbers[0] * share), words, numbers[1:])


def quantiles(words, numbers, _):
    if "critical" in words:
        return stats.t.interval(numbers[1] / 100, numbers[0] - 1)[1]
    if "guarantee" in words:
        return stats.expon.ppf(numbers[1] / 100, scale=numbers[0])
    if "stock" in words:
        return stats.poisson.ppf(numbers[1], numbers[0])
    x = stats.norm(*numbers[:2])
    return (x.isf if "exceeded" in words else x.ppf)(numbers[2] / 100)


def matrices(words, numbers, figure):
    if not figure:
        orders = np.reshape(numbers, (2, 3))
        return np.linalg.solve(orders[:, :2], orders[:, 2])[0]
    entries = [int(each) for each in re.findall(r"-?\d+", figure.replace("−", "-"))]
    a = np.reshape(entries, (math.isqrt(len(entries)), -1))
    return max(np.linalg.eigvals(a)) if "eigenvalue" in words else np.linalg.det(a)


def regression(words, numbers, figure):
    x, y = (np.array(line.split(", ")[1:], float) for line in figure.splitlines())
    fit = stats.linregress(x, y)
    if "predict" in words:
        return fit.intercept + fit.slope * numbers[-1]
    if "residual" in words:
        return np.std(y - fit.intercept - fit.slope * x, ddof=2)
    if "F statistic" in words:
        return (fit.slope / fit.stderr) ** 2
    return fit.rvalue**2 if "R²" in words else fit.slope


PHRASES = {
    "30 or under": ("age", "<=30"),
    "31 to 40": ("age", "31..40"),
    "over 40": ("age", ">40"),
    "is a student": ("student", "yes"),
    "not a student": ("student", "no"),
    "buys a": ("buys_computer", "yes"),
    "not buy": ("buys_computer", "no"),
    **{f"{level} income": ("income", level) for level in ("low", "medium", "high")},
    **{f"{level} credit": ("credit_rating", level) for level in ("fair", "excellent")},
}
CUSTOMERS = read_rows("customers")


def meeting(words):
    tests = [test for phrase, test in PHRASES.items() if phrase in words]
    return sum(all(row[name] == value for name, value in tests) for row in CUSTOMERS)


def conditional(words, numbers, figure):
    if figure:
        return meeting(words) / meeting(words.lower().partition("what is")[0])
    if "Factories" in words:
        joint = np.multiply(numbers[:3], numbers[3:])
        return joint[0] / joint.sum()
    share, hit, clear = numbers
    return share * hit / (share * hit + (100 - share) * (1 - clear))


def entropy(words, numbers, figure):
    def h(*names):
        groups = Counter(tuple(row[name] for name in names) for row in CUSTOMERS)
        return stats.entropy(list(groups.values()), base=2)

    if not figure:
        return stats.entropy(numbers, base=2)
    a, b = re.findall(r"\b(?:age|income|student|credit_rating|buys_computer)\b", words)[:2]
    if "gain" in words:
        return h(a) + h(b) - h(a, b)
    return h(a, b) - (h(b) if "remain" in words else 0)


READERS = dict(
    zip(
        TOPICS,
        (normal, binomial, poisson, quantiles, matrices, regression, conditional, entropy),
        strict=True,
    )
)


@each_topic
def test_a_worked_key_has_every_step_that_its_question_names(app, topic):
    pack = Pack(Assignment([TOPICS[topic]], PER_TOPIC, 1), range(1, 2))
    with app.test_request_context():
        for solution in pack.solutions(pack.sheets[0]):
            keys = {step.key for step in solution.steps}
            assert keys >= set(solution.question.steps)
            assert keys
            assert "The mean and variance" not in [step.title for step in solution.steps]
