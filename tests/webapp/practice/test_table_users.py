"""Students who work from printed tables, simulated in decimals from the words of each question.

Set WORKINGS_PRACTICE_SEEDS=50 to try that many packs of 30.
"""

import csv
import io
import math
import os
import re
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal
from functools import cache
from itertools import count
from xml.etree import ElementTree

import pytest
from scipy import special, stats

SEEDS = range(1, 1 + int(os.environ.get("WORKINGS_PRACTICE_SEEDS", "1")))
STUDENTS = 30


def to(places, number, rounding=ROUND_HALF_UP):
    return Decimal(number).quantize(Decimal(10) ** -places, rounding)


@cache
def z_table():
    """Areas from 0 to z, which is the layout least like the site's own."""
    return {Decimal(k) / 100: to(4, special.ndtr(k / 100) - 0.5) for k in range(400)}


def normal(words, numbers):
    mean, spread, *bounds = numbers
    sd = spread.sqrt() if "variance" in words else spread

    def below(x):
        z = to(2, (x - mean) / sd)
        return Decimal("0.5") + z_table()[abs(z)].copy_sign(z)

    if "differs" in words:
        yield 2 * (1 - below(mean + bounds[0]))
    elif "between" in words:
        yield below(bounds[1]) - below(bounds[0])
    else:
        yield below(*bounds) if "less than" in words else 1 - below(*bounds)


def counted(variable, words, bounds):
    """From cumulative tables of three and four figures; for one value, from its own entry too."""
    for places in (3, 4):

        def f(k, places=places):
            return to(places, variable.cdf(int(k)))

        if "at least one" in words:
            yield (1 - f(bounds[0] - 1)) / (1 - f(0)) if bounds else 1 - f(0)
        elif len(bounds) == 2:
            yield f(bounds[1]) - f(bounds[0] - 1)
            yield sum(
                to(places, variable.pmf(k)) for k in range(int(bounds[0]), int(bounds[1]) + 1)
            )
        else:
            (k,) = bounds
            terms = [to(places, variable.pmf(x)) for x in range(int(k) + 1)]
            ways = {
                "exactly": (f(k) - f(k - 1), terms[-1]),
                "at most": (f(k), sum(terms)),
                "fewer than": (f(k - 1), sum(terms[:-1])),
                "at least": (1 - f(k - 1), 1 - sum(terms[:-1])),
                "more than": (1 - f(k), 1 - sum(terms)),
            }
            yield from next(found for phrase, found in ways.items() if phrase in words)


def binomial(words, numbers):
    return counted(stats.binom(int(numbers[0]), float(numbers[1])), words, numbers[2:])


def poisson(words, numbers):
    mean = numbers[0] * numbers.pop() / 60 if "minutes" in words else numbers[0]
    return counted(stats.poisson(float(mean)), words, numbers[1:])


def quantiles(words, numbers):
    if "critical" in words:
        yield to(3, stats.t.interval(float(numbers[1]) / 100, int(numbers[0]) - 1)[1])
    elif "guarantee" in words:
        yield -numbers[0] * (1 - numbers[1] / 100).ln()
    elif "stock" in words:
        for places in (3, 4):
            table = (to(places, special.pdtr(k, float(numbers[0]))) for k in count())
            yield next(k for k, entry in enumerate(table) if entry >= numbers[1])
    else:
        mean, sd, percent = numbers
        area = (50 - percent if "exceeded" in words else percent - 50) / 100
        gaps = {z: abs(entry - abs(area)) for z, entry in z_table().items()}
        least = min(gaps.values())
        scores = [z for z, gap in gaps.items() if gap == least]
        scores += [sum(scores) / len(scores), to(3, special.ndtri(0.5 + float(abs(area))))]
        yield from (mean + z.copy_sign(area) * sd for z in scores)


def written(user, question):
    """What they write: their result in full, or rounded either usual way to the places asked."""
    words = question["text"].partition(" Give your answer")[0]
    numbers = list(map(Decimal, re.findall(r"\d+(?:\.\d+)?", words)))
    places = question["places"]
    results = list(user(words, numbers))
    rounded = {to(places, x, way) for x in results for way in (ROUND_HALF_UP, ROUND_HALF_EVEN)}
    return rounded, {to(places + 2, x).normalize() for x in results}


def moodle_mark(element, number):
    """The first answer whose tolerance holds the number decides, as in Moodle."""
    for answer in element.findall("answer"):
        value, tolerance = (float(answer.findtext(tag)) for tag in ("text", "tolerance"))
        if abs(float(number) - value) <= tolerance + 1e-12:
            return answer.get("fraction")
    return "0"


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("user", [normal, binomial, poisson, quantiles])
def test_a_table_user_is_right_on_the_sheet_in_the_key_and_in_moodle(client, ask, user, seed):
    pack = {"topics": user.__name__, "students": STUDENTS, "seed": seed}
    sheets = ask("/practice/pack", **pack)["answer"]["sheets"]
    quiz = ElementTree.fromstring(client.get("/practice/moodle.xml", query_string=pack).data)
    moodle = quiz.findall("question[@type='numerical']")
    text = client.get("/practice/answers.csv", query_string=pack).data.decode("utf-8-sig")
    key = csv.DictReader(io.StringIO(text))
    for student, sheet in enumerate(sheets):
        attempts = []
        for place, question in enumerate(sheet["questions"]):
            rounded, in_full = written(user, question)
            row, element = next(key), moodle[place * STUDENTS + student]
            listed = {row["rounded"], *filter(None, row["also_right"].split(" or "))}
            assert rounded <= set(map(Decimal, listed)), question
            assert {moodle_mark(element, x) for x in rounded | in_full} == {"100"}, question
            attempts.append(
                sorted(rounded | in_full, key=lambda x: -abs(float(x) - question["answer"]))
            )
            # The allowance is for tables, and is no wider a tolerance.
            reach = 5 * 10 ** -question["places"]
            assert all(math.isclose(float(x), question["answer"], abs_tol=reach) for x in listed)
        for turn in range(max(map(len, attempts)) if len(SEEDS) > 1 else 1):
            mine = {f"mine{n}": f"{x[turn % len(x)]:f}" for n, x in enumerate(attempts, 1)}
            query = {"seed": seed, "student": student + 1, **mine}
            page = client.get(f"/practice/{user.__name__}", query_string=query).text
            assert "5 of 5 right" in page, query


def test_every_form_of_the_key_lists_what_a_table_gives(client, ask):
    pack = {"topics": "normal", "students": 6}
    sheets = ask("/practice/pack", **pack)["answer"]["sheets"]
    others = [x for sheet in sheets for each in sheet["questions"] for x in each["also_right"]]
    assert others
    for name in ("answers", "key", "key.tex"):
        text = client.get(f"/practice/{name}", query_string=pack).text
        assert all(re.search(rf"(or|give) {x:.3f}", text) for x in others)


def test_a_question_in_bits_does_not_take_nats(client, ask):
    bits = ask("/practice/entropy")["answer"]["questions"][0]["answer"]
    page = client.get("/practice/entropy", query_string={"mine1": f"{bits * math.log(2):.3f}"}).text
    assert ("0 of 5 right" in page, "in nats" in page) == (True, True)
