"""Which counts are the successes, and what they are out of."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mathcore.columns.count_layouts import CountLayout
from mathcore.columns.counts import Counts, tabulate
from mathcore.columns.roles import MOST_CHOICES
from mathcore.columns.rows import RowReader, Rows
from mathcore.errors import AmbiguityError, Choice, InputError, counted, quoted
from mathcore.reading.structure import heading_words
from mathcore.reading.structure.count_columns import largest_column, trials_column
from mathcore.reading.structure.heading_words import heading_key, names_trials, success_of
from mathcore.wording import named
from mathcore.worked import Calculation, Notice

ADDED_UP = "(the outcomes added up)"


class Successes(NamedTuple):
    """The trials are in the column `out_of`, or else are the successes and the `failures`."""

    figures: Sequence[tuple[int, int]]  # each row's successes and trials
    label: str = ""
    failures: Sequence[str] = ()
    out_of: str = ""


def read_outcomes(
    read: RowReader, layout: CountLayout, success: str, out_of: str
) -> Calculation[tuple[Sequence[str], Successes]]:
    """The names of the samples in a table of any layout, and their successes."""
    if layout.are_samples:
        counts = yield from _count_samples(read, layout.columns)
    elif not layout.columns:
        counts = yield from tabulate((yield from layout.rows(read)), layout)
    else:
        if out_of not in ("", ADDED_UP, *layout.columns):
            layout = replace(layout, columns=[*layout.columns, out_of])
        if len(layout.columns) == 2 and len(trials := {*layout.columns} - {*layout.rates}) == 1:
            rows, out_of = (yield from _from_rates(read, layout, out_of)), trials.pop()
        else:
            rows = yield from layout.rows(read)
        counts = yield from tabulate(rows, layout)
        if not (out_of := out_of or trials_column(counts.columns)):
            # With no heading over them, two rows could as well be the outcomes.
            is_bare = layout.group.startswith("column") and counts.row_labels[0] != "row 1"
            _ask_if_unsettled(counts, success, len(rows) == 2 and is_bare)
    if out_of in ("", ADDED_UP):
        return counts.row_labels, (yield from _among_outcomes(counts, success))
    if layout.are_samples or not layout.columns:
        raise InputError("out_of", "The trials go with several columns of counts. Tick those.")
    return counts.row_labels, (yield from _among_trials(counts, success, out_of))


def _count_samples(read: RowReader, names: Sequence[str]) -> Calculation[Counts]:
    """A row of counts for each column of outcomes."""
    tallies = {name: Counter[str]() for name in names}
    for name, tally in tallies.items():
        cells = (yield from read((), [name], "columns", ragged=True)).categories[name]
        for label, cases in zip(cells.labels, cells.counts, strict=True):
            tally[label.casefold()] += cases
    labels = sorted(set().union(*tallies.values()))
    return Counts([[each[label] for label in labels] for each in tallies.values()], names, labels)


def _among_outcomes(counts: Counts, success: str) -> Calculation[Successes]:
    """Of counts whose columns are outcomes. It asks which is the success if it must."""
    labels = counts.column_labels
    yes, no = heading_words.yes_and_no(labels)
    success = _success(labels, success)
    if success not in (*yes, *no):
        yes, no = [success], [label for label in labels if label != success]
    elif success in no:
        yes, no = no, yes
    if len(yes) > 1:
        which = f"{named(yes)} all" if yes[2:] else f"Both {named(yes)}"
        yield Notice(f"{which} count as successes.")
    if rest := [label for label in labels if label not in (*yes, *no)]:
        cases = counted(sum(counts.sums(*rest)), "case")
        yield Notice(f"Left out as neither a success nor a failure: {named(rest)} ({cases}).")
    figures = list(zip(counts.sums(*yes), counts.sums(*yes, *no), strict=True))
    return Successes(figures, success, [label for label in no if label in labels])


def _among_trials(counts: Counts, success: str, out_of: str) -> Calculation[Successes]:
    """Of counts whose column `out_of` holds the trials, and not an outcome."""
    labels = [label for label in counts.column_labels if label != out_of]
    if success.casefold() == out_of.casefold():
        mend = f"Choose {named(labels, 'or')}."
        raise InputError("success", f"{quoted(out_of)} holds the trials. {mend}")
    success = _success(labels, success or labels[0] * (len(labels) == 1))
    figures = list(zip(counts.sums(success), counts.sums(out_of), strict=True))
    if any(hits > trials for hits, trials in figures):
        cause = f"{quoted(success)} is more than {quoted(out_of)} in some row."
        raise InputError("out_of", f"{cause} Choose the column that holds the trials.")
    if rest := [label for label in labels if label != success]:
        yield Notice(f"Not used: {named(rest)}.")
    return Successes(figures, success, out_of=out_of)


def _from_rates(read: RowReader, layout: CountLayout, out_of: str) -> Calculation[Rows]:
    """The rows of a column of trials and one of rates, with numbers of successes for the rates."""
    trials, rate = sorted(layout.columns, key=layout.rates.__contains__)
    rows, in_percent = (yield from layout.rows(read, [rate])), layout.rates[rate]
    if not (names_trials(trials) or out_of == trials):
        question = f"Is {quoted(rate)} a share of {quoted(trials)}? If so, set out_of to {trials}."
        raise AmbiguityError.respelling("out_of", question, {"It is": trials})
    shares = rows.values[rate] / (100 if in_percent or rows.values[rate].max() > 1 else 1)
    if shares.min() < 0 or shares.max() > 1:
        raise InputError("columns", f"{quoted(rate)} must be from 0% to 100%. Give counts instead.")
    yield Notice(
        f"The successes are {quoted(rate)} of {quoted(trials)}, to the nearest whole number. "
        "If the rates were rounded, give the counts instead."
    )
    return replace(rows, values={**rows.values, rate: np.round(shares * rows.values[trials])})


def without_trials(counts: Counts) -> Calculation[Counts]:
    """A two-way table in which each case is counted once, though one column held them all."""
    if not (whole := trials_column(counts.columns)):
        return counts
    labels = [label for label in counts.column_labels if label != whole]
    columns = list(map(counts.sums, labels))
    if len(labels) > 1:
        yield Notice(f"Left out: {quoted(whole)}, which counts all the cases of a row.")
    else:
        yield Notice(f"{quoted(whole)} includes {named(labels)}, so the rest of it is counted.")
        columns.append([n - k for n, k in zip(counts.sums(whole), columns[0], strict=True)])
        labels.append(f"not {labels[0]}")
    return Counts(list(map(list, zip(*columns, strict=True))), counts.row_labels, labels)


def outcomes_run_down(
    corner: str, across: Sequence[str], down: Sequence[str], success: str
) -> bool:
    """Whether a grid with these labels has a row to each outcome, and not to each sample."""

    def are_outcomes(labels: Sequence[str]) -> bool:
        if success:
            return success.casefold() in map(str.casefold, labels)
        return bool(success_of(labels)) or any(map(names_trials, labels))

    if len(across) < 2 or not len(set(down)) == len(down) > 1 or are_outcomes(across):
        return False
    return are_outcomes(down) or heading_key(corner) in heading_words.OUTCOME_NAMES


def _success(labels: Sequence[str], given: str) -> str:
    plain = success_of(labels)
    if not (given or plain):
        texts = {quoted(label): label for label in labels[:MOST_CHOICES]}
        question = f"Which value is a success: {named(labels, 'or')}? Set success."
        raise AmbiguityError.respelling("success", question, texts)
    alike = [each for each in (*labels, plain) if each.casefold() == (given or plain).casefold()]
    if not alike:
        raise InputError("success", f"{quoted(given)} never occurs. There are {named(labels)}.")
    return given if given in alike else alike[0]


def _ask_if_unsettled(counts: Counts, success: str, rows_may_be_outcomes: bool) -> None:
    """A column that no other exceeds may be the trials, where its heading does not say."""
    labels = counts.column_labels
    if heading_words.are_alternatives(labels):
        return
    wanted = [_success(labels, success)] if success else labels
    whole = largest_column(counts.columns)
    parts = [label for label in wanted if whole and label != whole]
    turned = counts.row_labels if rows_may_be_outcomes and not success else ()
    if not (parts or turned):
        return

    def share(part: str, of: str, out_of: str) -> Choice:
        return Choice(f"{quoted(part)} out of {of}", {"success": part, "out_of": out_of})

    choices = [share(part, quoted(whole), whole) for part in parts]
    choices += [Choice(f"The row {quoted(label)}", {"success": label}) for label in turned]
    choices += [share(part, f"{named(labels)} together", ADDED_UP) for part in wanted]
    question = "Which are the successes, and what are they out of? Set success and out_of."
    shown = [[a, *b] for a, b in zip(counts.row_labels[:5], counts.rows, strict=False)]
    raise AmbiguityError("success", question, choices[:MOST_CHOICES], [["", *labels], *shown])
