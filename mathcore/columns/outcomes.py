"""Which counts are the successes, and what they are out of."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mathcore.columns.count_layouts import CountLayout
from mathcore.columns.counts import Counts, count_samples, counted_rows, tabulate
from mathcore.columns.profiles import ColumnProfile
from mathcore.columns.roles import MOST_CHOICES
from mathcore.columns.rows import Categories, RowReader, Rows
from mathcore.errors import AmbiguityError, Choice, InputError, counted, quoted
from mathcore.reading.structure.count_columns import largest_column, trials_column
from mathcore.reading.structure.heading_words import (
    OUTCOME_NAMES,
    are_alternatives,
    heading_key,
    names_percentages,
    names_trials,
    success_of,
    yes_and_no,
)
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
    read: RowReader, table: Sequence[ColumnProfile], tally: CountLayout, success: str, out_of: str
) -> Calculation[tuple[Counts, Successes]]:
    """The counts of a table in any layout, and which of them are the successes."""
    if tally.are_samples:
        samples: dict[str, Categories] = {}
        for name in tally.columns:
            samples |= (yield from read((), [name], "columns", ragged=True)).categories
        counts = count_samples(samples)
    elif tally.columns:
        return (yield from _read_grid(read, table, tally, success, out_of))
    else:
        counts = yield from tabulate((yield from counted_rows(read, table, tally)), tally)
    if out_of not in ("", ADDED_UP):
        raise InputError("out_of", "The trials go with several columns of counts. Tick those.")
    return counts, (yield from successes(counts, success))


def _read_grid(
    read: RowReader, table: Sequence[ColumnProfile], tally: CountLayout, success: str, out_of: str
) -> Calculation[tuple[Counts, Successes]]:
    if out_of not in ("", ADDED_UP, *tally.columns):
        tally = replace(tally, columns=[*tally.columns, out_of])
    rates = [each for each in table if each.name in tally.columns and each.is_share]
    if len(rates) == 1 and len(tally.columns) == 2:
        (trials,) = set(tally.columns) - {rates[0].name}
        rows = yield from counted_rows(read, table, tally, [rates[0].name])
        rows, out_of = (yield from _from_rates(rows, rates[0], trials, out_of)), trials
    else:
        rows = yield from counted_rows(read, table, tally)
    counts = yield from tabulate(rows, tally)
    # With no heading over them, two rows could as well be the outcomes.
    is_bare = tally.group.startswith("column") and counts.row_labels[0] != "row 1"
    return counts, (yield from _in_grid(counts, success, out_of, len(rows) == 2 and is_bare))


def successes(counts: Counts, success: str = "") -> Calculation[Successes]:
    """Of counts whose columns are outcomes. It asks which is the success if it must."""
    labels = list(counts.column_labels)
    yes, no = yes_and_no(labels)
    success = _success(labels, success)
    if success not in (*yes, *no):
        yes, no = [success], [label for label in labels if label != success]
    elif success in no:
        yes, no = no, yes
    hits, misses = (_sums(counts, each) for each in (yes, no))
    if len(yes) > 1:
        which = f"{named(yes)} all" if yes[2:] else f"Both {named(yes)}"
        yield Notice(f"{which} count as successes.")
    if rest := [label for label in labels if label not in (*yes, *no)]:
        cases = counted(sum(_sums(counts, rest)), "case")
        yield Notice(f"Left out as neither a success nor a failure: {named(rest)} ({cases}).")
    figures = [(hit, hit + miss) for hit, miss in zip(hits, misses, strict=True)]
    return Successes(figures, success, [label for label in no if label in labels])


def _in_grid(
    counts: Counts, success: str, out_of: str, rows_may_be_outcomes: bool
) -> Calculation[Successes]:
    """Of columns of counts, one of which may hold the trials and not an outcome."""
    if not (out_of := out_of or trials_column(counts.columns)):
        _ask_if_unsettled(counts, success, rows_may_be_outcomes)
    if out_of in ("", ADDED_UP):
        return (yield from successes(counts, success))
    labels = [label for label in counts.column_labels if label != out_of]
    if success.casefold() == out_of.casefold():
        raise InputError(
            "success", f"{quoted(out_of)} holds the trials. Choose {named(labels, 'or')}."
        )
    success = _success(labels, success or labels[0] * (len(labels) == 1))
    figures = list(zip(_sums(counts, [success]), _sums(counts, [out_of]), strict=True))
    if any(hits > trials for hits, trials in figures):
        cause = f"{quoted(success)} is more than {quoted(out_of)} in some row."
        raise InputError("out_of", f"{cause} Choose the column that holds the trials.")
    if rest := [label for label in labels if label != success]:
        yield Notice(f"Not used: {named(rest)}.")
    return Successes(figures, success, out_of=out_of)


def _from_rates(rows: Rows, column: ColumnProfile, trials: str, out_of: str) -> Calculation[Rows]:
    """The rows with numbers of successes in place of the rates in this column."""
    rate, in_percent = column.name, column.unit == "%" or names_percentages(column.name)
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
    columns = [_sums(counts, [label]) for label in labels]
    if len(labels) > 1:
        yield Notice(f"Left out: {quoted(whole)}, which counts all the cases of a row.")
    else:
        yield Notice(f"{quoted(whole)} includes {named(labels)}, so the rest of it is counted.")
        columns.append([n - k for n, k in zip(_sums(counts, [whole]), columns[0], strict=True)])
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
    return are_outcomes(down) or heading_key(corner) in OUTCOME_NAMES


def _sums(counts: Counts, labels: Sequence[str]) -> list[int]:
    places = [place for place, label in enumerate(counts.column_labels) if label in labels]
    return [sum(row[place] for place in places) for row in counts.rows]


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
    if are_alternatives(labels):
        return
    wanted = [_success(labels, success)] if success else labels
    whole = largest_column(counts.columns)
    parts = [label for label in wanted if whole and label != whole]
    turned = counts.row_labels if rows_may_be_outcomes and not success else ()
    if not (parts or turned):
        return
    choices = [
        *(
            Choice(f"{quoted(p)} out of {quoted(whole)}", {"success": p, "out_of": whole})
            for p in parts
        ),
        *(Choice(f"The row {quoted(label)}", {"success": label}) for label in turned),
        *(
            Choice(
                f"{quoted(each)} out of {named(labels)} together",
                {"success": each, "out_of": ADDED_UP},
            )
            for each in wanted
        ),
    ]
    question = "Which are the successes, and what are they out of? Set success and out_of."
    shown = [[a, *b] for a, b in zip(counts.row_labels[:5], counts.rows, strict=False)]
    raise AmbiguityError("success", question, choices[:MOST_CHOICES], [["", *labels], *shown])
