"""What books print in and round a list: an exercise's number, 1 pm, 85p, 5'4", 2·5 and 5(3)."""

import re
from decimal import Decimal

from mathcore.errors import AmbiguityError, quoted
from mathcore.reading.typed.notation import unnumbered

_START = r"(?<![\w.,:])"
_EXERCISE = re.compile(r"(?m)^ *([0-9]{1,3}[.)]|\([0-9]{1,3}\)(?= +[^\W\d])) +(?=\S)")
_CLOCK = re.compile(
    rf"(?i){_START}(1[0-2]|0?[0-9])(?:[:.]([0-5][0-9]))? ?([ap]\.?m\b\.?|noon|midnight)"
)
_HEIGHT = re.compile(
    rf"{_START}([0-9]) ?(?:['’′]|ft|feet|foot)"
    r"(?: ?((?:1[01]|[0-9])(?:\.[0-9]{1,3})?) ?(?:[\"”″]|''|’’|in(?:ch(?:es)?|s)?\b))?"
)
_ORDINAL = re.compile(r"(?<![\w.])([0-9]{1,9}(?:\.[0-9]{1,9})?)(?:st|nd|rd|th)\b")
_COIN = re.compile(r"(?<![\w.£$€])([0-9]{1,4})(p|c|¢)(?!\w)")
_RAISED_POINT = re.compile(r"(?<![0-9.·])([0-9]++)·([0-9]++)(?![·^]|\.[0-9])")
_REPEATED = re.compile(
    r"(?<![\w.])([-−]?[0-9]{1,15}(?:\.[0-9]{1,15})?)(?:\(([0-9]{1,4})\)|x([0-9]{1,4}))(?![^\s,;])"
)


def resolve_spellings(text: str, field: str) -> tuple[str, list[str]]:
    """The text with plain numbers, and notices; or a question about what it stands for."""
    _check_clock(text, field)
    _check_raised_points(text, field)
    text = re.sub(r"(?<=[0-9]) ?/-(?![0-9.(])", "", text)  # closes a sum of rupees
    if _are_all(_ORDINAL, text):
        text = _ORDINAL.sub(r"\1", text)
    notices: list[str] = []
    for respell in (_in_inches, _in_one_coin):
        text, noted = respell(text)
        notices += noted
    return text, notices


def without_exercise_number(text: str, field: str) -> tuple[str, list[str]]:
    """Before other numbers, `3.` may as well be one of them, so that is asked."""
    marks, rest = _EXERCISE.findall(text), _EXERCISE.sub("", text)
    if not marks or not _EXERCISE.match(text) or unnumbered(text.split("\n"))[1]:
        return text, []
    is_worded = bool(re.match(r"[^\W\d]{2,} [^\W\d]", rest))
    if is_worded or marks[0].endswith(")"):
        return rest, [f"Left out: the numbering, {quoted(' '.join(marks))}."]
    if re.search(r"[0-9]\.\s+[-0-9]|\A\S+\.\Z", rest):  # as NumPy prints whole numbers
        return text, []
    as_data = _EXERCISE.sub(lambda found: found[1].rstrip(".)") + ", ", text)
    question = f"Does {quoted(marks[0])} only number the exercise? If so, take it out."
    raise AmbiguityError.respelling(field, question, {"Leave it out": rest, "It is data": as_data})


def check_repeats(text: str, field: str, limit: int) -> None:
    """In a sample, 5(3) is as likely to be three fives as fifteen."""
    if not (found := list(_REPEATED.finditer(text))):
        return
    ways = {}
    if 0 < sum(int(each[2] or each[3]) for each in found) <= limit:
        label = f"{found[0][1]}, {found[0][2] or found[0][3]} times over"
        repeated = _REPEATED.sub(lambda m: " ".join([f"{m[1]},"] * int(m[2] or m[3])), text)
        ways[label] = re.sub(r",(?: *[,;])+", ",", repeated).strip(", ")
    ways["A product"] = _REPEATED.sub(lambda m: f"{m[1]}*{m[2] or m[3]}", text)
    question = f"Is {quoted(found[0][0])} a value and its frequency? For a product, write *."
    raise AmbiguityError.respelling(field, question, ways)


def _are_all(pattern: re.Pattern[str], text: str) -> bool:
    """Whether every number is written so. Beside other numbers, these would be labels."""
    rest, count = pattern.subn("", text)
    return bool(count) and not re.search("[0-9]", rest)


def _check_clock(text: str, field: str) -> None:
    if not _are_all(_CLOCK, text):
        return

    def minutes(time: re.Match[str]) -> int:
        return 60 * (int(time[1]) % 12 + 12 * (time[3][0] in "pPnN")) + int(time[2] or 0)

    def hours(time: re.Match[str]) -> str:
        return f"{minutes(time)}/60" if minutes(time) % 60 else str(minutes(time) // 60)

    first = next(_CLOCK.finditer(text))
    ways = {
        "Hours after midnight": _CLOCK.sub(hours, text),
        "Minutes after midnight": _CLOCK.sub(lambda time: str(minutes(time)), text),
    }
    question = (
        f"{quoted(first[0])} is a time of day. Give times as hours or minutes after midnight."
    )
    raise AmbiguityError.respelling(field, question, ways)


def _check_raised_points(text: str, field: str) -> None:
    if len(found := list(_RAISED_POINT.finditer(text))) > 1:
        ways = {
            f"{label}: {found[0][0].replace('·', sign)}": _RAISED_POINT.sub(rf"\1{sign}\2", text)
            for label, sign in (("Decimals", "."), ("Products", "*"))
        }
        question = f"Is the dot of {quoted(found[0][0])} a decimal point? Write . or * throughout."
        raise AmbiguityError.respelling(field, question, ways)


def _in_inches(text: str) -> tuple[str, list[str]]:
    def inches(height: re.Match[str]) -> str:
        return f"{12 * int(height[1]) + Decimal(height[2] or 0)} in"

    first = next((each for each in _HEIGHT.finditer(text) if each[2]), None)
    if not first:
        return text, []
    notice = f"Feet and inches are read as inches: {quoted(first[0])} is {inches(first)}."
    return _HEIGHT.sub(inches, text), [notice]


def _in_one_coin(text: str) -> tuple[str, list[str]]:
    """85p beside £1.20 is £0.85."""
    if not (first := _COIN.search(text)):
        return text, []
    is_pence = first[2] == "p"
    sign = re.search("£" if is_pence else "[$€]", text)

    def spelt(coin: re.Match[str]) -> str:
        if coin[2] != first[2]:
            return coin[0]
        small = f"{coin[1]} {'pence' if is_pence else 'cents'}"
        return f"{sign[0]}{int(coin[1]) / 100:.2f}" if sign else small

    if sign:
        return _COIN.sub(spelt, text), [f"{quoted(first[0])} is read as {spelt(first)}."]
    return _COIN.sub(spelt, text) if first[2] != "c" and _are_all(_COIN, text) else text, []
