"""The commas of `x in (…)`, where the values are numbers."""

import re
from dataclasses import replace

from mathcore.errors import AmbiguityError, quoted
from mathcore.grammar.questions import Membership, Operand

_THOUSANDS = re.compile(r"\D{0,2}[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_ONE_NUMBER = re.compile(r",0\d|[$£€]")


def of_numbers(test: Membership, field: str) -> Membership:
    """With the pieces of one number joined, as in (1,200, 1,350). In (1,2,3) commas separate."""
    runs: list[list[Operand]] = []
    for value in test.values:
        start = value.span[0]
        if runs and re.fullmatch(r"\d,\d", value.whole[start - 2 : start + 1]):
            runs[-1].append(value)
        else:
            runs.append([value])
    joined = [_joined(run) if run[1:] else run[0] for run in runs]
    doubtful = [each.text for each, run in zip(joined, runs, strict=True) if run[1:]]
    is_grouped = len(runs) > 1 and all(map(_THOUSANDS.fullmatch, doubtful))
    if is_grouped or any(map(_ONE_NUMBER.search, doubtful)):
        return replace(test, values=tuple(joined))
    if len(runs) == 1 or any(text.count(",") > 1 or "." in text for text in doubtful):
        return test
    listed = _joined(list(test.values))
    texts = [re.sub(r"(?<=\d),(?=\d)", mark, listed.text) for mark in (", ", ".")]
    question = f"Is {quoted(doubtful[0])} one number or two? Type {' or '.join(texts)}."
    raise AmbiguityError.respelling(field, question, {text: listed.respelt(text) for text in texts})


def set_or_interval(test: Membership, field: str) -> AmbiguityError:
    """The question about `x in [2, 5]`, which is an interval in a book and a list in Python."""
    subject, (low, high) = test.subject, test.values
    whole, name = subject.whole, subject.whole[slice(*subject.span)]
    typed = Operand.at(whole, subject.span[0], high.span[1] + 1)
    negation = "not " * bool(re.search("(?i)not|∉", whole[subject.span[1] : low.span[0]]))
    both, between = f"{name} in {{{low.text}; {high.text}}}", f"{low.text} <= {name} <= {high.text}"
    readings = {f"From {low.text} to {high.text}": between, "Just these two values": both}
    texts = {label: typed.respelt(f"{negation}({text})") for label, text in readings.items()}
    question = f"Is {quoted(typed.text)} a range or two values? Type {between} or {both}."
    return AmbiguityError.respelling(field, question, texts)


def _joined(run: list[Operand]) -> Operand:
    return Operand.at(run[0].whole, run[0].span[0], run[-1].span[1])
