import random
import string

from mathcore.errors import did_you_mean, suggestion


def test_a_name_with_one_slip_is_offered_first():
    rng = random.Random(1)
    for _ in range(300):
        known = ["".join(rng.choices(string.ascii_letters, k=8)) for _ in range(12)]
        meant, at = rng.choice(known), rng.randrange(7)
        before, (a, b), after = meant[:at], meant[at : at + 2], meant[at + 2 :]
        for typed in (before + b + after, before + b + a + after, meant.swapcase()):
            assert did_you_mean(typed, known).startswith(f"Did you mean “{meant}”")


def test_names_that_differ_only_in_capitals_are_all_offered():
    assert did_you_mean("rat", ["Rate", "rate", "n"]) == "Did you mean “Rate” or “rate”?"


def test_a_part_of_a_long_name_finds_it():
    assert did_you_mean("pay", ["age", "Gross pay in 2024"]) == "Did you mean “Gross pay in 2024”?"


def test_with_nothing_near_the_first_few_are_listed():
    assert did_you_mean("zzz", ["a", "b"]) == ""
    assert suggestion("zzz", ["a", "b"]) == "Choose from “a”, “b”."
    assert suggestion("zzz", list("abcdefghijk")).endswith("“j”, ….")
    assert suggestion("zzz", []) == "There are none to choose from."
