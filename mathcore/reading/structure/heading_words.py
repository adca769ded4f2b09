"""What the words of a heading or a label say: a factor, the trials, a share, or yes and no."""

import re
from collections.abc import Iterable, Sequence


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


GROUP_NAMES = word_set("group grp treatment condition arm variant factor")
CODE_NAMES = GROUP_NAMES | word_set(
    "sex gender class type category method dose level sample code g time phase period session "
    "visit diet drug machine brand site"
)
_FACTOR_NAMES = CODE_NAMES - {"drug", "diet"} | word_set(
    "year yr grade form age day week month quarter term stage batch lot shift wave cohort set "
    "rating dosage concentration conc temperature temp ph fertiliser fertilizer school region "
    "jahr klasse gruppe dosis année classe año"
)
OUTCOME_NAMES = word_set("outcome result response success y")
BEFORE, AFTER = ("before", "pre", "pretest", "baseline"), ("after", "post", "posttest")
_TRIALS = word_set(
    "trials total n size all visitors visits users attempts sat entered entries entrants inspected "
    "tested examined checked sampled surveyed asked respondents enrolled sent emails recipients "
    "impressions sessions played planted sown besucher gesamt versuche teilnehmer"
)
_FILLERS = word_set("number no of unique sample items units people")
_PERCENT = re.compile(r"(?i)(?<![\d\s])\s*%|^%|\b(?:per ?cent(?:age)?|pct|prozent)\b")
_COUNT_AND_PERCENT = re.compile(r"(?i)\bn ?\(%\)")
_SUFFIX = re.compile(r" (?:code|id|no|number|name)$")
_UNIT = re.compile(r"[(\[][^(\[]*$")
# The first of each side is its usual spelling.
_YES_AND_NO = [
    [side.split() for side in pair.split("/")]
    for pair in (
        *("yes y/no n", "true t/false f", "1/0", "pass passed p/fail failed f"),
        *("success successes s/failure failures fail f", "positive pos/negative neg"),
        *("ja j/nein n", "oui/non", "sí si/no"),
    )
]
_OPPOSITES = [
    word_set(pair)
    for pair in (
        *("heads tails head tail", "male female males females", "men women", "boys girls"),
        *("won lost win loss wins losses", "alive dead survived died", "present absent"),
        *("agree disagree neutral", "for against", "correct incorrect right wrong"),
    )
]
_NO_ANSWER = word_set("absent abs missing unknown excused withdrawn pending ill na - – — n/a")


def heading_key(name: str) -> str:
    """A heading in lower-case words, without a word such as `code` after it."""
    return _SUFFIX.sub("", " ".join(re.findall(r"[^\W_]+", name.casefold())))


def names_a_factor(name: str) -> bool:
    """Whether numbers under this heading, such as `Year` or `Dose (mg)`, would name groups."""
    return heading_key(_UNIT.sub("", name)).removesuffix(" group") in _FACTOR_NAMES


def names_trials(name: str) -> bool:
    """Whether this heading, such as `Number inspected`, is one for all the cases of a row."""
    words = set(heading_key(name).split()) - _FILLERS
    return bool(words) and words <= _TRIALS


def names_percentages(name: str) -> bool:
    """`% yes` does. `Under 50%` and `n (%)` stand over counts."""
    return bool(_PERCENT.search(_COUNT_AND_PERCENT.sub("", name.replace("_", " "))))


def names_a_rate(name: str) -> bool:
    return names_percentages(name) or heading_key(name).rpartition(" ")[2] in ("rate", "proportion")


def yes_and_no(labels: Iterable[str]) -> tuple[list[str], list[str]]:
    """The labels that plainly mean yes, and no, if nothing else but such as `absent` is there.

    >>> yes_and_no(["Y", "absent", "No", "Yes"]), yes_and_no(["Yes", "No", "Maybe"])
    ((['Yes', 'Y'], ['No']), ([], []))
    """
    given = [label for label in labels if label.casefold() not in _NO_ANSWER]
    given.sort(key=len, reverse=True)
    for yes, no in _YES_AND_NO:
        if given and all(label.casefold() in (*yes, *no) for label in given):
            ayes = [label for label in given if label.casefold() in yes]
            return ayes or yes[:1], [label for label in given if label not in ayes]
    return [], []


def success_of(labels: Iterable[str]) -> str:
    """The label that plainly means yes, if the others plainly mean no."""
    return "".join(yes_and_no(labels)[0][:1])


def are_alternatives(labels: Sequence[str]) -> bool:
    """Whether no case could come under two of these: `Heads` and `Tails`, `Cured`, `Not cured`."""
    names = set(map(heading_key, labels))
    negations = {lead + name for name in names for lead in ("not ", "no ", "non ", "non", "un")}
    is_denied = names & negations or any(name.startswith(("not ", "did not ")) for name in names)
    return bool(success_of(labels) or is_denied or any(names <= each for each in _OPPOSITES))
