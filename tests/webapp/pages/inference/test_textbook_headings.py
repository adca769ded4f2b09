"""Samples under the headings that textbooks give them."""

import pytest
from scipy import stats

PATH = "/lessons/hypothesis-tests"
SAMPLES = [[23, 27, 21, 30, 26], [31, 29, 35, 28, 34], [25, 33, 38, 36, 32]]


def lines(top, rows, gap):
    return "\n".join([top, *(gap.join(map(str, row)) for row in rows)])


@pytest.mark.parametrize(
    ("top", "gap"),
    [
        ("0 mg\t50 mg\t100 mg", "\t"),
        ("20°C,30°C,40°C", ","),
        ("Method 1 Method 2 Method 3", " "),
        ("Old method New method No method", " "),
        ("Old way  A new method  None at all", "  "),
    ],
)
def test_headings_with_units_or_spaces(ask, top, gap):
    reply = ask(PATH, test="anova", data=lines(top, zip(*SAMPLES, strict=True), gap))
    assert reply["answer"]["p"] == pytest.approx(stats.f_oneway(*SAMPLES).pvalue)


def test_a_level_to_a_row_under_numbered_replicates(ask):
    rows = [[level, *sample] for level, sample in zip((100, 125, 150), SAMPLES, strict=True)]
    reply = ask(PATH, test="anova", data=lines("Temperature\t1\t2\t3\t4\t5", rows, "\t"))
    assert reply["answer"]["p"] == pytest.approx(stats.f_oneway(*SAMPLES).pvalue)


def test_a_last_row_that_is_the_mean_of_the_others_is_pointed_out(ask):
    rows = [*zip(*SAMPLES[:2], strict=True), (25.4, 31.4)]
    reply = ask(PATH, test="two-means", data=lines("A,B", rows, ","))
    assert "The last row equals the mean" in " ".join(reply["notices"])


def test_summary_figures_in_dollars(ask):
    reply = ask(PATH, mean="$51,500", sd="$4,200", n=36, null="$50,000")
    assert reply["answer"]["p"] == pytest.approx(2 * stats.t.sf(1500 / 700, 35))
